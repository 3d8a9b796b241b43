#pragma once

#include "core/picture/diagram/marks.h"

namespace shears::diagram {

/// Each colour is spelt "#rrggbb".
struct DotColours {
    std::function<std::string(Category)> category;
    std::function<std::string(Role)> role;
    std::string removed;
};

/// Writes the nodes for which `isIncluded` holds, and the edges between them, in Graphviz's language.
std::string toDot(const Diagram& diagram, const Marks& marks, const DotColours& colours,
                  const std::function<bool(NodeId)>& isIncluded);

} // namespace shears::diagram
