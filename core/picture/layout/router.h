#pragma once

#include "core/picture/layout/band_cuts.h"

#include <map>
#include <optional>

namespace shears::layout {

/// Stacks placed bands from the top down and draws the links that end in them. A route goes straight down through
/// rows, in its own lane, and curves only in the gaps between rows, so it cannot touch a box.
class Router {
public:
    Router(const Problem& problem, const LayeredGraph& graph);

    /// `middles` are measured from the exit of the last waist.
    void addBand(const BandCut& cut, std::span<const double> middles, Patch& patch);

private:
    struct Row {
        double top = 0;
        double bottom = 0;
    };

    struct Arrival {
        LinkId link;
        /// Where the link leaves the row above, and where it enters its box.
        double fromX = 0;
        double toX = 0;
    };

    void addRow(std::uint32_t row, Patch& patch);
    void findRails(std::uint32_t row);
    std::optional<double> railOf(const Link& link, VertexId from, VertexId to) const;
    double gapAbove(std::uint32_t row) const;
    void spreadArrivals(VertexId vertex);
    Route routeOf(const Arrival& arrival, VertexId reader);
    double leavingX(const Link& link, VertexId vertex) const;

    const Problem& m_problem;
    const LayeredGraph& m_graph;
    Table<VertexId, double> m_middles;
    std::vector<Row> m_rows;
    double m_waistX = 0;
    /// The links of a large fan share a level line in the gap, as the teeth of a comb do. These are the lines of the
    /// current gap, numbered from the top, by the vertex and exit that they leave or the vertex that they enter.
    std::map<std::pair<VertexId, double>, std::size_t> m_rails;
    std::vector<Arrival> m_arrivals;
    std::vector<double> m_trail;
};

} // namespace shears::layout
