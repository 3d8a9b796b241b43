#pragma once

#include "core/prune/plan.h"

// The steps of makePlan().

namespace shears {

/// Fills in `fates`, `isNeeded` and `blockMap`, walking back from the plan's outputs and stopping at its feeds.
void walkSafely(const Program& program, std::span<const OpId> targetOps, Plan& plan);

/// Whether anything needs a variable before its first write. That is rare, and looking for the readers is slow.
bool needsUnsetValue(const Program& program, const Plan& plan);

/// Whether a tensor is first written by a branch that may be skipped, and is then left without a value.
bool mayBeLeftUnset(const Program& program, ValueId value);

Diagnostics safeWarnings(const Program& program, const DataFlow& flow, const Plan& plan);
/// Says where Paddle's result differs from the safe one.
Diagnostics differences(const Program& program, const Plan& paddle, const Plan& safe);

} // namespace shears
