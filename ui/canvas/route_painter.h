#pragma once

#include "core/picture/layout/problem.h"
#include "ui/canvas/camera.h"

#include <QPainter>

namespace shears::ui {

/// Paints edges of one colour. Where hundreds share a trunk or a rail, that stretch is painted once.
class RoutePainter {
public:
    /// On a screen, lines lie on whole pixels. For a file they are exact.
    RoutePainter(QPainter& painter, const Camera& camera, const QRectF& area, bool isScreen);

    void add(const layout::Route& route);
    void addArrow(layout::Point tip, layout::Direction direction);
    void paint(const QColor& colour, double width);

private:
    /// A stretch is a level or an upright line on the device.
    struct Stretch {
        bool isUpright = false;
        double at = 0;
        double from = 0;
        double to = 0;

        auto operator<=>(const Stretch&) const = default;
    };

    QPointF onDevice(layout::Point point) const;
    void addStretch(QPointF from, QPointF to);
    void paintStretches(const QColor& colour, double thickness);
    void paintCurves(const QColor& colour, double thickness);
    void paintArrows(const QColor& colour, double width);

    QPainter& m_painter;
    Camera m_camera;
    QRectF m_area;
    layout::Rect m_visible = m_camera.toPicture(m_area);
    bool m_isScreen;
    double m_pixelRatio = m_painter.device()->devicePixelRatioF();
    std::vector<Stretch> m_stretches;
    /// Each pointer is to the first of a curve's four points.
    std::vector<const layout::Point*> m_curves;
    /// Each arrow is its tip and the way that it points.
    std::vector<std::pair<QPointF, QPointF>> m_arrows;
};

} // namespace shears::ui
