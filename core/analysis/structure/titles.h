#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// What the steps are, going by their ops and wiring: "residual block", or else "convolutions" or "indexing".
std::string describe(const Sequence& sequence, Span span);

/// The same for a span that is already divided: if one kind of piece makes up most of it, that names it.
std::string summarise(const Sequence& sequence, Span span, const std::vector<Piece>& pieces);

/// Gives "4 × residual bottleneck" for blocks that are all alike, and else "9 layers".
std::string countBlocks(const Sequence& sequence, std::span<const Span> blocks);

/// Gives "12 × transformer layer" if a run makes up most of a part.
std::string noteOnRun(const Piece& part);

/// The category that does most of the work.
Category mainCategory(const Sequence& sequence, Span span);

} // namespace shears::structure
