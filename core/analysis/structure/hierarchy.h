#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// The outermost pieces of a block, with all that they hold.
std::vector<Piece> findPieces(const Sequence& sequence, bool isTopBlock);

} // namespace shears::structure
