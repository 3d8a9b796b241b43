// Constants, shapes, casts, copies and arrays.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>

namespace shears::convert {
namespace {

/// As a tensor of that type holds it: PIR states even integers as doubles.
Scalar inType(const Scalar& item, DType dtype)
{
    require(!std::holds_alternative<std::string>(item), "its value is not a real number");
    if (isInteger(dtype)) {
        return legacy::integerOf(item);
    }
    const double real = legacy::realOf(item);
    if (dtype == DType::Bool) {
        return real != 0;
    }
    return dtype == DType::Float32 ? static_cast<float>(real) : real;
}

/// Takes one value for all elements, or else one for each.
void giveConstant(Rewrite& op, Dims dims, std::vector<Scalar> values)
{
    const DType dtype = op.resultType().dtype;
    require(legacy::dtypeCode(dtype) >= 0 && isKnown(dims), "its type or shape is not known");
    const auto count = static_cast<std::size_t>(product(dims));
    require(values.size() == 1 || values.size() == count, "its values do not fit its shape");
    for (Scalar& value : values) {
        value = inType(value, dtype);
    }
    Held held{op.builder().constant(dtype, dims.empty() ? Dims{1} : dims, values)};
    held.isSize = std::ranges::all_of(values, [](const Scalar& value) { return legacy::realOf(value) >= 0; });
    if (dims.size() <= 1 && count <= longestLiteral) {
        held.literal = values.size() == count ? values : std::vector(count, values.front());
    }
    op.give(std::move(held));
}

void full(Rewrite& op)
{
    const std::vector<Scalar> value = op.items("value");
    require(value.size() == 1, "its value is not a real number");
    giveConstant(op, op.integers("shape"), value);
}

const Scalar* literalValue(const Rewrite& op)
{
    const std::optional<std::vector<Scalar>>& literal = op.operand("value").literal;
    return literal && literal->size() == 1 ? &literal->front() : nullptr;
}

/// A `fill_constant` that lacks only its shape.
Step fillingStep(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    if (const Scalar* value = literalValue(op)) {
        return {"fill_constant", {}, filling(dtype, inType(*value, dtype))};
    }
    return {"fill_constant",
            {{"ValueTensor", {builder.number(op.operand("value"), dtype)}}},
            {one("dtype", legacy::dtypeCode(dtype))}};
}

void fullWithTensor(Rewrite& op)
{
    Step step = fillingStep(op);
    const std::optional<Dims> dims = op.takeIntegers("shape");
    if (dims && literalValue(op) != nullptr) {
        giveConstant(op, *dims, {*literalValue(op)});
    } else if (dims) {
        step.attributes.push_back(many("shape", dims->empty() ? Dims{1} : *dims));
        op.give(likeResult(op, std::move(step)));
    } else {
        op.drop("value");
        std::ranges::for_each(step.inputs, [&op](const DraftSlot& slot) { op.setInput(slot); });
        std::ranges::for_each(step.attributes, [&op](const DraftAttribute& attribute) { op.set(attribute); });
        op.emit("fill_constant");
    }
}

DraftId shapeOf(Builder& builder, DraftId variable)
{
    const std::optional<Shape>& shape = builder.typeOf(variable).shape;
    const Type type = tensorType(DType::Int32, {shape ? std::ssize(*shape) : unknownSize});
    return builder.compute({"shape", {{"Input", {variable}}}}, type);
}

void fullLike(Rewrite& op)
{
    const DraftId x = op.builder().wide(op.operand());
    const DType dtype = op.resultType().dtype;
    if (const Scalar* value = literalValue(op)) {
        // This op holds its value as a float, and refuses one that is not finite.
        const double real = legacy::realOf(inType(*value, dtype));
        if (std::abs(real) < 0x1p31 && static_cast<double>(static_cast<float>(real)) == real) {
            const std::vector attributes{one("value", real), one("dtype", legacy::dtypeCode(dtype))};
            op.give(likeResult(op, {"fill_any_like", {{"X", {x}}}, attributes}));
            return;
        }
    }
    Step step = fillingStep(op);
    step.inputs.push_back({"ShapeTensor", {shapeOf(op.builder(), x)}});
    op.give(likeResult(op, std::move(step)));
}

void fullBatchSizeLike(Rewrite& op)
{
    const std::vector<Scalar> value = op.items("value");
    require(value.size() == 1, "its value is not a real number");
    op.dropAttribute("value");
    for (DraftAttribute& attribute : filling(op.resultType().dtype, value.front())) {
        op.set(std::move(attribute));
    }
    op.emit();
}

void range(Rewrite& op)
{
    const auto bound = [&op](std::string_view name) {
        return op.builder().number(op.operand(name), op.resultType().dtype);
    };
    op.give(
        likeResult(op, {"range", {{"Start", {bound("start")}}, {"End", {bound("end")}}, {"Step", {bound("step")}}}}));
}

void evenSteps(Rewrite& op)
{
    op.replace("count", {op.builder().indices(op.operand("count"))});
    op.widen();
    op.emit();
}

void shape(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftId sizes = shapeOf(builder, builder.exact(op.operand()));
    op.give({.variable = builder.cast(sizes, op.resultType().dtype), .isSize = true, .asInt32 = sizes});
}

void cast(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType from = builder.dtypeOf(op.operand());
    const DType to = op.resultType().dtype;
    require(legacy::dtypeCode(to) >= 0 && to != DType::Float8E4M3 && to != DType::Float8E5M2,
            "Paddle 2 has no tensors of its type");
    Held held = op.operand();
    if (isIndex(from) && isIndex(to)) {
        held.asInt32 = from == DType::Int32 ? held.variable : held.asInt32;
        held.variable = builder.cast(held.asInt32 && from != to ? held.asInt32 : held.variable, to);
        const auto overflows = [](const Scalar& item) { return !std::in_range<std::int32_t>(legacy::integerOf(item)); };
        if (to == DType::Int32 && held.literal && std::ranges::any_of(*held.literal, overflows)) {
            held = {held.variable};
        }
    } else {
        held = {builder.cast(held.variable, to)};
    }
    op.give(std::move(held));
}

void copy(Rewrite& op)
{
    Held held = op.operand();
    held.variable = op.builder().copy(Builder::tensorOf(held));
    op.give(std::move(held));
}

DraftId position(Rewrite& op)
{
    return op.builder().number(op.operand("index"), DType::Int64);
}

void arrayWrite(Rewrite& op)
{
    const DraftId array = Builder::tensorOf(op.operand("array"));
    op.builder().add({.type = "write_to_array",
                      .inputs = {{"X", {op.builder().exact(op.operand())}}, {"I", {position(op)}}},
                      .outputs = {{"Out", {array}}}});
    op.give(array);
}

void arrayRead(Rewrite& op)
{
    op.replace("index", {position(op)});
    op.emit();
}

void sliceArray(Rewrite& op)
{
    op.set(many("axes", {0}));
    op.set(many("infer_flags", {-1}));
    op.emit("slice");
}

/// The position may count from the end, which `read_from_array` cannot.
void arrayItem(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftId array = Builder::tensorOf(op.operand());
    const Type type = tensorType(DType::Int64, {1});
    const Held* starts = op.find("starts");
    const DraftId start = starts != nullptr ? builder.cast(builder.indices(*starts), DType::Int64)
                                            : builder.constant(DType::Int64, {1}, op.items("starts"));
    const DraftId length = builder.compute({"lod_array_length", {{"X", {array}}}}, type);
    const DraftId index = builder.compute({"elementwise_mod", {{"X", {start}}, {"Y", {length}}}}, type);
    op.give(builder.compute({"read_from_array", {{"X", {array}}, {"I", {index}}}}, op.resultType()));
}

} // namespace

void addMaking(Cases& cases)
{
    cases["full"] = full;
    cases["full_int_array"] = [](Rewrite& op) { giveConstant(op, {std::ssize(op.items("value"))}, op.items("value")); };
    cases["assign_value"] = [](Rewrite& op) { giveConstant(op, op.integers("shape"), op.items("values")); };
    cases["full_with_tensor"] = fullWithTensor;
    cases["full_like"] = cases["fill"] = fullLike;
    cases["full_batch_size_like"] = fullBatchSizeLike;
    cases["arange"] = cases["range_v2"] = range;
    cases["linspace"] = evenSteps;
    cases["truncated_gaussian_random"] = [](Rewrite& op) {
        op.expect("a", -2);
        op.expect("b", 2);
        op.emit();
    };
    cases["shape"] = cases["shape64"] = shape;
    cases["cast"] = cast;
    cases["assign"] = cases["assign_out"] = cases["assign_array"] = cases["share_data"] = copy;

    // A legacy array is there as soon as it is declared.
    cases["create_array"] = [](Rewrite& op) { op.result() = op.declareResult(0); };
    cases["array_write"] = arrayWrite;
    cases["array_read"] = arrayRead;
    cases["array_length"] = [](Rewrite& op) {
        op.widen();
        op.emit();
    };
    cases["slice_array"] = sliceArray;
    cases["slice_array_dense"] = arrayItem;
}

} // namespace shears::convert
