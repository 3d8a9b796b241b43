#include "core/engines/native/kernels.h"
#include "core/ops/geometry.h"
#include "core/tensor/rearrange.h"

#include <cstring>

namespace shears::engines {
namespace {

void reshape(Work& work)
{
    work.give(work.in().reshaped(work.outline().dims));
}

void tile(Work& work)
{
    const Dims& wanted = work.outline().dims;
    const Dims old = padded(work.in().dims, wanted.size());
    Dims single;
    Dims repeated;
    for (std::size_t i = 0; i < old.size(); ++i) {
        single.insert(single.end(), {1, old[i]});
        repeated.insert(repeated.end(), {old[i] == 0 ? 1 : wanted[i] / old[i], old[i]});
    }
    work.give(broadcastTo(work.in().reshaped(single), repeated).reshaped(wanted));
}

void concat(Work& work)
{
    std::vector<Tensor> parts = work.list();
    const std::size_t axis = axisIn(work.integer("axis"), work.outline().rank());
    if (std::ranges::any_of(parts, &Tensor::isChannelsLast)) {
        constexpr std::array<std::size_t, 4> nhwcAxis{0, 3, 1, 2};
        for (Tensor& part : parts) {
            part = asNhwc(part, work.pool());
        }
        work.give(fromNhwc(joined(parts, nhwcAxis[axis], work.pool())));
        return;
    }
    for (Tensor& part : parts) {
        part.dims = padded(part.dims, 1);
    }
    Tensor out = joined(parts, axis, work.pool());
    const auto hasOneLevel = [](const Tensor& part) { return part.lod.size() == 1; };
    if (axis == 0 && std::ranges::all_of(parts, hasOneLevel)) {
        Dims& offsets = out.lod.emplace_back(1, 0);
        for (const Tensor& part : parts) {
            std::transform(part.lod[0].begin() + 1, part.lod[0].end(), std::back_inserter(offsets),
                           [before = offsets.back()](std::int64_t offset) { return before + offset; });
        }
    }
    work.give(out);
}

Tensor stacked(std::vector<Tensor> parts, std::int64_t axis)
{
    require(!parts.empty(), "it has nothing to stack");
    const std::size_t position = axisIn(axis, parts.front().rank() + 1);
    for (Tensor& part : parts) {
        require(part.rank() >= position, "its inputs differ in rank");
        part.dims.insert(part.dims.begin() + static_cast<long>(position), 1);
    }
    return joined(parts, position);
}

void joinArray(Work& work)
{
    const std::vector<Tensor> parts = work.list();
    require(!parts.empty(), "its array is empty");
    const std::int64_t axis = work.integer("axis");
    const bool stacks = work.flag("use_stack");
    work.give(stacks ? stacked(parts, axis) : joined(parts, axisIn(axis, parts.front().rank())));
    const auto sizes = collect(parts, [&](const Tensor& part) {
        return axis < std::ssize(part.dims) && part.rank() > 0
                   ? static_cast<std::int32_t>(part.dims[axisIn(axis, part.rank())])
                   : 1;
    });
    work.give(Tensor::of({std::ssize(sizes)}, sizes), 1);
}

void split(Work& work)
{
    const Tensor& x = work.in();
    const std::size_t axis = axisIn(work.integer("axis"), x.rank());
    std::vector<Tensor> parts;
    std::int64_t first = 0;
    for (const Tensor& outline : work.outlines()) {
        const std::int64_t count = outline.rank() == x.rank() ? outline.dims[axis] : 1;
        parts.push_back(narrowed(x, axis, std::exchange(first, first + count), count).reshaped(outline.dims));
    }
    work.give(parts);
}

Strided boxOf(const Slicing& slicing, const Dims& dims)
{
    Strided box{stridesOf(dims)};
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        box.offset += slicing.starts[axis] * box.strides[axis];
        box.strides[axis] *= slicing.counts[axis] > 1 ? slicing.steps[axis] : 1;
    }
    return box;
}

void slice(Work& work)
{
    const Slicing slicing = slicingOf(work);
    work.give(takeBox(slicing.counts, work.in(), boxOf(slicing, work.in().dims), work.pool()).reshaped(slicing.result));
}

void setSlice(Work& work)
{
    const Tensor& x = work.in();
    const Slicing slicing = slicingOf(work);
    Tensor value =
        work.has("tensor") ? work.in("tensor") : work.literal("values", x.dtype).reshaped(work.integers("shape"));
    // The value lines up with the slice as Python sees it: without the dropped axes, and with those that None adds.
    Dims seen = slicing.result;
    const Dims dropped = work.integers("decrease_axis");
    for (std::int64_t added = 0; const std::int64_t axis : work.integers("none_axes")) {
        const auto before = std::ranges::count_if(dropped, [axis](std::int64_t each) { return each < axis; });
        seen.insert(seen.begin() + std::clamp<std::int64_t>(axis - before + added++, 0, std::ssize(seen)), 1);
    }
    while (value.rank() > seen.size() && value.dims.front() == 1) {
        value.dims.erase(value.dims.begin());
    }
    Tensor& out = work.outputOver(x);
    if (out.memory != x.memory) {
        std::memcpy(out.memory.get(), x.memory.get(), x.byteCount());
    }
    if (product(seen) > 0) {
        copyBox(slicing.counts, broadcastTo(value, seen), {stridesOf(slicing.counts)}, out, boxOf(slicing, x.dims));
    }
}

void padWithValue(Work& work, const Dims& paddings)
{
    const Tensor& x = work.in();
    const Tensor value = work.knows("value") ? work.literal("value", x.dtype) : Tensor::zeros(x.dtype, {});
    Tensor out = takeBox(work.outline().dims, value.reshaped({}), {Dims(x.rank(), 0)}, work.pool());
    Strided inside{stridesOf(out.dims)};
    for (std::size_t axis = 0; axis < x.rank(); ++axis) {
        inside.offset += paddings[2 * axis] * inside.strides[axis];
    }
    copyBox(x.dims, x, {stridesOf(x.dims)}, out, inside);
    work.give(out);
}

/// Gives an axis a new size, with each position taken from the one that `source` names.
Tensor remapped(const Tensor& x, std::size_t axis, std::int64_t count,
                const std::function<std::int64_t(std::int64_t)>& source)
{
    Dims positions;
    for (std::int64_t i = 0; i < count; ++i) {
        positions.push_back(source(i));
    }
    return taken(x, axis, positions);
}

void padImage(Work& work)
{
    const Dims paddings = imagePaddings(work);
    const std::string_view mode = work.oneOf("mode", {"constant", "reflect", "replicate", "edge", "circular"});
    if (mode == "constant") {
        padWithValue(work, paddings);
        return;
    }
    Tensor out = work.in();
    require(out.count() > 0, "its input is empty");
    work.output(); // Refuses paddings that are too large.
    for (std::size_t axis = 0; axis < out.rank(); ++axis) {
        const std::int64_t size = out.dims[axis];
        const auto source = [&](std::int64_t position) {
            const std::int64_t at = position - paddings[2 * axis];
            if (mode == "reflect") {
                return at < size ? std::abs(at) : 2 * (size - 1) - at;
            }
            return mode == "circular" ? (at % size + size) % size : std::clamp<std::int64_t>(at, 0, size - 1);
        };
        if (work.outline().dims[axis] != size) {
            out = remapped(out, axis, work.outline().dims[axis], source);
        }
    }
    work.give(out);
}

void roll(Work& work)
{
    const Dims shifts = work.integers("shifts");
    const Dims axes = work.integers("axis", {0});
    require(shifts.size() == axes.size(), "it needs a shift for each axis");
    Tensor out = work.knows("axis") ? work.in() : work.in().reshaped({work.in().count()});
    for (std::size_t i = 0; i < axes.size() && out.rank() > 0; ++i) {
        const std::size_t axis = axisIn(axes[i], out.rank());
        const std::int64_t size = out.dims[axis];
        out = remapped(out, axis, size, [&](std::int64_t at) { return ((at - shifts[i]) % size + size) % size; });
    }
    work.give(out.reshaped(work.outline().dims));
}

void flip(Work& work)
{
    const Tensor& x = work.in();
    Slicing all{Dims(x.rank(), 0), Dims(x.rank(), 1), x.dims};
    const Dims axes = x.rank() > 0 ? work.integers("axis") : Dims();
    for (const std::int64_t given : axes) {
        const std::size_t axis = axisIn(given, x.rank());
        all.starts[axis] = x.dims[axis] - 1;
        all.steps[axis] = -1;
    }
    work.give(takeBox(x.dims, x, boxOf(all, x.dims)));
}

void repeatInPlace(Work& work)
{
    const Tensor& x = work.in();
    const std::size_t axis = axisIn(work.integer("axis"), x.rank());
    const Dims repeats = work.integers("repeats");
    if (work.output().count() == 0) {
        return;
    }
    Dims positions;
    for (std::int64_t at = 0; at < x.dims[axis]; ++at) {
        const std::int64_t count = repeats[work.has("repeats") ? static_cast<std::size_t>(at) : 0];
        positions.insert(positions.end(), static_cast<std::size_t>(count), at);
    }
    work.give(taken(x, axis, positions));
}

void broadcastAll(Work& work)
{
    work.give(
        collect(work.list(), [&work](const Tensor& one) { return broadcastTo(one, work.outlines().front().dims); }));
}

void keepTriangle(Work& work)
{
    const bool isLower = work.flag("lower");
    const Tensor out = copied(work.in());
    require(out.rank() > 1, "its input {} is not a matrix", out);
    const std::int64_t height = out.dims[out.rank() - 2];
    const std::int64_t width = out.dims.back();
    const std::int64_t diagonal = work.integer("diagonal");
    const std::size_t size = elementSize(out.dtype);
    for (std::int64_t i = 0, count = out.count(); i < count; ++i) {
        if (const std::int64_t above = i % width - i / width % height; isLower ? above > diagonal : above < diagonal) {
            std::memset(out.memory.get() + static_cast<std::size_t>(i) * size, 0, size);
        }
    }
    work.give(out);
}

void shufflePixels(Work& work)
{
    const Dims image = imageDims(work);
    const std::int64_t factor = work.integer("upscale_factor");
    const std::int64_t channels = image[1] / (factor * factor);
    const Dims blocks = work.isNhwc() ? Dims{image[0], image[2], image[3], channels, factor, factor}
                                      : Dims{image[0], channels, factor, factor, image[2], image[3]};
    work.give(transposed(work.in().reshaped(blocks), {0, 1, 4, 2, 5, 3}).reshaped(work.outline().dims));
}

void shuffleChannels(Work& work)
{
    const Dims& dims = dimsOfRank(work, "x", 4);
    const std::int64_t groups = work.integer("group");
    require(groups > 0, "it has no groups");
    const Tensor grouped = work.in().reshaped({dims[0], groups, dims[1] / groups, dims[2] * dims[3]});
    work.give(transposed(grouped, {0, 2, 1, 3}).reshaped(dims));
}

} // namespace

