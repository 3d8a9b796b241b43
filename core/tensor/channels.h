#pragma once

#include "core/tensor/tensor.h"

namespace shears {

/// Multiplies float32 weights by a factor for each position of an axis, or by one for all. With several `groups`, the
/// first axis is divided among them, and each has its own factors, as in the filter of a transposed convolution.
Tensor scaledByChannel(const Tensor& weights, std::size_t axis, std::span<const double> factors,
                       std::int64_t groups = 1);

} // namespace shears
