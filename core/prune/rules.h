#pragma once

#include "core/prune/plan.h"

// The steps of makePlan().

namespace shears {

/// Fills in `fates`, `isNeeded` and `blockMap`, walking back from the plan's outputs and stopping at its feeds.
void walkSafely(const Program& program, std::span<const OpId> targetOps, Plan& plan);

/// Fills in those, and `variables`, as Paddle would.
Status walkAsPaddle(const Program& program, const Request& request, std::span<const Pick> targets, Plan& plan);

/// Fills in `copyBefore`, `renamed` and the final names of the inputs and outputs.
void assignNames(const Program& program, const DataFlow& flow, Plan& plan);

/// Whether anything needs a variable before its first write. That is rare, and looking for the readers is slow.
bool needsUnsetValue(const Program& program, const Plan& plan);

std::vector<std::string> safeWarnings(const Program& program, const DataFlow& flow, const Plan& plan);
/// Says where Paddle's result differs from the safe one.
std::vector<std::string> differences(const Program& program, const Plan& paddle, const Plan& safe);

} // namespace shears
