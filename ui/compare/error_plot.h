#pragma once

#include "core/jobs/compare/dump.h"

#include <QWidget>

namespace shears::ui {

/// Gives a difference as a share of its tensor's largest magnitude, which is what a tolerance bounds.
double shareOf(const Difference& gap);

/// Plots how far each compared tensor is off, in the order in which the model computes them.
class ErrorPlot : public QWidget {
    Q_OBJECT

public:
    explicit ErrorPlot(QWidget* parent = nullptr);

    void setMatches(std::span<const compare::DumpMatch> matches, double tolerance);
    void setSelected(std::optional<std::size_t> match);
    QPointF placeOf(std::size_t match) const;

signals:
    void picked(std::size_t match);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }

private:
    struct Point {
        double share = 0;
        bool isFaulty = false;
    };

    QRectF area() const;
    double heightOf(double share) const;

    std::vector<Point> m_points;
    double m_tolerance = 0;
    std::optional<std::size_t> m_selected;
};

} // namespace shears::ui
