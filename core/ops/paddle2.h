#pragma once

#include "core/program/type.h"

// What Paddle 2.6.2 cannot compute on a CPU, though Paddle 3 can. A conversion steers clear of it, and the executor
// refuses it in a legacy program. The ops are spelt as in legacy.

namespace shears::paddle2 {

/// This limits `expand_v2`, `tile`, `squeeze2` and `unsqueeze2`, and every op that runs in oneDNN.
inline constexpr std::size_t mostAxes = 6;
/// This limits `batch_norm`.
inline constexpr float largestEpsilon = 0.001F;
/// `equal` holds for floats that are less than this apart, and in Paddle 3 less than the later gap.
inline constexpr double equalityGap = 1e-8;
inline constexpr double laterEqualityGap = 1e-15;

/// This is also true of an op whose kernels Shears has no record of.
bool hasKernel(std::string_view op, DType dtype);
/// Tells whether the predictor, with its default settings, runs the op in oneDNN.
bool hasOneDnnKernel(std::string_view op, DType dtype);

bool refusesEmptyOperands(std::string_view op);

} // namespace shears::paddle2
