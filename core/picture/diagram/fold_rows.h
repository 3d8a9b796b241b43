#pragma once

#include "core/picture/diagram/diagram.h"

namespace shears::diagram {

/// Makes the card of a closed fold, of which `ops` are drawn. The figures may be null.
Node cardOfFold(const Diagram& diagram, FoldId fold, std::span<const OpId> ops, const Figures* figures);

} // namespace shears::diagram
