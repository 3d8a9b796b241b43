#include "core/picture/layout/stubs.h"

#include "core/picture/layout/trunks.h"

#include <span>

namespace shears::layout {
namespace {

/// Links up to this many ranks long are always drawn.
constexpr std::uint32_t shortSpan = 4;
/// Longer links are stubs, unless the graph has so few that each is a landmark, like the skips of a feature pyramid.
constexpr std::uint32_t longSpan = 64;
constexpr std::uint32_t longestLandmark = 320;
constexpr std::size_t mostLandmarks = 8;
/// A value with this many far readers is a broadcast, like an attention mask. Its middling links are stubs too.
constexpr std::uint32_t farReadersOfBroadcast = 3;
/// More lines than this, side by side, cannot be followed by eye.
constexpr std::uint32_t mostLanes = 12;
/// A line that had to go round a row of this many boxes would leave the screen far behind.
constexpr std::uint32_t boxesInWall = 128;

class StubChooser {
public:
    StubChooser(const Table<LinkId, Link>& links, const Table<BoxId, std::uint32_t>& ranks)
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
        const std::uint32_t longest = std::cmp_less_equal(farTrunks, mostLandmarks) ? longestLandmark : longSpan;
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
        std::vector<std::vector<LinkId>> bySpan(longestLandmark + 1);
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
        std::vector<std::span<std::uint32_t>> claims;
        claims.reserve(links.size());
        for (const LinkId link : links) {
            claims.push_back(claimLanes(link));
        }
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
    const Table<BoxId, std::uint32_t>& m_ranks;
    Trunks m_trunks;
    Table<LinkId, bool> m_isStub;
    std::vector<std::uint32_t> m_lanes;
    Table<TrunkId, std::uint32_t> m_drawnTo;
};

} // namespace

Table<LinkId, bool> chooseStubs(const Table<LinkId, Link>& links, const Table<BoxId, std::uint32_t>& ranks)
{
    return links.empty() ? Table<LinkId, bool>() : StubChooser(links, ranks).choose();
}

} // namespace shears::layout
