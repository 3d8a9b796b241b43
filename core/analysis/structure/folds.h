#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/analysis/structure/part.h"

namespace shears {

using FoldId = Index<struct FoldTag>;

/// Ops of one block that can be drawn as one card. No path leaves a fold and comes back into it, also when any other
/// folds are closed at the same time.
struct Fold {
    enum class Kind : std::uint8_t {
        /// A part of the architecture, such as a backbone, one of its stages, or post-processing.
        Part,
        /// A convolution or a product with a weight, with its bias, normalisation, activation and quantisation.
        Layer,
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
    /// For a part: what it does. A stage has that of its backbone.
    Part part = Part::None;
    /// For a backbone: several of its maps are read from outside.
    bool isTapped = false;
    /// For a layer: its convolution or product, and the op that gives its result.
    OpId op;
    OpId lastOp;
    /// For people: "TransformerEncoderLayer", "backbone", "residual block". For a run or a parallel set, what one copy
    /// is.
    std::string title;
    /// What else tells it from its neighbours: "1/8 · 4 × residual bottleneck". It may be empty.
    std::string note;
    /// The category that does most of its work.
    Category category = Category::Other;
    std::vector<FoldId> children;
    /// Counted as for people, with those of its children.
    std::size_t opCount = 0;
    /// The cards that it shows at the level of layers.
    std::size_t cardCount = 0;
    /// For a copy in a run: the values that it hands to the next, or for the last their counterparts.
    std::vector<ValueId> handedOn;
};

/// A fold of no more cards shows all its layers when it is opened. A larger one shows its children.
inline constexpr std::size_t mostCardsAtOnce = 72;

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
