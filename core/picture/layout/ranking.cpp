#include "core/picture/layout/ranking.h"

#include "core/base/group_by.h"
#include "core/picture/layout/trunks.h"

#include <cmath>

namespace shears::layout {
namespace {

using Ranks = Table<BoxId, std::uint32_t>;
using Neighbours = Grouped<BoxId, BoxId>;

constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t mostLoneBoxesInFirstRow = 4;

std::uint32_t firstRankBelow(std::span<const BoxId> writers, const Ranks& ranks)
{
    std::uint32_t rank = 0;
    for (const BoxId writer : writers) {
        rank = std::max(rank, ranks[writer] + 1);
    }
    return rank;
}

/// The rows that each box may stand in.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t last = unbounded;
};

/// Ranks the boxes tier by tier, each box as high as it can be, and gives each tier the rows that it then takes.
Table<BoxId, Range> rankByTiers(const Neighbours& writers, const Table<BoxId, std::uint8_t>& tiers, Ranks& ranks)
{
    Table<BoxId, std::uint8_t> turns(ranks.size(), 0);
    std::vector<std::vector<BoxId>> boxes(1);
    for (const BoxId box : ranks.ids()) {
        turns[box] = tiers.empty() ? 0 : tiers[box];
        for (const BoxId writer : writers[box]) {
            turns[box] = std::max(turns[box], turns[writer]);
        }
        boxes.resize(std::max<std::size_t>(boxes.size(), turns[box] + 1));
        boxes[turns[box]].push_back(box);
    }
    Table<BoxId, Range> ranges(ranks.size());
    const auto hasTier = [&tiers](BoxId box) { return !tiers.empty() && tiers[box] > 0; };
    std::uint32_t end = 0;
    for (const std::vector<BoxId>& tier : boxes) {
        const std::uint32_t first = end;
        for (const BoxId box : tier) {
            ranks[box] = std::max(firstRankBelow(writers[box], ranks), hasTier(box) ? first : 0);
            end = hasTier(box) ? std::max(end, ranks[box] + 1) : end;
        }
        for (const BoxId box : tier) {
            ranges[box] = hasTier(box) ? Range{first, end - 1} : Range();
        }
    }
    return ranges;
}

/// Moves each box down to its first reader. A dead end holds nothing back: it follows in `liftJoins`.
void sinkToReaders(const Neighbours& readers, const Table<BoxId, Range>& ranges, Ranks& ranks)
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
            ranks[box] = std::min((firstReader != unbounded ? firstReader : firstDeadEnd) - 1, ranges[box].last);
        }
    }
}

