#include "core/ops/geometry.h"

#include <cmath>

namespace shears {
namespace {

Dims perAxis(const Call& call, std::string_view name, std::int64_t least)
{
    const std::size_t count = channelsFirstDims(call).size() - 2;
    Dims numbers = call.integers(name);
    require(numbers.size() == count && std::ranges::min(numbers) >= least, "its '{}' must be {} numbers from {} up",
            name, count, least);
    return numbers;
}

Window paddedWindow(const Call& call, const Dims& kernel)
{
    const Dims image = channelsFirstDims(call);
    const std::size_t count = image.size() - 2;
    const Dims strides = perAxis(call, "strides", 1);
    const Dims dilations = perAxis(call, "dilations", 1);
    const Dims paddings = call.integers("paddings");
    require((paddings.size() == count || paddings.size() == 2 * count) && isKnown(paddings),
            "its 'paddings' do not fit {}", call.in());
    require(kernel.size() == count && std::ranges::min(kernel) > 0, "its kernel has no size");
    const std::string_view algorithm = call.oneOf("padding_algorithm", {"EXPLICIT", "SAME", "VALID"});
    Window window(count);
    for (std::size_t i = 0; i < count; ++i) {
        Sweep& sweep = window[i] = {image[2 + i], unknownSize, kernel[i], strides[i], dilations[i]};
        if (algorithm == "EXPLICIT") {
            sweep.before = paddings[paddings.size() == count ? i : 2 * i];
            sweep.after = paddings[paddings.size() == count ? i : 2 * i + 1];
        } else if (algorithm == "SAME") {
            const std::int64_t steps = (sweep.input + sweep.stride - 1) / sweep.stride;
            const auto total = std::max<std::int64_t>((steps - 1) * sweep.stride + sweep.kernel - sweep.input, 0);
            sweep.before = total / 2;
            sweep.after = total - sweep.before;
            sweep.dilation = 1;
        }
    }
    return window;
}

void countSteps(Sweep& sweep, bool roundsUp)
{
    if (isKnown(sweep.input)) {
        const std::int64_t room = sweep.input + sweep.before + sweep.after - sweep.reach();
        sweep.output = (room + (roundsUp ? sweep.stride - 1 : 0)) / sweep.stride + 1;
        require(sweep.output > 0 && sweep.input > 0, "its input of {} is too small for its kernel of {}", sweep.input,
                sweep.reach());
    }
}

Dims filterSize(const Call& call)
{
    const Dims& filter = dimsOfRank(call, "filter", channelsFirstDims(call).size());
    return {filter.begin() + 2, filter.end()};
}

} // namespace

std::int64_t clampSlice(std::int64_t& start, std::int64_t end, std::int64_t step, std::int64_t size)
{
    const std::int64_t least = step > 0 ? 0 : -1;
    start = std::clamp(start < 0 ? start + size : start, least, size + least);
    end = std::clamp(end < 0 ? end + size : end, least, size + least);
    return std::max<std::int64_t>((end - start + step + (step > 0 ? -1 : 1)) / step, 0);
}

const Dims& dimsOfRank(const Call& call, std::string_view operand, std::size_t rank)
{
    const Tensor& tensor = call.in(operand);
    require(tensor.rank() == rank, "its input '{}' is {}, and must have {} axes", operand, tensor, rank);
    return tensor.dims;
}

Dims imageDims(const Call& call)
{
    dimsOfRank(call, "x", 4);
    return channelsFirstDims(call);
}

Dims channelsFirstDims(const Call& call)
{
    Dims dims = dimsOfRank(call, "x", std::clamp<std::size_t>(call.in().rank(), 3, 5));
    if (call.isNhwc()) {
        std::rotate(dims.begin() + 1, dims.end() - 1, dims.end());
    }
    return dims;
}

Window convolutionWindow(const Call& call)
{
    Window window = paddedWindow(call, filterSize(call));
    for (Sweep& sweep : window) {
        countSteps(sweep, false);
        // A long stride lets the one window overhang the image. oneDNN crashes where it does so by very much.
        constexpr std::int64_t longestOverhang = 1024;
        require(!isKnown(sweep.input) || sweep.reach() <= sweep.input + sweep.before + sweep.after + longestOverhang,
                "its input of {} is too small for its kernel of {}", sweep.input, sweep.reach());
    }
    return window;
}

Window transposedWindow(const Call& call)
{
    Window window = paddedWindow(call, filterSize(call));
    const Dims sizes = call.integers("output_size");
    const Dims extra = perAxis(call, "output_padding", 0);
    for (std::size_t i = 0; i < window.size(); ++i) {
        Sweep& sweep = window[i];
        if (isKnown(sweep.input)) {
            const std::int64_t natural = (sweep.input - 1) * sweep.stride + sweep.reach() - sweep.before - sweep.after;
            sweep.output = sizes.size() == window.size() ? sizes[i] : natural + extra[i];
            require(natural > 0 && sweep.output >= natural && sweep.output < natural + sweep.stride,
                    "it cannot make a size of {} from {}", sweep.output, sweep.input);
            sweep.after -= sweep.output - natural;
        }
    }
    return window;
}

Window poolingWindow(const Call& call)
{
    const Dims image = channelsFirstDims(call);
    const bool isGlobal = call.flag("global_pooling");
    const bool isOpen = !isGlobal && std::ranges::count(call.partialIntegers("kernel"), unknownInteger) > 0;
    if (isGlobal || isOpen || call.flag("adaptive")) {
        Window window;
        for (const std::int64_t size :
             isGlobal || isOpen ? Dims(image.size() - 2, isOpen ? unknownSize : 1) : perAxis(call, "kernel", 1)) {
            window.push_back({image[2 + window.size()], size, 0});
        }
        return window;
    }
    Window window = paddedWindow(call, call.integers("kernel"));
    for (Sweep& sweep : window) {
        require(sweep.dilation == 1, "it has 'dilations', which Shears does not handle");
        countSteps(sweep, call.flag("ceil_mode"));
    }
    return window;
}

std::vector<Resizing> resizingOf(const Call& call)
{
    constexpr std::array<std::string_view, 3> sizeNames{"out_d", "out_h", "out_w"};
    const Dims image = channelsFirstDims(call);
    std::vector<Resizing> axes(image.size() - 2);
    const bool hasSizes = call.has("sizes") || call.has("size");
    const auto stated = [&call](std::string_view name) { return call.integer(name); };
    const Dims sizes = hasSizes ? call.partialIntegers(call.has("sizes") ? "sizes" : "size")
                                : collect(std::span(sizeNames).last(axes.size()), stated);
    require(sizes.size() == axes.size(), "its sizes do not fit the axes of its image");
    const std::vector<double> scales = call.has("sizes") ? std::vector<double>() : call.numbers("scale");
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const double scale = scales.empty() ? 0 : scales[std::min(i, scales.size() - 1)];
        const double exact = static_cast<double>(image[2 + i]) * scale;
        // Paddle 2 works in floats, in which 10 × 0.7 is not below 7.
        const double scaled = call.semantics() == Semantics::Paddle2 ? static_cast<float>(exact) : exact;
        axes[i] = {sizes[i], scale > 0 ? scale : 0};
        if (!hasSizes && !(scale <= 0)) {
            axes[i].output = scaled >= 0 && scaled < 1e9 ? static_cast<std::int64_t>(scaled) : unknownInteger;
        }
        require(axes[i].output > 0 || axes[i].output == unknownInteger, "it would resize to {}", axes[i].output);
        axes[i].output = std::max(axes[i].output, unknownSize);
    }
    return axes;
}

