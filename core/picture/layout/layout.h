#pragma once

#include "core/picture/layout/band.h"
#include "core/picture/layout/problem.h"

namespace shears::layout {

struct LayoutOptions {
    /// How many bands are solved at once. Zero means one for each core.
    unsigned threadCount = 0;
    /// A branching region with more boxes than this is solved in several bands.
    std::uint32_t mostBoxesPerBand = 480;
};

/// Lays out `problem`, whose ranking comes from `rankBoxes`. It blocks, and calls `deliver` on the calling thread with
/// patches from the top down. Each box comes once, and each route comes with the box that it enters. The first row
/// starts at 0; the other coordinate may be negative. Nothing is delivered once a stop has been seen.
///
/// No boxes overlap and no route passes through a box, whatever `solver` does. Where it fails, or is empty, a band gets
/// a plainer order. An exception from it, or from `deliver`, ends the layout and reaches the caller.
void layOut(const Problem& problem, const BandSolver& solver, const std::function<void(Patch)>& deliver,
            std::stop_token stop, const LayoutOptions& options = {});

} // namespace shears::layout