/// Moves a box back up when that shortens more links than it stretches.
void liftJoins(const Neighbours& writers, const Neighbours& readers, const Table<BoxId, Range>& ranges, Ranks& ranks)
{
    for (const BoxId box : ranks.ids()) {
        if (writers[box].size() > readers[box].size()) {
            ranks[box] = std::max(firstRankBelow(writers[box], ranks), ranges[box].first);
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

/// Links up to this many ranks long are always drawn.
constexpr std::uint32_t shortSpan = 4;
/// Longer links are stubs, unless the graph has so few that each is worth seeing, like the skips of a feature pyramid.
constexpr std::uint32_t longSpan = 64;
constexpr std::uint32_t longestSkip = 320;
constexpr std::size_t mostSkips = 8;
/// A value with this many far readers is a broadcast, like an attention mask. Its middling links are stubs too.
constexpr std::uint32_t farReadersOfBroadcast = 3;
/// More lines than this, side by side, cannot be followed by eye.
constexpr std::uint32_t mostLanes = 12;
/// A line that had to go round a row of this many boxes would leave the screen far behind.
constexpr std::uint32_t boxesInWall = 128;

/// Chooses the links that are better named at both ends than drawn.
class StubChooser {
public:
    StubChooser(const Table<LinkId, Link>& links, const Ranks& ranks)
        : m_links(links),
          m_ranks(ranks),
          m_trunks(ranks.size(), links),
          m_isStub(links.size(), false),
          m_lanes(*std::max_element(ranks.begin(), ranks.end()) + 1, 0),
          m_drawnTo(m_trunks.size(), 0)
    {
    }

    Table<LinkId, bool> choose() &&
    {
        stubFarLinks();
        closeWalls();
        stubCrowdedLinks();
        return std::move(m_isStub);
    }

private:
    std::uint32_t span(LinkId link) const { return m_ranks[m_links[link].to] - m_ranks[m_links[link].from]; }

    void stubFarLinks()
    {
        Table<TrunkId, std::uint32_t> farReaders(m_trunks.size(), 0);
        for (const LinkId link : m_links.ids()) {
            farReaders[m_trunks.of(m_links[link])] += span(link) > longSpan ? 1 : 0;
        }
        const auto farTrunks = std::count_if(farReaders.begin(), farReaders.end(), [](auto n) { return n > 0; });
        const std::uint32_t longest = std::cmp_less_equal(farTrunks, mostSkips) ? longestSkip : longSpan;
        for (const LinkId link : m_links.ids()) {
            const bool isBroadcast = farReaders[m_trunks.of(m_links[link])] >= farReadersOfBroadcast;
            m_isStub[link] = span(link) > (isBroadcast ? shortSpan : longest);
        }
    }

    void closeWalls()
    {
        std::vector<std::uint32_t> boxCounts(m_lanes.size(), 0);
        for (const std::uint32_t rank : m_ranks) {
            if (++boxCounts[rank] == boxesInWall) {
                m_lanes[rank] = mostLanes;
            }
        }
    }

    /// Hands out lanes to the shortest links first.
    void stubCrowdedLinks()
    {
        std::vector<std::vector<LinkId>> bySpan(longestSkip + 1);
        for (const LinkId link : m_links.ids()) {
            if (!m_isStub[link] && span(link) > shortSpan) {
                bySpan[span(link)].push_back(link);
            }
        }
        for (const std::vector<LinkId>& links : bySpan) {
            admit(links);
        }
    }

    /// Links of one length are judged together, so that the copies of a repeated part all look alike.
    void admit(const std::vector<LinkId>& links)
    {
        const auto claims = collect(links, [&](LinkId link) { return claimLanes(link); });
        for (std::size_t i = 0; i < links.size(); ++i) {
            m_isStub[links[i]] = std::any_of(claims[i].begin(), claims[i].end(), [](auto n) { return n > mostLanes; });
        }
        for (std::size_t i = 0; i < links.size(); ++i) {
            if (m_isStub[links[i]]) {
                releaseLanes(links[i], claims[i]);
            }
        }
        for (const LinkId link : links) {
            m_isStub[link] = m_drawnTo[m_trunks.of(m_links[link])] < m_ranks[m_links[link].to];
        }
    }

    /// Takes a lane in each row that the link passes and its trunk does not pass yet.
    std::span<std::uint32_t> claimLanes(LinkId id)
    {
        const Link& link = m_links[id];
        std::uint32_t& drawnTo = m_drawnTo[m_trunks.of(link)];
        const std::uint32_t first = std::max(drawnTo, m_ranks[link.from] + 1);
        drawnTo = m_ranks[link.to];
        const std::span claim(m_lanes.data() + first, drawnTo - first);
        for (std::uint32_t& lanes : claim) {
            ++lanes;
        }
        return claim;
    }

    void releaseLanes(LinkId link, std::span<std::uint32_t> claim)
    {
        m_drawnTo[m_trunks.of(m_links[link])] -= static_cast<std::uint32_t>(claim.size());
        for (std::uint32_t& lanes : claim) {
            --lanes;
        }
    }

    const Table<LinkId, Link>& m_links;
    const Ranks& m_ranks;
    Trunks m_trunks;
    Table<LinkId, bool> m_isStub;
    std::vector<std::uint32_t> m_lanes;
    Table<TrunkId, std::uint32_t> m_drawnTo;
};

} // namespace

Ranking rankBoxes(std::size_t boxCount, const Table<LinkId, Link>& links, const Table<BoxId, std::uint8_t>& tiers)
{
    const Neighbours writers = groupBy(boxCount, links, &Link::to, &Link::from);
    const Neighbours readers = groupBy(boxCount, links, &Link::from, &Link::to);

    Ranks ranks(boxCount, 0);
    const Table<BoxId, Range> ranges = rankByTiers(writers, tiers, ranks);
    sinkToReaders(readers, ranges, ranks);
    liftJoins(writers, readers, ranges, ranks);
    wrapLoneBoxes(writers, readers, ranks);

    Table<LinkId, bool> isStub = links.empty() ? Table<LinkId, bool>() : StubChooser(links, ranks).choose();
    return {std::move(ranks), std::move(isStub)};
}

} // namespace shears::layout
