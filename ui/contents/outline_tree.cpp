#include "ui/contents/outline_tree.h"

#include "core/picture/diagram/op_summary.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace shears::ui {

class OutlineTree::Model : public QAbstractItemModel {
public:
    Model(Workspace& workspace, QObject* parent) : QAbstractItemModel(parent), m_workspace(workspace) {}

    /// An edit changes the figures, and leaves the tree as it is, so what is expanded stays so.
    void follow()
    {
        if (m_summary) {
            m_summary = m_workspace.view.summary();
            return;
        }
        beginResetModel();
        m_summary = m_workspace.view.summary();
        endResetModel();
    }

    const Summary* summary() const { return m_summary.get(); }
    const Outline::Entry& entryAt(const QModelIndex& index) const
    {
        return m_summary->outline.entries[index.isValid() ? OutlineId(index.internalId()) : Outline::root];
    }

    QModelIndex indexOf(OutlineId id) const
    {
        return id && id != Outline::root
                   ? createIndex(static_cast<int>(m_summary->outline.entries[id].row), 0, id.get())
                   : QModelIndex();
    }

    QModelIndex index(int row, int column, const QModelIndex& parent) const override
    {
        return hasIndex(row, column, parent)
                   ? createIndex(row, column, entryAt(parent).children[static_cast<std::size_t>(row)].get())
                   : QModelIndex();
    }

    QModelIndex parent(const QModelIndex& index) const override
    {
        return index.isValid() ? indexOf(entryAt(index).parent) : QModelIndex();
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return ColumnCount; }
    int rowCount(const QModelIndex& parent) const override
    {
        return m_summary && parent.column() <= 0 ? static_cast<int>(entryAt(parent).children.size()) : 0;
    }

    QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override
    {
        const std::array titles{QString(), OutlineTree::tr("ops"), OutlineTree::tr("params"), OutlineTree::tr("MACs")};
        const std::array hints{QString(), QString(), OutlineTree::tr("Parameters: the numbers in the weights"),
                               OutlineTree::tr("Multiply-adds of one run. A loop counts for one iteration")};
        if (role == Qt::TextAlignmentRole) {
            return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
        }
        return role == Qt::DisplayRole || role == Qt::ToolTipRole
                   ? QVariant((role == Qt::DisplayRole ? titles : hints)[static_cast<std::size_t>(section)])
                   : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role == Qt::ToolTipRole) {
            return asTooltip(descriptionOf(index));
        }
        return role == Qt::DisplayRole          ? QVariant(textAt(index))
               : role == Qt::AccessibleTextRole ? descriptionOf(index)
                                                : QVariant();
    }

    QString noteAt(const QModelIndex& index) const
    {
        const Item& item = entryAt(index).item;
        const OpId op = item.fold() ? m_workspace.folds().all[item.fold()].op : item.op();
        return op     ? shown(diagram::summaryOf(m_workspace.program(), op))
               : item ? shown(m_workspace.folds().all[item.fold()].note)
                      : "";
    }

    /// Gives the length of a cell's bar, from 0 to 1.
    double shareAt(const QModelIndex& index) const
    {
        const Amount own = amountOf(entryAt(index), m_summary->figures);
        const Amount& total = m_summary->figures.total;
        const double whole = index.column() == Work ? total.multiplyAdds : static_cast<double>(total.parameters);
        const double part = index.column() == Work ? own.multiplyAdds : static_cast<double>(own.parameters);
        return index.column() >= Parameters && whole > 0 ? std::min(1.0, part / whole) : 0;
    }

private:
    QString textAt(const QModelIndex& index) const
    {
        const Outline::Entry& entry = entryAt(index);
        const Amount amount = amountOf(entry, m_summary->figures);
        switch (index.column()) {
        case Name:
            return qt(titleOf(m_workspace.program(), m_workspace.folds(), entry));
        case Ops:
            return entry.opCount < 10'000 ? number(entry.opCount)
                                          : qt(roundedCount(static_cast<double>(entry.opCount)));
        case Parameters:
            return amount.parameters > 0 ? qt(roundedCount(static_cast<double>(amount.parameters))) : QString();
        default:
            return amount.multiplyAdds > 0 ? qt(workText(amount)) : QString();
        }
    }

    QString descriptionOf(const QModelIndex& index) const
    {
        const Outline::Entry& entry = entryAt(index);
        const Amount amount = amountOf(entry, m_summary->figures);
        QStringList lines{textAt(index.siblingAtColumn(Name)), noteAt(index), qt(counted(entry.opCount, "op")),
                          qt(counted(amount.parameters, "parameter")),
                          OutlineTree::tr("%1 multiply-adds").arg(qt(workText(amount))) +
                              QString(" (%1)").arg(qt(percentText(shareAt(index.siblingAtColumn(Work)))))};
        lines.removeAll(QString());
        return lines.join('\n');
    }

    Workspace& m_workspace;
    std::shared_ptr<const Summary> m_summary;
};

