#pragma once

#include "core/document/search.h"
#include "ui/contents/item_list.h"
#include "ui/contents/item_order.h"
#include "ui/contents/outline_tree.h"

#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QToolButton>

namespace shears::ui {

/// Shows the outline, and lists the variables, ops and weights of all blocks, narrowed to what the search finds.
class ListsPanel : public QWidget {
    Q_OBJECT

public:
    enum Tab { OutlineTab, VariablesTab, OpsTab, WeightsTab };

    ListsPanel(Workspace& workspace, Runner& runner, QWidget* parent = nullptr);

    void search(const QString& query);
    /// Goes to the next match, or with -1 to the previous one. If the search is still running, it waits for that.
    void step(int direction);
    /// Gives the list the keys, with its first row selected if none is.
    void enterList();

    ItemList& list() { return *m_list; }
    OutlineTree& outline() { return *m_outline; }
    bool isSearching() const { return m_job.isRunning() || m_sorting.isRunning(); }

signals:
    /// The text is like "3 of 408", or empty without a query.
    void countChanged(const QString& text);

private:
    void takeResults(SearchHits found);
    const std::vector<Item>& itemsOn(int tab) const;
    void showTab();
    void showItems(std::vector<Item> items, std::function<QString(const Item&)> detailOf = {});
    void updateFooter();
    void pin(Purpose purpose);

    Workspace& m_workspace;
    Runner& m_runner;
    QTabBar* m_tabs = new QTabBar(this);
    OutlineTree* m_outline = new OutlineTree(m_workspace, this);
    QLabel* m_assumed = new QLabel(this);
    QWidget* m_orderRow = new QWidget(this);
    QComboBox* m_order = new QComboBox(m_orderRow);
    ItemList* m_list = new ItemList(m_workspace, this);
    QLabel* m_nothing = new QLabel(this);
    QWidget* m_footer = new QWidget(this);
    QToolButton* m_feedButton = new QToolButton(m_footer);
    QToolButton* m_targetButton = new QToolButton(m_footer);
    QString m_query;
    bool m_hasUserChosenTab = false;
    SearchHits m_found;
    std::function<void()> m_whenFound;
    Job m_job{m_workspace.errorHandler()};
    Job m_sorting{m_workspace.errorHandler()};
};

} // namespace shears::ui
