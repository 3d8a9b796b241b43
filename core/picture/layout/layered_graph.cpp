#include "core/picture/layout/layered_graph.h"

#include "core/base/group_by.h"
#include "core/picture/layout/trunks.h"

#include <cmath>

// With boxes a, b and c in rows 0, 1 and 2, and links a → b, b → c and a → c, row 1 gets two vertices: b, and a lane
// for the trunk that leaves a. The link a → c is then two segments, so that every segment joins a row to the next.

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
        const std::uint32_t rowCount = m_problem.boxes.empty() ? 0 : std::ranges::max(m_problem.ranking.ranks) + 1;
        const auto boxesByRow = groupBy(rowCount, m_problem.boxes.ids(), [&](BoxId box) { return RowId(rankOf(box)); });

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
        /// Its vertex in the last row that was added.
        VertexId tip;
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
        m_graph.m_linksIn = {m_problem.boxes.size(), linksIn};
        m_trunksOut = {m_problem.boxes.size(), trunksOut};
        m_graph.m_vertices.reserve(m_problem.boxes.size() + laneCount);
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
        m_graph.m_rows.push_back({static_cast<std::uint32_t>(m_graph.m_vertices.size()),
                                  static_cast<std::uint32_t>(m_graph.m_segments.size()),
                                  m_graph.m_rows.back().boxesAbove + static_cast<std::uint32_t>(boxes.size())});
    }

    void addBox(BoxId box)
    {
        const double width = breadthOf(m_problem, box);
        const VertexId vertex = m_graph.m_vertices.add(
            {.box = box, .width = width, .chainWidth = width, .isWide = m_problem.boxes[box].isWide});
        for (const LinkId id : m_graph.m_linksIn[box]) {
            m_pathLengths[box] = std::max(m_pathLengths[box], m_pathLengths[m_problem.links[id].from] + 1);
        }
        for (const LinkId id : m_graph.m_linksIn[box]) {
            const Link& link = m_problem.links[id];
            Trunk& trunk = m_trunks[m_trunkIds.of(link)];
            m_graph.m_lastVertices[id] = trunk.tip;
            if (std::exchange(trunk.lastReader, box) != box) {
                const bool isSpine = m_graph[trunk.tip].box && m_pathLengths[link.from] + 1 == m_pathLengths[box];
                m_graph.m_segments.push_back({trunk.tip, vertex, trunk.offset, isSpine ? spineWeight : sideWeight});
                m_rowTrunks.push_back(m_trunkIds.of(link));
                ++trunk.readersInRow;
            }
        }
        for (const TrunkId id : m_trunksOut[box]) {
            m_trunks[id].tip = vertex;
            m_nextOpen.push_back(id);
        }
    }

    void addLane(Trunk& trunk)
    {
        const VertexId lane = m_graph.m_vertices.add({.above = trunk.tip});
        m_graph.m_segments.push_back({trunk.tip, lane, trunk.offset, m_graph[trunk.tip].box ? sideWeight : laneWeight});
        trunk.tip = lane;
        trunk.offset = 0;
    }

    void markFans()
    {
        const auto segments = std::span(m_graph.m_segments).subspan(m_graph.m_rows.back().firstSegment);
        for (std::size_t i = 0; i < m_rowTrunks.size(); ++i) {
            Segment& segment = segments[i];
            segment.fansIn = m_graph.m_linksIn[m_graph[segment.to].box].size() >= smallestFan;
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
        Table<VertexId, std::uint32_t> leaving(m_graph.vertexCount(), 0);
        Table<VertexId, std::uint32_t> entering(m_graph.vertexCount(), 0);
        for (const Segment& segment : m_graph.m_segments) {
            ++leaving[segment.from];
            ++entering[segment.to];
        }
        for (auto segment = m_graph.m_segments.rbegin(); segment != m_graph.m_segments.rend(); ++segment) {
            segment->isAside = segment->fansOut && entering[segment->to] > 1;
            segment->isChain = leaving[segment->from] == 1 && entering[segment->to] == 1;
            if (segment->isChain) {
                Vertex& from = m_graph.m_vertices[segment->from];
                const Vertex& to = m_graph[segment->to];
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
    Grouped<BoxId, TrunkId> m_trunksOut;
    /// The trunk of each segment that enters a box of the row being added.
    std::vector<TrunkId> m_rowTrunks;
    std::vector<TrunkId> m_open;
    std::vector<TrunkId> m_nextOpen;
};

LayeredGraph::LayeredGraph(const Problem& problem) : m_lastVertices(problem.links.size())
{
    Builder(problem, *this).build();
}

std::vector<VertexId> LayeredGraph::verticesOf(std::uint32_t row) const
{
    std::vector<VertexId> vertices;
    vertices.reserve(rowSize(row));
    for (std::uint32_t vertex = firstVertex(row); vertex < firstVertex(row + 1); ++vertex) {
        vertices.emplace_back(vertex);
    }
    return vertices;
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
