#pragma once

#include "core/picture/layout/band_cuts.h"
#include "core/picture/layout/ordering.h"

namespace shears::layout {

/// Finds the middles of the vertices in the rows of `cut`, by vertex number. `rows` includes the lookahead.
std::vector<double> placeRows(const LayeredGraph& graph, const BandCut& cut, std::span<const Pin> pins,
                              const OrderedRows& rows, const std::stop_token& stop);

} // namespace shears::layout
