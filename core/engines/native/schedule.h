#pragma once

#include "core/engines/native/kernels.h"
#include "core/ops/binding.h"
#include "core/prune/plan.h"

namespace shears::engines {

/// An op with all that can be worked out before its first run.
struct ScheduledOp {
    OpId op;
    /// This is false for an op that is there only because one of its results is fed or fetched.
    bool runs = false;
    const OpDefinition* definition = nullptr;
    const Kernel* kernel = nullptr;
    std::optional<Binding> binding;
    /// If it cannot run whatever its operands, this says why.
    std::shared_ptr<const std::string> failure;
    /// Nothing reads these variables after it, so their memory can go.
    std::vector<VariableId> expiring;
    /// Some result of it is fed, or is an output.
    bool touchesEnds = false;
    /// This op alone reads its result, and a convolution could do the work of both.
    OpId fusesWith;
    std::any cache;
    /// An op that reads nothing runs once, and leaves its result here.
    std::optional<Datum> constant;
};

/// A schedule lists for each block what a plan runs there, in order.
using Schedule = Table<BlockId, std::vector<ScheduledOp>>;

/// A branch of Paddle 2 may ask instead whether its condition has any elements, which the executor does not do.
bool hasScalarCondition(const Program& program, OpId branch);

/// Gives null if the op, which must have its binding, stores no first result.
const Output* firstResultOf(const Program& program, const ScheduledOp& scheduled);

Schedule scheduleOf(const Program& program, const DataFlow& flow, const Plan& plan);

/// Words a failure as "conv2d (0:3) cannot run: CAUSE".
std::shared_ptr<const std::string> failureOf(const Program& program, OpId op, std::string_view cause);

} // namespace shears::engines
