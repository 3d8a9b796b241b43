#include "ui/compare/error_plot.h"

#include "ui/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace shears::ui {
namespace {

/// The axis goes from the rounding of float32 to an error as large as the tensor.
constexpr int lowestPower = -8;

} // namespace

double shareOf(const Difference& gap)
{
    return gap.largest == 0 ? 0 : gap.largest / gap.magnitude;
}

ErrorPlot::ErrorPlot(QWidget* parent) : QWidget(parent)
{
    setAccessibleName(tr("Error by depth"));
    setFixedHeight(132);
}

void ErrorPlot::setMatches(std::span<const compare::DumpMatch> matches, double tolerance)
{
    m_points =
        collect(matches, [](const compare::DumpMatch& match) { return Point{shareOf(match.gap), match.isFaulty}; });
    m_tolerance = tolerance;
    setSelected({});
}

void ErrorPlot::setSelected(std::optional<std::size_t> match)
{
    m_selected = match;
    update();
}

QRectF ErrorPlot::area() const
{
    return QRectF(rect()).adjusted(48, 12, -14, -26);
}

double ErrorPlot::heightOf(double share) const
{
    const double power = std::clamp<double>(std::log10(share), lowestPower, 0);
    return area().top() + area().height() * power / lowestPower;
}

QPointF ErrorPlot::placeOf(std::size_t match) const
{
    const double along = (static_cast<double>(match) + 0.5) / static_cast<double>(m_points.size());
    return {area().left() + area().width() * along, heightOf(m_points[match].share)};
}

void ErrorPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    painter.setFont(canvasFonts().row);
    const QRectF plot = area();
    const auto rule = [&](double y) { painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y)); };
    for (int power = lowestPower; power <= 0; power += 2) {
        const double y = heightOf(std::pow(10.0, power));
        painter.setPen(theme().line);
        rule(y);
        painter.setPen(theme().dimText);
        painter.drawText(QRectF(0, y - 8, plot.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter,
                         power == 0 ? "1" : QString("1e%1").arg(power));
    }
    const QRectF labels(plot.left(), plot.bottom() + 6, plot.width(), 16);
    painter.drawText(labels, Qt::AlignLeft, tr("Inputs"));
    painter.drawText(labels, Qt::AlignHCenter, tr("Largest difference, as a share of the tensor's largest value"));
    painter.drawText(labels, Qt::AlignRight, tr("Outputs"));
    painter.setPen(QPen(theme().warning, 1, Qt::DashLine));
    rule(heightOf(m_tolerance));

    painter.setRenderHint(QPainter::Antialiasing);
    QPolygonF line;
    for (std::size_t i = 0; i < m_points.size(); ++i) {
        line << placeOf(i);
    }
    painter.setPen(QPen(theme().accent, 1.4));
    painter.drawPolyline(line);
    painter.setPen(Qt::NoPen);
    for (std::size_t i = 0; i < m_points.size(); ++i) {
        const double radius = m_points[i].isFaulty ? 3.2 : 1.4;
        painter.setBrush(m_points[i].isFaulty ? theme().error : theme().accent);
        painter.drawEllipse(placeOf(i), radius, radius);
    }
    if (m_selected) {
        painter.setPen(QPen(theme().text, 1.4));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(placeOf(*m_selected), 6, 6);
    }
}

void ErrorPlot::mousePressEvent(QMouseEvent* event)
{
    if (!m_points.empty()) {
        const double along = (event->position().x() - area().left()) / area().width();
        const auto count = static_cast<double>(m_points.size());
        emit picked(static_cast<std::size_t>(std::clamp(along * count, 0.0, count - 1)));
    }
}

} // namespace shears::ui
