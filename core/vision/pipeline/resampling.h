#pragma once

#include "core/vision/base/picture.h"

#include <span>

namespace shears::vision {

/// The toolkits resize with OpenCV or with Pillow. They differ most in shrinking, where only Pillow averages.
enum class Filter : std::uint8_t {
    Nearest,
    Linear,
    Cubic,
    Area,
    Lanczos,
    /// OpenCV's warpAffine scales about the centre, and leaves black what lies outside.
    Warp,
    PillowNearest,
    PillowBox,
    PillowLinear,
    PillowCubic,
    PillowLanczos,
};

struct Resize {
    Extent to;
    Filter filter = Filter::Linear;
    /// If this is set, both sides are sampled at this scale, though their sizes were rounded.
    double scale = 0;
    /// A picture of bytes is rounded to bytes again.
    bool isOfBytes = true;
};

/// Each pixel has three channels. A large picture stays in its bytes until it has been resized.
struct Pixels {
    Extent size;
    std::span<const std::uint8_t> bytes;
    std::vector<float> numbers;

    void readRow(std::int64_t row, std::span<float> into) const;
};

Pixels resampled(const Pixels& source, const Resize& resize);

} // namespace shears::vision
