#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// Neighbouring spans of one length that are known to have the same ops and the same wiring.
struct Copies {
    Position begin = 0;
    std::size_t period = 0;
    std::size_t count = 0;
    /// Each reads the one before it. Otherwise none reads another.
    bool areChained = false;

    Span span() const { return {begin, begin + period * count}; }
    Span copy(std::size_t number) const { return {begin + period * number, begin + period * (number + 1)}; }
    /// The steps that are repeats of the first copy.
    std::size_t repeatedSteps() const { return period * (count - 1); }
};

/// Compares op by op and operand by operand, for as many copies as match and fit into the span: at least one.
Copies confirmCopies(const Sequence& sequence, Span span, std::size_t period);

} // namespace shears::structure
