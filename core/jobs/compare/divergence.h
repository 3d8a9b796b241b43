#pragma once

#include "core/jobs/compare/comparison.h"
#include "core/jobs/compare/watching.h"
#include "core/tensor/difference.h"

namespace shears::compare {

/// The first tensor, in the order in which the first model computes them, that is not the same in the second.
struct Divergence {
    ValuePair values;
    Difference gap;
    /// How often the first model had computed it before, in a loop.
    std::size_t iteration = 0;
};

struct RunComparison {
    std::optional<Divergence> first;
    /// How many tensors agree before it.
    std::size_t agreeing = 0;
    Diagnostics warnings;
};

struct DivergenceOptions {
    double tolerance = usualTolerance;
    /// Limits the tensors of the first model that wait for those of the second. If they need more, both run again.
    std::size_t budgetBytes = std::size_t{1} << 30U;
    Progress progress;
};

/// Gives each input of the second model the tensor of its counterpart, if that has one.
Inputs inputsOfSecond(const Comparison& comparison, const Inputs& ofFirst);

/// Runs both models, and compares the values that take each other's place.
Result<RunComparison> findDivergence(const Document& first, const Inputs& ofFirst, const Document& second,
                                     const Inputs& ofSecond, const Comparison& comparison,
                                     const DivergenceOptions& options = {});

/// Finds the divergence on inputs from the source. Inputs that take each other's place get the same tensor.
Result<RunComparison> compareRuns(const Document& first, const Document& second, const Comparison& comparison,
                                  const InputSource& source, const DivergenceOptions& options = {});

} // namespace shears::compare
