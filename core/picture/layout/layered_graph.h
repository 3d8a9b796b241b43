#pragma once

#include "core/picture/layout/problem.h"

#include <span>

namespace shears::layout {

using NodeId = Index<struct NodeTag>;

/// A box, or a lane: the place where a trunk passes through a row.
struct Node {
    BoxId box;
    /// For a lane, the node that its trunk comes from.
    NodeId above;
    double width = 0;
    /// The width of the widest box in the chain that goes on from here.
    double chainWidth = 0;
};

/// The piece of a trunk between one row and the next.
struct Segment {
    NodeId from;
    NodeId to;
    /// Where it starts, from the middle of `from`.
    double offset = 0;
    /// How much it matters that this segment is upright.
    std::uint32_t weight = 0;
    /// The only segment to leave `from` and the only one to enter `to`.
    bool isChain = false;
    /// One of very many that leave the same exit, or that enter the same box.
    bool fansOut = false;
    bool fansIn = false;
    /// Part of a fan that crosses the other inputs of its readers in any order, and so has no say in the order.
    bool isAside = false;
};

/// The rows from `first` up to, but not including, `end`.
struct RowRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

/// A problem with its links cut into segments, always seen top down. Nodes are numbered row by row.
class LayeredGraph {
public:
    explicit LayeredGraph(const Problem& problem);

    std::uint32_t rowCount() const { return static_cast<std::uint32_t>(m_rows.size() - 1); }
    std::size_t nodeCount() const { return m_nodes.size(); }
    const Node& operator[](NodeId node) const { return m_nodes[node]; }

    /// `row` may be the row count, to find the end of the last row.
    std::uint32_t firstNode(std::uint32_t row) const { return m_rows[row].firstNode; }
    std::uint32_t rowSize(std::uint32_t row) const { return firstNode(row + 1) - firstNode(row); }
    std::vector<NodeId> nodesOf(std::uint32_t row) const;
    std::uint32_t boxCount(RowRange rows) const { return m_rows[rows.end].boxesAbove - m_rows[rows.first].boxesAbove; }

    std::span<const Segment> segmentsInto(RowRange rows) const
    {
        return {m_segments.data() + m_rows[rows.first].firstSegment, m_segments.data() + m_rows[rows.end].firstSegment};
    }
    std::span<const Segment> segmentsInto(std::uint32_t row) const { return segmentsInto({row, row + 1}); }

    /// The node, in the row above its reader, where a drawn link turns off its trunk.
    NodeId lastNodeOf(LinkId link) const { return m_lastNodes[link]; }

private:
    class Builder;

    struct Row {
        std::uint32_t firstNode = 0;
        std::uint32_t firstSegment = 0;
        std::uint32_t boxesAbove = 0;
    };

    std::vector<Row> m_rows;
    Table<NodeId, Node> m_nodes;
    std::vector<Segment> m_segments;
    Table<LinkId, NodeId> m_lastNodes;
};

/// The size of a box along its row, and across it.
double breadthOf(const Problem& problem, BoxId box);
double depthOf(const Problem& problem, BoxId box);

/// Where a link starts, from the middle of its box.
double exitOffsetOf(const Problem& problem, const Link& link);

} // namespace shears::layout
