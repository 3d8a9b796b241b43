#pragma once

#include "core/picture/layout/band.h"
#include "core/picture/layout/layered_graph.h"

#include <map>
#include <mutex>

namespace shears::layout {

/// Orders each distinct band once, and plainly where the solver cannot. Threads may share it.
class BandCache {
public:
    explicit BandCache(BandSolver solver) : m_solver(std::move(solver)) {}

    const BandOrder& orderOf(Band band, const std::stop_token& stop);

private:
    struct Entry {
        std::mutex mutex;
        BandOrder order;
    };

    BandOrder solve(const Band& band, const std::stop_token& stop) const;

    BandSolver m_solver;
    std::mutex m_mutex;
    std::map<Band, Entry> m_entries;
};

/// A vertex of the row above a band, with its middle, which can no longer change.
struct Pin {
    VertexId vertex;
    double x = 0;
};

/// The vertices of each row, from left to right.
using OrderedRows = std::vector<std::vector<VertexId>>;

/// Orders `rows`. The pins are the vertices of the row above that lead into them, from left to right.
OrderedRows orderRows(const LayeredGraph& graph, RowRange rows, std::span<const Pin> pins, BandCache& cache,
                      const std::stop_token& stop);

} // namespace shears::layout
