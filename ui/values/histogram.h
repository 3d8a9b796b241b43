#pragma once

#include "core/tensor/inspection.h"

#include <QWidget>

namespace shears::ui {

class Histogram : public QWidget {
    Q_OBJECT

public:
    explicit Histogram(QWidget* parent = nullptr);

    void setInspection(std::shared_ptr<const Inspection> inspection);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF barsRect() const;

    std::shared_ptr<const Inspection> m_inspection;
};

} // namespace shears::ui
