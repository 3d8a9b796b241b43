#include "core/picture/layout/layered_graph.h"

#include "core/base/grouped.h"
#include "core/picture/layout/trunks.h"

#include <cmath>

namespace shears::layout {
namespace {

// The spine, which is the longest path into a box, outweighs several side inputs, so they bend and it does not.
constexpr std::uint32_t fanWeight = 1;
constexpr std::uint32_t sideWeight = 4;
constexpr std::uint32_t spineWeight = 50;
constexpr std::uint32_t laneWeight = 128;
constexpr std::uint32_t chainWeight = 4096;

/// So many curves from or to one point would melt into a blot.
constexpr std::size_t smallestFan = 24;

using RowId = Index<struct RowTag>;

} // namespace

class LayeredGraph::Builder {
public:
    Builder(const Problem& problem, LayeredGraph& graph)
        : m_problem(problem),
          m_graph(graph),
          m_trunkIds(problem.boxes.size(), problem.links),
          m_trunks(m_trunkIds.size()),
          m_pathLengths(problem.boxes.size(), 0)
    {
    }

    void build()
    {
        groupLinks();
        Grouped<RowId, BoxId>::Pairs pairs;
        pairs.reserve(m_problem.boxes.size());
        std::uint32_t rowCount = 0;
        for (const BoxId box : m_problem.boxes.ids()) {
            pairs.emplace_back(RowId(rankOf(box)), box);
            rowCount = std::max(rowCount, rankOf(box) + 1);
        }
        const Grouped<RowId, BoxId> boxesByRow(rowCount, pairs);

        m_graph.m_rows.reserve(rowCount + 1);
        m_graph.m_rows.emplace_back();
        for (std::uint32_t row = 0; row < rowCount; ++row) {
            addRow(row, boxesByRow[RowId(row)]);
        }
        markChains();
    }

private:
    struct Trunk {
        std::uint32_t lastReaderRow = 0;
        /// Its node in the last row that was added.
        NodeId tip;
        double offset = 0;
        BoxId lastReader;
        std::uint32_t readersInRow = 0;
    };

    std::uint32_t rankOf(BoxId box) const { return m_problem.ranking.ranks[box]; }

    void groupLinks()
    {
        Grouped<BoxId, LinkId>::Pairs linksIn;
        Grouped<BoxId, TrunkId>::Pairs trunksOut;
        linksIn.reserve(m_problem.links.size());
        trunksOut.reserve(m_trunks.size());
        std::size_t laneCount = 0;
        for (const LinkId id : m_problem.links.ids()) {
            const Link& link = m_problem.links[id];
            if (m_problem.ranking.isStub[id]) {
                continue;
            }
            linksIn.emplace_back(link.to, id);
            Trunk& trunk = m_trunks[m_trunkIds.of(link)];
            if (trunk.lastReaderRow == 0) {
                trunksOut.emplace_back(link.from, m_trunkIds.of(link));
                trunk.offset = exitOffsetOf(m_problem, link);
                trunk.lastReaderRow = rankOf(link.from) + 1;
            }
            if (rankOf(link.to) > trunk.lastReaderRow) {
                laneCount += rankOf(link.to) - trunk.lastReaderRow;
                trunk.lastReaderRow = rankOf(link.to);
            }
        }
        m_linksIn = {m_problem.boxes.size(), linksIn};
        m_trunksOut = {m_problem.boxes.size(), trunksOut};
        m_graph.m_nodes.reserve(m_problem.boxes.size() + laneCount);
        m_graph.m_segments.reserve(linksIn.size() + laneCount);
    }

    void addRow(std::uint32_t row, std::span<const BoxId> boxes)
    {
        m_nextOpen.clear();
        for (const BoxId box : boxes) {
            addBox(box);
        }
        for (const TrunkId id : m_open) {
            if (m_trunks[id].lastReaderRow > row) {
                addLane(m_trunks[id]);
                m_nextOpen.push_back(id);
            }
        }
        markFans();
        std::swap(m_open, m_nextOpen);
        m_graph.m_rows.push_back({static_cast<std::uint32_t>(m_graph.m_nodes.size()),
                                  static_cast<std::uint32_t>(m_graph.m_segments.size()),
                                  m_graph.m_rows.back().boxesAbove + static_cast<std::uint32_t>(boxes.size())});
    }

