#pragma once

#include <QAbstractListModel>

namespace shears::ui {

/// Lets a view show a vector. `describe` gives an item's data for a role.
template <typename T>
class ListModel : public QAbstractListModel {
public:
    using Describe = std::function<QVariant(const T& item, int role)>;

    ListModel(Describe describe, QObject* parent) : QAbstractListModel(parent), m_describe(std::move(describe)) {}

    const std::vector<T>& items() const { return m_items; }

    void setItems(std::vector<T> items)
    {
        beginResetModel();
        m_items = std::move(items);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_items.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        return index.isValid() ? m_describe(m_items[static_cast<std::size_t>(index.row())], role) : QVariant();
    }

private:
    Describe m_describe;
    std::vector<T> m_items;
};

} // namespace shears::ui
