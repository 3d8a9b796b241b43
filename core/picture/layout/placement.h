#pragma once

#include "core/picture/layout/band_cuts.h"
#include "core/picture/layout/ordering.h"

namespace shears::layout {

/// A node of the row above a band, with its middle, which can no longer change.
struct Pin {
    NodeId node;
    double x = 0;
};

/// Finds the middles of the nodes in the rows of `cut`, by node number. `rows` includes the lookahead.
std::vector<double> placeRows(const LayeredGraph& graph, const BandCut& cut, std::span<const Pin> pins,
                              const OrderedRows& rows, const std::stop_token& stop);

} // namespace shears::layout
