#include "core/ops/geometry.h"

#include <cmath>

namespace shears {
namespace {

Dims pairOf(const Call& call, std::string_view name, std::int64_t least)
{
    Dims pair = call.integers(name);
    require(pair.size() == 2 && pair[0] >= least && pair[1] >= least, "its '{}' must be two numbers from {} up", name,
            least);
    return pair;
}

Window paddedWindow(const Call& call, const Dims& kernel)
{
    const Dims image = imageDims(call);
    const Dims strides = pairOf(call, "strides", 1);
    const Dims dilations = pairOf(call, "dilations", 1);
    const Dims paddings = call.integers("paddings");
    require((paddings.size() == 2 || paddings.size() == 4) && isKnown(paddings),
            "its 'paddings' must be two or four numbers from 0 up");
    require(kernel.size() == 2 && kernel[0] > 0 && kernel[1] > 0, "its kernel has no size");
    const std::string_view algorithm = call.oneOf("padding_algorithm", {"EXPLICIT", "SAME", "VALID"});
    Window window;
    for (std::size_t i = 0; i < 2; ++i) {
        Sweep& sweep = window[i] = {image[2 + i], unknownSize, kernel[i], strides[i], dilations[i]};
        if (algorithm == "EXPLICIT") {
            sweep.before = paddings[paddings.size() == 2 ? i : 2 * i];
            sweep.after = paddings[paddings.size() == 2 ? i : 2 * i + 1];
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
    const Dims& filter = dimsOfRank(call, "filter", 4);
    return {filter[2], filter[3]};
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
    const Dims& dims = dimsOfRank(call, "x", 4);
    return call.isNhwc() ? Dims{dims[0], dims[3], dims[1], dims[2]} : dims;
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
    const Dims extra = pairOf(call, "output_padding", 0);
    for (std::size_t i = 0; i < 2; ++i) {
        Sweep& sweep = window[i];
        if (isKnown(sweep.input)) {
            const std::int64_t natural = (sweep.input - 1) * sweep.stride + sweep.reach() - sweep.before - sweep.after;
            sweep.output = sizes.size() == 2 ? sizes[i] : natural + extra[i];
            require(natural > 0 && sweep.output >= natural && sweep.output < natural + sweep.stride,
                    "it cannot make a size of {} from {}", sweep.output, sweep.input);
            sweep.after -= sweep.output - natural;
        }
    }
    return window;
}

Window poolingWindow(const Call& call)
{
    const Dims image = imageDims(call);
    if (!call.flag("global_pooling") && std::ranges::count(call.partialIntegers("kernel"), unknownInteger) > 0) {
        return {{{image[2], unknownSize, 0}, {image[3], unknownSize, 0}}};
    }
    if (call.flag("global_pooling") || call.flag("adaptive")) {
        const Dims sizes = call.flag("global_pooling") ? Dims{1, 1} : pairOf(call, "kernel", 1);
        return {{{image[2], sizes[0], 0}, {image[3], sizes[1], 0}}};
    }
    Window window = paddedWindow(call, call.integers("kernel"));
    for (Sweep& sweep : window) {
        require(sweep.dilation == 1, "it has 'dilations', which Shears does not handle");
        countSteps(sweep, call.flag("ceil_mode"));
    }
    return window;
}

std::array<Resizing, 2> resizingOf(const Call& call)
{
    const Dims image = imageDims(call);
    const bool hasSizes = call.has("sizes") || call.has("size");
    const Dims sizes = hasSizes ? call.partialIntegers(call.has("sizes") ? "sizes" : "size")
                                : Dims{call.integer("out_h"), call.integer("out_w")};
    require(sizes.size() == 2, "it needs two sizes, and has {}", sizes.size());
    const std::vector<double> scales = call.has("sizes") ? std::vector<double>() : call.numbers("scale");
    std::array<Resizing, 2> axes;
    for (std::size_t i = 0; i < 2; ++i) {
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

} // namespace shears
