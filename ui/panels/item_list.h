#pragma once

#include "ui/state/choices.h"

#include <QTableView>

namespace shears::ui {

/// A list of ops or values, of any length: only the visible rows cost anything.
class ItemList : public QTableView {
    Q_OBJECT

public:
    explicit ItemList(Workspace& workspace, QWidget* parent = nullptr);

    void setItems(std::vector<Item> items);
    const std::vector<Item>& items() const;
    /// In the list's order.
    std::vector<Item> selectedItems() const;
    /// Selects that row alone, and goes to its item.
    void goTo(int row);

signals:
    void selectedItemsChanged();

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    class Model;
    class Delegate;

    void revealCurrent();

    Workspace& m_workspace;
    Choices m_choices;
    Model* m_model;
};

} // namespace shears::ui
