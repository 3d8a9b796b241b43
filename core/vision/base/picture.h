#pragma once

#include <cstdint>
#include <vector>

namespace shears::vision {

inline constexpr std::int64_t mostPixels = 100'000'000;

struct Extent {
    std::int64_t height = 0;
    std::int64_t width = 0;

    std::int64_t area() const { return height * width; }
    bool operator==(const Extent&) const = default;
};

/// A decoded picture, upright and without transparency.
struct Picture {
    Extent size;
    /// Each pixel has three bytes, and rows have no padding.
    std::vector<std::uint8_t> rgb;
};

} // namespace shears::vision
