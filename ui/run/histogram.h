#pragma once

#include "core/tensor/inspection.h"

#include <QWidget>

namespace shears::ui {

class Histogram : public QWidget {
    Q_OBJECT

public:
    explicit Histogram(QWidget* parent = nullptr);

    void setInspection(std::shared_ptr<const Inspection> inspection);
    void setScale(ShadeScale scale);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF barsRect() const;
    bool hasBars() const { return m_inspection && m_inspection->statistics.finite > 0; }
    QString textOf(std::size_t bar) const;

    std::shared_ptr<const Inspection> m_inspection;
    ShadeScale m_scale = ShadeScale::Shared;
    /// The arrow keys have come to this bar.
    std::size_t m_bar = 0;
};

} // namespace shears::ui
