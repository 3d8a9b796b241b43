#pragma once

#include "ui/canvas/viewport.h"

#include <QFrame>

class QHBoxLayout;

namespace shears::ui {

/// The line above the canvas: the way from the model down to the block on show, and room for a few buttons.
class Trail : public QFrame {
    Q_OBJECT

public:
    Trail(Workspace& workspace, const QList<QAction*>& leading, const QList<QAction*>& trailing,
          QWidget* parent = nullptr);

private:
    void refill();
    void addCrumb(const QString& text, const std::function<void()>& act);

    Workspace& m_workspace;
    QHBoxLayout* m_crumbs;
    std::pair<BlockId, OpId> m_shown;
};

} // namespace shears::ui
