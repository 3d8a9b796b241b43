#include "core/analysis/structure/sections.h"

#include "core/analysis/structure/titles.h"
#include "core/base/words.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace shears::structure {
namespace {

constexpr std::size_t smallestBlock = 6;
constexpr std::size_t longestBlock = 96;
/// Up to so many steps are easier to read as they are than as two or three blocks.
constexpr std::size_t longestUndivided = 40;
constexpr std::size_t cardsPerPart = 16;
constexpr std::size_t mostParts = 16;
constexpr std::size_t mostModules = 32;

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
        cards.push_back({covered, isPiece, fitsInSection(sequence, covered)});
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

/// Whether two spans have three quarters of their ops in common.
bool areAlike(const Sequence& sequence, Span a, Span b)
{
    std::map<std::string_view, std::size_t> unmatched;
    for (const Step& step : sequence.stepsIn(a)) {
        ++unmatched[step.type];
    }
    std::size_t shared = 0;
    for (const Step& step : sequence.stepsIn(b)) {
        if (std::size_t& left = unmatched[step.type]; left > 0) {
            --left;
            ++shared;
        }
    }
    return 8 * shared >= 3 * (a.size() + b.size());
}

/// A stage is a block that changes the size of its input, and the run of plainer blocks after it.
std::vector<Piece> groupIntoStages(const Sequence& sequence, std::vector<Piece> pieces)
{
    const auto isRunOfBlocks = [&](const Piece& piece) {
        return piece.kind == Fold::Kind::Run && sequence.hasJoin(piece.firstCopy());
    };
    std::vector<Span> stages;
    for (std::size_t i = 1; i < pieces.size(); ++i) {
        const Piece& lead = pieces[i - 1];
        const Piece& run = pieces[i];
        const Span both{lead.span.begin, run.span.end};
        if (lead.copies == 1 && isRunOfBlocks(run) && lead.span.end == run.span.begin &&
            areAlike(sequence, lead.span, run.firstCopy()) && fitsInSection(sequence, both)) {
            stages.push_back(both);
        }
    }
    if (stages.size() < 2) {
        return pieces;
    }
    // Numbers mislead unless every stage has one. The first often has no leading block, but counts all the same.
    const auto leavesGap = [](Span a, Span b) { return a.end != b.begin; };
    const bool isNumbered =
        stages.front().begin <= pieces[1].span.begin && std::ranges::adjacent_find(stages, leavesGap) == stages.end();
    std::size_t number = isRunOfBlocks(pieces.front()) ? 1 : 0;
    return wrapSpans(std::move(pieces), stages, [&](Span span, std::vector<Piece> inner) {
        const std::string& block = inner.back().title;
        std::string title = isNumbered ? say("stage {}: {}", ++number, block) : say("stage: {}", block);
        return makeSection(sequence, span, std::move(inner), std::move(title));
    });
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

bool fitsInSection(const Sequence& sequence, Span span)
{
    return std::ranges::none_of(sequence.stepsIn(span),
                                [](const Step& step) { return step.ownsBlocks || step.isPinned; });
}

std::vector<Piece> takePieces(std::vector<Piece>& pieces, Span span)
{
    const auto beginOf = [](const Piece& piece) { return piece.span.begin; };
    const auto begin = std::ranges::lower_bound(pieces, span.begin, {}, beginOf);
    const auto end = std::ranges::lower_bound(pieces, span.end, {}, beginOf);
    std::vector<Piece> taken(std::make_move_iterator(begin), std::make_move_iterator(end));
    pieces.erase(begin, end);
    return taken;
}

std::vector<Piece> groupIntoParts(const Sequence& sequence, Span span, std::vector<Piece> pieces, std::size_t mostCards)
{
    std::vector<Card> cards = cardsOf(sequence, span, pieces);
    if (cards.size() <= mostCards) {
        return pieces;
    }
    // The few large modules of a model say more by their names than any part around them would.
    auto piece = pieces.begin();
    for (Card& card : cards) {
        const bool isModule = card.isPiece && (piece++)->kind != Fold::Kind::Section;
        if (isModule && card.span.size() > longestUndivided && mostModules * card.span.size() >= span.size()) {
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
    std::size_t number = 0;
    return wrapSpans(std::move(pieces), parts, [&](Span part, std::vector<Piece> inner) {
        std::string title = say("part {}: {}", ++number, summarise(sequence, part, inner));
        return makeSection(sequence, part, groupIntoParts(sequence, part, std::move(inner), mostCardsInFold),
                           std::move(title));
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
    pieces = wrapSpans(std::move(pieces), sections, [&](Span section, std::vector<Piece> inner) {
        return makeSection(sequence, section, groupIntoParts(sequence, section, std::move(inner), mostCardsInFold),
                           describe(sequence, section));
    });
    return groupIntoStages(sequence, std::move(pieces));
}

std::vector<Piece> groupIntoSections(const Sequence& sequence, Span span, std::vector<Piece> pieces,
                                     std::size_t mostCards)
{
    const std::size_t cards = cardCount(span, pieces);
    const bool hasManyLooseSteps = span.size() > longestUndivided && cards - pieces.size() > comfortableCards;
    if (cards <= mostCards && !hasManyLooseSteps) {
        return pieces;
    }
    return groupIntoParts(sequence, span, groupIntoBlocks(sequence, span, std::move(pieces)), mostCards);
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

} // namespace shears::structure
