#pragma once

#include "core/jobs/compare/comparison.h"
#include "core/jobs/compare/gap.h"
#include "core/jobs/compare/watching.h"

namespace shears::compare {

/// The first tensor, in the order in which the first model computes them, that is not the same in the second.
struct Divergence {
    ValuePair values;
    Gap gap;
    /// How often the first model had computed it before, in a loop.
    std::size_t turn = 0;
};

struct RunComparison {
    std::optional<Divergence> first;
    /// How many tensors agree before it.
    std::size_t agreeing = 0;
    std::vector<std::string> warnings;
};

struct DivergenceOptions {
    double tolerance = usualTolerance;
    /// For the tensors of the first model that wait for those of the second. If they need more, both run again.
    std::size_t budgetBytes = std::size_t{1} << 30U;
    Progress progress;
};

/// What the second model gets for those of its inputs that have a counterpart among the given ones.
Inputs inputsOfSecond(const Comparison& comparison, const Inputs& ofFirst);

/// Runs both models, and compares the values that take each other's place.
Result<RunComparison> findDivergence(const Document& first, const Inputs& ofFirst, const Document& second,
                                     const Inputs& ofSecond, const Comparison& comparison,
                                     const DivergenceOptions& options = {});

} // namespace shears::compare
