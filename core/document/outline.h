#pragma once

#include "core/document/figures.h"
#include "core/document/item.h"

namespace shears {

using OutlineId = Index<struct OutlineTag>;

/// The tree of a model's parts, down to its layers and through its blocks. The root stands for the model.
struct Outline {
    struct Entry {
        /// This is a fold, or a layer of one op, or an op with blocks. For one of several such blocks it is empty.
        Item item;
        /// The ops of this block are below the entry.
        BlockId block;
        OutlineId parent;
        /// Its place among its parent's children.
        std::uint32_t row = 0;
        std::size_t opCount = 0;
        /// They are in the order of the program.
        std::vector<OutlineId> children;
    };

    static constexpr OutlineId root{0};

    /// Parents come before their children.
    Table<OutlineId, Entry> entries;
    Table<FoldId, OutlineId> ofFolds;
    Table<BlockId, OutlineId> ofBlocks;
    /// The entry of each op, or else of the innermost fold or block that holds it.
    Table<OpId, OutlineId> ofOps;
};

Outline makeOutline(const Document& document, const Folds& folds);

Amount amountOf(const Outline::Entry& entry, const Figures& figures);

/// Gives "backbone", "12 × transformer layer" or "loop body". The text is printable.
std::string titleOf(const Program& program, const Folds& folds, const Outline::Entry& entry);

/// Gives "12 × layer" for a run, and "layer 3/12" for one of its copies. The text is not yet printable.
std::string fullTitleOf(const Folds& folds, FoldId fold);

} // namespace shears
