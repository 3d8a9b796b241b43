#include "core/picture/layout/ordering.h"

namespace shears::layout {
namespace {

/// Turns rows into a band. Rows that only carry on the chains above them have no order of their own, so they share a
/// row of the band. That makes bands smaller and more often equal, and keeps crossings out of parallel chains.
class BandBuilder {
public:
    BandBuilder(const LayeredGraph& graph, RowRange rows, std::span<const NodeId> seam)
        : m_graph(graph),
          m_firstNode(graph.firstNode(rows.first > 0 ? rows.first - 1 : 0)),
          m_bandNodes(graph.firstNode(rows.end) - m_firstNode),
          m_origins(m_bandNodes.size(), BoxId(0))
    {
        for (const NodeId node : seam) {
            m_bandNodes[node.get() - m_firstNode] = m_nodeCount++;
        }
        if (!seam.empty()) {
            m_band.pinnedCount = m_nodeCount;
            m_band.rowSizes.push_back(m_nodeCount);
        }
        for (std::uint32_t row = rows.first; row < rows.end; ++row) {
            addRow(row);
        }
        std::sort(m_band.edges.begin(), m_band.edges.end());
    }

    Band takeBand() { return std::move(m_band); }
    std::uint32_t bandNodeOf(NodeId node) const { return m_bandNodes[node.get() - m_firstNode]; }

private:
    bool onlyCarriesOn(std::uint32_t row) const
    {
        const auto segments = m_graph.segmentsInto(row);
        return !m_band.rowSizes.empty() && segments.size() == m_band.rowSizes.back() &&
               segments.size() == m_graph.rowSize(row) &&
               std::all_of(segments.begin(), segments.end(), [](const Segment& segment) { return segment.isChain; });
    }

    void addRow(std::uint32_t row)
    {
        traceOrigins(row);
        if (onlyCarriesOn(row)) {
            for (const Segment& segment : m_graph.segmentsInto(row)) {
                m_bandNodes[segment.to.get() - m_firstNode] = bandNodeOf(segment.from);
            }
            return;
        }
        m_band.rowSizes.push_back(m_graph.rowSize(row));
        std::vector<NodeId> nodes = m_graph.nodesOf(row);
        std::stable_sort(nodes.begin(), nodes.end(), [this](NodeId a, NodeId b) { return originOf(a) < originOf(b); });
        for (const NodeId node : nodes) {
            m_bandNodes[node.get() - m_firstNode] = m_nodeCount++;
        }
        addEdges(row);
    }

    BoxId& originOf(NodeId node) { return m_origins[node.get() - m_firstNode]; }

    /// The reading order keeps together what descends from one source, with the sources in the order of the program.
    void traceOrigins(std::uint32_t row)
    {
        for (const NodeId node : m_graph.nodesOf(row)) {
            originOf(node) = m_graph[node].box;
        }
        for (const Segment& segment : m_graph.segmentsInto(row)) {
            if (!segment.isAside) {
                originOf(segment.to) = std::min(originOf(segment.to), originOf(segment.from));
            }
        }
    }

    void addEdges(std::uint32_t row)
    {
        std::vector<Segment> segments;
        for (const Segment& segment : m_graph.segmentsInto(row)) {
            if (!segment.isAside) {
                segments.push_back(segment);
            }
        }
        std::sort(segments.begin(), segments.end(), [](const Segment& a, const Segment& b) {
            return std::pair(a.from, a.offset) < std::pair(b.from, b.offset);
        });
        std::uint32_t port = 0;
        for (std::size_t i = 0; i < segments.size(); ++i) {
            if (i == 0 || segments[i].from != segments[i - 1].from) {
                port = 0;
            } else if (segments[i].offset != segments[i - 1].offset) {
                ++port;
            }
            m_band.edges.push_back({bandNodeOf(segments[i].from), port, bandNodeOf(segments[i].to)});
        }
    }

    const LayeredGraph& m_graph;
    std::uint32_t m_firstNode;
    std::vector<std::uint32_t> m_bandNodes;
    std::vector<BoxId> m_origins;
    std::uint32_t m_nodeCount = 0;
    Band m_band;
};

} // namespace

OrderedRows orderRows(const LayeredGraph& graph, RowRange rows, std::span<const NodeId> seam, BandCache& cache,
                      const std::stop_token& stop)
{
    BandBuilder builder(graph, rows, seam);
    const BandOrder& order = cache.orderOf(builder.takeBand(), stop);
    std::vector<std::uint32_t> places(order.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) {
        places[order[place]] = place;
    }

    OrderedRows ordered;
    ordered.reserve(rows.end - rows.first);
    for (std::uint32_t row = rows.first; row < rows.end; ++row) {
        std::vector<NodeId>& nodes = ordered.emplace_back(graph.nodesOf(row));
        std::sort(nodes.begin(), nodes.end(),
                  [&](NodeId a, NodeId b) { return places[builder.bandNodeOf(a)] < places[builder.bandNodeOf(b)]; });
    }
    return ordered;
}

} // namespace shears::layout
