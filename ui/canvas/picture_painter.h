#pragma once

#include "core/picture/diagram/badges.h"
#include "core/picture/diagram/picture.h"
#include "ui/canvas/camera.h"
#include "ui/canvas/card_cache.h"
#include "ui/canvas/card_painter.h"
#include "ui/canvas/regions.h"

#include <unordered_set>

#include <QPainter>

namespace shears::ui {

/// Says what stands out in a picture, over and above the cut.
struct Emphasis {
    Item selection;
    Item hovered;
    /// In the graph of blocks, this node is the block that the canvas shows.
    diagram::NodeId shownBlock;
    /// These nodes and values are the answer to "Why?".
    std::unordered_set<diagram::NodeId> pathNodes;
    std::unordered_set<ValueId> pathValues;
    diagram::NodeBadges badges;
};

/// Paints the visible part of a picture, in as much detail as its zoom can show. Screens and files share it.
class PicturePainter {
public:
    /// Below this zoom, cards are plain boxes.
    static constexpr double leastLegibleZoom = 0.42;

    /// `area` is the part of the device to fill. Without `cache`, everything is drawn as shapes and text.
    PicturePainter(QPainter& painter, const diagram::Picture& picture, const diagram::Marks& marks,
                   const Theme& colours, const Camera& camera, const QRectF& area, CardCache* cache);

    void paint(const Emphasis& emphasis);

private:
    void paintRegions(std::span<const Region> regions, const Item& selection);
    void paintLabels(std::span<const Region> regions);
    void paintEdges(const Emphasis& emphasis);
    void paintRoutes(const std::vector<const layout::Route*>& routes, const QColor& colour, double width);
    void paintStubs(const Item& item);
    void paintCards();
    void paintBoxes();
    void paintRoleMarks();
    void paintTints(const diagram::NodeBadges& badges);
    void paintTintNumbers(const diagram::NodeBadges& badges);
    void paintBadges(const diagram::NodeBadges& badges);
    /// Most rings go under the cards, whose marks overhang them. The rest would be hidden there.
    void paintRings(const Emphasis& emphasis, bool isUnderCards);
    layout::Rect cardOf(diagram::NodeId node) const;
    void paintRing(const layout::Rect& rect, const QColor& colour, double width);

    template <typename Visit>
    void forEachVisibleBox(Visit visit) const;

    QPainter& m_painter;
    const diagram::Picture& m_picture;
    const diagram::Diagram& m_diagram = m_picture.diagram();
    const diagram::Marks& m_marks;
    const Theme& m_colours;
    Camera m_camera;
    QRectF m_area;
    layout::Rect m_visible = m_camera.toPicture(m_area).grown(CardPainter::overhang);
    CardCache* m_cache;
    double m_pixelRatio = m_painter.device()->devicePixelRatioF();
};

} // namespace shears::ui
