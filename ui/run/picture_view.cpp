#include "ui/run/picture_view.h"

#include "ui/base/qt_text.h"
#include "ui/pictures/reading_painter.h"
#include "ui/theme/theme.h"

#include <QMouseEvent>

namespace shears::ui {
namespace {

constexpr double pictureMargin = 8;
constexpr double roomForText = 44;

} // namespace

PictureView::PictureView(QWidget* parent) : QWidget(parent)
{
    setAccessibleName(tr("The picture"));
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
}

void PictureView::showResult(std::shared_ptr<const PictureResult> result, std::optional<std::size_t> chosen)
{
    showPlane({}, std::move(result));
    m_chosen = chosen;
}

void PictureView::showPlane(const QImage& plane, std::shared_ptr<const PictureResult> under)
{
    m_plane = plane;
    m_result = std::move(under);
    m_scaled = {};
    update();
}

QString PictureView::lineOfText() const
{
    if (!m_plane.isNull() || !m_result || !m_result->reading) {
        return {};
    }
    const vision::Reading& reading = *m_result->reading;
    return reading.kind == vision::Reading::Kind::TextLine && !reading.findings.empty()
               ? shown(reading.findings.front().label)
               : QString();
}

QRectF PictureView::pictureRect() const
{
    const QRectF room = QRectF(rect()).adjusted(pictureMargin, pictureMargin, -pictureMargin,
                                                -pictureMargin - (lineOfText().isEmpty() ? 0 : roomForText));
    QSizeF size = m_result ? m_result->picture.size() : m_plane.size();
    if (!m_result) {
        // A vector would be too thin to see in its true proportions.
        size = size.expandedTo(size.transposed() / 8);
    }
    QRectF place({}, size.scaled(room.size(), Qt::KeepAspectRatio));
    place.moveCenter(room.center());
    return place.toRect();
}

QRectF PictureView::planeRect() const
{
    const QRectF place = pictureRect();
    if (!m_result) {
        return place;
    }
    const vision::Preparation& steps = m_result->choice.steps;
    const auto shownAt = [&](const vision::Extent& inInput) {
        const vision::Point point =
            steps.toPicture({static_cast<double>(inInput.width), static_cast<double>(inInput.height)});
        return place.topLeft() + QPointF(point.x * place.width() / static_cast<double>(steps.picture.width),
                                         point.y * place.height() / static_cast<double>(steps.picture.height));
    };
    return {shownAt({}), shownAt(steps.size())};
}

void PictureView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF place = pictureRect();
    if (m_result && !place.isEmpty()) {
        if (const QSize pixels = (place.size() * devicePixelRatioF()).toSize(); m_scaled.size() != pixels) {
            m_scaled = m_result->picture.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
            // Under a plane, the picture's own colours would falsify the plane's.
            m_scaled = m_plane.isNull() ? m_scaled : m_scaled.convertToFormat(QImage::Format_Grayscale8);
        }
        painter.drawImage(place, m_scaled);
    }
    if (!m_plane.isNull()) {
        painter.save();
        painter.setClipRect(place);
        painter.setOpacity(m_result ? 0.65 : 1);
        painter.drawImage(planeRect(), m_plane);
        painter.restore();
    } else if (m_result && m_result->reading) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(place, m_result->mask);
        paintFindings(painter, place, m_result->choice.steps.picture, *m_result->reading,
                      {place.height() > 260 ? 12 : 10, m_chosen});
    }
    painter.setPen(hasFocus() ? theme().accent : theme().outline);
    painter.drawRect(place.adjusted(-1, -1, 0, 0));
    if (const QString text = lineOfText(); !text.isEmpty()) {
        QFont large = font();
        large.setPixelSize(20);
        const QRectF below(pictureMargin, place.bottom(), width() - 2 * pictureMargin, roomForText);
        painter.setFont(large);
        painter.setPen(theme().text);
        painter.drawText(below, Qt::AlignCenter, QFontMetricsF(large).elidedText(text, Qt::ElideRight, below.width()));
    }
}

void PictureView::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        emit clicked();
    }
}

void PictureView::mouseMoveEvent(QMouseEvent* event)
{
    emit pointedAt(event->position());
}

void PictureView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space) {
        emit clicked();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace shears::ui
