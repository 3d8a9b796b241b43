#include "ui/window/docks.h"

#include "ui/base/settings.h"
#include "ui/panels/block_graph.h"
#include "ui/panels/cut_panel.h"
#include "ui/panels/inspector.h"
#include "ui/panels/lists_panel.h"
#include "ui/window/model_page.h"

#include <QDockWidget>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>

namespace shears::ui {

Docks::Docks(QMainWindow& window, QMenu& menu) : m_window(window)
{
    const auto make = [&](const QString& title, const char* name) {
        auto* dock = new QDockWidget(title, &window);
        dock->setObjectName(name);
        auto* label = new QLabel(title, dock);
        label->setObjectName("dockTitle");
        dock->setTitleBarWidget(label);
        dock->hide();
        menu.addAction(dock->toggleViewAction());
        return dock;
    };
    m_blocks = make(tr("Blocks"), "blocks");
    m_lists = make(tr("Contents"), "lists");
    m_cut = make(tr("Cut"), "cut");
    m_inspector = make(tr("Inspector"), "inspector");
    menu.addSeparator();
    menu.addAction(tr("&Reset"), &window, [this] { arrange(); });
}

void Docks::arrange()
{
    for (QDockWidget* dock : {m_blocks, m_lists, m_cut, m_inspector}) {
        dock->setFloating(false);
        m_window.addDockWidget(dock == m_blocks || dock == m_lists ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea,
                               dock);
        dock->show();
    }
    m_window.resizeDocks({m_lists, m_cut}, {260, 316}, Qt::Horizontal);
    m_window.resizeDocks({m_cut, m_inspector}, {500, 440}, Qt::Vertical);
}

void Docks::fill(ModelPage& page)
{
    m_blocks->setWidget(page.blockGraph());
    m_lists->setWidget(page.listsPanel());
    m_cut->setWidget(page.cutPanel());
    m_inspector->setWidget(page.inspector());
    if (std::exchange(m_isFilled, true)) {
        return;
    }
    arrange();
    m_window.restoreState(settings::windowDocks.get());
    // How much room the blocks need depends on the model, so that is not remembered.
    const int blocks =
        BlockGraph::heightFor(page.workspace().program()) + m_blocks->titleBarWidget()->sizeHint().height();
    // Before the window is shown its parts have no sizes yet, so what its bars take is estimated.
    constexpr int bars = 96;
    m_window.resizeDocks({m_blocks, m_lists}, {blocks, std::max(blocks, m_window.height() - bars - blocks)},
                         Qt::Vertical);
}

void Docks::remember() const
{
    if (m_isFilled) {
        settings::windowDocks.set(m_window.saveState());
    }
}

} // namespace shears::ui
