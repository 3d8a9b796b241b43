#include "core/picture/layout/ordering.h"

#include "core/picture/layout/plain_solver.h"

#include <algorithm>

namespace shears::layout {
namespace {

/// The time that dot takes grows with the square of a row's size, and it shuffles wide rows for little gain.
constexpr std::uint32_t widestRowForSolver = 128;
/// So many pairs of edges in the same gap cost dot a few tenths of a second.
constexpr std::size_t mostEdgePairsForSolver = 250'000;

bool suitsSolver(const Band& band)
{
    const auto freeRows = band.rowSizes.begin() + (band.pinnedCount > 0 ? 1 : 0);
    const auto widest = std::max_element(freeRows, band.rowSizes.end());
    return widest != band.rowSizes.end() && *widest > 1 && *widest <= widestRowForSolver &&
           band.edges.size() * band.edges.size() / band.rowSizes.size() <= mostEdgePairsForSolver;
}

/// Turns rows into a band. Rows that only carry on the chains above them have no order of their own, so they share a
/// row of the band. That makes bands smaller and more often equal, and keeps crossings out of parallel chains.
class BandBuilder {
public:
    BandBuilder(const LayeredGraph& graph, RowRange rows, std::span<const Pin> pins)
        : m_graph(graph),
          m_firstVertex(graph.firstVertex(rows.first > 0 ? rows.first - 1 : 0)),
          m_bandNodes(graph.firstVertex(rows.end) - m_firstVertex),
          m_origins(m_bandNodes.size(), BoxId(0))
    {
        for (const Pin& pin : pins) {
            bandNodeOf(pin.vertex) = m_nodeCount++;
        }
        if (!pins.empty()) {
            m_band.pinnedCount = m_nodeCount;
            m_band.rowSizes.push_back(m_nodeCount);
        }
        for (std::uint32_t row = rows.first; row < rows.end; ++row) {
            addRow(row);
        }
        std::sort(m_band.edges.begin(), m_band.edges.end());
    }

    Band takeBand() { return std::move(m_band); }
    std::uint32_t& bandNodeOf(VertexId vertex) { return m_bandNodes[vertex.get() - m_firstVertex]; }

private:
    bool onlyCarriesOn(std::uint32_t row) const
    {
        const auto segments = m_graph.segmentsInto(row);
        return !m_band.rowSizes.empty() && segments.size() == m_band.rowSizes.back() &&
               segments.size() == m_graph.rowSize(row) && std::ranges::all_of(segments, &Segment::isChain);
    }

    void addRow(std::uint32_t row)
    {
        traceOrigins(row);
        if (onlyCarriesOn(row)) {
            for (const Segment& segment : m_graph.segmentsInto(row)) {
                bandNodeOf(segment.to) = bandNodeOf(segment.from);
            }
            return;
        }
        m_band.rowSizes.push_back(m_graph.rowSize(row));
        std::vector<VertexId> vertices = m_graph.verticesOf(row);
        std::ranges::stable_sort(vertices, {}, [this](VertexId vertex) { return originOf(vertex); });
        for (const VertexId vertex : vertices) {
            bandNodeOf(vertex) = m_nodeCount++;
        }
        addEdges(row);
    }

    BoxId& originOf(VertexId vertex) { return m_origins[vertex.get() - m_firstVertex]; }

    /// The reading order keeps together what descends from one source, with the sources in the order of the program.
    void traceOrigins(std::uint32_t row)
    {
        for (const VertexId vertex : m_graph.verticesOf(row)) {
            originOf(vertex) = m_graph[vertex].box;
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
        std::ranges::remove_copy_if(m_graph.segmentsInto(row), std::back_inserter(segments), &Segment::isAside);
        std::ranges::sort(segments, {}, [](const Segment& segment) { return std::pair(segment.from, segment.offset); });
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
    std::uint32_t m_firstVertex;
    std::vector<std::uint32_t> m_bandNodes;
    std::vector<BoxId> m_origins;
    std::uint32_t m_nodeCount = 0;
    Band m_band;
};

} // namespace

const BandOrder& BandCache::orderOf(Band band, const std::stop_token& stop)
{
    std::unique_lock tableLock(m_mutex);
    auto& [key, entry] = *m_entries.try_emplace(std::move(band)).first;
    tableLock.unlock();

    const std::lock_guard entryLock(entry.mutex);
    if (entry.order.empty()) {
        entry.order = solve(key, stop);
    }
    return entry.order;
}

BandOrder BandCache::solve(const Band& band, const std::stop_token& stop) const
{
    BandOrder plain = untangle(band, readingOrder(band), stop);
    if (!m_solver || !suitsSolver(band)) {
        return plain;
    }
    Result<BandOrder> answer = m_solver(band, stop);
    if (!answer || !isOrderOf(band, *answer)) {
        return plain;
    }
    // A tie goes to the order nearer the program's own, which also keeps all skips on the same side.
    BandOrder solved = untangle(band, std::move(*answer), stop);
    const BandOrder& better = countCrossings(band, solved) < countCrossings(band, plain) ? solved : plain;
    // Below a seam, what shaking gains in one band is lost again in the next.
    return band.pinnedCount > 1 ? better : shake(band, better, stop);
}

OrderedRows orderRows(const LayeredGraph& graph, RowRange rows, std::span<const Pin> pins, BandCache& cache,
                      const std::stop_token& stop)
{
    BandBuilder builder(graph, rows, pins);
    const BandOrder& order = cache.orderOf(builder.takeBand(), stop);
    std::vector<std::uint32_t> places(order.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) {
        places[order[place]] = place;
    }

    OrderedRows ordered;
    ordered.reserve(rows.end - rows.first);
    for (std::uint32_t row = rows.first; row < rows.end; ++row) {
        std::vector<VertexId>& vertices = ordered.emplace_back(graph.verticesOf(row));
        std::ranges::sort(vertices, {}, [&](VertexId vertex) { return places[builder.bandNodeOf(vertex)]; });
    }
    return ordered;
}

} // namespace shears::layout
