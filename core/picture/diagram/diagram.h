#pragma once

#include "core/document/document.h"
#include "core/document/figures.h"
#include "core/document/item.h"
#include "core/picture/diagram/levels.h"
#include "core/picture/layout/problem.h"
#include "core/tensor/tensor.h"

// What is drawn for a block, before it has a place. Nodes are the layout's boxes, and pills are their exits.

namespace shears::diagram {

using NodeId = layout::BoxId;
using layout::LinkId;
using layout::Point;
using layout::Rect;

enum class Overlay : std::uint8_t { None, Time, Size };

/// What a run has shown.
struct Findings {
    /// Pills take their real shapes from these. It is null before a run.
    std::shared_ptr<const Table<ValueId, Datum>> data;
    Overlay overlay = Overlay::None;
    /// Each op's seconds or bytes.
    std::shared_ptr<const Table<OpId, double>> amounts;

    bool operator==(const Findings&) const = default;
};

/// A line of a card.
struct Row {
    enum class Kind : std::uint8_t {
        Weight,
        Constant,
        /// An op that finishes a layer, such as its activation.
        Op,
        /// The near end of an edge too long to draw.
        Stub,
        /// A block that the op owns.
        Block,
        /// Stands for rows that were left out.
        More,
        /// How many ops a fold or a block holds, and how many the cut keeps.
        Count,
        /// A run's copies as a bar, on which the variables between them can be clicked.
        Strip,
        /// The time or the size that an overlay colours the card by.
        Amount,
    };

    Kind kind = Kind::Weight;
    std::string label;
    /// There are several where alike weights share a row.
    std::vector<ValueId> values;
    BlockId block;
    OpId op;
};

struct Pill {
    ValueId value;
    /// All that it stands for, where a fold's results or a model's inputs are too many to show each.
    std::vector<ValueId> bundle;
    /// A part shows the model's outputs on its own pills. Such a pill has the output's name, if that has one.
    bool isOutput = false;
    std::string_view name;
    /// How many of its edges are too long to draw.
    std::uint32_t stubCount = 0;
    /// It is measured from the node's corner.
    Rect rect;
};

struct Node {
    enum class Kind : std::uint8_t {
        Op,
        Fold,
        Block,
        // These are a pill alone.
        Input,
        Output,
        /// A value that the block takes from outside.
        Capture,
        /// A value that changes from one iteration of a loop to the next.
        Argument,
        /// A weight or an unset variable that needs a pill.
        Stored,
    };

    Kind kind = Kind::Op;
    OpId op;
    /// The card of an op has a fold too if it stands for the op's whole layer.
    FoldId fold;
    BlockId block;
    /// An input or an output has this name as such.
    std::string name;
    std::vector<Row> rows;
    std::vector<Pill> pills;
    /// It is measured from the node's corner.
    Rect card;
    /// Under an overlay, it runs from 0 to 1 for the card that takes the most.
    std::optional<float> heat;
    /// A fold does this share of the model's multiply-adds.
    float work = 0;

    bool hasCard() const { return kind <= Kind::Block; }
};

struct Diagram {
    std::shared_ptr<const Document> document;
    std::shared_ptr<const Folds> folds;
    /// The graph of blocks has no block of its own.
    BlockId block;
    Table<NodeId, Node> nodes;
    layout::Problem problem;
    /// The node that shows each op or value, be it as a card, a pill or a row, or inside a fold.
    Table<OpId, NodeId> opNodes;
    Table<ValueId, NodeId> valueNodes;
    Table<FoldId, NodeId> foldNodes;
    /// The open fold that directly holds each node.
    Table<NodeId, FoldId> holders;
    Grouped<NodeId, LinkId> linksIn;
    Grouped<NodeId, LinkId> linksOut;
    Findings findings;
    Unfolding unfolding;

    const Program& program() const { return document->program(); }
    const Pill& pillOf(LinkId link) const { return nodes[problem.links[link].from].pills[problem.links[link].exit]; }
    NodeId nodeOf(const Item& item) const;
    Item itemOf(NodeId node) const;
};

/// Which part of a model to draw, and how.
struct Framing {
    BlockId block = topBlock;
    layout::Direction direction = layout::Direction::TopDown;
    /// If this is set, only what the plan keeps is drawn.
    std::shared_ptr<const Plan> onlyKept;
    /// If this is set, only the op and those next to it are drawn.
    OpId neighboursOf;
    Unfolding unfolding;
    /// The cards of parts show these, once they are counted.
    std::shared_ptr<const Figures> figures;
    Findings findings;

    bool operator==(const Framing&) const = default;
};

/// These leave the sizes to measure().
Diagram diagramOfOps(std::shared_ptr<const Document> document, std::shared_ptr<const Folds> folds,
                     const Framing& framing);
/// With `around`, the blocks inside another are drawn only for that one and for those that hold it.
Diagram diagramOfBlocks(std::shared_ptr<const Document> document, const Plan* onlyKept, BlockId around = {});

} // namespace shears::diagram
