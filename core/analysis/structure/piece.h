#pragma once

#include "core/analysis/structure/folds.h"
#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// Fewer steps are not worth a card that has to be opened.
inline constexpr std::size_t smallestFold = 4;

/// A fold in the making.
struct Piece {
    Fold::Kind kind = Fold::Kind::Section;
    Part part = Part::None;
    bool isTapped = false;
    Span span;
    /// It is above 1 for a run or a parallel set, and only then.
    std::size_t copies = 1;
    std::string title;
    std::string note;
    Category category = Category::Other;
    /// These are in order. Where there are copies, they divide the first, and the others are divided in the same way.
    std::vector<Piece> inner;

    std::size_t period() const { return span.size() / copies; }
    Span firstCopy(std::size_t shift = 0) const { return {span.begin + shift, span.begin + shift + period()}; }
};

/// Counts the cards that a span shows with these pieces of it closed.
inline std::size_t cardCount(Span span, const std::vector<Piece>& pieces)
{
    std::size_t count = span.size();
    for (const Piece& piece : pieces) {
        count -= piece.span.size() - 1;
    }
    return count;
}

} // namespace shears::structure
