#include "ui/contents/lists_panel.h"

#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"
#include "ui/theme/icons.h"

namespace shears::ui {

ListsPanel::ListsPanel(Workspace& workspace, Runner& runner, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_runner(runner)
{
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    for (const QString& title : {tr("Outline"), tr("Variables"), tr("Ops"), tr("Weights")}) {
        m_tabs->setTabData(m_tabs->addTab(title), title);
    }
    m_tabs->setAccessibleName(tr("Kind of item"));
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setObjectName("lists");
    m_tabs->setElideMode(Qt::ElideMiddle);
    m_list->setAccessibleName(tr("Search results"));
    m_order->setAccessibleName(tr("Order"));
    m_order->addItems(
        {tr("In the order of the program"), tr("Largest first"), tr("Most work first"), tr("Slowest first")});
    auto* orderLabel = new QLabel(tr("Order"), m_orderRow);
    orderLabel->setObjectName("dim");
    orderLabel->setBuddy(m_order);
    hbox({orderLabel, {m_order, 1}}, m_orderRow, {12, 2, 8, 2}, 8);
    m_assumed->setObjectName("footnote");
    m_assumed->setTextFormat(Qt::PlainText);
    m_assumed->setWordWrap(true);
    m_assumed->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_nothing->setObjectName("dim");
    m_nothing->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    m_nothing->setMargin(16);
    m_nothing->setWordWrap(true);
    m_nothing->hide();

    hbox({m_targetButton, m_feedButton}, m_footer, {6, 4, 6, 4}, 2);
    for (const auto& [button, purpose] :
         {std::pair(m_targetButton, Purpose::Target), std::pair(m_feedButton, Purpose::Feed)}) {
        button->setIcon(roleIcon(purpose == Purpose::Feed ? diagram::Role::Feed : diagram::Role::Target));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QToolButton::clicked, this, [this, purpose = purpose] { pin(purpose); });
    }
    m_footer->hide();

    vbox({m_tabs, {m_outline, 1}, m_assumed, m_orderRow, {m_list, 1}, {m_nothing, 1}, m_footer}, this, {}, 3);
    connect(m_tabs, &QTabBar::currentChanged, this, &ListsPanel::showTab);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] { m_hasUserChosenTab = true; });
    connect(m_tabs, &QTabBar::currentChanged, this,
            [this] { m_hasUserChosenTab = m_hasUserChosenTab || m_tabs->hasFocus(); });
    connect(m_list, &ItemList::selectedItemsChanged, this, &ListsPanel::updateFooter);
    connect(&workspace.cut, &CutEditor::revisionChanged, this, [this] { search(m_query); });
    connect(m_order, &QComboBox::activated, this, [this] {
        if (m_order->currentIndex() == static_cast<int>(ItemOrder::Time) && !m_runner.recording()) {
            m_runner.run();
        }
        showTab();
    });
    const auto followAmounts = [this] {
        if (m_tabs->currentIndex() == OutlineTab || m_order->currentIndex() > 0) {
            showTab();
        }
    };
    connect(&workspace.view, &View::summaryChanged, this, followAmounts);
    connect(&runner, &Runner::recordingChanged, this, followAmounts);
    showTab();
    search({});
}

void ListsPanel::search(const QString& query)
{
    m_query = query.trimmed();
    m_whenFound = {};
    const auto work = [document = m_workspace.cut.document(),
                       text = m_query.toStdString()](const Job::Context& context) {
        return Result<SearchHits>(shears::search(*document, text, context.stop));
    };
    m_job.start(work, [this](SearchHits&& found) { takeResults(std::move(found)); });
}

void ListsPanel::takeResults(SearchHits found)
{
    m_found = std::move(found);
    m_job.cancel();
    // The tab with the exact match wins. Ops come next, since variables are often named after them.
    const bool isFree = !m_hasUserChosenTab || m_tabs->currentIndex() == OutlineTab;
    int tab = m_tabs->currentIndex();
    if (m_query.isEmpty()) {
        tab = m_hasUserChosenTab ? tab : OutlineTab;
    } else if (isFree) {
        tab = m_found.ops.empty() ? std::max<int>(tab, VariablesTab) : OpsTab;
    }
    for (int i = VariablesTab; i < m_tabs->count(); ++i) {
        const std::vector<Item>& items = itemsOn(i);
        const QString title = m_tabs->tabData(i).toString();
        m_tabs->setTabText(i, m_query.isEmpty() || items.empty() ? title : title + ' ' + number(items.size()));
        if ((tab != OutlineTab && itemsOn(tab).empty() && !items.empty()) ||
            std::ranges::count(items, m_found.exact) > 0) {
            tab = i;
        }
    }
    tab == m_tabs->currentIndex() ? showTab() : m_tabs->setCurrentIndex(tab);
}

