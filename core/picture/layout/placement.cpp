#include "core/picture/layout/placement.h"

#include "core/base/disjoint_sets.h"
#include "core/picture/layout/line_solver.h"

// In a residual block, the chain conv → relu → conv is welded into one column and the lanes of the shortcut into
// another. A gap keeps the two apart, and pulls draw both towards the boxes above and below them.

namespace shears::layout {
namespace {

constexpr double boxToBox = 24;
constexpr double boxToLane = 18;
constexpr double laneToLane = 12;

/// Welds chains and trunks into upright columns, and leaves it to the line solver where each column goes.
class Placer {
public:
    Placer(const LayeredGraph& graph, const BandCut& cut, std::span<const Pin> pins, const OrderedRows& rows)
        : m_graph(graph),
          m_cut(cut),
          m_firstVertex(graph.firstVertex(cut.rows.first > 0 ? cut.rows.first - 1 : 0)),
          m_members(graph.firstVertex(cut.lookaheadEnd) - m_firstVertex)
    {
        for (const Pin& pin : pins) {
            memberOf(pin.vertex).offset = pin.x;
        }
        for (std::uint32_t row = cut.rows.first; row < cut.lookaheadEnd; ++row) {
            addRow(row, rows[row - cut.rows.first]);
        }
        gatherLooseParts();
    }

    std::vector<double> place(const std::stop_token& stop)
    {
        const std::vector<double> columns = solveLine(m_line, stop);
        std::vector<double> middles;
        for (auto vertex = m_graph.firstVertex(m_cut.rows.first); vertex < m_graph.firstVertex(m_cut.rows.end);
             ++vertex) {
            const Member& member = memberOf(VertexId(vertex));
            middles.push_back(columns[member.column] + member.offset);
        }
        return middles;
    }

private:
    struct Member {
        /// Column 0 is the origin, and holds the pins.
        std::uint32_t column = 0;
        std::uint32_t placeInRow = 0;
        double offset = 0;
    };

    Member& memberOf(VertexId vertex) { return m_members[vertex.get() - m_firstVertex]; }

    double offsetOf(const Segment& segment) const
    {
        return m_graph[segment.from].isWide && m_graph[segment.to].isWide ? 0 : segment.offset;
    }

    void addRow(std::uint32_t row, const std::vector<VertexId>& vertices)
    {
        for (std::uint32_t place = 0; place < vertices.size(); ++place) {
            memberOf(vertices[place]).placeInRow = place;
        }
        if (row > m_cut.rows.first) {
            weld(m_graph.segmentsInto(row));
        }
        for (const VertexId vertex : vertices) {
            if (memberOf(vertex).column == 0) {
                memberOf(vertex).column = m_line.pointCount++;
            }
        }
        for (const Segment& segment : m_graph.segmentsInto(row)) {
            const Member& from = memberOf(segment.from);
            const Member& to = memberOf(segment.to);
            if (from.column != to.column) {
                const double distance = from.offset + offsetOf(segment) - to.offset;
                m_line.pulls.push_back({from.column, to.column, distance, segment.weight});
            }
        }
        // The next band can keep its chains straight only if this one leaves room for their widest boxes.
        const bool isSeam = row + 1 == m_cut.rows.end && m_cut.lookaheadEnd > m_cut.rows.end;
        for (std::size_t place = 1; place < vertices.size(); ++place) {
            separate(vertices[place - 1], vertices[place], isSeam ? &Vertex::chainWidth : &Vertex::width);
        }
    }

    /// Segments that cross cannot both be upright. Leaving both unwelded also keeps the columns free of cycles.
    void weld(std::span<const Segment> segments)
    {
        std::vector<Segment> stiff;
        std::ranges::copy_if(segments, std::back_inserter(stiff), [this](const Segment& segment) {
            return segment.isChain || (!m_graph[segment.from].box && !m_graph[segment.to].box);
        });
        std::ranges::sort(stiff, {}, [this](const Segment& segment) { return memberOf(segment.from).placeInRow; });
        std::vector<std::uint32_t> lowestAfter(stiff.size(), std::numeric_limits<std::uint32_t>::max());
        for (std::size_t i = stiff.size(); i-- > 1;) {
            lowestAfter[i - 1] = std::min(lowestAfter[i], memberOf(stiff[i].to).placeInRow);
        }
        std::uint32_t highestBefore = 0;
        for (std::size_t i = 0; i < stiff.size(); ++i) {
            Member& to = memberOf(stiff[i].to);
            if (highestBefore <= to.placeInRow && to.placeInRow < lowestAfter[i]) {
                to.column = memberOf(stiff[i].from).column;
                to.offset = memberOf(stiff[i].from).offset + offsetOf(stiff[i]);
            }
            highestBefore = std::max(highestBefore, to.placeInRow);
        }
    }

    void separate(VertexId leftId, VertexId rightId, double Vertex::* width)
    {
        const Vertex& left = m_graph[leftId];
        const Vertex& right = m_graph[rightId];
        const double space = left.box && right.box ? boxToBox : left.box || right.box ? boxToLane : laneToLane;
        const double distance =
            (left.*width + right.*width) / 2 + space + memberOf(leftId).offset - memberOf(rightId).offset;
        const LineProblem::Gap gap{memberOf(leftId).column, memberOf(rightId).column, distance};

        // Two columns are often neighbours for many rows, and only their widest gap counts.
        m_lastGaps.resize(m_line.pointCount, std::numeric_limits<std::size_t>::max());
        std::size_t& last = m_lastGaps[gap.left];
        if (last < m_line.gaps.size() && m_line.gaps[last].right == gap.right) {
            m_line.gaps[last].distance = std::max(m_line.gaps[last].distance, distance);
        } else {
            last = m_line.gaps.size();
            m_line.gaps.push_back(gap);
        }
    }

    /// Parts that no link joins lean on their neighbours, or else stand at the origin.
    void gatherLooseParts()
    {
        DisjointSets parts(m_line.pointCount);
        for (const LineProblem::Pull& pull : m_line.pulls) {
            parts.join(pull.from, pull.to);
        }
        for (const LineProblem::Gap& gap : m_line.gaps) {
            if (parts.join(gap.left, gap.right)) {
                m_line.pulls.push_back({gap.left, gap.right, gap.distance, 1});
            }
        }
        for (std::uint32_t column = 1; column < m_line.pointCount; ++column) {
            if (parts.join(0, column)) {
                m_line.pulls.push_back({0, column, 0, 1});
            }
        }
    }

    const LayeredGraph& m_graph;
    BandCut m_cut;
    std::uint32_t m_firstVertex;
    std::vector<Member> m_members;
    std::vector<std::size_t> m_lastGaps;
    LineProblem m_line;
};

} // namespace

std::vector<double> placeRows(const LayeredGraph& graph, const BandCut& cut, std::span<const Pin> pins,
                              const OrderedRows& rows, const std::stop_token& stop)
{
    return Placer(graph, cut, pins, rows).place(stop);
}

} // namespace shears::layout
