#pragma once

#include "core/tensor/tensor.h"

namespace shears::engines {

/// The rows of one sequence.
struct Span {
    std::int64_t first = 0;
    std::int64_t length = 0;
};

/// By the innermost level of the LoD. A tensor without one is one sequence.
std::vector<Span> sequencesOf(const Tensor& tensor);

} // namespace shears::engines
