#include "ui/contents/lists_panel.h"

#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"
#include "ui/theme/icons.h"

namespace shears::ui {

ListsPanel::ListsPanel(Workspace& workspace, QWidget* parent) : QWidget(parent), m_workspace(workspace)
{
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    for (const QString& title : {tr("Variables"), tr("Ops"), tr("Weights")}) {
        m_tabs->setTabData(m_tabs->addTab(title), title);
    }
    m_tabs->setAccessibleName(tr("Kind of item"));
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setElideMode(Qt::ElideMiddle);
    m_list->setAccessibleName(tr("Search results"));
    setFocusProxy(m_list);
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

    vbox({m_tabs, {m_list, 1}, {m_nothing, 1}, m_footer}, this, {}, 3);
    connect(m_tabs, &QTabBar::currentChanged, this, &ListsPanel::showTab);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] { m_hasUserChosenTab = true; });
    connect(m_tabs, &QTabBar::currentChanged, this,
            [this] { m_hasUserChosenTab = m_hasUserChosenTab || m_tabs->hasFocus(); });
    connect(m_list, &ItemList::selectedItemsChanged, this, &ListsPanel::updateFooter);
    connect(&workspace.cut, &CutEditor::revisionChanged, this, [this] { search(m_query); });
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
    constexpr int opsTab = 1;
    int tab = m_query.isEmpty() || m_found.ops.empty() || m_hasUserChosenTab ? m_tabs->currentIndex() : opsTab;
    for (int i = 0; i < m_tabs->count(); ++i) {
        const std::vector<Item>& items = *lists()[static_cast<std::size_t>(i)];
        const QString title = m_tabs->tabData(i).toString();
        m_tabs->setTabText(i, m_query.isEmpty() || items.empty() ? title : title + ' ' + number(items.size()));
        if ((lists()[static_cast<std::size_t>(tab)]->empty() && !items.empty()) ||
            std::ranges::count(items, m_found.exact) > 0) {
            tab = i;
        }
    }
    tab == m_tabs->currentIndex() ? showTab() : m_tabs->setCurrentIndex(tab);
    if (const auto waiting = std::exchange(m_whenFound, {})) {
        waiting();
    }
}

void ListsPanel::showTab()
{
    m_list->setItems(*lists()[static_cast<std::size_t>(m_tabs->currentIndex())]);
    const bool isEmpty = m_list->items().empty();
    m_nothing->setText(m_query.isEmpty() ? tr("None") : tr("Nothing here matches the search."));
    m_nothing->setVisible(isEmpty);
    m_list->setVisible(!isEmpty);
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
    if (!m_list->selectionModel()->hasSelection()) {
        step(1);
    }
    m_list->setFocus();
}

} // namespace shears::ui
