#pragma once

#include "core/tensor/difference.h"

namespace shears::compare {

/// Tells how far an array is from a computed tensor. In a detector's table of boxes, the classes and the scores are
/// judged by themselves, since a tolerance that suits coordinates would hide any error in them.
Difference gapBetween(const Tensor& computed, const Tensor& array);

} // namespace shears::compare
