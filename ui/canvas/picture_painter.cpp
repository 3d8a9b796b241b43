#include "ui/canvas/picture_painter.h"

#include "ui/base/qt_text.h"
#include "ui/canvas/route_painter.h"
#include "ui/theme/icons.h"

#include <cmath>
#include <set>

namespace shears::ui {
namespace {

using namespace diagram;

/// Below this zoom an edge between two rows is under a pixel long.
constexpr double leastZoomForEdges = 0.025;
/// A glow around the answer to "Why?" tells it from the selection without their colours.
constexpr double haloWidth = 6;

QColor haloOf(const Theme& colours)
{
    return mix(colours.needed, colours.canvas, 0.72);
}

} // namespace

PicturePainter::PicturePainter(QPainter& painter, const Picture& picture, const Marks& marks, const Theme& colours,
                               const Camera& camera, const QRectF& area, CardCache* cache)
    : m_painter(painter),
      m_picture(picture),
      m_marks(marks),
      m_colours(colours),
      m_camera(camera),
      m_area(area),
      m_cache(cache)
{
    // On whole pixels, cached cards and edges move together and stay sharp.
    const double scale = camera.zoom * m_pixelRatio;
    m_camera.origin = {std::round(camera.origin.x * scale) / scale, std::round(camera.origin.y * scale) / scale};
}

template <typename Visit>
void PicturePainter::forEachVisibleBox(Visit visit) const
{
    for (const auto& chunk : m_picture.chunks()) {
        chunk->boxes.forEach(m_visible, [&](std::uint32_t index) { visit(chunk->patch.boxes[index]); });
    }
}

void PicturePainter::paint(const Emphasis& emphasis)
{
    m_painter.fillRect(m_area, m_diagram.block ? m_colours.canvas : m_colours.panel);
    m_painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<Region> regions = regionsIn(m_picture, m_camera, m_area);
    paintRegions(regions, emphasis.selection);
    paintTints(emphasis.badges);
    paintEdges(emphasis);
    paintRings(emphasis, true);
    if (m_camera.zoom >= leastLegibleZoom || m_cache == nullptr) {
        paintCards();
    } else {
        paintBoxes();
        paintRoleMarks();
    }
    paintLabels(regions);
    paintStubs(emphasis.selection);
    paintStubs(emphasis.hovered);
    paintRings(emphasis, false);
    paintTintNumbers(emphasis.badges);
    paintBadges(emphasis.badges);
}

void PicturePainter::paintRegions(std::span<const Region> regions, const Item& selection)
{
    for (const Region& region : regions) {
        const Fold& fold = m_diagram.folds->all[region.fold];
        QColor colour = Theme::of(fold);
        colour.setAlpha((m_colours.isDark ? 44 : 22) / (m_marks.keptIn(region.fold) == 0U ? 3
                                                        : region.depth > 0                ? 2
                                                                                          : 1));
        const QRectF rect = region.area & m_area.adjusted(-20, -20, 20, 20);
        // Neighbours of one colour are told apart by a gap.
        m_painter.fillRect(rect.toRect().adjusted(0, rect.height() > 4 ? 1 : 0, 0, 0), colour);
        if (region.fold == selection.fold()) {
            m_painter.setPen(QPen(m_colours.accent, 1.5));
            m_painter.setBrush(Qt::NoBrush);
            m_painter.drawRect(rect);
        }
    }
}

void PicturePainter::paintLabels(std::span<const Region> regions)
{
    for (const Region& region : regions) {
        const QRectF& label = region.label;
        if (label.isEmpty()) {
            continue;
        }
        const QColor colour = Theme::of(m_diagram.folds->all[region.fold]);
        const bool isOutermost = region.depth == 0;
        const QColor ink = isOutermost ? QColor(Qt::white) : m_colours.text;
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(isOutermost ? colour : mix(m_colours.canvas, colour, m_colours.isDark ? 0.5 : 0.18));
        m_painter.drawRoundedRect(label, 5, 5);
        // The minus sign says that a click closes the fold, which is not so in a file.
        const bool canClose = m_cache != nullptr;
        m_painter.setPen(QPen(ink, 1.3));
        if (canClose) {
            m_painter.drawLine(QPointF(label.left() + 8, label.center().y()),
                               QPointF(label.left() + 15, label.center().y()));
        }
        m_painter.setFont(canvasFonts().pill);
        m_painter.drawText(QPointF(label.left() + size::padding + (canClose ? size::sign - 2 : size::sign / 2),
                                   label.center().y() + 4),
                           qt(titleOf(*m_diagram.folds, region.fold)));
    }
}

void PicturePainter::paintEdges(const Emphasis& emphasis)
{
    if (m_camera.zoom < leastZoomForEdges) {
        return;
    }
    const NodeId selectedCard = emphasis.selection.value() ? NodeId() : m_diagram.nodeOf(emphasis.selection);
    std::vector<const layout::Route*> removed;
    std::vector<const layout::Route*> kept;
    std::vector<const layout::Route*> onPath;
    std::vector<const layout::Route*> lit;
    for (const auto& chunk : m_picture.chunks()) {
        chunk->routes.forEach(m_visible, [&](std::uint32_t index) {
            const layout::Route& route = chunk->patch.routes[index];
            const layout::Link& link = m_diagram.problem.links[route.link];
            const ValueId value = m_diagram.block ? m_diagram.pillOf(route.link).value : ValueId();
            if (emphasis.pathValues.contains(value) && emphasis.pathNodes.contains(link.to)) {
                onPath.push_back(&route);
            } else if (link.to == selectedCard ||
                       (value && (value == emphasis.selection.value() || value == emphasis.hovered.value()))) {
                lit.push_back(&route);
            } else {
                (m_marks.isRemoved(m_diagram, route.link) ? removed : kept).push_back(&route);
            }
        });
    }
    const bool isFar = m_camera.zoom < leastLegibleZoom;
    paintRoutes(removed, m_colours.faded(m_colours.edge), 1);
    paintRoutes(kept, isFar ? mix(m_colours.edge, m_colours.canvas, 0.3) : m_colours.edge, 1);
    paintRoutes(lit, m_colours.accent, 2);
    paintRoutes(onPath, haloOf(m_colours), haloWidth + 2);
    paintRoutes(onPath, m_colours.needed, 2.4);
}

void PicturePainter::paintRoutes(const std::vector<const layout::Route*>& routes, const QColor& colour, double width)
{
    RoutePainter painter(m_painter, m_camera, m_area, m_cache != nullptr);
    const bool hasArrows = m_camera.zoom >= leastLegibleZoom || m_cache == nullptr;
    for (const layout::Route* route : routes) {
        painter.add(*route);
        if (hasArrows) {
            painter.addArrow(route->points.back(), m_diagram.problem.direction);
        }
    }
    painter.paint(colour, width);
}

void PicturePainter::paintStubs(const Item& item)
{
    constexpr std::size_t most = 40;
    const NodeId node = item.value() ? m_diagram.nodeOf(item) : NodeId();
    const std::optional<layout::Rect> source = node ? m_picture.rectOf(item) : std::nullopt;
    if (!source) {
        return;
    }
    // A long edge has no route, so it is shown as a bracket beside all that lies between its ends.
    const QRectF limits = m_area.adjusted(-50, -50, 50, 50);
    const auto clamped = [&](QPointF point) {
        return QPointF(std::clamp(point.x(), limits.left(), limits.right()),
                       std::clamp(point.y(), limits.top(), limits.bottom()));
    };
    const bool isTopDown = m_diagram.problem.direction == layout::Direction::TopDown;
    m_painter.setPen(QPen(m_colours.accent, 1.5, Qt::DashLine));
    std::size_t painted = 0;
    for (const LinkId link : m_diagram.linksOut[node]) {
        const NodeId reader = m_diagram.problem.links[link].to;
        if (!m_diagram.problem.ranking.isStub[link] || m_diagram.pillOf(link).value != item.value() ||
            !m_picture.isPlaced(reader)) {
            continue;
        }
        const QRectF from = m_camera.toScreen(*source);
        const QRectF to = m_camera.toScreen(m_picture.rectOf(reader));
        const bool isLast = link == m_diagram.linksOut[node].back();
        if ((!to.intersects(limits) && painted > 0 && !isLast) || ++painted > most) {
            continue;
        }
        const double side =
            (isTopDown ? std::max(from.right(), to.right()) : std::max(from.bottom(), to.bottom())) + 12;
        const QPointF start =
            isTopDown ? QPointF(from.right(), from.center().y()) : QPointF(from.center().x(), from.bottom());
        const QPointF end = isTopDown ? QPointF(to.right(), to.center().y()) : QPointF(to.center().x(), to.bottom());
        const auto aside = [&](QPointF point) {
            return isTopDown ? QPointF(side, point.y()) : QPointF(point.x(), side);
        };
        const std::array bracket{clamped(start), clamped(aside(start)), clamped(aside(end)), clamped(end)};
        m_painter.drawPolyline(bracket.data(), bracket.size());
    }
}

void PicturePainter::paintCards()
{
    // An image of a very wide or very large node would cost more than painting what shows of it.
    constexpr double mostPixels = 1'000'000;
    const double scale = m_camera.zoom * m_pixelRatio;
    if (m_cache != nullptr) {
        m_cache->beginFrame(m_diagram, m_colours, scale);
    }
    forEachVisibleBox([&](const layout::PlacedBox& placed) {
        const QRectF rect = m_camera.toScreen(placed.rect);
        if (m_cache == nullptr || placed.rect.width() * placed.rect.height() * scale * scale > mostPixels) {
            m_painter.save();
            m_painter.translate(rect.topLeft());
            m_painter.scale(m_camera.zoom, m_camera.zoom);
            CardPainter(m_painter, m_diagram, m_marks, m_colours).paint(m_diagram.nodes[placed.box]);
            m_painter.restore();
            return;
        }
        const double margin = std::ceil(CardPainter::overhang * scale);
        const QPointF corner = QPointF((rect.topLeft() * m_pixelRatio).toPoint()) - QPointF(margin, margin);
        const QSizeF extent(qCeil(placed.rect.width() * scale + 2 * margin),
                            qCeil(placed.rect.height() * scale + 2 * margin));
        m_painter.setRenderHint(QPainter::Antialiasing, false);
        m_painter.drawImage(QRectF(corner / m_pixelRatio, extent / m_pixelRatio),
                            m_cache->imageOf(placed.box, m_marks));
        m_painter.setRenderHint(QPainter::Antialiasing);
    });
}

void PicturePainter::paintBoxes()
{
    constexpr double leastZoomForParts = 0.1;
    constexpr int narrowest = 5;
    m_painter.setRenderHint(QPainter::Antialiasing, false);
    QRect last;
    const auto onScreen = [&](const layout::Rect& rect) {
        const QRectF exact = m_camera.toScreen(rect) & m_area.adjusted(-9, -9, 9, 9);
        const int width = std::max(narrowest, qRound(exact.width()));
        return QRect(qRound(exact.center().x() - width / 2.0), qRound(exact.top()), width,
                     std::max(1, qRound(exact.height())));
    };
    forEachVisibleBox([&](const layout::PlacedBox& placed) {
        const bool showsParts = m_camera.zoom >= leastZoomForParts;
        // Far out, thousands of neighbours fall on the same pixels.
        if (!showsParts && std::exchange(last, onScreen(placed.rect)) == last) {
            return;
        }
        const Node& node = m_diagram.nodes[placed.box];
        const auto fill = [&](const QRect& rect, const QColor& colour, bool isRemoved) {
            m_painter.fillRect(rect, isRemoved ? m_colours.faded(colour) : colour);
        };
        const QColor colour = m_colours.of(m_diagram, node);
        const layout::Point corner{placed.rect.left, placed.rect.top};
        if (!showsParts || !node.hasCard()) {
            fill(onScreen(placed.rect), colour, m_marks.isRemoved(node));
            return;
        }
        fill(onScreen(node.card.moved(corner)), colour, m_marks.isRemoved(node));
        for (const Pill& pill : node.pills) {
            fill(onScreen(pill.rect.moved(corner)), mix(m_colours.pill, m_colours.outline, 0.7),
                 m_marks.isRemoved(node, pill));
        }
    });
    m_painter.setRenderHint(QPainter::Antialiasing);
}

void PicturePainter::paintRoleMarks()
{
    constexpr std::size_t most = 64;
    std::size_t painted = 0;
    for (const auto& [value, role] : m_marks.roles()) {
        const std::optional<layout::Rect> rect = m_picture.rectOf(value);
        if (rect && rect->intersects(m_visible) && ++painted <= most) {
            const QRectF pill = m_camera.toScreen(*rect);
            paintRoleMark(m_painter, {pill.left() - 8, pill.center().y()}, role, m_colours);
        }
    }
}

void PicturePainter::paintTints(const NodeBadges& badges)
{
    if (badges.tints.size() != m_diagram.nodes.size()) {
        return;
    }
    constexpr double reach = 12;
    const bool isNear = m_camera.zoom >= leastLegibleZoom;
    const QRectF limits = m_area.adjusted(-20, -20, 20, 20);
    QRect last;
    m_painter.setPen(Qt::NoPen);
    forEachVisibleBox([&](const layout::PlacedBox& placed) {
        const std::uint32_t tint = badges.tints[placed.box];
        const QRectF rect = m_camera.toScreen(placed.rect.grown(isNear ? reach : 4 / m_camera.zoom)) & limits;
        if (tint == 0 || std::exchange(last, rect.toRect()) == last) {
            return;
        }
        // The colour is opaque, so that neighbours run together into one shape.
        const QColor colour = mix(m_colours.canvas, tintColour(tint), isNear ? 0.22 : 0.4);
        if (isNear) {
            m_painter.setBrush(colour);
            m_painter.drawRoundedRect(rect, reach * m_camera.zoom, reach * m_camera.zoom);
        } else {
            m_painter.fillRect(last, colour);
        }
    });
}

/// The hues repeat, and not everyone can tell them apart.
void PicturePainter::paintTintNumbers(const NodeBadges& badges)
{
    if (badges.tints.size() != m_diagram.nodes.size() || m_camera.zoom < leastLegibleZoom) {
        return;
    }
    m_painter.setFont(canvasFonts().pill);
    m_painter.setPen(m_colours.text);
    forEachVisibleBox([&](const layout::PlacedBox& placed) {
        if (const std::uint32_t tint = badges.tints[placed.box]; tint > 0 && m_diagram.nodes[placed.box].hasCard()) {
            m_painter.drawText(m_camera.toScreen(cardOf(placed.box)).topLeft() + QPointF(1, -3), '#' + number(tint));
        }
    });
}

void PicturePainter::paintBadges(const NodeBadges& badges)
{
    if (badges.marks.size() != m_diagram.nodes.size()) {
        return;
    }
    // Far out, thousands may fall on one spot.
    constexpr double cell = 14;
    std::set<std::tuple<int, int, Badge>> taken;
    forEachVisibleBox([&](const layout::PlacedBox& placed) {
        const auto [badge, count] = badges.marks[placed.box];
        if (badge == Badge::None) {
            return;
        }
        const Node& node = m_diagram.nodes[placed.box];
        const QPointF corner = m_camera.toScreen(cardOf(placed.box)).topRight();
        if (!taken.emplace(qFloor(corner.x() / cell), qFloor(corner.y() / cell), badge).second) {
            return;
        }
        paintBadge(m_painter, corner, badge, m_colours, m_marks.isRemoved(node),
                   node.kind == Node::Kind::Op && count == 1 ? 0 : count);
    });
}

void PicturePainter::paintRings(const Emphasis& emphasis, bool isUnderCards)
{
    const bool isNear = m_camera.zoom >= leastLegibleZoom;
    if (isNear && isUnderCards && m_diagram.block && emphasis.badges.marks.size() == m_diagram.nodes.size()) {
        forEachVisibleBox([&](const layout::PlacedBox& placed) {
            const Badge badge = emphasis.badges.marks[placed.box].badge;
            if (badge != Badge::None && !m_marks.isRemoved(m_diagram.nodes[placed.box])) {
                paintRing(cardOf(placed.box), m_colours.of(badge), 1.6);
            }
        });
    }
    for (const NodeId node : emphasis.pathNodes) {
        if (isNear == isUnderCards && m_picture.isPlaced(node) && m_diagram.nodes[node].hasCard()) {
            paintRing(cardOf(node), haloOf(m_colours), isNear ? haloWidth : 0);
            paintRing(cardOf(node), m_colours.needed, 2);
        }
    }
    for (const auto& [item, colour, width] :
         {std::tuple(emphasis.hovered, mix(m_colours.accent, m_colours.canvas, 0.45), 1.5),
          std::tuple(emphasis.selection, m_colours.accent, 2.0)}) {
        const auto rect = m_picture.frames().contains(item.fold()) ? std::nullopt : m_picture.rectOf(item);
        if (rect && (isNear && !item.fold() && rect->height() != size::row) == isUnderCards) {
            paintRing(*rect, colour, width);
        }
    }
    if (!isUnderCards && m_picture.isPlaced(emphasis.shownBlock)) {
        paintRing(m_picture.rectOf(emphasis.shownBlock), m_colours.accent, 2);
    }
}

layout::Rect PicturePainter::cardOf(NodeId node) const
{
    const layout::Rect& box = m_picture.rectOf(node);
    return m_diagram.nodes[node].hasCard() ? m_diagram.nodes[node].card.moved({box.left, box.top}) : box;
}

void PicturePainter::paintRing(const layout::Rect& rect, const QColor& colour, double width)
{
    if (!rect.intersects(m_visible)) {
        return;
    }
    const bool isPill = rect.height() == size::pill;
    const double margin = rect.height() == size::row ? 0 : 1 + width / 2;
    const QRectF ring = m_camera.toScreen(rect).adjusted(-margin, -margin, margin, margin);
    const double radius = isPill ? ring.height() / 2 : 6 * m_camera.zoom + margin;
    m_painter.setPen(QPen(colour, width));
    m_painter.setBrush(Qt::NoBrush);
    m_painter.drawRoundedRect(ring, radius, radius);
}

} // namespace shears::ui
