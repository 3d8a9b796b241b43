#pragma once

#include "core/analysis/structure/folds.h"

// What a fold holds. Each of these reads the fold's whole block.

namespace shears {

/// In program order, without the ops of the blocks that they own.
std::vector<OpId> opsIn(const Program& program, const Folds& folds, FoldId fold);

/// What the fold computes and something outside it reads, in program order.
std::vector<ValueId> resultsOf(const Program& program, const DataFlow& flow, const Folds& folds, FoldId fold);

struct TypeCount {
    /// The first op of the type.
    OpId op;
    std::size_t count = 0;
};

/// The types of the ops that count for people, the most frequent first.
std::vector<TypeCount> countTypes(const Program& program, std::span<const OpId> ops);

} // namespace shears
