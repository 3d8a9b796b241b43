#include "ui/theme/icons.h"

#include "ui/theme/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace shears::ui {
namespace {

class PaintedIcon : public QIconEngine {
public:
    using Paint = std::function<void(QPainter&, const QRect&, QIcon::Mode)>;

    explicit PaintedIcon(Paint paint) : m_paint(std::move(paint)) {}

    QIconEngine* clone() const override { return new PaintedIcon(m_paint); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        painter->save();
        m_paint(*painter, rect, mode);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap image(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        paint(&painter, image.rect(), mode, state);
        return image;
    }

private:
    Paint m_paint;
};

} // namespace

QIcon icon(const QString& name, bool isOnAccent)
{
    return QIcon(new PaintedIcon([name, isOnAccent](QPainter& painter, const QRect& rect, QIcon::Mode mode) {
        QColor colour = mix(theme().text, theme().dimText, 0.4);
        if (mode == QIcon::Disabled) {
            colour = mix(theme().dimText, theme().window, 0.55);
        } else if (isOnAccent) {
            colour = theme().isDark ? theme().canvas : Qt::white;
        }
        QFile file(":/shears/icons/" + name + ".svg");
        if (file.open(QIODevice::ReadOnly)) {
            QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1())).render(&painter, rect);
        }
    }));
}

void paintRoleMark(QPainter& painter, QPointF centre, diagram::Role role, const Theme& colours)
{
    using diagram::Role;
    const QColor ink = role == Role::Preview ? colours.target : colours.canvas;
    painter.setPen(role == Role::Preview ? QPen(colours.target, 1.2) : QPen(Qt::NoPen));
    painter.setBrush(role == Role::Preview ? colours.canvas : colours.of(role));
    painter.drawEllipse(centre, 7.5, 7.5);

    painter.setPen(QPen(ink, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    if (role == Role::Feed) {
        const std::array head{centre + QPointF(-3, 0.5), centre + QPointF(0, 3.5), centre + QPointF(3, 0.5)};
        painter.drawLine(centre + QPointF(0, -3.5), head[1]);
        painter.drawPolyline(head.data(), head.size());
    } else if (role == Role::Frozen) {
        painter.drawLine(centre + QPointF(-3.2, -1.8), centre + QPointF(3.2, -1.8));
        painter.drawLine(centre + QPointF(-3.2, 1.8), centre + QPointF(3.2, 1.8));
    } else if (role == Role::StillNeeded) {
        painter.drawLine(centre + QPointF(0, -3.8), centre + QPointF(0, 0.8));
        painter.drawLine(centre + QPointF(0, 3.6), centre + QPointF(0, 3.8));
    } else {
        painter.drawEllipse(centre, 3.9, 3.9);
        painter.drawEllipse(centre, 0.6, 0.6);
    }
}

void paintBadge(QPainter& painter, QPointF centre, diagram::Badge badge, const Theme& colours, bool isFaded,
                std::size_t count)
{
    using diagram::Badge;
    constexpr double radius = 8;
    const QString text = count > 0 ? QString::number(count) : QString();
    const double extra = count > 0 ? canvasFonts().widths.row.of(text.toStdString()) + 4 : 0;
    painter.save();
    painter.translate(centre);
    painter.setPen(QPen(colours.canvas, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(mix(colours.of(badge), colours.canvas, isFaded ? 0.55 : 0));
    if (badge == Badge::Caveat && count == 0) {
        painter.drawPolygon(QPolygonF({{0, -9}, {9.5, 7}, {-9.5, 7}}));
    } else {
        const double corner = badge == Badge::Unsupported || badge == Badge::Caveat ? 3.5 : radius;
        painter.drawRoundedRect(QRectF(-radius, -radius, 2 * radius + extra, 2 * radius), corner, corner);
    }
    painter.setPen(QPen(colours.canvas, 1.7, Qt::SolidLine, Qt::RoundCap));
    static const std::map<Badge, QList<QLineF>> strokes{
        {Badge::Changed, {{-3.2, -1.6, 3.2, -1.6}, {-3.2, 1.6, 3.2, 1.6}, {1.6, -4, -1.6, 4}}},
        {Badge::Added, {{-3.4, 0, 3.4, 0}, {0, -3.4, 0, 3.4}}},
        {Badge::Removed, {{-3.4, 0, 3.4, 0}}},
        {Badge::Caveat, {{0, -3.2, 0, 1}, {0, 3.9, 0, 4}}},
        {Badge::Unsupported, {{-2.8, -2.8, 2.8, 2.8}, {-2.8, 2.8, 2.8, -2.8}}}};
    painter.drawLines(strokes.contains(badge) ? strokes.at(badge) : QList<QLineF>());
    painter.setFont(canvasFonts().row);
    painter.drawText(QPointF(6, 4), text);
    painter.restore();
}

void paintTick(QPainter& painter, QPointF centre, const Theme& colours)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.feed);
    painter.drawEllipse(centre, 7.5, 7.5);
    painter.setPen(QPen(colours.canvas, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({{-3.4, 0.2}, {-1, 2.7}, {3.4, -2.5}}).translated(centre));
}

QIcon roleIcon(diagram::Role role)
{
    return QIcon(new PaintedIcon([role](QPainter& painter, const QRect& rect, QIcon::Mode mode) {
        constexpr double side = 16;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(mode == QIcon::Disabled ? 0.35 : 1);
        painter.translate(QRectF(rect).center());
        painter.scale(rect.width() / side, rect.height() / side);
        paintRoleMark(painter, {}, role, theme());
    }));
}

} // namespace shears::ui
