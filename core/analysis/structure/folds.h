#pragma once

#include "core/analysis/graph/data_flow.h"

namespace shears {

using FoldId = Index<struct FoldTag>;

/// Ops of one block that can be drawn as one card. No path leaves a fold and comes back into it, also when any other
/// folds are closed at the same time.
struct Fold {
    enum class Kind : std::uint8_t {
        /// Copies, each of which feeds the next. They are its children, in order.
        Run,
        /// Copies side by side, none of which depends on another. They are its children, in order.
        Parallel,
        /// One copy of a run or of a parallel set.
        Copy,
        /// What one layer of the source code made.
        Scope,
        /// A stretch of a large block in which nothing repeats.
        Section,
    };

    Kind kind = Kind::Section;
    BlockId block;
    FoldId parent;
    /// For people: "TransformerEncoderLayer", "residual block", "conv2d + batch_norm + relu". For a run or a parallel
    /// set, what one copy is.
    std::string title;
    /// The category that does most of its work.
    Category category = Category::Other;
    std::vector<FoldId> children;
    /// Counted as for people, with those of its children.
    std::size_t opCount = 0;
    /// For a copy in a run: the values that it hands to the next, or for the last their counterparts.
    std::vector<ValueId> handedOn;
};

struct Folds {
    /// Parents come before their children.
    Table<FoldId, Fold> all;
    /// The smallest fold that holds each op, if any. Parameter and fetch ops are in none; a feed op is in a copy of a
    /// parallel set if only that copy reads it.
    Table<OpId, FoldId> innermost;
};

/// Near-linear in the program's size.
Folds findFolds(const Program& program, const DataFlow& flow);

} // namespace shears
