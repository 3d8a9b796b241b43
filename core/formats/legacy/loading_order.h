#pragma once

#include "core/program/program.h"

namespace shears::legacy {

/// Lists the ops of the top block so that paddle.jit.load finds the inputs and outputs in their order. It ignores the
/// attribute `col`, which the executor and the predictor go by.
std::vector<OpId> inLoadingOrder(const Program& program);

} // namespace shears::legacy