class OutlineTree::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(OutlineTree& tree) : QStyledItemDelegate(&tree), m_tree(tree) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {0, 26};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Model& model = *m_tree.m_model;
        const Theme& colours = theme();
        const bool isRemoved = isRemovedAt(model.entryAt(index));
        const QColor colour =
            isRemoved ? colours.faded(colourOf(model.entryAt(index))) : colourOf(model.entryAt(index));
        painter->save();
        painter->fillRect(option.rect, m_tree.backgroundOf(index));
        painter->setRenderHint(QPainter::Antialiasing);
        QFont font = option.font;
        font.setPixelSize(index.column() == Name ? 12 : 11);
        painter->setFont(font);
        QRect free = option.rect.adjusted(0, 0, index.column() == Work ? -8 : -4, 0);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colours.isDark && !isRemoved ? mix(colour, colours.text, 0.3) : colour);
        if (index.column() == Name) {
            painter->drawRoundedRect(QRectF(free.left(), free.center().y() - 3.5, 9, 9), 2.5, 2.5);
            free.setLeft(free.left() + 14);
        } else if (const double share = model.shareAt(index); share > 0) {
            const double length = free.width() * share;
            painter->setBrush(mix(m_tree.backgroundOf(index), colour, colours.isDark ? 0.75 : 0.28));
            painter->drawRect(QRectF(free.right() + 3 - length, free.top() + 5, length, free.height() - 10));
        }
        const QString text = painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, free.width());
        painter->setPen(isRemoved || index.column() == Ops ? colours.dimText : colours.text);
        painter->drawText(free, (index.column() == Name ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter, text);
        free.setLeft(free.left() + painter->fontMetrics().horizontalAdvance(text) + 6);
        // Of a note that does not fit, the first clause may.
        const QString note = index.column() == Name ? model.noteAt(index) : QString();
        font.setPixelSize(11);
        painter->setFont(font);
        painter->setPen(colours.dimText);
        for (const QString& shorter : {note, note.section(" · ", 0, 0).section(", ", 0, 0)}) {
            if (painter->fontMetrics().horizontalAdvance(shorter) <= free.width()) {
                painter->drawText(free, Qt::AlignVCenter, shorter);
                break;
            }
        }
        painter->restore();
    }

private:
    bool isRemovedAt(const Outline::Entry& entry) const
    {
        const diagram::Marks& marks = m_tree.m_workspace.cut.marks();
        if (entry.item.op()) {
            return marks.isRemoved(entry.item.op());
        }
        return (entry.item ? marks.keptIn(entry.item.fold()) : marks.keptIn(entry.block)) == 0U;
    }

    QColor colourOf(const Outline::Entry& entry) const
    {
        const Workspace& workspace = m_tree.m_workspace;
        if (entry.item.fold()) {
            return Theme::of(workspace.folds().all[entry.item.fold()]);
        }
        return Theme::of(entry.item ? workspace.document().flow().definition(entry.item.op()).category
                                    : Category::Control);
    }

    OutlineTree& m_tree;
};

OutlineTree::OutlineTree(Workspace& workspace, QWidget* parent)
    : QTreeView(parent), m_workspace(workspace), m_model(new Model(workspace, this))
{
    setAccessibleName(tr("Outline"));
    setModel(m_model);
    setItemDelegate(new Delegate(*this));
    setFrameShape(NoFrame);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setIndentation(13);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setMinimumSectionSize(20);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    for (const auto& [column, width] : {std::pair(Ops, 38), std::pair(Parameters, 52), std::pair(Work, 58)}) {
        header()->resizeSection(column, width);
    }
    connect(this, &QTreeView::clicked, this, &OutlineTree::goTo);
    connect(this, &QTreeView::doubleClicked, this, &OutlineTree::enter);
    connect(&workspace.view, &View::summaryChanged, this, &OutlineTree::refill);
    connect(&workspace.view, &View::selectionChanged, this, &OutlineTree::followSelection);
    connect(&workspace.cut, &CutEditor::marksChanged, viewport(), qOverload<>(&QWidget::update));
    refill();
}

QColor OutlineTree::backgroundOf(const QModelIndex& index) const
{
    return selectionModel()->isSelected(index) ? mix(theme().panel, theme().accent, hasFocus() ? 0.24 : 0.14)
                                               : theme().panel;
}

