#pragma once

#include "core/base/grouped.h"
#include "core/picture/layout/problem.h"

#include <span>

namespace shears::layout {

using VertexId = Index<struct VertexTag>;

/// A box, or a lane: the place where a trunk passes through a row.
struct Vertex {
    BoxId box;
    /// A lane's trunk comes from this vertex.
    VertexId above;
    double width = 0;
    /// The width of the widest box in the chain that goes on from here.
    double chainWidth = 0;
    bool isWide = false;
};

/// The piece of a trunk between one row and the next.
struct Segment {
    VertexId from;
    VertexId to;
    /// Where it starts, from the middle of `from`.
    double offset = 0;
    /// How much it matters that this segment is upright.
    std::uint32_t weight = 0;
    /// It is the only segment to leave `from` and the only one to enter `to`.
    bool isChain = false;
    /// It is one of very many that leave the same exit, or that enter the same box.
    bool fansOut = false;
    bool fansIn = false;
    /// It is part of a fan that crosses the other inputs of its readers in any order, and so has no say in the order.
    bool isAside = false;
};

/// The rows from `first` up to, but not including, `end`.
struct RowRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

/// A problem with its links cut into segments, always seen top down. Vertices are numbered row by row.
class LayeredGraph {
public:
    explicit LayeredGraph(const Problem& problem);

    std::uint32_t rowCount() const { return static_cast<std::uint32_t>(m_rows.size() - 1); }
    std::size_t vertexCount() const { return m_vertices.size(); }
    const Vertex& operator[](VertexId vertex) const { return m_vertices[vertex]; }

    /// `row` may be the row count, to find the end of the last row.
    std::uint32_t firstVertex(std::uint32_t row) const { return m_rows[row].firstVertex; }
    std::uint32_t rowSize(std::uint32_t row) const { return firstVertex(row + 1) - firstVertex(row); }
    std::vector<VertexId> verticesOf(std::uint32_t row) const;
    std::uint32_t boxCount(RowRange rows) const { return m_rows[rows.end].boxesAbove - m_rows[rows.first].boxesAbove; }

    std::span<const Segment> segmentsInto(RowRange rows) const
    {
        return {m_segments.data() + m_rows[rows.first].firstSegment, m_segments.data() + m_rows[rows.end].firstSegment};
    }
    std::span<const Segment> segmentsInto(std::uint32_t row) const { return segmentsInto({row, row + 1}); }

    /// Lists the links that enter a box and are drawn.
    std::span<const LinkId> linksInto(BoxId box) const { return m_linksIn[box]; }
    /// Gives the vertex, in the row above its reader, where a drawn link turns off its trunk.
    VertexId lastVertexOf(LinkId link) const { return m_lastVertices[link]; }

private:
    class Builder;

    struct Row {
        std::uint32_t firstVertex = 0;
        std::uint32_t firstSegment = 0;
        std::uint32_t boxesAbove = 0;
    };

    std::vector<Row> m_rows;
    Table<VertexId, Vertex> m_vertices;
    std::vector<Segment> m_segments;
    Table<LinkId, VertexId> m_lastVertices;
    Grouped<BoxId, LinkId> m_linksIn;
};

/// These give the size of a box along its row, and across it.
double breadthOf(const Problem& problem, BoxId box);
double depthOf(const Problem& problem, BoxId box);

/// Tells where a link starts, from the middle of its box.
double exitOffsetOf(const Problem& problem, const Link& link);

} // namespace shears::layout
