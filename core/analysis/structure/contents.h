#pragma once

#include "core/analysis/structure/folds.h"

// What a fold holds. Each of these reads the fold's whole block.

namespace shears {

/// Lists a fold's ops in program order, without the ops of the blocks that they own.
std::vector<OpId> opsIn(const Program& program, const Folds& folds, FoldId fold);

/// Lists what the fold computes and something outside it reads, in program order.
std::vector<ValueId> resultsOf(const Program& program, const DataFlow& flow, const Folds& folds, FoldId fold);

/// Lists the same for all folds at once, in time that grows with the size of the program and the depth of its folds.
Grouped<FoldId, ValueId> resultsOfFolds(const Program& program, const DataFlow& flow, const Folds& folds);

/// Tells whether an op lies in a fold, or in one of its children.
bool holds(const Folds& folds, FoldId fold, OpId op);

/// Tells what the innermost part does that is this fold or holds it.
Part partAround(const Folds& folds, FoldId fold);

struct OpCounts {
    /// A fold's count includes its children, and the blocks of its loops and branches.
    Table<FoldId, std::size_t> inFolds;
    Table<BlockId, std::size_t> inBlocks;
};

/// Counts the included ops. An op with blocks also counts those of its blocks.
OpCounts countOps(const Program& program, const Folds& folds, const std::function<bool(OpId)>& isIncluded);

struct TypeCount {
    /// The first op of the type.
    OpId op;
    std::size_t count = 0;
};

/// Lists the types of the ops that count for people, the most frequent first.
std::vector<TypeCount> countTypes(const Program& program, std::span<const OpId> ops);

} // namespace shears
