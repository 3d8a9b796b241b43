#include "core/convert/to_onnx/forms.h"

namespace shears::to_onnx {
namespace {

void fillShape(Step& step, Term shape, DType dtype)
{
    const Term value = step.knows("value") ? step.scalar("value", dtype) : step.builder().number(0, dtype);
    // One value that is only given an axis may be a size.
    const bool isOne = shape.dims() == Dims{1} && knownIn(shape).front() == 1;
    step.yield(isOne ? flatten(value) : expand(value, shape));
}

void fillLikeBatch(Step& step)
{
    require(!step.hasLod || step.integer("input_dim_idx") != 0,
            "it goes by the LoD of its input, which ONNX does not have");
    const Dims sizes = step.integers("shape");
    std::vector<Operand> shape(sizes.begin(), sizes.end());
    shape[axisIn(step.integer("output_dim_idx"), sizes.size())] = sizeOf(step.term(), step.integer("input_dim_idx"));
    fillShape(step, listOf(step.builder(), shape), step.outline().dtype);
}

void giveListed(Step& step, std::string_view attribute)
{
    step.yield(step.builder().constant(step.literal(attribute, step.outline().dtype).reshaped(step.outline().dims)));
}

void castElements(Step& step)
{
    const DType wanted = step.dtype(step.term().dtype());
    require(wanted == step.term().dtype() || !isFloating(wanted) || elementSize(wanted) >= sizeof(float),
            "it casts to {}, which builds of Paddle round differently", nameOf(wanted));
    step.yield(cast(step.term(), wanted));
}

void evenSteps(Step& step)
{
    const DType dtype = step.dtype(DType::Float32);
    require(isFloating(dtype), "it makes {}, which versions of Paddle round differently", nameOf(dtype));
    const Term count = step.scalar("count", DType::Float64);
    const Term start = step.scalar("start", DType::Float64);
    const Term shares = positions(count) / maximum(count - 1, 1);
    step.yield(cast(start + (step.scalar("stop", DType::Float64) - start) * shares, dtype));
}

void identity(Step& step)
{
    const Term rows = step.scalar("num_rows", DType::Int64);
    const Term columns = step.scalar("num_columns", DType::Int64);
    const Term isOnDiagonal = equal(unsqueeze(positions(rows), {1}), positions(where(columns < 0.0, rows, columns)));
    step.yield(cast(isOnDiagonal, step.dtype(DType::Float32)));
}

void oneHot(Step& step)
{
    const Term indices = unsqueeze(cast(step.term(), DType::Int64), {-1});
    step.yield(cast(equal(indices, positions(step.scalar("depth", DType::Int64))), step.dtype(DType::Float32)));
}

void meshgrid(Step& step)
{
    Terms grids = collect(step.terms(), flatten);
    const Term shape = listOf(step.builder(), collect(grids, [](Term axis) { return Operand(shapeOf(axis)); }));
    for (std::int64_t axis = 0; Term & grid : grids) {
        grid = expand(along(grid, axis++, grids.size()), shape);
    }
    step.yield(grids);
}

} // namespace

void addMakingForms(Forms& forms)
{
    forms.addForAnyShape({"fill_constant", "full_with_tensor", "empty"},
                         [](Step& step) { fillShape(step, step.sizes("shape"), step.dtype(DType::Float32)); });
    forms.addForAnyShape({"fill_any_like", "fill_zeros_like"},
                         [](Step& step) { fillShape(step, shapeOf(step.term()), step.dtype(step.term().dtype())); });
    forms.add({"fill_constant_batch_size_like"}, fillLikeBatch);
    forms.add({"full_int_array"}, [](Step& step) { giveListed(step, "value"); });
    forms.add({"assign_value"}, [](Step& step) { giveListed(step, "values"); });
    forms.add({"range"}, [](Step& step) {
        const DType dtype = step.outline().dtype;
        step.yield(range(step.scalar("start", dtype), step.scalar("end", dtype), step.scalar("step", dtype)));
    });
    forms.addForAnyShape({"linspace"}, evenSteps);
    forms.addForAnyShape({"eye"}, identity);
    forms.addForAnyShape({"one_hot_v2"}, oneHot);
    forms.add({"meshgrid"}, meshgrid);
    forms.addForAnyShape({"shape"}, [](Step& step) { step.yield(cast(shapeOf(step.term()), DType::Int32)); });
    forms.addForAnyShape({"shape64"}, [](Step& step) { step.yield(shapeOf(step.term())); });
    forms.add({"size"}, [](Step& step) {
        const std::int64_t count = step.in().count();
        step.yield(isKnown(count) ? step.builder().constant(Tensor::of({}, Dims{count}))
                                  : step.builder().add("Size", {step.term()}, Outline{DType::Int64, Dims()}));
    });
    forms.addForAnyShape({"cast"}, castElements);
}

} // namespace shears::to_onnx
