#pragma once

#include "core/picture/diagram/labels.h"
#include "ui/theme/theme.h"

#include <QRectF>

class QPainter;

namespace shears::ui {

/// Paints one node in full detail, with its corner at the painter's origin.
class CardPainter {
public:
    /// A node's marks and shadows may reach this far outside its box.
    static constexpr double overhang = 14;

    CardPainter(QPainter& painter, const diagram::Diagram& diagram, const diagram::Marks& marks, const Theme& colours);

    void paint(const diagram::Node& node);

    /// Returns a key that is equal for two nodes exactly if they would be painted alike.
    static std::string appearance(const diagram::Diagram& diagram, const diagram::Marks& marks,
                                  const diagram::Node& node);

private:
    void paintCard(const diagram::Node& node);
    /// A bar along the bottom of a fold shows its share of the work.
    void paintWork(const QRectF& card, double share, const QColor& colour);
    void paintRow(const diagram::Node& node, std::size_t index);
    void paintStrip(const diagram::Node& node, const QRectF& rect);
    void paintStem(QRectF card, QRectF pill);
    void paintPill(const diagram::Node& node, const diagram::Pill& pill);
    void paintSign(diagram::Node::Kind kind, QPointF centre);
    /// Paints the text to the left and the detail to the right, which gives way if there is no room.
    void paintLabel(const diagram::Label& label, const QRectF& rect, const QFont& font, double textWidth,
                    const QColor& textColour, const QColor& detailColour);
    void paintText(const QString& text, double left, double middle, const QFont& font, const QColor& colour);
    QColor tone(const QColor& colour) const { return m_isFaded ? m_colours.faded(colour) : colour; }
    /// Faded text stays a little stronger than its card, so that it can still be read.
    QColor ink(const QColor& colour) const
    {
        return m_isFaded ? mix(colour, m_colours.canvas, m_colours.isDark ? 0.45 : 0.58) : colour;
    }

    QPainter& m_painter;
    const diagram::Diagram& m_diagram;
    const diagram::Marks& m_marks;
    const Theme& m_colours;
    const CanvasFonts& m_fonts;
    bool m_isFaded = false;
};

inline QRectF toQt(const layout::Rect& rect)
{
    return {rect.left, rect.top, rect.width(), rect.height()};
}

} // namespace shears::ui
