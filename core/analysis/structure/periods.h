#pragma once

#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// A stretch, at least two periods long, in which each step has the label of the step one period before it.
struct Periodic {
    Span span;
    std::size_t period = 0;
};

/// All such stretches that cannot be made longer, by rising period, and each with its shortest period alone.
/// They are found by hashing, so they are only candidates.
std::vector<Periodic> findPeriodic(const Sequence& sequence, Span span);

} // namespace shears::structure
