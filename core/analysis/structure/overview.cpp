#include "core/analysis/structure/overview.h"

#include "core/analysis/structure/sections.h"
#include "core/base/words.h"

#include <algorithm>

// A detector's top block becomes backbone, neck and heads, and the decoding after its last layer stays open, since that
// is where people cut. A classifier has no taps, so it becomes a stem and stages instead.

namespace shears::structure {
namespace {

constexpr std::size_t fewestCards = 8;
constexpr std::size_t mostCards = 20;
constexpr std::size_t longestTail = 120;
/// So many copies would drown the rest of the tail.
constexpr std::size_t manyCopies = 8;
constexpr std::size_t mostTaps = 8;

/// Gives the last heavy step and all that comes after it, or the end of that if it is very long.
Span tailOf(const Sequence& sequence)
{
    const Position end = sequence.steps.size();
    Position begin = end;
    while (begin > 0 && !isHeavy(sequence.steps[begin - 1])) {
        --begin;
    }
    if (begin == 0) {
        return {end, end};
    }
    return {end - begin < longestTail ? begin - 1 : end - longestTail / 2, end};
}

/// Puts a piece's own pieces in its place, and returns the index after them.
std::size_t dissolve(std::vector<Piece>& pieces, std::size_t index)
{
    std::vector<Piece> inner = std::move(pieces[index].inner);
    const auto place = pieces.erase(pieces.begin() + index);
    pieces.insert(place, std::make_move_iterator(inner.begin()), std::make_move_iterator(inner.end()));
    return index + inner.size();
}

void openTail(std::vector<Piece>& pieces, Span tail)
{
    for (std::size_t index = pieces.size(); index > 0 && pieces[index - 1].span.end > tail.begin;) {
        Piece& piece = pieces[--index];
        const bool isWithin = piece.span.begin > tail.begin;
        if (piece.copies == 1 && (isWithin || piece.span.end - tail.begin > smallestFold)) {
            index = dissolve(pieces, index);
        } else if (isWithin && piece.copies < manyCopies) {
            pieces.erase(pieces.begin() + index);
        }
    }
}

/// Finds the piece that holds a step, and gives null if none does.
const Piece* pieceAt(const std::vector<Piece>& pieces, Position position)
{
    const auto found =
        std::ranges::upper_bound(pieces, position, {}, [](const Piece& piece) { return piece.span.end; });
    return found != pieces.end() && found->span.contains(position) ? &*found : nullptr;
}

Span cardAt(const std::vector<Piece>& pieces, Position position)
{
    const Piece* piece = pieceAt(pieces, position);
    return piece != nullptr ? piece->span : Span{position, position + 1};
}

/// A backbone is a convolutional trunk that is tapped along its way. It ends where the first tap is read.
/// Returns 0 if the model has none.
Position backboneEnd(const Sequence& sequence, const std::vector<Piece>& pieces, Span body)
{
    const std::size_t longWait = std::max<std::size_t>(body.size() / 8, 24);
    const auto layerCount = [&](Span span) { return std::ranges::count_if(sequence.stepsIn(span), isConvolution); };
    for (Position position = 0; position < body.end; ++position) {
        for (const Operand& operand : sequence.operandsOf(position)) {
            if (operand.writer == nowhere || position - operand.lastUse < longWait) {
                continue;
            }
            // Upsampling belongs to the neck, though the tap that it meets is read only later.
            const std::span<const Step> passed = sequence.stepsIn({operand.writer, position});
            const Position reached = cardAt(pieces, position).begin;
            if (operand.writer >= reached) {
                continue;
            }
            const Position firstResize = operand.writer + (std::ranges::find_if(passed, isResize) - passed.begin());
            const Position end = std::max(cardAt(pieces, firstResize).begin, cardAt(pieces, operand.writer).end);

            const std::size_t taps = sequence.crossings(sequence.whole())[end];
            const bool isTrunk = layerCount({0, operand.writer}) > 0 && layerCount({operand.writer, end}) > 1;
            return isTrunk && taps <= mostTaps && 4 * end >= body.size() ? end : 0;
        }
    }
    return 0;
}

/// A neck ends with the last step that merges features; the heads only branch.
Position neckEnd(const Sequence& sequence, const std::vector<Piece>& pieces, Span rest)
{
    Position end = rest.end;
    while (end > rest.begin) {
        const Piece* piece = pieceAt(pieces, end - 1);
        const Span card = cardAt(pieces, end - 1);
        if ((piece == nullptr || piece->kind != Fold::Kind::Parallel) && sequence.hasJoin(card)) {
            break;
        }
        end = card.begin;
    }
    while (end > rest.begin && end < rest.end && sequence.steps[end].isFinish && pieceAt(pieces, end) == nullptr) {
        ++end;
    }
    return end;
}

/// Returns whether the body is a backbone with a neck or heads, and was divided so.
bool divideTapped(const Sequence& sequence, std::vector<Piece>& pieces, Span body)
{
    const auto isNamedModule = [&](const Piece& piece) {
        return piece.kind == Fold::Kind::Scope && 4 * piece.span.size() >= body.size();
    };
    if (std::ranges::any_of(pieces, isNamedModule)) {
        return false;
    }
    const Span backbone{0, backboneEnd(sequence, pieces, body)};
    if (backbone.size() == 0 || !fitsInSection(sequence, backbone)) {
        return false;
    }
    // What lies after a loop or a branch is another matter.
    Span rest{backbone.end, backbone.end};
    while (rest.end < body.end && fitsInSection(sequence, cardAt(pieces, rest.end))) {
        rest.end = cardAt(pieces, rest.end).end;
    }
    const Span neck{rest.begin, neckEnd(sequence, pieces, rest)};
    const Span heads{neck.end, body.end};

    std::vector<Piece> divided;
    const auto add = [&](Span span, std::vector<Piece> inner, const std::string& title) {
        if (span.size() >= smallestFold && cardCount(span, inner) > 1) {
            divided.push_back(makeSection(sequence, span, std::move(inner), title));
        } else {
            std::ranges::move(inner, std::back_inserter(divided));
        }
    };
    add(backbone, groupIntoSections(sequence, backbone, takePieces(pieces, backbone), mostCardsInFold),
        say("backbone"));
    // A neck has no waists to speak of, so it has no blocks.
    add(neck, groupIntoParts(sequence, neck, takePieces(pieces, neck), mostCardsInFold), say("neck"));
    for (Piece& piece : groupIntoSections(sequence, heads, std::move(pieces), mostCards - 2)) {
        if (piece.kind == Fold::Kind::Parallel && piece.span.end == body.end) {
            piece.title = say("head");
        }
        divided.push_back(std::move(piece));
    }
    pieces = std::move(divided);
    return true;
}

/// A stem is the first layers of a convolutional trunk, before its blocks begin.
void nameStem(const Sequence& sequence, std::vector<Piece>& pieces)
{
    if (pieces.size() < 2) {
        return;
    }
    Piece& first = pieces.front();
    if (first.kind == Fold::Kind::Section && first.span.begin == 0 && first.inner.empty() &&
        !sequence.hasJoin(first.span) && std::ranges::any_of(sequence.stepsIn(first.span), isConvolution)) {
        first.title = say("stem");
    }
}

} // namespace

void openScopes(std::vector<Piece>& pieces, Span whole)
{
    for (std::size_t index = pieces.size(); index > 0;) {
        const std::size_t cards = cardCount(whole, pieces);
        if (cards >= fewestCards) {
            return;
        }
        const Piece& piece = pieces[--index];
        if (piece.kind == Fold::Kind::Scope && cards + cardCount(piece.span, piece.inner) <= mostCards) {
            index = dissolve(pieces, index);
        }
    }
}

std::vector<Piece> arrangeOverview(const Sequence& sequence, std::vector<Piece> pieces)
{
    Span tail = tailOf(sequence);
    openTail(pieces, tail);
    openScopes(pieces, sequence.whole());
    if (const Piece* piece = pieceAt(pieces, tail.begin)) {
        tail.begin = piece->span.end;
    }
    const Span body{0, tail.begin};
    std::vector<Piece> inTail = takePieces(pieces, tail);

    if (divideTapped(sequence, pieces, body)) {
        if (!pieces.empty()) {
            nameStem(sequence, pieces.front().inner);
        }
    } else if (cardCount(body, pieces) > comfortableCards) {
        pieces = groupIntoParts(sequence, body, groupIntoBlocks(sequence, body, std::move(pieces)), mostCards);
        nameStem(sequence, pieces);
    }
    std::ranges::move(inTail, std::back_inserter(pieces));
    return pieces;
}

} // namespace shears::structure