void OutlineTree::drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const
{
    painter->fillRect(rect, backgroundOf(index));
    if (m_model->rowCount(index) > 0) {
        const QPolygonF arrow = isExpanded(index) ? QPolygonF({{-3, -1.5}, {0, 1.5}, {3, -1.5}})
                                                  : QPolygonF({{-1.5, -3}, {1.5, 0}, {-1.5, 3}});
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(theme().dimText, 1.3));
        painter->drawPolyline(arrow.translated(rect.right() - 5, rect.center().y() + 1));
        painter->restore();
    }
}

/// At first the tree shows all parts, and the blocks that lead to parts, as far as that makes a screenful.
void OutlineTree::refill()
{
    constexpr std::size_t mostRows = 20;
    const bool isFirst = m_model->summary() == nullptr;
    m_model->follow();
    viewport()->update();
    if (!isFirst || m_model->summary() == nullptr) {
        return;
    }
    const auto& entries = m_model->summary()->outline.entries;
    const auto isPart = [&](OutlineId id) {
        const FoldId fold = entries[id].item.fold();
        return fold ? m_workspace.folds().all[fold].kind == Fold::Kind::Part : static_cast<bool>(entries[id].block);
    };
    std::vector<OutlineId> shownIds = entries[Outline::root].children;
    for (std::size_t next = 0; next < std::min(shownIds.size(), mostRows); ++next) {
        const std::vector<OutlineId>& children = entries[shownIds[next]].children;
        if (std::ranges::any_of(children, isPart) && shownIds.size() + children.size() <= mostRows) {
            expand(m_model->indexOf(shownIds[next]));
            shownIds.insert(shownIds.end(), children.begin(), children.end());
        }
    }
    followSelection();
}

void OutlineTree::followSelection()
{
    const Summary* summary = m_model->summary();
    if (summary == nullptr) {
        return;
    }
    const Item& item = m_workspace.view.selection();
    const OpId host = hostOf(m_workspace.program(), m_workspace.document().flow(), item);
    OutlineId id = item.fold() ? summary->outline.ofFolds[item.fold()]
                   : host      ? summary->outline.ofOps[host]
                               : OutlineId();
    if (currentIndex().isValid() && hasFocus()) {
        return;
    }
    // The tree is expanded no further than the canvas is.
    for (OutlineId above = id; above; above = summary->outline.entries[above].parent) {
        const FoldId fold = summary->outline.entries[above].item.fold();
        const bool isShut = !isExpanded(m_model->indexOf(above)) && above != Outline::root;
        id = isShut && fold && m_workspace.view.isClosed(fold) ? above : id;
    }
    const QModelIndex index = m_model->indexOf(id);
    index.isValid() ? setCurrentIndex(index) : clearSelection();
}

void OutlineTree::goTo(const QModelIndex& index)
{
    const Outline::Entry entry = m_model->entryAt(index);
    const OpId layer = entry.item.fold() ? m_workspace.folds().all[entry.item.fold()].op : OpId();
    entry.item ? m_workspace.view.reveal(layer ? layer : entry.item) : m_workspace.view.showBlock(entry.block);
}

void OutlineTree::enter(const QModelIndex& index)
{
    const Outline::Entry entry = m_model->entryAt(index);
    expand(index.siblingAtColumn(Name));
    if (entry.block) {
        m_workspace.view.showBlock(entry.block);
    } else if (entry.item.fold()) {
        m_workspace.view.setClosed(entry.item.fold(), false);
    }
}

void OutlineTree::keyPressEvent(QKeyEvent* event)
{
    const int key = event->modifiers() == Qt::NoModifier && currentIndex().isValid() ? event->key() : 0;
    const QModelIndex before = currentIndex();
    if (key == Qt::Key_T || key == Qt::Key_F) {
        m_actions.pin({m_model->entryAt(before).item}, key == Qt::Key_F ? Purpose::Feed : Purpose::Target);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        goTo(before);
        enter(before);
    } else {
        QTreeView::keyPressEvent(event);
        if (currentIndex() != before) {
            goTo(currentIndex());
        }
    }
}

void OutlineTree::contextMenuEvent(QContextMenuEvent* event)
{
    if (currentIndex().isValid()) {
        const bool isByKey = event->reason() == QContextMenuEvent::Keyboard;
        m_actions.popUp(m_actions.of(m_model->entryAt(currentIndex()).item), this,
                        isByKey ? viewport()->mapToGlobal(visualRect(currentIndex()).center()) : event->globalPos());
    }
}

} // namespace shears::ui
