#pragma once

#include "core/picture/layout/problem.h"

namespace shears::layout {

/// Puts each box in a row below those that it reads, keeping links short, and chooses the stubs. The time is
/// near-linear. Boxes of a higher tier stand below all those of a lower one, but a box of tier 0 may stand anywhere.
Ranking rankBoxes(std::size_t boxCount, const Table<LinkId, Link>& links, const Table<BoxId, std::uint8_t>& tiers = {});

} // namespace shears::layout
