#include "core/engines/native/kernels.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::engines {
namespace {

void fill(Work& work)
{
    const Tensor& outline = work.outline();
    require(isKnown(outline.dims), "it would make a tensor of {}", outline);
    work.give(work.knows("value") ? broadcastTo(work.literal("value", outline.dtype).reshaped({}), outline.dims)
                                  : Tensor::zeros(outline.dtype, outline.dims));
}

void giveListed(Work& work, std::string_view attribute)
{
    work.give(work.literal(attribute, work.outline().dtype).reshaped(work.outline().dims));
}

void range(Work& work)
{
    Tensor& out = work.output();
    withNumberType(out.dtype, [&]<typename T>(T) {
        // Paddle adds the step again and again, which rounds otherwise than a product would.
        T value = *work.literal("start", out.dtype).data<T>();
        const T step = *work.literal("step", out.dtype).data<T>();
        for (std::int64_t i = 0, count = out.count(); i < count; ++i) {
            out.data<T>()[i] = i == 0 ? value : value += step;
        }
    });
}

void evenSteps(Work& work)
{
    const DType dtype = work.outline().dtype;
    require(isFloating(dtype), "it makes {}, which versions of Paddle round differently", nameOf(dtype));
    const Tensor out = Tensor::allocate(DType::Float64, work.outline().dims);
    const double start = work.number("start");
    const double stop = work.number("stop");
    const auto last = static_cast<double>(std::max<std::int64_t>(out.count() - 1, 1));
    for (std::int64_t i = 0, count = out.count(); i < count; ++i) {
        out.data<double>()[i] = std::lerp(start, stop, static_cast<double>(i) / last);
    }
    work.give(converted(out, dtype));
}

void identity(Work& work)
{
    const Tensor out = Tensor::zeros(DType::Bool, work.outline().dims);
    for (std::int64_t i = 0; i < std::min(out.dims[0], out.dims[1]); ++i) {
        out.data<bool>()[i * out.dims[1] + i] = true;
    }
    work.give(converted(out, work.outline().dtype));
}

void oneHot(Work& work)
{
    const Tensor out = Tensor::zeros(DType::Bool, work.outline().dims);
    const std::int64_t depth = out.dims.back();
    const bool isLenient = work.flag("allow_out_of_range");
    bool* row = out.data<bool>();
    for (const std::int64_t index : work.in().integers()) {
        if (index >= 0 && index < depth) {
            row[index] = true;
        } else {
            require(isLenient, "the index {} is outside its depth of {}", index, depth);
        }
        row += depth;
    }
    work.give(converted(out, work.outline().dtype));
}

void meshgrid(Work& work)
{
    std::vector<Tensor> grids = work.list();
    for (std::size_t axis = 0; axis < grids.size(); ++axis) {
        Dims dims(grids.size(), 1);
        dims[axis] = grids[axis].count();
        grids[axis] = broadcastTo(grids[axis].reshaped(dims), work.outlines().front().dims);
    }
    work.give(grids);
}

void writeToArray(Work& work)
{
    constexpr std::int64_t longest = 1'000'000;
    require(work.has("array"), "it has no array");
    std::vector<Tensor> items = work.data("array").front().items;
    const std::int64_t index = work.integer("index");
    require(index >= 0 && index < longest, "the index {} is outside the {} elements that an array may have", index,
            longest);
    items.resize(std::max(items.size(), static_cast<std::size_t>(index) + 1));
    items[static_cast<std::size_t>(index)] = work.in();
    work.give(std::move(items));
}

void selectInput(Work& work)
{
    const std::span<const Datum> choices = work.data("x");
    const std::int64_t index = work.integer("mask");
    require(index >= 0 && index < std::ssize(choices), "it has no input {}", index);
    work.give(choices[static_cast<std::size_t>(index)]);
}

} // namespace

void addMaking(Kernels& kernels)
{
    kernels.addInAnyOrder({"fill_constant", "full_with_tensor", "fill_any_like", "fill_zeros_like",
                           "fill_constant_batch_size_like", "empty"},
                          fill);
    kernels.add({"full_int_array"}, [](Work& work) { giveListed(work, "value"); });
    kernels.add({"assign_value"}, [](Work& work) { giveListed(work, "values"); });
    kernels.add({"range"}, range);
    kernels.add({"linspace"}, evenSteps);
    kernels.add({"eye"}, identity);
    kernels.add({"one_hot_v2"}, oneHot);
    kernels.add({"meshgrid"}, meshgrid);
    kernels.addInAnyOrder({"shape", "shape64"}, [](Work& work) {
        work.give(converted(Tensor::of(work.outline().dims, work.in().dims), work.outline().dtype));
    });
    kernels.addInAnyOrder({"size"}, [](Work& work) { work.give(Tensor::of({}, Dims{work.in().count()})); });
    kernels.addInAnyOrder({"cast"}, [](Work& work) { work.give(converted(work.in(), work.outline().dtype)); });
    kernels.addInAnyOrder({"print"}, [](Work& work) { work.give(work.in()); });
    // The shape rules of these hand on the very tensors.
    kernels.addInAnyOrder(
        {"assign", "assign_out", "share_data", "combine", "builtin.split", "builtin.slice", "read_from_array"},
        [](Work&) {});
    kernels.add({"create_array"}, [](Work& work) { work.give(std::vector<Tensor>()); });
    kernels.add({"write_to_array"}, writeToArray);
    kernels.add({"lod_array_length"}, [](Work& work) {
        require(work.has("x"), "it has no array");
        work.give(Tensor::of({1}, Dims{std::ssize(work.data("x").front().items)}));
    });
    kernels.addInAnyOrder({"select_input"}, selectInput);
}

} // namespace shears::engines