bool shrinksToMiddle(const Call& call)
{
    return call.semantics() != Semantics::Paddle2 && call.in().rank() != 4 && !call.flag("align_corners");
}

Slicing slicingOf(const Call& call)
{
    const Dims& dims = call.in().dims;
    const Dims axes = call.integers("axes");
    const Dims starts = call.partialIntegers("starts");
    const Dims ends = call.partialIntegers("ends");
    const Dims steps = call.integers("strides", Dims(axes.size(), 1));
    require(starts.size() == axes.size() && ends.size() == axes.size() && steps.size() == axes.size(),
            "it needs a start, an end and a step for each of its {} axes", axes.size());
    require(axes.empty() || !dims.empty(), "a scalar cannot be sliced");
    std::vector<bool> isDropped(std::max<std::size_t>(dims.size(), 1));
    for (const std::int64_t axis : call.integers("decrease_axis")) {
        isDropped[axisIn(axis, dims.size())] = true;
    }

    Slicing slicing{Dims(dims.size(), 0), Dims(dims.size(), 1), dims};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::size_t axis = axisIn(axes[i], dims.size());
        require(steps[i] != 0, "its step is 0");
        if (starts[i] == unknownInteger || ends[i] == unknownInteger || !isKnown(dims[axis])) {
            slicing.counts[axis] = unknownSize;
            continue;
        }
        std::int64_t end = ends[i];
        if (starts[i] == -1 && end == 0 && isDropped[axis]) {
            end = dims[axis]; // Paddle writes x[i] as x[i:i+1].
        } else if (end == -1 && steps[i] < 0 && call.semantics() == Semantics::Paddle2) {
            end = -dims[axis] - 1; // Paddle 2 writes x[::-1] so.
        }
        slicing.starts[axis] = starts[i];
        slicing.steps[axis] = steps[i];
        slicing.counts[axis] = clampSlice(slicing.starts[axis], end, steps[i], dims[axis]);
    }
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (isDropped[axis]) {
            require(slicing.counts[axis] == 1 || !isKnown(slicing.counts[axis]),
                    "it takes {} positions of axis {} of {}, and must take one", slicing.counts[axis], axis, call.in());
        } else {
            slicing.result.push_back(slicing.counts[axis]);
        }
    }
    return slicing;
}

