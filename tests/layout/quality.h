#pragma once

#include "core/picture/layout/problem.h"

namespace shears::layout {

struct Quality {
    /// Pairs of boxes that share some area.
    std::size_t boxOverlaps = 0;
    /// Pairs of a route and a box whose inside it enters, its own two boxes included.
    std::size_t routesThroughBoxes = 0;
    /// Places where two different values cross. Links that share a trunk there count once, as the eye sees them.
    std::size_t crossings = 0;
};

/// Judges a picture by its geometry alone, so it can also judge one that this engine did not make.
Quality measureQuality(const Problem& problem, const Patch& picture);

/// Adds a patch to the picture so far.
void append(Patch& picture, Patch patch);

} // namespace shears::layout
