#pragma once

#include "core/engines/native/kernels.h"
#include "core/ops/binding.h"
#include "core/prune/plan.h"

namespace shears::engines {

/// One op, prepared.
struct Step {
    OpId op;
    /// False for an op that is there only because one of its results is fed or fetched.
    bool runs = false;
    const OpDefinition* definition = nullptr;
    const Kernel* kernel = nullptr;
    std::optional<Binding> binding;
    /// Why it cannot run, whatever its operands.
    std::shared_ptr<const std::string> failure;
    /// What nothing reads after it.
    std::vector<VariableId> expiring;
    /// Some result of it is fed, or is an output.
    bool touchesEnds = false;
    std::any cache;
    /// The result of an op that reads nothing, once it has run.
    std::optional<Datum> constant;
};

/// For each block, what a plan runs there, in order.
using Schedule = Table<BlockId, std::vector<Step>>;

Schedule scheduleOf(const Program& program, const DataFlow& flow, const Plan& plan);

/// "conv2d (0:3) cannot run: ...".
std::shared_ptr<const std::string> failureOf(const Program& program, OpId op, std::string_view cause);

} // namespace shears::engines
