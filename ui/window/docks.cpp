#include "ui/window/docks.h"

#include "ui/base/boxes.h"
#include "ui/base/settings.h"
#include "ui/theme/icons.h"
#include "ui/window/model_page.h"

#include <QDockWidget>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QToolButton>

namespace shears::ui {
namespace {

/// The menus, the toolbar, the breadcrumbs and the status bar take about so much of the height.
constexpr int barsAroundGraph = 130;

void addCloseButton(QDockWidget& dock)
{
    auto* close = new QToolButton(dock.titleBarWidget());
    close->setIcon(icon("close"));
    close->setFixedSize(20, 18);
    QObject::connect(close, &QToolButton::clicked, &dock, &QWidget::close);
    hbox({}, dock.titleBarWidget())->addWidget(close, 0, Qt::AlignRight);
}

} // namespace

QDockWidget* Docks::make(const char* name)
{
    auto* dock = new QDockWidget(&m_window);
    dock->setObjectName(name);
    auto* title = new QLabel(dock);
    title->setObjectName("dockTitle");
    dock->setTitleBarWidget(title);
    dock->hide();
    return dock;
}

Docks::Docks(QMainWindow& window, QMenu& menu) : m_window(window)
{
    for (QDockWidget* dock : {m_values, m_backend, m_compare}) {
        addCloseButton(*dock);
        QObject::connect(dock->toggleViewAction(), &QAction::toggled, &m_lifetime, [this] {
            // In a low window, three panels above the values would have a few lines each.
            const bool isCrowded = (m_backend->isVisible() || m_compare->isVisible()) && m_window.height() < 900;
            m_window.setCorner(Qt::BottomLeftCorner, isCrowded ? Qt::LeftDockWidgetArea : Qt::BottomDockWidgetArea);
        });
    }
    label(menu);
}

void Docks::label(QMenu& menu)
{
    for (const auto& [dock, title] :
         {std::pair(m_blocks, tr("Blocks")), std::pair(m_lists, tr("Contents")), std::pair(m_cut, tr("Cut")),
          std::pair(m_inspector, tr("Inspector")), std::pair(m_values, tr("Values")),
          std::pair(m_backend, tr("Back end")), std::pair(m_compare, tr("Compare"))}) {
        dock->setWindowTitle(title);
        static_cast<QLabel*>(dock->titleBarWidget())->setText(title);
        if (auto* close = dock->titleBarWidget()->findChild<QToolButton*>()) {
            close->setText(tr("Close the %1 panel").arg(title));
            close->setToolTip(close->text());
        }
        menu.addAction(dock->toggleViewAction());
    }
    menu.addSeparator();
    menu.addAction(tr("&Reset"), &m_window, [this] { arrange(); });
}

void Docks::arrange()
{
    for (QDockWidget* dock : {m_blocks, m_lists, m_cut, m_inspector}) {
        dock->setFloating(false);
        m_window.addDockWidget(dock == m_blocks || dock == m_lists ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea,
                               dock);
        dock->setVisible(dock != m_blocks || m_hasBlocks);
    }
    for (QDockWidget* dock : {m_compare, m_backend}) {
        dock->setFloating(false);
        m_window.addDockWidget(Qt::LeftDockWidgetArea, dock);
        m_window.splitDockWidget(m_blocks, dock, Qt::Vertical);
    }
    m_values->setFloating(false);
    m_window.addDockWidget(Qt::BottomDockWidgetArea, m_values);
    m_window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    const int width = m_window.width();
    m_window.resizeDocks({m_lists, m_cut}, {std::min(320, width * 24 / 100), std::min(316, width * 24 / 100)},
                         Qt::Horizontal);
    m_window.resizeDocks({m_cut, m_inspector}, {560, 400}, Qt::Vertical);
}

template <typename Feature, typename Panel>
void Docks::offer(QDockWidget* dock, ModelPage& page, const Feature& feature, Panel* (ModelPage::*panel)())
{
    const auto fillDock = [this, dock, &page, panel] {
        if (dock->isVisible() && dock->widget() == nullptr) {
            dock->setWidget((page.*panel)());
            if (dock == m_values) {
                m_window.resizeDocks({dock}, {std::min(300, m_window.height() / 2 - barsAroundGraph)}, Qt::Vertical);
            }
        }
    };
    QObject::connect(dock, &QDockWidget::visibilityChanged, &page, fillDock);
    QObject::connect(&feature, &Feature::panelWanted, &page, [this, dock, fillDock] { bringUp(dock, fillDock); });
    fillDock();
}

void Docks::bringUp(QDockWidget* dock, const std::function<void()>& fillDock)
{
    QDockWidget* other = dock == m_backend ? m_compare : m_backend;
    const int blocks = m_blocks->isVisible() ? m_blocks->height() : 0;
    const int others = other->isVisible() ? other->height() : 0;
    const int shared = m_lists->height() + others;
    const bool wasHidden = dock->isHidden();
    dock->show();
    dock->raise();
    fillDock();
    if (!wasHidden) {
        return;
    }
    // A list can do with less room, but the graph of blocks cannot.
    m_window.layout()->activate();
    if (dock == m_values) {
        m_window.resizeDocks({m_blocks, m_lists},
                             {std::max(blocks, 1), std::max(m_blocks->height() + m_lists->height() - blocks, 1)},
                             Qt::Vertical);
    } else {
        const int share = others > 0 ? shared * 2 / 5 : shared * 2 / 3;
        m_window.resizeDocks({m_blocks, dock, other, m_lists}, {std::max(blocks, 1), share, share, share / 2},
                             Qt::Vertical);
    }
}

void Docks::fill(ModelPage& page)
{
    m_blocks->setWidget(page.blockGraph());
    m_lists->setWidget(page.listsPanel());
    m_cut->setWidget(page.cutPanel());
    m_inspector->setWidget(page.inspector());
    offer(m_values, page, page.model()->runner, &ModelPage::valuesPanel);
    offer(m_backend, page, page.model()->backend, &ModelPage::backendPanel);
    offer(m_compare, page, page.model()->comparer, &ModelPage::comparePanel);
    QObject::connect(page.cutPanel(), &CutPanel::refilled, page.cutPanel(),
                     [this, panel = page.cutPanel()] { fitCut(*panel); });
    QMetaObject::invokeMethod(page.cutPanel(), &CutPanel::refilled, Qt::QueuedConnection);
    m_hasBlocks = page.workspace().program().blocks.size() > 1;
    if (std::exchange(m_isFilled, true)) {
        return;
    }
    arrange();
    m_window.restoreState(settings::windowDocks.get());
    m_window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    m_blocks->setVisible(m_hasBlocks);
    m_values->hide();
    m_backend->hide();
    m_compare->hide();
    // How much room the blocks need depends on the model, so that is not remembered.
    const int blocks =
        BlockGraph::heightFor(page.workspace().program()) + m_blocks->titleBarWidget()->sizeHint().height();
    // Before the window is shown its parts have no sizes yet, so what its bars take is estimated.
    constexpr int bars = 96;
    m_window.resizeDocks({m_blocks, m_lists}, {blocks, std::max(blocks, m_window.height() - bars - blocks)},
                         Qt::Vertical);
}

void Docks::fitCut(const CutPanel& panel)
{
    constexpr int slack = 14;
    constexpr int leastForInspector = 170;
    if (!m_cut->isVisible() || !m_inspector->isVisible() || m_cut->x() != m_inspector->x()) {
        return;
    }
    const int shared = m_cut->height() + m_inspector->height();
    const int wanted =
        std::min(m_cut->titleBarWidget()->height() + panel.contentHeight() + slack, shared - leastForInspector);
    // A panel that followed every line would jump under the pointer.
    if (wanted > m_cut->height() + slack / 2 || wanted < m_cut->height() - 4 * slack) {
        m_window.resizeDocks({m_cut, m_inspector}, {wanted, shared - wanted}, Qt::Vertical);
    }
}

void Docks::remember() const
{
    if (m_isFilled) {
        settings::windowDocks.set(m_window.saveState());
    }
}

} // namespace shears::ui
