#include "core/analysis/structure/sections.h"

#include "core/analysis/structure/titles.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace shears::structure {
namespace {

/// The most cards that opening a section or a scope should show.
constexpr std::size_t mostCardsInFold = 30;
/// So few cards need no grouping.
constexpr std::size_t comfortableCards = 10;
constexpr std::size_t smallestBlock = 6;
constexpr std::size_t longestBlock = 96;
/// Up to so many steps are easier to read as they are than as two or three blocks.
constexpr std::size_t longestUndivided = 40;
constexpr std::size_t cardsPerPart = 16;
constexpr std::size_t mostParts = 16;

/// A closed piece or a single step.
struct Card {
    Span span;
    bool isPiece = false;
    bool fitsInSection = false;
};

std::vector<Card> cardsOf(const Sequence& sequence, Span span, const std::vector<Piece>& pieces)
{
    std::vector<Card> cards;
    auto piece = pieces.begin();
    for (Position position = span.begin; position < span.end; position = cards.back().span.end) {
        const bool isPiece = piece != pieces.end() && piece->span.begin == position;
        const Span covered = isPiece ? (piece++)->span : Span{position, position + 1};
        cards.push_back({covered, isPiece, std::ranges::none_of(sequence.stepsIn(covered), &Step::isPinned)});
    }
    return cards;
}

Span spanOf(std::span<const Card> cards)
{
    return {cards.front().span.begin, cards.back().span.end};
}

/// Splits the cards before each for which `startsGroup` holds, and around those that must stay out.
template <typename Test>
std::vector<std::span<const Card>> split(std::span<const Card> cards, const Test& startsGroup)
{
    std::vector<std::span<const Card>> groups;
    std::size_t begin = 0;
    for (std::size_t end = 1; end <= cards.size(); ++end) {
        if (end == cards.size() || !cards[end - 1].fitsInSection || !cards[end].fitsInSection ||
            startsGroup(cards[end])) {
            groups.push_back(cards.subspan(begin, end - begin));
            begin = end;
        }
    }
    return groups;
}

/// Puts `wrap(span, its pieces)` in place of the pieces in each of the spans, which are in order.
template <typename Wrap>
std::vector<Piece> wrapSpans(std::vector<Piece> pieces, const std::vector<Span>& spans, const Wrap& wrap)
{
    std::vector<Piece> result;
    auto next = pieces.begin();
    const auto moveUpTo = [&](Position end, std::vector<Piece>& destination) {
        for (; next != pieces.end() && next->span.begin < end; ++next) {
            destination.push_back(std::move(*next));
        }
    };
    for (const Span span : spans) {
        moveUpTo(span.begin, result);
        std::vector<Piece> inner;
        moveUpTo(span.end, inner);
        result.push_back(wrap(span, std::move(inner)));
    }
    moveUpTo(nowhere, result);
    return result;
}

/// Whether the cards between two waists are a unit of the network, and more than a layer with its finishing steps.
bool isBlock(const Sequence& sequence, std::span<const Card> cards)
{
    const Span span = spanOf(cards);
    const auto transforms = [](const Step& step) { return isHeavy(step) && !isEmbedding(step); };
    const auto finishes = [&](const Card& card) { return !card.isPiece && sequence.steps[card.span.begin].isFinish; };
    return span.size() >= smallestBlock && std::ranges::any_of(sequence.stepsIn(span), transforms) &&
           !std::ranges::all_of(cards.subspan(1), finishes);
}

/// Tells which of the layers of a span lie in a section of it, or else which of its steps.
std::string rangeText(const Sequence& sequence, Span section, std::size_t& layersBefore, Position start)
{
    const auto layers = static_cast<std::size_t>(std::ranges::count_if(sequence.stepsIn(section), isHeavy));
    const std::size_t first = std::exchange(layersBefore, layersBefore + layers) + 1;
    return layers > 1 ? say("layers {}–{}", withThousands(first), withThousands(layersBefore))
                      : say("ops {}–{}", withThousands(section.begin - start + 1), withThousands(section.end - start));
}

Piece makeSection(const Sequence& sequence, Span span, std::vector<Piece> pieces, std::string title)
{
    return {
        .span = span,
        .title = std::move(title),
        .category = mainCategory(sequence, span),
        .inner = std::move(pieces),
    };
}

/// Groups what would be too many cards at once.
std::vector<Piece> groupIfCrowded(const Sequence& sequence, Span span, std::vector<Piece> pieces)
{
    return cardsAsLayers(sequence, span) > mostCardsAtOnce
               ? groupEvenly(sequence, span, std::move(pieces), mostCardsInFold)
               : pieces;
}

/// Divides cards into a number of spans, each of which ends at the narrowest place near its fair share.
std::vector<Span> divideEvenly(const Sequence& sequence, std::span<const Card> cards, std::size_t partCount)
{
    const Span whole = spanOf(cards);
    const std::vector<int> crossings = sequence.crossings(whole);
    const std::size_t reach = cards.size() / partCount * 2 / 5;
    std::vector<Span> parts;
    std::size_t first = 0;
    for (std::size_t part = 1; part <= partCount; ++part) {
        const std::size_t fair = cards.size() * part / partCount;
        std::size_t end = fair;
        const auto rankOf = [&](std::size_t card) {
            const Position boundary = cards[card].span.begin;
            return std::tuple(sequence.steps[boundary].isFinish, crossings[boundary - whole.begin],
                              !isHeavy(sequence.steps[boundary]), std::max(card, fair) - std::min(card, fair));
        };
        for (std::size_t card = fair - reach; part < partCount && card <= fair + reach; ++card) {
            end = rankOf(card) < rankOf(end) ? card : end;
        }
        if (end - first > 1 && spanOf(cards.subspan(first, end - first)).size() >= smallestFold) {
            parts.push_back(spanOf(cards.subspan(first, end - first)));
        }
        first = end;
    }
    return parts;
}

} // namespace

