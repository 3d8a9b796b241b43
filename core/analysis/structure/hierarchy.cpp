#include "core/analysis/structure/hierarchy.h"

#include "core/analysis/structure/overview.h"
#include "core/analysis/structure/runs.h"
#include "core/analysis/structure/sections.h"
#include "core/analysis/structure/titles.h"

#include <algorithm>

namespace shears::structure {
namespace {

/// A fold of no more steps shows them all when it is opened.
constexpr std::size_t largestFlatFold = 12;
/// A block of fewer steps is readable without sections.
constexpr std::size_t smallestLargeBlock = 64;

/// Works from the outside in. Each level halves the span or enters a scope, so it nests only a few dozen deep at most.
class Divider {
public:
    explicit Divider(const Sequence& sequence) : m_sequence(sequence), m_scopes(sequence) {}

    /// The runs of a span, and the scopes between them.
    std::vector<Piece> divide(Span span) const
    {
        const std::size_t depth = m_scopes.depthOf(span);
        const std::vector<Copies> runs = findRuns(m_sequence, m_scopes, span);
        std::vector<Piece> pieces;
        auto run = runs.begin();
        for (const Span part : m_scopes.partsOf(span)) {
            if (run != runs.end() && run->span().contains(part.begin)) {
                if (part.end == run->span().end) {
                    pieces.push_back(runPiece(*run++, depth));
                }
            } else if (part.size() >= smallestFold) {
                pieces.push_back(scopePiece(part, depth));
            }
        }
        return pieces;
    }

private:
    std::vector<Piece> contentsOf(Span span) const
    {
        if (span.size() <= largestFlatFold) {
            return {};
        }
        return groupIntoSections(m_sequence, span, divide(span), mostCardsInFold);
    }

    Piece runPiece(const Copies& copies, std::size_t depth) const
    {
        const Span first = copies.copy(0);
        const std::string_view name = withoutNumber(m_scopes.nameOf(first, depth));
        Piece piece{
            .kind = copies.areChained ? Fold::Kind::Run : Fold::Kind::Parallel,
            .span = copies.span(),
            .copies = copies.count,
            .category = mainCategory(m_sequence, first),
            .inner = contentsOf(first),
        };
        piece.title = name.empty() ? summarise(m_sequence, first, piece.inner) : std::string(name);
        return piece;
    }

    Piece scopePiece(Span span, std::size_t depth) const
    {
        std::vector<Piece> inner = span.size() <= largestFlatFold ? divide(span) : contentsOf(span);
        if (cardCount(span, inner) == 1) {
            return std::move(inner.front());
        }
        if (span.size() <= largestFlatFold) {
            inner.clear();
        }
        const std::string_view name = m_scopes.nameOf(span, depth);
        return {
            .kind = Fold::Kind::Scope,
            .span = span,
            .title = name.empty() ? summarise(m_sequence, span, inner) : std::string(name),
            .category = mainCategory(m_sequence, span),
            .inner = std::move(inner),
        };
    }

    const Sequence& m_sequence;
    Scopes m_scopes;
};

} // namespace

std::vector<Piece> findPieces(const Sequence& sequence, bool isTopBlock)
{
    std::vector<Piece> pieces = Divider(sequence).divide(sequence.whole());
    // Someone who opens a block wants to see more than one card that holds it all.
    if (!isTopBlock && pieces.size() == 1 && 2 * pieces.front().span.size() > sequence.steps.size()) {
        openScopes(pieces, sequence.whole());
    }
    if (sequence.steps.size() < smallestLargeBlock) {
        return pieces;
    }
    if (isTopBlock) {
        return arrangeOverview(sequence, std::move(pieces));
    }
    return groupIntoSections(sequence, sequence.whole(), std::move(pieces), mostCardsInFold);
}

} // namespace shears::structure
