// The ops that measure a tensor or give its elements another shape.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

/// Also gives `XShape`, in which Paddle notes the old sizes for the backward pass.
void reshapeTo(Call& call, Dims dims)
{
    call.give(call.in().dtype, std::move(dims));
    if (call.wants(1)) {
        Dims noted = call.in().dims;
        noted.insert(noted.begin(), 0);
        call.give(call.in().dtype, noted, 1);
    }
}

void transpose(Call& call)
{
    const Tensor& x = call.in();
    Dims dims;
    std::vector<bool> isTaken(x.rank());
    const Dims order = call.integers("perm");
    require(order.size() == x.rank(), "its order of {} axes does not fit {}", order.size(), x);
    for (const std::int64_t entry : order) {
        const std::size_t axis = axisIn(entry, x.rank());
        require(!isTaken[axis], "its order has axis {} twice", axis);
        isTaken[axis] = true;
        dims.push_back(x.dims[axis]);
    }
    reshapeTo(call, dims);
}

void flatten(Call& call)
{
    Dims dims = padded(call.in().dims, 1);
    const std::size_t first = axisIn(call.integer("start_axis"), dims.size());
    const std::size_t last = axisIn(call.integer("stop_axis"), dims.size());
    require(first <= last, "its 'start_axis' lies after its 'stop_axis'");
    dims[first] = product(dims, first, last + 1);
    dims.erase(dims.begin() + static_cast<long>(first) + 1, dims.begin() + static_cast<long>(last) + 1);
    reshapeTo(call, dims);
}

void flattenToMatrix(Call& call)
{
    const Dims& old = call.in().dims;
    const auto axis = static_cast<std::size_t>(call.integer("axis"));
    reshapeTo(call, {product(old, 0, axis), product(old, axis, old.size())});
}

void expand(Call& call)
{
    Dims dims = call.has("y") ? call.in("y").dims : call.partialIntegers("shape");
    const Dims old = padded(call.in().dims, dims.size());
    require(old.size() == dims.size(), "{} cannot be expanded to {} axes", call.in(), dims.size());
    for (std::size_t i = 0; i < dims.size(); ++i) {
        if (dims[i] == -1 && !call.has("y")) {
            dims[i] = old[i];
        } else {
            dims[i] = agreed(std::max(dims[i], unknownSize), old[i] == 1 ? unknownSize : old[i],
                             phrase("the size to expand to and the size of its input"));
        }
    }
    call.give(call.in().dtype, dims);
}

void broadcastAll(Call& call)
{
    const std::vector<Tensor> all = call.list();
    Dims dims;
    for (const Tensor& tensor : all) {
        dims = broadcast(dims, tensor.dims);
    }
    call.give(collect(all, [&dims](const Tensor& tensor) { return Tensor{tensor.dtype, dims}; }));
}

void tile(Call& call)
{
    const Dims repeats = padded(call.partialIntegers("repeats"), call.in().rank());
    Dims dims = padded(call.in().dims, repeats.size());
    for (std::size_t i = 0; i < dims.size(); ++i) {
        dims[i] = product(Dims{dims[i], repeats[i]});
    }
    call.give(call.in().dtype, dims);
}

void pixelShuffle(Call& call)
{
    const Dims image = imageDims(call);
    const std::int64_t factor = call.integer("upscale_factor");
    require(factor > 0 && isKnown(image[1]) && image[1] % (factor * factor) == 0,
            "the channels of {} do not divide by the square of {}", call.in(), factor);
    const std::int64_t channels = image[1] / (factor * factor);
    const std::int64_t height = product(Dims{image[2], factor});
    const std::int64_t width = product(Dims{image[3], factor});
    call.give(call.in().dtype,
              call.isNhwc() ? Dims{image[0], height, width, channels} : Dims{image[0], channels, height, width});
}

void reshape(Call& call)
{
    const Tensor& x = call.in();
    Dims dims = call.partialIntegers("shape");
    // The sizes that are copied cancel out, so the rest can be worked out even where the batch is not known.
    Dims oldRest = x.dims;
    Dims newRest;
    const auto free = std::ranges::find(dims, -1);
    require(std::ranges::count(dims, -1) <= 1, "its shape has more than one -1");
    for (std::size_t i = 0; i < dims.size(); ++i) {
        require(dims[i] >= -1 || dims[i] == unknownInteger, "its shape has a size of {}", dims[i]);
        if (dims[i] == 0 && (x.count() != 0 || (call.semantics() == Semantics::Paddle2 && i < x.rank()))) {
            require(i < x.rank(), "its shape copies axis {}, which {} lacks", i, x);
            dims[i] = std::exchange(oldRest[i], 1);
        } else if (dims[i] != -1) {
            dims[i] = std::max(dims[i], unknownSize);
            newRest.push_back(dims[i]);
        }
    }
    const std::int64_t total = product(oldRest);
    const std::int64_t given = product(newRest);
    if (free != dims.end() && isKnown(total) && given > 0) {
        *free = total / given;
    }
    if (isKnown(x.dims) && isKnown(given) && product(dims) != x.count()) {
        refuse("{} cannot be reshaped to {}", x, dimsText(call.partialIntegers("shape")));
    }
    reshapeTo(call, dims);
}

