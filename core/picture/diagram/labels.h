#pragma once

#include "core/picture/diagram/marks.h"

// The words on cards and pills. All of them are printable and of bounded length.

namespace shears::diagram {

/// The text stands to the left, and the detail to the right.
struct Label {
    std::string text;
    std::string detail;
};

std::string titleOf(const Diagram& diagram, const Node& node);
/// This stands in the header too, at its right end.
std::string noteOn(const Diagram& diagram, const Node& node);
Category categoryOf(const Diagram& diagram, const Node& node);
Label labelOf(const Diagram& diagram, const Node& node, const Row& row, const Marks& marks);
Label labelOf(const Diagram& diagram, const Node& node, const Pill& pill);

/// Gives "12 × layer" for a run, and "layer 3/12" for one of its copies.
std::string titleOf(const Folds& folds, FoldId fold);
/// Gives "model", or the owner's type, with the arm of a branch: "if · else".
std::string titleOf(const Program& program, BlockId block);
/// Gives "54 ops", or "12 of 54 ops".
std::string keptText(std::optional<std::size_t> kept, std::size_t total);

/// The text loses its middle if it has more than `most` characters.
std::string shortened(std::string_view bytes, std::size_t most);

} // namespace shears::diagram
