#pragma once

#include "core/document/search.h"
#include "ui/contents/item_list.h"

#include <QLabel>
#include <QTabBar>
#include <QToolButton>

namespace shears::ui {

/// Lists the variables, ops and weights of all blocks, narrowed to what the search finds.
class ListsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ListsPanel(Workspace& workspace, QWidget* parent = nullptr);

    void search(const QString& query);
    /// Goes to the next match, or with -1 to the previous one. If the search is still running, it waits for that.
    void step(int direction);
    /// Gives the list the keys, with its first row selected if none is.
    void enterList();

    ItemList& list() { return *m_list; }
    bool isSearching() const { return m_job.isRunning(); }

signals:
    /// The text is like "3 of 408", or empty without a query.
    void countChanged(const QString& text);

private:
    void takeResults(SearchHits found);
    std::array<const std::vector<Item>*, 3> lists() const
    {
        return {&m_found.variables, &m_found.ops, &m_found.weights};
    }
    void showTab();
    void updateFooter();
    void pin(Purpose purpose);

    Workspace& m_workspace;
    QTabBar* m_tabs = new QTabBar(this);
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
};

} // namespace shears::ui
