#pragma once

#include "ui/base/list_model.h"
#include "ui/workspace/item_actions.h"

#include <QTableView>

namespace shears::ui {

/// Lists any number of ops or values, since only the visible rows cost anything.
class ItemList : public QTableView {
    Q_OBJECT

public:
    explicit ItemList(Workspace& workspace, QWidget* parent = nullptr);

    /// `detailOf` gives what stands beside an item in place of its usual detail.
    void setItems(std::vector<Item> items, std::function<QString(const Item&)> detailOf = {});
    const std::vector<Item>& items() const { return m_model->items(); }
    /// The items come in the list's order, not in that of their selection.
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
    class Delegate;

    static QVariant dataOf(Workspace& workspace, const Item& item, int role);
    void revealCurrent();

    Workspace& m_workspace;
    ItemActions m_actions;
    std::function<QString(const Item&)> m_detailOf;
    ListModel<Item>* m_model = new ListModel<Item>(std::bind_front(dataOf, std::ref(m_workspace)), this);
};

} // namespace shears::ui