std::size_t cardsAsLayers(const Sequence& sequence, Span span)
{
    return static_cast<std::size_t>(std::ranges::count(sequence.stepsIn(span), false, &Step::isInLayer));
}

std::vector<Piece> groupEvenly(const Sequence& sequence, Span span, std::vector<Piece> pieces, std::size_t mostCards)
{
    std::vector<Card> cards = cardsOf(sequence, span, pieces);
    if (cards.size() <= mostCards) {
        return pieces;
    }
    // The few large modules of a model say more by their names than any part around them would.
    auto piece = pieces.begin();
    for (Card& card : cards) {
        const bool isModule = card.isPiece && (piece++)->kind != Fold::Kind::Section;
        if (isModule && card.span.size() > longestUndivided && mostCards * card.span.size() >= 2 * span.size()) {
            card.fitsInSection = false;
        }
    }
    const std::size_t wanted = std::clamp<std::size_t>(std::sqrt(cards.size()), 2, std::min(mostParts, mostCards));
    const std::size_t share = std::max(cards.size() / wanted, std::min(cardsPerPart, cards.size() / 3));
    std::vector<Span> parts;
    for (const std::span<const Card> group : split(cards, [](const Card&) { return false; })) {
        const std::size_t partCount = std::max<std::size_t>((group.size() + share / 2) / share, 1);
        std::ranges::copy(divideEvenly(sequence, group, partCount), std::back_inserter(parts));
    }
    std::size_t layersBefore = 0;
    Position counted = span.begin;
    return wrapSpans(std::move(pieces), parts, [&](Span part, std::vector<Piece> inner) {
        layersBefore +=
            std::ranges::count_if(sequence.stepsIn({std::exchange(counted, part.end), part.begin}), isHeavy);
        std::string title = summarise(sequence, part, inner);
        Piece section = makeSection(sequence, part, groupIfCrowded(sequence, part, std::move(inner)), std::move(title));
        section.note = rangeText(sequence, part, layersBefore, span.begin);
        return section;
    });
}

std::vector<Piece> groupIntoBlocks(const Sequence& sequence, Span span, std::vector<Piece> pieces)
{
    const std::vector<Card> cards = cardsOf(sequence, span, pieces);
    const std::vector<bool> isWaist = findWaists(sequence, span);
    const auto followsWaist = [&](const Card& card) { return isWaist[card.span.begin - span.begin]; };

    // The plain steps between two blocks go together.
    std::vector<Span> sections;
    Span plain{span.begin, span.begin};
    const auto endPlain = [&](Position next) {
        if (plain.size() >= smallestFold && plain.size() <= mostCardsInFold) {
            sections.push_back(plain);
        }
        plain = {next, next};
    };
    for (const std::span<const Card> group : split(cards, followsWaist)) {
        const Span covered = spanOf(group);
        const bool formsBlock = isBlock(sequence, group);
        if (formsBlock && covered.size() <= longestBlock && group.size() < cards.size()) {
            const bool takesPlain =
                plain.size() < smallestFold && std::ranges::none_of(sequence.stepsIn(plain), isHeavy);
            const Span block{takesPlain ? plain.begin : covered.begin, covered.end};
            endPlain(covered.end);
            sections.push_back(block);
            continue;
        }
        for (const Card& card : group) {
            if (formsBlock || card.isPiece || !card.fitsInSection) {
                endPlain(card.span.end);
            }
            plain.end = card.span.end;
        }
    }
    endPlain(span.end);
    return wrapSpans(std::move(pieces), sections, [&](Span section, std::vector<Piece> inner) {
        return makeSection(sequence, section, groupIfCrowded(sequence, section, std::move(inner)),
                           describe(sequence, section));
    });
}

std::vector<Piece> groupIntoSections(const Sequence& sequence, Span span, std::vector<Piece> pieces)
{
    const std::size_t cards = cardCount(span, pieces);
    if (cards <= mostCardsInFold && cards - pieces.size() <= comfortableCards) {
        return pieces;
    }
    return groupIfCrowded(sequence, span, groupIntoBlocks(sequence, span, std::move(pieces)));
}

} // namespace shears::structure
