#pragma once

#include "ui/workspace/workspace.h"

#include <QFrame>
#include <QHBoxLayout>

namespace shears::ui {

/// The line above the canvas shows the way from the model down to the present block, and has room for a few buttons.
class Breadcrumbs : public QFrame {
    Q_OBJECT

public:
    /// Where room is short, the buttons of the `spare` actions go first, and then the outer blocks.
    Breadcrumbs(Workspace& workspace, const QList<QAction*>& leading, const QList<QAction*>& trailing,
                const QList<QAction*>& spare, QWidget* parent = nullptr);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refill();
    void fit();
    void addCrumb(const QString& text, const std::function<void()>& act);

    Workspace& m_workspace;
    QHBoxLayout* m_crumbs = new QHBoxLayout;
    QList<QWidget*> m_fixedButtons;
    QList<QWidget*> m_spareButtons;
    std::pair<BlockId, OpId> m_shown;
};

} // namespace shears::ui
