#pragma once

#include "core/tensor/tensor.h"

namespace shears {

/// Converts element by element, as Paddle's `cast` does. A tensor that has the type already is shared.
Tensor converted(const Tensor& tensor, DType dtype);

/// Floats may be rounded, but this refuses if any number would become another.
Tensor convertedIfHeld(const Tensor& tensor, DType dtype);

/// Reads part of the elements as doubles, in the order of the memory.
void readNumbers(const Tensor& tensor, std::int64_t first, std::span<double> into);

} // namespace shears
