#pragma once

#include "core/analysis/structure/scopes.h"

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
    /// Counts the steps that are repeats of the first copy.
    std::size_t repeatedSteps() const { return period * (count - 1); }
    /// Gives the copies from `first` up to `end`.
    Copies part(std::size_t first, std::size_t end) const
    {
        return {copy(first).begin, period, end - first, areChained};
    }

    /// The lesser of two hides fewer steps, or else has fewer copies, or else begins later.
    bool operator<(const Copies& other) const
    {
        return std::tuple(repeatedSteps(), count, other.begin) < std::tuple(other.repeatedSteps(), other.count, begin);
    }
};

/// Finds the outermost runs and parallel sets of a span, in order. None of them tears a scope.
std::vector<Copies> findRuns(const Sequence& sequence, const Scopes& scopes, Span span);

} // namespace shears::structure
