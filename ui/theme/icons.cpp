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

QIcon lineIcon(const QString& name, bool isOnAccent)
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

} // namespace

QIcon icon(const QString& name)
{
    return lineIcon(name, false);
}

QIcon iconOnAccent(const QString& name)
{
    return lineIcon(name, true);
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
    } else if (role == Role::StillNeeded) {
        painter.drawLine(centre + QPointF(0, -3.8), centre + QPointF(0, 0.8));
        painter.drawLine(centre + QPointF(0, 3.6), centre + QPointF(0, 3.8));
    } else {
        painter.drawEllipse(centre, 3.9, 3.9);
        painter.drawEllipse(centre, 0.6, 0.6);
    }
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
