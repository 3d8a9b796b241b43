#pragma once

#include "core/tensor/difference.h"

// These are ways in which two right results of one op can differ by more than the tolerance.

namespace shears::compare {

/// A root or a logarithm amplifies what is lost near zero, such as a tiny constant that a converter has dropped.
bool isRoundingNearZero(const Difference& gap, double tolerance);

/// Two ways to quantise put the few numbers that lie halfway between two steps on different ones.
bool differInFewSteps(const Tensor& first, const Tensor& second, const Difference& gap);

/// Paddle lists boxes by class, and some converters list them by score.
bool haveSameRows(const Tensor& first, const Tensor& second, double tolerance);

} // namespace shears::compare
