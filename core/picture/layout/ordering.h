#pragma once

#include "core/picture/layout/band_cache.h"
#include "core/picture/layout/layered_graph.h"

namespace shears::layout {

/// The nodes of each row, from left to right.
using OrderedRows = std::vector<std::vector<NodeId>>;

/// Orders `rows`. `seam` has the nodes of the row above that lead into them, from left to right.
OrderedRows orderRows(const LayeredGraph& graph, RowRange rows, std::span<const NodeId> seam, BandCache& cache,
                      const std::stop_token& stop);

} // namespace shears::layout
