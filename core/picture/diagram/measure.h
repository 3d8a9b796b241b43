#pragma once

#include "core/picture/diagram/diagram.h"

#include <array>

namespace shears::diagram {

/// The widths of a font's characters, so that 100,000 cards can be measured on any thread without shaping their text.
struct FontWidths {
    std::array<float, 128> ascii{};
    /// A character of two bytes in UTF-8, such as ×, is narrow. A longer one, such as a Chinese one, is wide.
    float narrow = 0;
    float wide = 0;

    double of(std::string_view utf8) const;
};

struct Fonts {
    FontWidths title;
    FontWidths row;
    FontWidths pill;
};

namespace size {
inline constexpr double header = 24;
inline constexpr double row = 17;
/// This lies above the first row and below the last.
inline constexpr double rowMargin = 3;
inline constexpr double padding = 9;
/// This lies between a label and its detail.
inline constexpr double gap = 8;
inline constexpr double pill = 22;
/// This lies between a card and its pills.
inline constexpr double dock = 4;
/// This is the room for the sign before a lone pill's name, or before a fold's title.
inline constexpr double sign = 14;
/// This is the room for the colour of an op that is a row.
inline constexpr double dot = 12;
/// This is the room for the count of long edges at the end of a pill.
inline constexpr double stubMark = 18;
} // namespace size

/// Gives every node its size, and its card and pills their places in it.
void measure(Diagram& diagram, const Fonts& fonts);

/// Both are measured from the node's corner.
Rect rowRect(const Node& node, std::size_t row);
Rect stubMarkRect(const Pill& pill, const Fonts& fonts);

} // namespace shears::diagram
