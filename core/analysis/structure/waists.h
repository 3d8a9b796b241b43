#pragma once

#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// For the boundary before each step of the span, whether it parts a depthwise convolution from the convolution that
/// completes it. A gate between the two does not complete it.
std::vector<bool> withinSeparable(const Sequence& sequence, Span span);

/// For the boundary before each step of the span, whether one block may end there and the next begin: a single value
/// passes, apart from those that are bound for far away, and nothing is left half done.
std::vector<bool> findWaists(const Sequence& sequence, Span span);

} // namespace shears::structure
