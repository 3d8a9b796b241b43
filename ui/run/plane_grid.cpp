#include "ui/run/plane_grid.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace shears::ui {
namespace {

constexpr int gap = 10;
constexpr int caption = 15;
constexpr int smallestSide = 64;
/// The scroll bar counts pixels in an int. The table has all the rest.
constexpr std::int64_t mostPlanes = 1'000'000;

} // namespace

QImage imageOfShades(const Shades& shades)
{
    QImage image(static_cast<int>(shades.width), static_cast<int>(shades.height), QImage::Format_RGB32);
    std::ranges::transform(shades.levels, reinterpret_cast<QRgb*>(image.bits()),
                           [](float level) { return std::isnan(level) ? nanColour.rgb() : rampColour(level).rgb(); });
    return image;
}

std::int64_t elementIn(const Planes& planes, std::int64_t plane, const QRectF& place, QPointF position)
{
    const auto indexAt = [](double share, std::int64_t count) {
        return std::clamp<std::int64_t>(static_cast<std::int64_t>(share * static_cast<double>(count)), 0, count - 1);
    };
    const std::int64_t row = indexAt((position.y() - place.top()) / place.height(), planes.height);
    return (plane * planes.height + row) * planes.width +
           indexAt((position.x() - place.left()) / place.width(), planes.width);
}

QString elementLabel(const Inspection& inspection, std::int64_t index)
{
    const Tensor& tensor = inspection.tensor;
    return qt(positionText(tensor.dims, tensor.rank(), index) + " = " + elementText(tensor, index));
}

PlaneGrid::PlaneGrid(QWidget* parent) : QAbstractScrollArea(parent), m_images(1024)
{
    setAccessibleName(tr("Images"));
    setFrameShape(QFrame::NoFrame);
    viewport()->setMouseTracking(true);
}

void PlaneGrid::setInspection(std::shared_ptr<const Inspection> inspection)
{
    m_inspection = std::move(inspection);
    verticalScrollBar()->setValue(0);
    arrange();
}

void PlaneGrid::setScale(ShadeScale scale)
{
    m_scale = scale;
    arrange();
}

void PlaneGrid::arrange()
{
    m_images.clear();
    viewport()->update();
    if (!m_inspection || m_inspection->tensor.count() == 0) {
        verticalScrollBar()->setRange(0, 0);
        return;
    }
    const Planes& planes = m_inspection->planes;
    const std::int64_t count = std::min(planes.count, mostPlanes);
    // A vector would be too thin to see in its true proportions.
    const double aspect =
        std::clamp(static_cast<double>(planes.width) / static_cast<double>(planes.height), 1 / 8.0, 8.0);
    const QSize room(width() - verticalScrollBar()->sizeHint().width() - gap, height() - gap);
    const auto rowsFor = [&](int side) {
        m_cell = aspect > 1 ? QSize(side, qRound(side / aspect)) : QSize(qRound(side * aspect), side);
        m_columns = std::max(1, room.width() / (std::max(m_cell.width(), smallestSide) + gap));
        return static_cast<int>((count + m_columns - 1) / m_columns);
    };
    // The images are as large as lets all be seen at once, but never tiny.
    const int least = aspect > 2 ? 2 * smallestSide : smallestSide;
    int side = std::max(room.width() - gap, least);
    while (rowsFor(side) * std::int64_t{m_cell.height() + caption + gap} > room.height() && side > least) {
        side = std::max(side - 4, least);
    }
    const int total = rowsFor(side) * (m_cell.height() + caption + gap) + gap;
    verticalScrollBar()->setRange(0, std::max(0, total - height()));
    verticalScrollBar()->setPageStep(height());
    verticalScrollBar()->setSingleStep(smallestSide / 2);
}

void PlaneGrid::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

QRect PlaneGrid::rectOf(std::int64_t plane) const
{
    const int left = gap + static_cast<int>(plane % m_columns) * (std::max(m_cell.width(), smallestSide) + gap);
    const int top = gap + static_cast<int>(plane / m_columns) * (m_cell.height() + caption + gap);
    return {QPoint(left, top - verticalScrollBar()->value()), m_cell};
}

std::pair<std::int64_t, std::int64_t> PlaneGrid::visiblePlanes() const
{
    if (!m_inspection || m_inspection->tensor.count() == 0) {
        return {};
    }
    const int pitch = m_cell.height() + caption + gap;
    const std::int64_t first = verticalScrollBar()->value() / pitch * m_columns;
    return {first, std::min(m_inspection->planes.count, first + (height() / pitch + 2) * m_columns)};
}

const QImage& PlaneGrid::imageOf(std::int64_t plane)
{
    if (!m_images.contains(plane)) {
        const QSize most = m_cell * devicePixelRatioF();
        m_images.insert(plane,
                        new QImage(imageOfShades(m_inspection->shadesOf(plane, most.height(), most.width(), m_scale))));
    }
    return *m_images.object(plane);
}

void PlaneGrid::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().panel);
    painter.setFont(canvasFonts().row);
    painter.setPen(theme().dimText);
    for (auto [plane, end] = visiblePlanes(); plane < end; ++plane) {
        const QRect rect = rectOf(plane);
        painter.drawImage(rect, imageOf(plane));
        if (m_inspection->planes.count > 1) {
            painter.drawText(rect.left(), rect.bottom() + caption - 2,
                             qt(positionText(m_inspection->tensor.dims, m_inspection->planes.axes - 2, plane)));
        }
    }
}

std::optional<std::int64_t> PlaneGrid::elementAt(QPoint position) const
{
    for (auto [plane, end] = visiblePlanes(); plane < end; ++plane) {
        if (const QRect rect = rectOf(plane); rect.contains(position)) {
            return elementIn(m_inspection->planes, plane, rect, position);
        }
    }
    return std::nullopt;
}

void PlaneGrid::mouseMoveEvent(QMouseEvent* event)
{
    const auto index = elementAt(event->position().toPoint());
    QToolTip::showText(event->globalPosition().toPoint(), index ? elementLabel(*m_inspection, *index) : QString(),
                       this);
}

void PlaneGrid::mousePressEvent(QMouseEvent* event)
{
    if (const auto index = elementAt(event->position().toPoint()); index && event->button() == Qt::LeftButton) {
        emit planePicked(*index / (m_inspection->planes.height * m_inspection->planes.width));
    }
}

void PlaneGrid::keyPressEvent(QKeyEvent* event)
{
    if (const auto [first, end] = visiblePlanes(); first < end && event->key() == Qt::Key_Return) {
        emit planePicked(first);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void PlaneGrid::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto index = elementAt(event->position().toPoint())) {
        emit elementPicked(*index);
    }
}

} // namespace shears::ui
