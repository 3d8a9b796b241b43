#pragma once

#include "core/picture/diagram/marks.h"

// The words on cards and pills. All of them are printable and of bounded length.

namespace shears::diagram {

/// Something to the left, and a detail to the right.
struct Label {
    std::string text;
    std::string detail;
};

std::string titleOf(const Diagram& diagram, const Node& node);
Category categoryOf(const Diagram& diagram, const Node& node);
Label labelOf(const Diagram& diagram, const Node& node, const Row& row, const Marks& marks);
Label labelOf(const Diagram& diagram, const Node& node, const Pill& pill);

/// "12 × layer", or "layer 3".
std::string titleOf(const Folds& folds, FoldId fold);
/// "model", or the owner's type, with the arm of a branch: "if · else".
std::string titleOf(const Program& program, BlockId block);
/// "54 ops", or "12 of 54 ops".
std::string keptText(std::optional<std::size_t> kept, std::size_t total);

/// Loses its middle if it has more than `most` characters.
std::string shortened(std::string_view bytes, std::size_t most);

} // namespace shears::diagram
