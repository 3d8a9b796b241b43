#pragma once

#include "core/tensor/inspection.h"

#include <QAbstractScrollArea>
#include <QCache>

namespace shears::ui {

QImage imageOfShades(const Shades& shades);
/// Gives the place among all elements of the one at `position`, in a plane that is painted at `place`.
std::int64_t elementIn(const Planes& planes, std::int64_t plane, const QRectF& place, QPointF position);
/// Gives a text such as "[0, 3, 5, 5] = 0.25".
QString elementLabel(const Inspection& inspection, std::int64_t index);

/// Shows a tensor's channels as images. Only those on screen are made.
class PlaneGrid : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit PlaneGrid(QWidget* parent = nullptr);

    void setInspection(std::shared_ptr<const Inspection> inspection);
    void setScale(ShadeScale scale);
    /// The rectangle is in the viewport's coordinates, and leaves out the caption.
    QRect rectOf(std::int64_t plane) const;

signals:
    /// `index` is the element's place among all the elements.
    void elementPicked(std::int64_t index);
    void planePicked(std::int64_t plane);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void arrange();
    std::pair<std::int64_t, std::int64_t> visiblePlanes() const;
    std::optional<std::int64_t> elementAt(QPoint position) const;
    const QImage& imageOf(std::int64_t plane);

    std::shared_ptr<const Inspection> m_inspection;
    ShadeScale m_scale = ShadeScale::Shared;
    QSize m_cell;
    int m_columns = 1;
    QCache<std::int64_t, QImage> m_images;
};

} // namespace shears::ui
