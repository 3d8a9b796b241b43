#pragma once

#include "ui/backends/backend_check.h"
#include "ui/canvas/picture_painter.h"
#include "ui/canvas/viewport.h"
#include "ui/workspace/item_actions.h"

#include <QWidget>

namespace shears::ui {

/// Paints the op graph through a viewport, and turns the mouse and the keys into previews, selections and moves.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas(Workspace& workspace, Viewport& viewport, const BackendCheck& backend, QWidget* parent = nullptr);

    /// Returns where an item is in this widget, if it is laid out.
    std::optional<QRectF> screenRectOf(const Item& item) const;

signals:
    void resized();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    diagram::Hit hitAt(QPointF position) const;
    FoldId tabAt(QPointF position) const;
    void click(QPointF position);
    void clickValue(const diagram::Hit& hit);
    void preview(std::vector<ValueId> values);
    /// Opens a fold or a block, or goes to an outer value, as a double click or Return asks.
    void enter(const Item& item);
    void offerFarReaders(const diagram::Hit& hit, QPointF position);
    void step(int key);
    /// Returns where the arrow keys start if the selection is not drawn.
    layout::Point startOfSteps() const;
    void followSelection();
    void hover(const Item& item);
    void lightPath();
    void placeBadges();
    QString tooltipOf(const diagram::Hit& hit) const;
    void logFrame(double started);

    Workspace& m_workspace;
    Viewport& m_viewport;
    const BackendCheck& m_backend;
    ItemActions m_actions;
    CardCache m_cache;
    Emphasis m_emphasis;
    std::optional<QPointF> m_pressedAt;
    bool m_isPanning = false;
    /// This is the time of the click whose preview is not painted yet.
    std::optional<double> m_clickedAt;
    bool m_hasPaintedPicture = false;
};

} // namespace shears::ui