void squeeze(Call& call)
{
    const Dims& old = call.in().dims;
    const std::vector<bool> isNamed = reducedAxes(call);
    Dims dims;
    for (std::size_t axis = 0; axis < old.size(); ++axis) {
        // Paddle leaves an axis alone unless its size is 1, so the rank depends on that size.
        require(!isNamed[axis] || isKnown(old[axis]), "the rank of its result is not known");
        if (!isNamed[axis] || old[axis] != 1) {
            dims.push_back(old[axis]);
        }
    }
    reshapeTo(call, dims);
}

void unsqueeze(Call& call)
{
    Dims dims = call.in().dims;
    for (const std::int64_t axis : call.integers("axis")) {
        dims.insert(dims.begin() + static_cast<long>(axisIn(axis, dims.size() + 1)), 1);
    }
    reshapeTo(call, dims);
}

void shape(Call& call)
{
    call.give(DType::Int32, {std::ssize(call.in().dims)});
}

void shape64(Call& call)
{
    call.give(DType::Int64, {std::ssize(call.in().dims)});
}

void length(Call& call)
{
    call.give(DType::Int64, {});
}

} // namespace

void defineReshaping(Definitions& all)
{
    const std::vector<std::string_view> withXShape{"Out", "XShape"};
    const std::vector<Port> squeezing{"x", {"axis", "AxesTensorList", "AxesTensor", "axes"}};

    const Definer image{all, Category::Pooling};
    image({"pixel_shuffle"}, pixelShuffle, {"x"}, {.defaults = {{"upscale_factor", 1}}});
    image({"pixel_unshuffle"});

    const Definer shaping{all, Category::Shape};
    shaping({{"reshape2", "reshape"}, {"reshape", none}}, reshape, {"x", {"shape", "ShapeTensor", "Shape"}},
            {.results = withXShape, .traits = {Reshapes}, .knownValues = KnownValues::Copy});
    shaping({{"transpose2", "transpose"}, {"transpose", none}}, transpose, {"x", renamed({"perm", "axis"})},
            {.results = withXShape, .knownValues = KnownValues::Transpose});
    shaping({{"squeeze2", "squeeze"}, {"squeeze", none}}, squeeze, squeezing,
            {.results = withXShape, .knownValues = KnownValues::Copy});
    shaping({{"unsqueeze2", "unsqueeze"}, {"unsqueeze", none}}, unsqueeze, squeezing,
            {.results = withXShape, .knownValues = KnownValues::Copy});
    shaping(
        {{"flatten_contiguous_range", "flatten"}}, flatten, {"x"},
        {.results = withXShape, .defaults = {{"start_axis", 1}, {"stop_axis", 1}}, .knownValues = KnownValues::Copy});
    shaping({{"flatten2", none}, {"flatten", none}}, flattenToMatrix, {"x"},
            {.results = withXShape, .defaults = {{"axis", 1}}});
    shaping({"shape"}, shape, {{"x", "Input"}}, {.traits = {DropsLod}, .knownValues = KnownValues::Sizes});
    shaping({"shape64"}, shape64, {{"x", "Input"}},
            {.traits = {DropsLod}, .knownValues = KnownValues::Sizes, .variantOf = "shape"});
    shaping({{"size", "numel"}}, length, {{"x", "Input"}}, {.knownValues = KnownValues::Count});
    shaping({{"expand_v2", "expand"}}, expand, {"x", {"shape", "Shape", "expand_shapes_tensor"}},
            {.traits = {Resizes}, .knownValues = KnownValues::Repeat});
    shaping({{"expand_as_v2", "expand_as"}}, expand, {"x", "y", renamed({"shape", "target_shape"})});
    shaping({"tile"}, tile, {"x", {"repeats", "RepeatTimes", "repeat_times_tensor", "repeat_times"}},
            {.knownValues = KnownValues::Repeat});
    shaping({{"expand", none}}, tile, {"x", {"repeats", "ExpandTimes", "expand_times_tensor", "expand_times"}});
    shaping({"shuffle_channel"}, same, {"x"}, {.defaults = {{"group", 1}}});
    shaping({"channel_shuffle", "temporal_shift"});
    shaping({"broadcast_tensors"}, broadcastAll);
}

} // namespace shears::families
