#include "ui/run/element_table.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <QHeaderView>

namespace shears::ui {

class ElementTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setInspection(std::shared_ptr<const Inspection> inspection)
    {
        beginResetModel();
        m_inspection = std::move(inspection);
        endResetModel();
    }

    std::int64_t width() const { return m_inspection ? m_inspection->planes.width : 0; }

    int rowCount(const QModelIndex& /*parent*/) const override
    {
        return m_inspection ? limited(m_inspection->planes.count * m_inspection->planes.height) : 0;
    }

    int columnCount(const QModelIndex& /*parent*/) const override { return limited(width()); }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role == Qt::TextAlignmentRole) {
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        }
        return role == Qt::DisplayRole ? qt(elementText(m_inspection->tensor, index.row() * width() + index.column()))
                                       : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole) {
            return {};
        }
        const std::size_t axes = m_inspection->planes.axes;
        if (orientation == Qt::Horizontal) {
            return section;
        }
        return axes > 1 ? qt(positionText(m_inspection->tensor.dims, axes - 1, section)) : QString();
    }

private:
    /// Qt's headers keep a record of every section, and count pixels in an int.
    static int limited(std::int64_t count) { return static_cast<int>(std::min<std::int64_t>(count, 2'000'000)); }

    std::shared_ptr<const Inspection> m_inspection;
};

ElementTable::ElementTable(QWidget* parent) : QTableView(parent), m_model(new Model(this))
{
    setAccessibleName(tr("Table"));
    setModel(m_model);
    setFont(canvasFonts().pill);
    setSelectionMode(SingleSelection);
    setCornerButtonEnabled(false);
    setTabKeyNavigation(false);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setSectionsClickable(false);
        header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
    horizontalHeader()->setDefaultSectionSize(112);
    verticalHeader()->setDefaultSectionSize(22);
}

void ElementTable::setInspection(std::shared_ptr<const Inspection> inspection)
{
    m_model->setInspection(std::move(inspection));
}

void ElementTable::showElement(std::int64_t index)
{
    const QModelIndex cell =
        m_model->index(static_cast<int>(index / m_model->width()), static_cast<int>(index % m_model->width()));
    setCurrentIndex(cell);
    scrollTo(cell, PositionAtCenter);
}

} // namespace shears::ui
