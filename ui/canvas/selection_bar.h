#pragma once

#include "ui/canvas/canvas.h"

#include <QFrame>

class QToolButton;

namespace shears::ui {

/// Holds the small buttons that float beside whatever is selected.
class SelectionBar : public QFrame {
    Q_OBJECT

public:
    SelectionBar(Workspace& workspace, Viewport& viewport, Canvas& canvas);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refill();
    void follow();
    /// Returns the corner at which the bar hides the least of the picture.
    QPointF placeBeside(const QRectF& item) const;

    Workspace& m_workspace;
    Viewport& m_viewport;
    Canvas& m_canvas;
    /// The buttons are kept and relabelled, which is far quicker than making them anew for each click.
    std::array<QToolButton*, 3> m_buttons{};
    std::vector<ItemAction> m_actions;
};

} // namespace shears::ui
