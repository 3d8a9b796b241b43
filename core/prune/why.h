#pragma once

#include "core/prune/plan.h"

namespace shears {

struct Reason {
    bool isNeeded = false;
    /// A shortest chain from a reader of the value to a target. A loop or a branch that the value is outside of counts
    /// as one op. Empty if the value is a target itself.
    std::vector<OpId> path;
    /// The values along the chain, from the one asked about to the target.
    std::vector<ValueId> values;
};

Reason explain(const Program& program, const Plan& plan, ValueId value);

/// What one value needs, in every block. Unlike a plan, this takes values inside loops and branches.
Plan needsOf(const Program& program, ValueId value);

} // namespace shears