void addMoving(Kernels& kernels)
{
    kernels.add({"reshape2", "reshape", "squeeze2", "squeeze", "unsqueeze2", "unsqueeze", "flatten_contiguous_range",
                 "flatten2", "flatten"},
                reshape);
    kernels.add({"transpose2", "transpose"},
                [](Work& work) { work.give(transposed(work.in(), work.integers("perm"), work.pool())); });
    kernels.add({"expand_v2", "expand_as_v2"},
                [](Work& work) { work.give(broadcastTo(work.in(), work.outline().dims)); });
    kernels.add({"tile", "expand"}, tile);
    kernels.addInAnyOrder({"concat"}, concat);
    kernels.add({"stack"}, [](Work& work) { work.give(stacked(work.list(), work.integer("axis"))); });
    kernels.add({"tensor_array_to_tensor"}, joinArray);
    kernels.add({"split", "split_with_num", "unstack", "unbind"}, split);
    kernels.add({"slice", "strided_slice"}, slice);
    kernels.add({"set_value", "set_value_with_tensor"}, setSlice);
    kernels.add({"pad"}, [](Work& work) { padWithValue(work, work.integers("paddings")); });
    kernels.add({"pad2d", "pad3d"}, padImage);
    kernels.add({"repeat_interleave", "repeat_interleave_with_tensor_index"}, repeatInPlace);
    kernels.add({"broadcast_tensors"}, broadcastAll);
    kernels.add({"roll"}, roll);
    kernels.add({"flip", "reverse"}, flip);
    kernels.add({"tril_triu", "tril", "triu"}, keepTriangle);
    kernels.add({"pixel_shuffle"}, shufflePixels);
    kernels.add({"shuffle_channel"}, shuffleChannels);
}

} // namespace shears::engines
