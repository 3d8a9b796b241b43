#include "ui/run/histogram.h"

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
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setMinimumHeight(64);
}

void Histogram::setInspection(std::shared_ptr<const Inspection> inspection)
{
    m_inspection = std::move(inspection);
    m_bar = 0;
    setAccessibleDescription(hasBars() ? textOf(m_bar) : QString());
    update();
}

void Histogram::setScale(ShadeScale scale)
{
    m_scale = scale;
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
    if (!hasBars()) {
        return;
    }
    const Dims& counts = m_inspection->histogram;
    const QRectF area = barsRect();
    const double pitch = area.width() / static_cast<double>(counts.size());
    const auto fullest = static_cast<double>(std::ranges::max(counts));
    for (double left = area.left(); const std::int64_t count : counts) {
        // Heights go by the square root, since the zeros after a ReLU would otherwise flatten all else.
        const double height = std::ceil(area.height() * std::sqrt(static_cast<double>(count) / fullest));
        const double width = std::round(left + pitch) - std::round(left) - 1;
        painter.fillRect(QRectF(std::round(left), area.bottom() - height, width, height),
                         mix(theme().accent, theme().panel, 0.2));
        left += pitch;
    }
    if (hasFocus()) {
        painter.fillRect(QRectF(area.left() + pitch * static_cast<double>(m_bar), area.top(), pitch - 1, area.height()),
                         QBrush(theme().text, Qt::Dense6Pattern));
    }
    // The images use these colours, if they share a scale.
    for (int x = 0; m_scale == ShadeScale::Shared && x < area.width(); ++x) {
        const double number =
            std::lerp(m_inspection->statistics.least, m_inspection->statistics.most, x / area.width());
        painter.fillRect(QRectF(area.left() + x, area.bottom() + 2, 1, 4),
                         rampColour(m_inspection->sharedRange.levelOf(number)));
    }
    painter.setFont(canvasFonts().row);
    painter.setPen(theme().dimText);
    const QRectF labels(area.left(), area.bottom() + 8, area.width(), 16);
    if (hasFocus()) {
        painter.drawText(labels, Qt::AlignHCenter, textOf(m_bar));
        return;
    }
    painter.drawText(labels, Qt::AlignLeft, brief(m_inspection->statistics.least));
    painter.drawText(labels, Qt::AlignRight, brief(m_inspection->statistics.most));
}

QString Histogram::textOf(std::size_t bar) const
{
    const Dims& counts = m_inspection->histogram;
    const Statistics& statistics = m_inspection->statistics;
    const auto edge = [&](std::size_t index) {
        return brief(std::lerp(statistics.least, statistics.most,
                               static_cast<double>(index) / static_cast<double>(counts.size())));
    };
    return tr("%1 from %2 to %3").arg(number(static_cast<std::size_t>(counts[bar])), edge(bar), edge(bar + 1));
}

void Histogram::mouseMoveEvent(QMouseEvent* event)
{
    if (hasBars() && barsRect().contains(event->position())) {
        const auto bars = static_cast<double>(m_inspection->histogram.size());
        const double bar = std::min((event->position().x() - barsRect().left()) / barsRect().width() * bars, bars - 1);
        QToolTip::showText(event->globalPosition().toPoint(), textOf(static_cast<std::size_t>(bar)), this);
    }
}

void Histogram::keyPressEvent(QKeyEvent* event)
{
    if (!hasBars() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const std::size_t bars = m_inspection->histogram.size();
    m_bar = (m_bar + (event->key() == Qt::Key_Right ? 1 : bars - 1)) % bars;
    setAccessibleDescription(textOf(m_bar));
    update();
}

} // namespace shears::ui