std::pair<Dims, Dims> alignedDims(const Call& call)
{
    std::pair both(call.in().dims, call.in("y").dims);
    Dims& shorter = both.first.size() < both.second.size() ? both.first : both.second;
    const std::size_t rank = std::max(both.first.size(), both.second.size());
    if (shorter.size() < rank && !shorter.empty()) {
        if (const std::int64_t axis = call.integer("axis"); axis != -1) {
            require(axis >= 0 && static_cast<std::size_t>(axis) < rank, "its 'axis' of {} is out of range", axis);
            shorter.insert(shorter.begin(), static_cast<std::size_t>(axis), 1);
            require(product(shorter, std::min(rank, shorter.size()), shorter.size()) == 1,
                    "{} and {} do not line up at axis {}", call.in(), call.in("y"), axis);
            shorter.resize(rank, 1);
        }
    }
    shorter = padded(shorter, rank);
    return both;
}

std::vector<bool> reducedAxes(const Call& call)
{
    const std::size_t rank = call.in().rank();
    const Dims axes = call.flag("reduce_all") || rank == 0 ? Dims() : call.integers("axis");
    std::vector<bool> isReduced(rank, axes.empty());
    for (const std::int64_t axis : axes) {
        isReduced[axisIn(axis, rank)] = true;
    }
    return isReduced;
}

Dims imagePaddings(const Call& call)
{
    const std::size_t rank = call.in().rank();
    Dims given = call.integers("paddings");
    require((rank == 4 || rank == 5) && given.size() == 2 * (rank - 2), "its 'paddings' do not fit {}", call.in());
    if (rank == 5) {
        // pad3d lists the last axis first.
        given = {given[4], given[5], given[2], given[3], given[0], given[1]};
    }
    Dims paddings(2 * rank, 0);
    std::ranges::copy(given, paddings.begin() + (call.isNhwc() ? 2 : 4));
    return paddings;
}

std::vector<std::array<float, 2>> priorSizes(const Call& call)
{
    std::vector<double> ratios{1};
    for (const double ratio : call.numbers("aspect_ratios")) {
        if (std::ranges::none_of(ratios, [ratio](double known) { return std::abs(known - ratio) < 1e-6; })) {
            ratios.push_back(ratio);
            if (call.flag("flip")) {
                ratios.push_back(1 / ratio);
            }
        }
    }
    const std::vector<double> least = call.numbers("min_sizes");
    const std::vector<double> most = call.numbers("max_sizes");
    require(most.empty() || most.size() == least.size(), "its 'max_sizes' and 'min_sizes' differ in number");
    std::vector<std::array<float, 2>> sizes;
    for (std::size_t i = 0; i < least.size(); ++i) {
        const auto first = std::ssize(sizes);
        for (const double ratio : ratios) {
            sizes.push_back(
                {static_cast<float>(least[i] * std::sqrt(ratio)), static_cast<float>(least[i] / std::sqrt(ratio))});
        }
        if (!most.empty()) {
            const auto side = static_cast<float>(std::sqrt(least[i] * most[i]));
            sizes.insert(call.flag("min_max_aspect_ratios_order") ? sizes.begin() + first + 1 : sizes.end(),
                         {side, side});
        }
    }
    return sizes;
}

std::vector<float> firstAnchors(const Call& call)
{
    const std::vector<double> stride = call.numbers("stride");
    require(stride.size() == 2, "its '{}' must be {} numbers from {} up", "stride", 2, 0);
    std::vector<float> corners;
    for (const double ratio : call.numbers("aspect_ratios")) {
        // The sides are rounded at the size of one cell, and only then enlarged.
        const float width = std::round(std::sqrt(static_cast<float>(stride[0] * stride[1] / ratio)));
        const std::array sides{width, std::round(width * static_cast<float>(ratio))};
        for (const double size : call.numbers("anchor_sizes")) {
            for (std::size_t corner = 0; corner < 4; ++corner) {
                const std::size_t axis = corner % 2;
                const double half = (size / stride[axis] * sides[axis] - 1) / 2;
                corners.push_back(
                    static_cast<float>(call.number("offset") * (stride[axis] - 1) + (corner < 2 ? -half : half)));
            }
        }
    }
    return corners;
}

} // namespace shears
