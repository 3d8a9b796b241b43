#pragma once

#include "core/program/diagnostic.h"
#include "core/vision/base/picture.h"

namespace shears::vision {

/// It is counted in the pixels of the picture as the user gave it, from the top left corner.
struct Point {
    double x = 0;
    double y = 0;
};

/// One thing that a model has found: a box, a region of text, a class, a line's string, or the area of a class in a
/// mask.
struct Finding {
    /// This is the number of its class.
    std::int64_t index = 0;
    std::string label;
    /// For a mask, this is the share of the picture that the class covers.
    double score = 0;
    /// It has four, clockwise, or none if it is not at one place.
    std::vector<Point> corners;
};

/// It is stretched over the whole picture.
struct Mask {
    Extent size;
    /// A pixel is 0 if it is left clear, and else `maskByteOf` its class.
    std::vector<std::uint8_t> pixels;
};

constexpr std::uint8_t maskByteOf(std::int64_t index)
{
    return static_cast<std::uint8_t>(1 + index % 255);
}

/// A model's outputs for one picture, as people read them.
struct Reading {
    enum class Kind : std::uint8_t { Boxes, Mask, TextRegions, TextLine, Classes };

    Kind kind = Kind::Boxes;
    /// The best comes first, but regions of text come from the top down.
    std::vector<Finding> findings;
    Mask mask;
    /// Boxes and regions with a lower score are left out.
    double threshold = 0;
    /// The labels or the dictionary come from this. It is empty if there are none.
    std::string labelSource;
    Diagnostics notes;
};

/// Gives "3 boxes", say.
std::string titleOf(const Reading& reading);
/// Gives "0.87", or "31%" for a mask.
std::string scoreText(const Reading& reading, const Finding& finding);

} // namespace shears::vision