    void addBox(BoxId box)
    {
        const double width = breadthOf(m_problem, box);
        const NodeId node = m_graph.m_nodes.add({.box = box, .width = width, .chainWidth = width});
        for (const LinkId id : m_linksIn[box]) {
            m_pathLengths[box] = std::max(m_pathLengths[box], m_pathLengths[m_problem.links[id].from] + 1);
        }
        for (const LinkId id : m_linksIn[box]) {
            const Link& link = m_problem.links[id];
            Trunk& trunk = m_trunks[m_trunkIds.of(link)];
            m_graph.m_lastNodes[id] = trunk.tip;
            if (std::exchange(trunk.lastReader, box) != box) {
                const bool isSpine = m_graph[trunk.tip].box && m_pathLengths[link.from] + 1 == m_pathLengths[box];
                m_graph.m_segments.push_back({trunk.tip, node, trunk.offset, isSpine ? spineWeight : sideWeight});
                m_rowTrunks.push_back(m_trunkIds.of(link));
                ++trunk.readersInRow;
            }
        }
        for (const TrunkId id : m_trunksOut[box]) {
            m_trunks[id].tip = node;
            m_nextOpen.push_back(id);
        }
    }

    void addLane(Trunk& trunk)
    {
        const NodeId lane = m_graph.m_nodes.add({.above = trunk.tip});
        m_graph.m_segments.push_back({trunk.tip, lane, trunk.offset, m_graph[trunk.tip].box ? sideWeight : laneWeight});
        trunk.tip = lane;
        trunk.offset = 0;
    }

    void markFans()
    {
        const auto segments = std::span(m_graph.m_segments).subspan(m_graph.m_rows.back().firstSegment);
        for (std::size_t i = 0; i < m_rowTrunks.size(); ++i) {
            Segment& segment = segments[i];
            segment.fansIn = m_linksIn[m_graph[segment.to].box].size() >= smallestFan;
            segment.fansOut = !segment.fansIn && m_trunks[m_rowTrunks[i]].readersInRow >= smallestFan;
            if (segment.fansIn || segment.fansOut) {
                segment.weight = fanWeight;
            }
        }
        for (const TrunkId trunk : m_rowTrunks) {
            m_trunks[trunk].readersInRow = 0;
        }
        m_rowTrunks.clear();
    }

    void markChains()
    {
        Table<NodeId, std::uint32_t> leaving(m_graph.nodeCount(), 0);
        Table<NodeId, std::uint32_t> entering(m_graph.nodeCount(), 0);
        for (const Segment& segment : m_graph.m_segments) {
            ++leaving[segment.from];
            ++entering[segment.to];
        }
        for (auto segment = m_graph.m_segments.rbegin(); segment != m_graph.m_segments.rend(); ++segment) {
            segment->isAside = segment->fansOut && entering[segment->to] > 1;
            segment->isChain = leaving[segment->from] == 1 && entering[segment->to] == 1;
            if (segment->isChain) {
                Node& from = m_graph.m_nodes[segment->from];
                const Node& to = m_graph[segment->to];
                segment->weight = from.box && to.box ? chainWeight : laneWeight;
                from.chainWidth = std::max(from.width, to.chainWidth + 2 * std::abs(segment->offset));
            }
        }
    }

    const Problem& m_problem;
    LayeredGraph& m_graph;
    Trunks m_trunkIds;
    Table<TrunkId, Trunk> m_trunks;
    Table<BoxId, std::uint32_t> m_pathLengths;
    Grouped<BoxId, LinkId> m_linksIn;
    Grouped<BoxId, TrunkId> m_trunksOut;
    /// The trunk of each segment that enters a box of the row being added.
    std::vector<TrunkId> m_rowTrunks;
    std::vector<TrunkId> m_open;
    std::vector<TrunkId> m_nextOpen;
};

LayeredGraph::LayeredGraph(const Problem& problem) : m_lastNodes(problem.links.size())
{
    Builder(problem, *this).build();
}

std::vector<NodeId> LayeredGraph::nodesOf(std::uint32_t row) const
{
    std::vector<NodeId> nodes;
    nodes.reserve(rowSize(row));
    for (std::uint32_t node = firstNode(row); node < firstNode(row + 1); ++node) {
        nodes.emplace_back(node);
    }
    return nodes;
}

double breadthOf(const Problem& problem, BoxId box)
{
    return problem.direction == Direction::TopDown ? problem.boxes[box].width : problem.boxes[box].height;
}

double depthOf(const Problem& problem, BoxId box)
{
    return problem.direction == Direction::TopDown ? problem.boxes[box].height : problem.boxes[box].width;
}

double exitOffsetOf(const Problem& problem, const Link& link)
{
    const std::vector<double>& exits = problem.boxes[link.from].exits;
    const double breadth = breadthOf(problem, link.from);
    return link.exit < exits.size() ? std::clamp(exits[link.exit], 0.0, breadth) - breadth / 2 : 0;
}

} // namespace shears::layout
