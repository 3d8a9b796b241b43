#pragma once

#include "core/picture/layout/layered_graph.h"

namespace shears::layout {

struct BandCut {
    RowRange rows;
    /// The rows from the end of the band up to this one are solved with it and then dropped, so that what it fixes
    /// suits what follows.
    std::uint32_t lookaheadEnd = 0;
    /// At most one value enters the band, so it can be solved without the band above and moved into place later.
    bool startsAtWaist = false;
};

/// Covers all rows with bands, from the top down.
std::vector<BandCut> cutBands(const LayeredGraph& graph, std::uint32_t mostBoxes);

} // namespace shears::layout
