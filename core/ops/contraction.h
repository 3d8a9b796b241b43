#pragma once

#include "core/ops/call.h"

namespace shears {

/// What the equation of an `einsum` says. Each letter, and each axis that the dots stand for, is a label from 0 up.
struct Contraction {
    /// These have a label for each axis.
    std::vector<std::vector<std::size_t>> operands;
    std::vector<std::size_t> result;
    /// This has the size of each label. An operand may have 1 instead.
    Dims sizes;

    Dims sizesOf(const std::vector<std::size_t>& labels) const;
};

Contraction contractionOf(const Call& call);

} // namespace shears
