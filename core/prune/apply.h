#pragma once

#include "core/prune/plan.h"

namespace shears {

/// The program that a plan describes. It shares the original's records, so that a writer can copy them.
Result<Program> applyPlan(const Program& program, const Plan& plan);

} // namespace shears
