#pragma once

#include "core/program/program.h"

namespace shears::legacy {

/// Lists the ops of the top block so that paddle.jit.load finds the inputs and outputs in their order. It ignores the
/// attribute `col`, which the executor and the predictor go by.
std::vector<OpId> inLoadingOrder(const Program& program);

/// That loader takes an output where it meets its fetch op, or else where it meets the `scale` that the exporter added.
OpId markOf(const Program& program, const Endpoint& output);

/// It knows such a `scale` by the name of its result alone, and drops it. Finds a value whose name misleads it.
ValueId findMistakenOutput(const Program& program);

} // namespace shears::legacy
