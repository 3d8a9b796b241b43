#pragma once

#include "core/program/diagnostic.h"
#include "core/prune/plan.h"

namespace shears::engines {

/// Says where the run of a plan is not what its file leads one to expect. Each kind of remark comes once.
Diagnostics remarksOnRunning(const Program& program, const Plan& plan);

} // namespace shears::engines
