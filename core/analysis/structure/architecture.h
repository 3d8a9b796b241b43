#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// Sorts the steps of a block by the parts that they belong to, and gives those parts, with their stages, branches or
/// heads, but nothing smaller. There are none if the block is all one part.
std::vector<Piece> arrangeParts(const Program& program, Sequence& sequence);

} // namespace shears::structure
