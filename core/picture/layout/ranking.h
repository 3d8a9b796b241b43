#pragma once

#include "core/picture/layout/problem.h"

namespace shears::layout {

/// Puts each box in a row below those that it reads, keeping links short, and chooses the stubs. The time is
/// near-linear.
Ranking rankBoxes(std::size_t boxCount, const Table<LinkId, Link>& links);

} // namespace shears::layout
