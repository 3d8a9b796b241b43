#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// Counts the cards that a span shows at the level of layers.
std::size_t cardsAsLayers(const Sequence& sequence, Span span);

/// Groups the pieces of a span and the steps between them into blocks that lie between waists.
std::vector<Piece> groupIntoBlocks(const Sequence& sequence, Span span, std::vector<Piece> pieces);

/// Groups more than `mostCards` cards into sections of about equal size, and so on within each that is crowded.
std::vector<Piece> groupEvenly(const Sequence& sequence, Span span, std::vector<Piece> pieces, std::size_t mostCards);

/// Groups a long span into blocks, and what is still crowded evenly.
std::vector<Piece> groupIntoSections(const Sequence& sequence, Span span, std::vector<Piece> pieces);

} // namespace shears::structure
