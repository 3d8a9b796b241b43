#pragma once

#include "core/prune/plan.h"

namespace shears {

/// A copy of a `recurrent` op without the sequences, states and results that the plan does not need.
Op withNeededSteps(const Program& program, const Plan& plan, OpId op);

} // namespace shears
