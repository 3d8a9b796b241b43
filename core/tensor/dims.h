#pragma once

#include "core/program/type.h"

#include <span>

namespace shears {

/// Sizes, axes or offsets. Before a run, a size may be `unknownSize`.
using Dims = std::vector<std::int64_t>;

inline constexpr std::int64_t unknownSize = Dimension::unknown;

inline bool isKnown(std::int64_t size)
{
    return size >= 0;
}

bool isKnown(std::span<const std::int64_t> dims);

/// Unknown if any of them is. Refuses a product that no memory could hold.
std::int64_t product(std::span<const std::int64_t> dims);
/// Of the axes from `first` up to `last`.
std::int64_t product(const Dims& dims, std::size_t first, std::size_t last);

/// Counts a negative axis from the end, and refuses one outside the rank. A scalar has the one axis 0.
std::size_t axisIn(std::int64_t axis, std::size_t rank);

/// The better known of two sizes that have to be equal.
std::int64_t agreed(std::int64_t a, std::int64_t b, std::string_view what);

/// Whether no known size differs. The ranks must be equal.
bool mayBeEqual(const Dims& a, const Dims& b);

/// As numpy does.
Dims broadcast(const Dims& a, const Dims& b);
/// With ones in front, up to a rank.
Dims padded(const Dims& dims, std::size_t rank);

/// In elements, for the usual order.
Dims stridesOf(const Dims& dims);
/// The strides that read `dims` as if they were broadcast to `wanted`.
Dims broadcastStrides(const Dims& dims, const Dims& wanted);

/// A tensor seen as three axes, of which the middle one is worked on.
struct AroundAxis {
    AroundAxis(const Dims& dims, std::size_t axis);

    std::int64_t outer = 1;
    std::int64_t size = 1;
    std::int64_t inner = 1;
};

Dims dimsOf(const Shape& shape);
Shape shapeOf(const Dims& dims);
/// "1×3×?".
std::string dimsText(const Dims& dims);

} // namespace shears
