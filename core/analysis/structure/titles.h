#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// What the steps are, going by their ops and wiring: "residual block", or else "conv2d + batch_norm + relu".
std::string describe(const Sequence& sequence, Span span);

/// The same for a span that is already divided: if one kind of piece makes up most of it, that names it.
std::string summarise(const Sequence& sequence, Span span, const std::vector<Piece>& pieces);

/// The category that does most of the work.
Category mainCategory(const Sequence& sequence, Span span);

} // namespace shears::structure
