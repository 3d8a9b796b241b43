#pragma once

#include "core/picture/diagram/measure.h"
#include "core/picture/layout/layout.h"
#include "core/picture/layout/spatial_index.h"

namespace shears::diagram {

/// Some finished patches with their indexes. It is built away from the window's thread, and never changes.
struct Chunk {
    explicit Chunk(layout::Patch finished);

    layout::Patch patch;
    layout::SpatialIndex boxes;
    layout::SpatialIndex routes;
    Rect bounds;
};

/// What lies under the pointer.
struct Hit {
    enum class Part : std::uint8_t { None, Card, Row, Strip, Pill, StubMark, Edge };

    Part part = Part::None;
    NodeId node;
    /// This numbers the row or the pill, or on a run's strip the copy.
    std::size_t index = 0;
    /// The op, fold or value that a click means.
    Item item;

    bool operator==(const Hit&) const = default;
};

/// A diagram with as much of its layout as has arrived.
class Picture {
public:
    Picture(std::shared_ptr<const Diagram> diagram, const Fonts& fonts);

    void add(std::shared_ptr<const Chunk> chunk);

    const Diagram& diagram() const { return *m_diagram; }
    const std::vector<std::shared_ptr<const Chunk>>& chunks() const { return m_chunks; }
    bool isComplete() const { return m_placedCount == m_rects.size(); }
    const Rect& bounds() const { return m_bounds; }

    bool isPlaced(NodeId node) const { return node && m_rects[node].width() > 0; }
    const Rect& rectOf(NodeId node) const { return m_rects[node]; }
    /// Finds the card, pill or row that shows an item. There is none until it is placed.
    std::optional<Rect> rectOf(const Item& item) const;
    /// A frame surrounds what is placed of an open fold.
    const std::map<FoldId, Rect>& frames() const { return m_frames; }

    /// Edges are hit within `slack` of their line.
    Hit hitAt(Point point, double slack) const;
    NodeId nearestNode(Point point) const;
    /// Tells how much of `area` cards and pills take up.
    double areaCovered(const Rect& area) const;
    /// Tells where to start reading: an input near the top, or else the first card.
    NodeId firstNode() const;

private:
    Hit hitInNode(NodeId id, Point local) const;
    Hit hitInRow(NodeId id, std::size_t index, Point local) const;

    std::shared_ptr<const Diagram> m_diagram;
    Fonts m_fonts;
    std::vector<std::shared_ptr<const Chunk>> m_chunks;
    Table<NodeId, Rect> m_rects;
    std::map<FoldId, Rect> m_frames;
    std::size_t m_placedCount = 0;
    Rect m_bounds;
};

/// Lays a diagram out, and hands over chunks: the first as soon as it fills a screen, later ones a few times a second.
void layOutInChunks(const Diagram& diagram, const layout::BandSolver& solver, std::stop_token stop,
                    const std::function<void(std::shared_ptr<const Chunk>)>& deliver);

} // namespace shears::diagram
