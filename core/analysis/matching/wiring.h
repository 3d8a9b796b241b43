#pragma once

#include "core/analysis/matching/matching.h"

namespace shears::compare {

/// How the operands of two matched nodes correspond.
struct Wiring {
    using Sources = std::pair<Source, Source>;

    /// The weights and literals that take each other's place.
    std::vector<Sources> constants;
    /// The results of removed ops, with those of the added ops in their place.
    std::vector<Sources> replacements;
    /// A clause for each difference that no added or removed op accounts for.
    std::vector<std::string> differences;
};

Wiring compareWiring(const Skeleton& first, const Skeleton& second, const Matching& matching, NodeId ofFirst);

} // namespace shears::compare
