#include "ui/canvas/route_painter.h"

#include <QPainterPath>

#include <cmath>

namespace shears::ui {

RoutePainter::RoutePainter(QPainter& painter, const Camera& camera, const QRectF& area, bool isScreen)
    : m_painter(painter), m_camera(camera), m_area(area.adjusted(-30, -30, 30, 30)), m_isScreen(isScreen)
{
}

QPointF RoutePainter::onDevice(layout::Point point) const
{
    const QPointF exact = m_camera.toScreen(point);
    const auto pixelCentre = [this](double at) { return (std::round(at * m_pixelRatio) + 0.5) / m_pixelRatio; };
    return m_isScreen ? QPointF(pixelCentre(exact.x()), pixelCentre(exact.y())) : exact;
}

void RoutePainter::add(const layout::Route& route)
{
    const std::vector<layout::Point>& points = route.points;
    for (std::size_t i = 0; i + 3 < points.size(); i += 3) {
        const auto [left, right] = std::minmax({points[i].x, points[i + 1].x, points[i + 2].x, points[i + 3].x});
        const auto [top, bottom] = std::minmax({points[i].y, points[i + 1].y, points[i + 2].y, points[i + 3].y});
        if (!m_visible.intersects({left, top, right, bottom})) {
            continue;
        }
        if (left == right || top == bottom) {
            addStretch(onDevice({left, top}), onDevice({right, bottom}));
        } else {
            m_curves.push_back(&points[i]);
        }
    }
}

void RoutePainter::addStretch(QPointF from, QPointF to)
{
    if (from.x() == to.x()) {
        m_stretches.push_back({true, from.x(), std::max(from.y(), m_area.top()), std::min(to.y(), m_area.bottom())});
    } else {
        m_stretches.push_back({false, from.y(), std::max(from.x(), m_area.left()), std::min(to.x(), m_area.right())});
    }
}

void RoutePainter::addArrow(layout::Point tip, layout::Direction direction)
{
    if (m_visible.contains(tip)) {
        m_arrows.emplace_back(onDevice(tip), direction == layout::Direction::TopDown ? QPointF(0, 1) : QPointF(1, 0));
    }
}

void RoutePainter::paint(const QColor& colour, double width)
{
    const double pixels = std::max(1.0, width * std::min(m_camera.zoom, 1.5) * m_pixelRatio);
    const double thickness = (m_isScreen ? std::round(pixels) : pixels) / m_pixelRatio;
    m_painter.setBrush(Qt::NoBrush);
    paintStretches(colour, thickness);
    paintCurves(colour, thickness);
    m_painter.setRenderHint(QPainter::Antialiasing);
    paintArrows(colour, width);
}

void RoutePainter::paintStretches(const QColor& colour, double thickness)
{
    std::sort(m_stretches.begin(), m_stretches.end());
    m_painter.setRenderHint(QPainter::Antialiasing, !m_isScreen);
    // An even thickness cannot be centred on a pixel. It leans the way that the strands of a curve do.
    const double before = m_isScreen ? (std::floor(thickness * m_pixelRatio / 2) + 0.5) / m_pixelRatio : thickness / 2;
    const double cap = m_isScreen ? 0.5 / m_pixelRatio : 0;
    for (auto next = m_stretches.begin(); next != m_stretches.end();) {
        Stretch joined = *next;
        for (; next != m_stretches.end() && next->isUpright == joined.isUpright && next->at == joined.at &&
               next->from <= std::max(joined.from, joined.to);
             ++next) {
            joined.to = std::max(joined.to, next->to);
        }
        const double length = joined.to - joined.from + 2 * cap;
        m_painter.fillRect(joined.isUpright ? QRectF(joined.at - before, joined.from - cap, thickness, length)
                                            : QRectF(joined.from - cap, joined.at - before, length, thickness),
                           colour);
    }
}

void RoutePainter::paintCurves(const QColor& colour, double thickness)
{
    constexpr std::size_t mostSmooth = 3000;
    const auto ends = [](const layout::Point* curve) {
        return std::array{curve[0].x, curve[0].y, curve[3].x, curve[3].y};
    };
    std::ranges::sort(m_curves, {}, ends);
    m_curves.erase(std::ranges::unique(m_curves, {}, ends).begin(), m_curves.end());
    QPainterPath path;
    for (const layout::Point* curve : m_curves) {
        path.moveTo(onDevice(curve[0]));
        path.cubicTo(onDevice(curve[1]), onDevice(curve[2]), onDevice(curve[3]));
    }
    m_painter.setRenderHint(QPainter::Antialiasing, !m_isScreen || m_curves.size() <= mostSmooth);
    if (!m_isScreen) {
        m_painter.strokePath(path, QPen(colour, thickness, Qt::SolidLine, Qt::FlatCap));
        return;
    }
    // Qt draws a line of one device pixel many times faster than any wider one, so a wider one is made of several.
    m_painter.setPen(QPen(colour, 0));
    const int strands = qRound(thickness * m_pixelRatio);
    for (int strand = -(strands / 2); strand < strands - strands / 2; ++strand) {
        m_painter.drawPath(path.translated(strand / m_pixelRatio, 0));
        if (strand != 0) {
            m_painter.drawPath(path.translated(0, strand / m_pixelRatio));
        }
    }
}

void RoutePainter::paintArrows(const QColor& colour, double width)
{
    constexpr double length = 6.5;
    const double halfWidth = width > 1 ? 3.9 : 3;
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(colour);
    std::optional<QPointF> last;
    for (const auto& [tip, along] : m_arrows) {
        if (std::exchange(last, tip) != tip) {
            const QPointF base = tip - along * length * m_camera.zoom;
            const QPointF across = along.transposed() * halfWidth * m_camera.zoom;
            const std::array head{tip, base + across, base - across};
            m_painter.drawConvexPolygon(head.data(), head.size());
        }
    }
}

} // namespace shears::ui
