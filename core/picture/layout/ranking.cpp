#include "core/picture/layout/ranking.h"

#include "core/base/grouped.h"
#include "core/picture/layout/stubs.h"

#include <cmath>

namespace shears::layout {
namespace {

using Ranks = Table<BoxId, std::uint32_t>;
using Neighbours = Grouped<BoxId, BoxId>;

constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t mostLoneBoxesInFirstRow = 4;

Neighbours groupLinks(std::size_t boxCount, const Table<LinkId, Link>& links, BoxId Link::* key, BoxId Link::* item)
{
    Neighbours::Pairs pairs;
    pairs.reserve(links.size());
    for (const Link& link : links) {
        pairs.emplace_back(link.*key, link.*item);
    }
    return {boxCount, pairs};
}

std::uint32_t firstRankBelow(std::span<const BoxId> writers, const Ranks& ranks)
{
    std::uint32_t rank = 0;
    for (const BoxId writer : writers) {
        rank = std::max(rank, ranks[writer] + 1);
    }
    return rank;
}

/// Moves each box down to its first reader. A dead end holds nothing back: it follows in `liftJoins`.
void sinkToReaders(const Neighbours& readers, Ranks& ranks)
{
    for (std::size_t position = ranks.size(); position-- > 0;) {
        const BoxId box(position);
        std::uint32_t firstReader = unbounded;
        std::uint32_t firstDeadEnd = unbounded;
        for (const BoxId reader : readers[box]) {
            std::uint32_t& first = readers[reader].empty() ? firstDeadEnd : firstReader;
            first = std::min(first, ranks[reader]);
        }
        if (!readers[box].empty()) {
            ranks[box] = (firstReader != unbounded ? firstReader : firstDeadEnd) - 1;
        }
    }
}

/// Moves a box back up when that shortens more links than it stretches.
void liftJoins(const Neighbours& writers, const Neighbours& readers, Ranks& ranks)
{
    for (const BoxId box : ranks.ids()) {
        if (writers[box].size() > readers[box].size()) {
            ranks[box] = firstRankBelow(writers[box], ranks);
        }
    }
}

/// Many boxes without links would make one endless row, so they fill rows of their own below everything else.
void wrapLoneBoxes(const Neighbours& writers, const Neighbours& readers, Ranks& ranks)
{
    std::vector<BoxId> lone;
    std::uint32_t firstFreeRank = 0;
    for (const BoxId box : ranks.ids()) {
        if (writers[box].empty() && readers[box].empty()) {
            lone.push_back(box);
        } else {
            firstFreeRank = std::max(firstFreeRank, ranks[box] + 1);
        }
    }
    if (lone.size() <= mostLoneBoxesInFirstRow) {
        return;
    }
    const auto columns = std::max(mostLoneBoxesInFirstRow, static_cast<std::size_t>(std::sqrt(lone.size())));
    for (std::size_t i = 0; i < lone.size(); ++i) {
        ranks[lone[i]] = firstFreeRank + static_cast<std::uint32_t>(i / columns);
    }
}

} // namespace

Ranking rankBoxes(std::size_t boxCount, const Table<LinkId, Link>& links)
{
    const Neighbours writers = groupLinks(boxCount, links, &Link::to, &Link::from);
    const Neighbours readers = groupLinks(boxCount, links, &Link::from, &Link::to);

    Ranks ranks(boxCount, 0);
    for (const BoxId box : ranks.ids()) {
        ranks[box] = firstRankBelow(writers[box], ranks);
    }
    sinkToReaders(readers, ranks);
    liftJoins(writers, readers, ranks);
    wrapLoneBoxes(writers, readers, ranks);

    Table<LinkId, bool> isStub = chooseStubs(links, ranks);
    return {std::move(ranks), std::move(isStub)};
}

} // namespace shears::layout