const std::vector<Item>& ListsPanel::itemsOn(int tab) const
{
    return tab == OpsTab ? m_found.ops : tab == WeightsTab ? m_found.weights : m_found.variables;
}

void ListsPanel::showTab()
{
    const int tab = m_tabs->currentIndex();
    const auto order = tab >= OpsTab ? static_cast<ItemOrder>(m_order->currentIndex()) : ItemOrder::Program;
    const auto& summary = m_workspace.view.summary();
    const bool assumes = summary && !summary->figures.assumed.empty() && summary->figures.total.multiplyAdds > 0;
    m_assumed->setText(assumes ? tr("MACs assume %1.").arg(qt(assumedText(m_workspace.program(), summary->figures, 2)))
                               : QString());
    m_assumed->setVisible(tab == OutlineTab && assumes);
    m_outline->setVisible(tab == OutlineTab);
    m_orderRow->setVisible(tab >= OpsTab);
    setFocusProxy(tab == OutlineTab ? static_cast<QWidget*>(m_outline) : m_list);
    m_sorting.cancel();
    if (order == ItemOrder::Program) {
        showItems(tab == OutlineTab ? std::vector<Item>() : itemsOn(tab));
        return;
    }
    const ItemMeasure measure(order, m_workspace, m_runner);
    const auto sort = [measure, items = itemsOn(tab)](const Job::Context&) {
        std::vector<Item> sorted = items;
        measure.sort(sorted);
        return Result<std::vector<Item>>(std::move(sorted));
    };
    m_sorting.start(sort, [this, measure](std::vector<Item>&& sorted) {
        m_sorting.cancel();
        showItems(std::move(sorted), [measure](const Item& item) { return measure.textOf(item); });
    });
}

void ListsPanel::showItems(std::vector<Item> items, std::function<QString(const Item&)> detailOf)
{
    m_list->setItems(std::move(items), std::move(detailOf));
    const bool isEmpty = m_list->items().empty();
    m_nothing->setText(m_query.isEmpty() ? tr("None") : tr("Nothing here matches the search."));
    m_nothing->setVisible(isEmpty && m_tabs->currentIndex() != OutlineTab);
    m_list->setVisible(!isEmpty);
    if (const auto waiting = isSearching() ? nullptr : std::exchange(m_whenFound, {})) {
        waiting();
    }
}

void ListsPanel::updateFooter()
{
    const std::size_t count = m_list->items().size();
    const std::size_t selected = m_list->selectedItems().size();
    m_footer->setVisible(selected > 1 || (!m_query.isEmpty() && count > 1));
    m_targetButton->setText(selected > 1 ? tr("Target %1").arg(number(selected)) : tr("Target all"));
    m_feedButton->setText(selected > 1 ? tr("Feed %1").arg(number(selected)) : tr("Feed all"));

    const QString total = selected == 1 ? tr("%1 of %2").arg(m_list->currentIndex().row() + 1).arg(number(count))
                                        : tr("%1 found").arg(number(count));
    emit countChanged(m_query.isEmpty() ? QString() : total);
}

void ListsPanel::pin(Purpose purpose)
{
    const std::vector<Item> selected = m_list->selectedItems();
    ItemActions(m_workspace).pin(selected.size() > 1 ? selected : m_list->items(), purpose);
}

void ListsPanel::step(int direction)
{
    if (isSearching()) {
        m_whenFound = [this, direction] { step(direction); };
        return;
    }
    const std::vector<Item>& items = m_list->items();
    const auto count = static_cast<int>(items.size());
    if (count == 0) {
        return;
    }
    if (m_list->selectionModel()->hasSelection()) {
        m_list->goTo((m_list->currentIndex().row() + direction + count) % count);
        return;
    }
    const auto exact = std::ranges::find(items, m_found.exact);
    m_list->goTo(exact != items.end() ? static_cast<int>(exact - items.begin()) : (direction > 0 ? 0 : count - 1));
}

void ListsPanel::enterList()
{
    if (isSearching()) {
        m_whenFound = [this] { enterList(); };
        return;
    }
    if (m_tabs->currentIndex() == OutlineTab) {
        m_tabs->setCurrentIndex(VariablesTab);
    }
    if (!m_list->selectionModel()->hasSelection()) {
        step(1);
    }
    m_list->setFocus();
}

} // namespace shears::ui
