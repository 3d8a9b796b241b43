#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

namespace shears::legacy {

/// Lists the ops of the top block so that paddle.jit.load finds the inputs and outputs in their order. It ignores the
/// attribute `col`, which the executor and the predictor go by.
std::vector<OpId> inLoadingOrder(const Program& program);

/// That loader takes an output where it meets its fetch op, or else where it meets the `scale` that the exporter added.
OpId markOf(const Program& program, const Endpoint& output);

/// It knows such a `scale` by the name of its result alone, and drops it. Finds the values whose names mislead it.
std::vector<ValueId> findMistakenOutputs(const Program& program);

/// Renames those values. The model's inputs and outputs keep their names, and it fails where they cannot.
Result<Program> mendMistakenOutputs(const Program& program, std::span<const ValueId> mistaken);

} // namespace shears::legacy
