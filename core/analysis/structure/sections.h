#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// The most cards that opening a section or a scope should show.
inline constexpr std::size_t mostCardsInFold = 30;

/// So few cards need no grouping.
inline constexpr std::size_t comfortableCards = 10;

/// Whether a section may hold the span: loops and branches stay in sight.
bool fitsInSection(const Sequence& sequence, Span span);

/// Removes and returns the pieces that begin within a span.
std::vector<Piece> takePieces(std::vector<Piece>& pieces, Span span);

/// Groups the pieces of a span and the steps between them into blocks that lie between waists, and those into stages.
std::vector<Piece> groupIntoBlocks(const Sequence& sequence, Span span, std::vector<Piece> pieces);

/// Groups more than `mostCards` cards into parts of about equal size, and so on within each.
std::vector<Piece> groupIntoParts(const Sequence& sequence, Span span, std::vector<Piece> pieces,
                                  std::size_t mostCards);

/// Groups a long or crowded span into blocks, and what is still more than `mostCards` cards into parts.
std::vector<Piece> groupIntoSections(const Sequence& sequence, Span span, std::vector<Piece> pieces,
                                     std::size_t mostCards);

Piece makeSection(const Sequence& sequence, Span span, std::vector<Piece> pieces, std::string title);

} // namespace shears::structure
