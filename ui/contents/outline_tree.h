#pragma once

#include "ui/workspace/item_actions.h"

#include <QTreeView>

namespace shears::ui {

/// Shows the tree of a model's parts and blocks with their ops, parameters and multiply-adds, in step with the canvas.
class OutlineTree : public QTreeView {
    Q_OBJECT

public:
    enum Column { Name, Ops, Parameters, Work, ColumnCount };

    explicit OutlineTree(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const override;

private:
    class Model;
    class Delegate;

    QColor backgroundOf(const QModelIndex& index) const;
    void refill();
    void followSelection();
    void goTo(const QModelIndex& index);
    void enter(const QModelIndex& index);

    Workspace& m_workspace;
    ItemActions m_actions{m_workspace};
    Model* m_model;
};

} // namespace shears::ui
