#pragma once

#include "core/ops/call.h"

// What an op's attributes mean for its operands' sizes. A shape rule and its kernel both need it.

namespace shears {

/// Returns the sizes of an operand, and refuses one of another rank.
const Dims& dimsOfRank(const Call& call, std::string_view operand, std::size_t rank);

/// Returns the sizes of the operand `x` as N, C, H, W, whatever its `data_format`.
Dims imageDims(const Call& call);
/// Does the same for a line, an image or a volume.
Dims channelsFirstDims(const Call& call);

/// How a kernel moves along one axis of an image.
struct Sweep {
    std::int64_t input = 0;
    std::int64_t output = 0;
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t before = 0;
    std::int64_t after = 0;

    std::int64_t reach() const { return dilation * (kernel - 1) + 1; }
};

/// There is a sweep for each axis after the channels, so the last goes across an image.
using Window = std::vector<Sweep>;

Window convolutionWindow(const Call& call);
/// `after` is what is really cut off the end, given the output's size.
Window transposedWindow(const Call& call);
/// Adaptive pooling has only the sizes, and a `kernel` of 0.
Window poolingWindow(const Call& call);

/// The new size of an axis of an image, and the factor that gave it, or 0.
struct Resizing {
    std::int64_t output = 0;
    double scale = 0;
};

std::vector<Resizing> resizingOf(const Call& call);
/// Where a line or a volume shrinks to one pixel, Paddle 3 reads the middle. All else reads the first pixel.
bool shrinksToMiddle(const Call& call);

/// For each axis of `x`, the positions that a slice takes.
struct Slicing {
    Dims starts;
    Dims steps;
    Dims counts;
    /// These are the `counts` without the axes that the op drops.
    Dims result;
};

Slicing slicingOf(const Call& call);

/// Returns the sizes of `x` and `y`, with ones added so that they line up as the legacy `axis` says.
std::pair<Dims, Dims> alignedDims(const Call& call);

/// Tells for each axis of `x` whether the op reduces it.
std::vector<bool> reducedAxes(const Call& call);

/// Returns two numbers for each axis of `x`: the padding before it and the padding after it.
Dims imagePaddings(const Call& call);

/// Returns the width and height of each prior box of a cell, in order.
std::vector<std::array<float, 2>> priorSizes(const Call& call);

/// Returns the corners of each anchor around the first cell of a map.
std::vector<float> firstAnchors(const Call& call);

/// Clamps the bounds as Python does, and returns how many positions lie between them.
std::int64_t clampSlice(std::int64_t& start, std::int64_t end, std::int64_t step, std::int64_t size);

} // namespace shears
