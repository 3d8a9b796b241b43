#pragma once

#include "core/picture/layout/geometry.h"

#include <QRectF>

namespace shears::ui {

/// Maps a picture's coordinates to a widget's.
struct Camera {
    /// This point of the picture is at the widget's top left corner.
    layout::Point origin;
    double zoom = 1;

    QPointF toScreen(layout::Point point) const { return {(point.x - origin.x) * zoom, (point.y - origin.y) * zoom}; }
    QRectF toScreen(const layout::Rect& rect) const
    {
        return {toScreen(layout::Point{rect.left, rect.top}), toScreen(layout::Point{rect.right, rect.bottom})};
    }
    layout::Point toPicture(QPointF point) const { return {origin.x + point.x() / zoom, origin.y + point.y() / zoom}; }

    layout::Rect toPicture(const QRectF& rect) const
    {
        const layout::Point from = toPicture(rect.topLeft());
        const layout::Point to = toPicture(rect.bottomRight());
        return {from.x, from.y, to.x, to.y};
    }

    /// Puts a point of the picture at a point of the widget.
    void place(layout::Point point, QPointF at) { origin = {point.x - at.x() / zoom, point.y - at.y() / zoom}; }

    bool operator==(const Camera&) const = default;
};

} // namespace shears::ui
