#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// Arranges the outermost pieces of a model's top block so that they read as its architecture on a screen or two,
/// with the ops after its last layer in plain sight.
std::vector<Piece> arrangeOverview(const Sequence& sequence, std::vector<Piece> pieces);

/// Opens scopes, the last first, while they leave too little to see.
void openScopes(std::vector<Piece>& pieces, Span whole);

} // namespace shears::structure
