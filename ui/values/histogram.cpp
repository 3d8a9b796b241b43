#include "ui/values/histogram.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace shears::ui {

Histogram::Histogram(QWidget* parent) : QWidget(parent)
{
    setAccessibleName(tr("Histogram"));
    setMouseTracking(true);
    setMinimumHeight(64);
}

void Histogram::setInspection(std::shared_ptr<const Inspection> inspection)
{
    m_inspection = std::move(inspection);
    update();
}

QRectF Histogram::barsRect() const
{
    return QRectF(rect()).adjusted(12, 6, -12, -28);
}

void Histogram::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    if (!m_inspection || m_inspection->statistics.finite == 0) {
        return;
    }
    const Dims& counts = m_inspection->histogram;
    const QRectF area = barsRect();
    const double pitch = area.width() / static_cast<double>(counts.size());
    const auto fullest = static_cast<double>(std::ranges::max(counts));
    for (double left = area.left(); const std::int64_t count : counts) {
        // By the root, since the zeros after a ReLU would otherwise flatten all else.
        const double height = std::ceil(area.height() * std::sqrt(static_cast<double>(count) / fullest));
        const double width = std::round(left + pitch) - std::round(left) - 1;
        painter.fillRect(QRectF(std::round(left), area.bottom() - height, width, height),
                         mix(theme().accent, theme().panel, 0.2));
        left += pitch;
    }
    // The images use these colours.
    for (int x = 0; x < area.width(); ++x) {
        painter.fillRect(QRectF(area.left() + x, area.bottom() + 2, 1, 4), rampColour(x / area.width()));
    }
    painter.setFont(canvasFonts().row);
    painter.setPen(theme().dimText);
    const QRectF labels(area.left(), area.bottom() + 8, area.width(), 16);
    painter.drawText(labels, Qt::AlignLeft, brief(m_inspection->statistics.least));
    painter.drawText(labels, Qt::AlignRight, brief(m_inspection->statistics.most));
}

void Histogram::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_inspection || m_inspection->statistics.finite == 0 || !barsRect().contains(event->position())) {
        return;
    }
    const Dims& counts = m_inspection->histogram;
    const Statistics& statistics = m_inspection->statistics;
    const auto bins = static_cast<double>(counts.size());
    const double bin =
        std::min(std::floor((event->position().x() - barsRect().left()) / barsRect().width() * bins), bins - 1);
    const auto edge = [&](double index) { return brief(std::lerp(statistics.least, statistics.most, index / bins)); };
    const QString count = number(static_cast<std::size_t>(counts[static_cast<std::size_t>(bin)]));
    QToolTip::showText(event->globalPosition().toPoint(), tr("%1 from %2 to %3").arg(count, edge(bin), edge(bin + 1)),
                       this);
}

} // namespace shears::ui
