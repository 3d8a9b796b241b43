#include "ui/contents/item_list.h"

#include "ui/base/qt_text.h"
#include "ui/lines/line_painter.h"
#include "ui/lines/line_speech.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

namespace shears::ui {

QVariant ItemList::dataOf(Workspace& workspace, const Item& item, int role)
{
    if (role == Qt::AccessibleTextRole) {
        return spokenText(lineOf(workspace, item));
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    const Line line = lineOf(workspace, item);
    return role == Qt::DisplayRole ? line.text : asTooltip(line.text + '\n' + line.detail);
}

class ItemList::Delegate : public QAbstractItemDelegate {
public:
    explicit Delegate(ItemList& list) : QAbstractItemDelegate(&list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override { return {}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Item& item = m_list.items()[static_cast<std::size_t>(index.row())];
        Line line = lineOf(m_list.m_workspace, item);
        line.detail = m_list.m_detailOf ? m_list.m_detailOf(item) : line.detail;
        // The view has filled a selected row to its corners.
        painter->fillRect(option.rect, option.palette.base());
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        paintLine(*painter, line, m_list.font(), option.rect,
                  {.isHovered = option.state.testFlag(QStyle::State_MouseOver),
                   .isSelected = isSelected,
                   .hasFocus = !isSelected && option.state.testFlag(QStyle::State_HasFocus)});
    }

private:
    ItemList& m_list;
};

ItemList::ItemList(Workspace& workspace, QWidget* parent)
    : QTableView(parent), m_workspace(workspace), m_actions(workspace)
{
    setModel(m_model);
    setItemDelegate(new Delegate(*this));
    setSelectionMode(ExtendedSelection);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    horizontalHeader()->hide();
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(24);
    verticalHeader()->setDefaultSectionSize(24);
    connect(&workspace.cut, &CutEditor::changed, viewport(), qOverload<>(&QWidget::update));
}

void ItemList::setItems(std::vector<Item> items, std::function<QString(const Item&)> detailOf)
{
    m_detailOf = std::move(detailOf);
    m_model->setItems(std::move(items));
    scrollToTop();
    emit selectedItemsChanged();
}

std::vector<Item> ItemList::selectedItems() const
{
    QItemSelection ranges = selectionModel()->selection();
    std::sort(ranges.begin(), ranges.end(), [](const auto& a, const auto& b) { return a.top() < b.top(); });
    std::vector<Item> selected;
    for (const QItemSelectionRange& range : ranges) {
        selected.insert(selected.end(), items().begin() + range.top(), items().begin() + range.bottom() + 1);
    }
    return selected;
}

void ItemList::goTo(int row)
{
    selectionModel()->setCurrentIndex(m_model->index(row), QItemSelectionModel::ClearAndSelect);
    revealCurrent();
}

void ItemList::revealCurrent()
{
    if (const std::vector<Item> selected = selectedItems(); selected.size() == 1) {
        m_workspace.view.reveal(selected.front());
    }
}

void ItemList::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QTableView::selectionChanged(selected, deselected);
    emit selectedItemsChanged();
}

void ItemList::keyPressEvent(QKeyEvent* event)
{
    const int key = event->modifiers() == Qt::NoModifier ? event->key() : 0;
    if (key == Qt::Key_T || key == Qt::Key_F) {
        m_actions.pin(selectedItems(), key == Qt::Key_F ? Purpose::Feed : Purpose::Target);
    } else if (event->matches(QKeySequence::Copy)) {
        QGuiApplication::clipboard()->setText(m_actions.textOf(selectedItems()));
    } else {
        const QModelIndex before = currentIndex();
        QTableView::keyPressEvent(event);
        if (key == Qt::Key_Return || key == Qt::Key_Enter) {
            goTo(before.row());
        } else if (currentIndex() != before) {
            revealCurrent();
        }
    }
}

void ItemList::mouseReleaseEvent(QMouseEvent* event)
{
    QTableView::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton) {
        revealCurrent();
    }
}

void ItemList::contextMenuEvent(QContextMenuEvent* event)
{
    const bool isByKey = event->reason() == QContextMenuEvent::Keyboard;
    if (isByKey && !selectionModel()->hasSelection()) {
        goTo(currentIndex().row());
    }
    m_actions.popUp(m_actions.of(selectedItems()), this,
                    isByKey ? viewport()->mapToGlobal(visualRect(currentIndex()).center()) : event->globalPos());
}

} // namespace shears::ui
