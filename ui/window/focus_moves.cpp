#include "ui/window/focus_moves.h"

#include "ui/base/tab_order.h"
#include "ui/theme/theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDockWidget>
#include <QFocusEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QPainter>
#include <QStatusBar>
#include <QToolBar>

namespace shears::ui {
namespace {

/// Draws a frame inside the edge of a widget, and deletes itself when the focus moves on.
class FocusFrame : public QWidget {
public:
    explicit FocusFrame(QWidget& target) : QWidget(&target)
    {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        target.installEventFilter(this);
        cover();
        show();
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Resize) {
            cover();
        } else if (event->type() == QEvent::FocusOut && parentWidget()->window()->focusWidget() != parentWidget()) {
            hide();
            deleteLater();
        }
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), theme().accent); }

private:
    void cover()
    {
        constexpr int thickness = 2;
        setGeometry(parentWidget()->rect());
        setMask(QRegion(rect()) - rect().adjusted(thickness, thickness, -thickness, -thickness));
    }
};

/// Returns the toolbar, the left column, the middle, the right column and the bottom, each from its top down.
QList<QWidget*> panelsOf(QMainWindow& window)
{
    QList<QDockWidget*> docks = window.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly);
    std::ranges::stable_sort(docks, {}, [](const QWidget* dock) { return std::pair(dock->y(), dock->x()); });
    QList<QWidget*> panels{window.findChild<QToolBar*>(QString(), Qt::FindDirectChildrenOnly)};
    const auto addDocks = [&](Qt::DockWidgetArea area) {
        std::ranges::copy_if(docks, std::back_inserter(panels),
                             [&](QDockWidget* dock) { return window.dockWidgetArea(dock) == area; });
    };
    addDocks(Qt::TopDockWidgetArea);
    addDocks(Qt::LeftDockWidgetArea);
    panels.append(window.centralWidget());
    addDocks(Qt::RightDockWidgetArea);
    addDocks(Qt::BottomDockWidgetArea);
    return panels << window.statusBar();
}

QList<QWidget*> usableStopsIn(QWidget& panel)
{
    QList<QWidget*> stops = tabStopsIn(panel);
    stops.removeIf([](const QWidget* stop) { return !stop->isVisible() || !stop->isEnabled(); });
    return stops;
}

/// Returns the control that the panel or its content stands for, as the page does for the canvas, or else the first.
QWidget* mainStopOf(QWidget& panel)
{
    const QList<QWidget*> stops = usableStopsIn(panel);
    for (const QWidget* holder : panel.findChildren<QWidget*>(Qt::FindDirectChildrenOnly) + QList{&panel}) {
        if (stops.contains(holder->focusProxy())) {
            return holder->focusProxy();
        }
    }
    return stops.value(0);
}

/// `from` is -1 if the focus is at none of the stops.
bool moveFocus(const QList<QWidget*>& stops, qsizetype from, bool isForward)
{
    if (stops.isEmpty()) {
        return false;
    }
    QWidget* next = stops[(isForward ? from + 1 : std::max<qsizetype>(from, 0) + stops.size() - 1) % stops.size()];
    for (QWidget* part = next; part != nullptr; part = part->parentWidget()) {
        if (qobject_cast<QDockWidget*>(part) != nullptr) {
            part->raise();
        }
    }
    next->activateWindow();
    next->window()->setAttribute(Qt::WA_KeyboardFocusChange);
    next->setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    // The style marks buttons and fields itself.
    if (qobject_cast<QAbstractButton*>(next) == nullptr && qobject_cast<QLineEdit*>(next) == nullptr) {
        new FocusFrame(*next);
    }
    return true;
}

} // namespace

bool focusNextControl(QMainWindow& window, bool isForward)
{
    QList<QWidget*> stops;
    for (QWidget* panel : panelsOf(window)) {
        if (!panel->isWindow()) {
            stops += usableStopsIn(*panel);
        }
    }
    return moveFocus(stops, stops.indexOf(window.focusWidget()), isForward);
}

void focusNextPanel(QMainWindow& window, bool isForward)
{
    QList<QWidget*> stops;
    qsizetype from = -1;
    for (QWidget* panel : panelsOf(window)) {
        if (QWidget* stop = mainStopOf(*panel)) {
            from = panel->isAncestorOf(QApplication::focusWidget()) ? stops.size() : from;
            stops.append(stop);
        }
    }
    moveFocus(stops, from, isForward);
}

void openMenuAtFocus()
{
    if (QWidget* focused = QApplication::focusWidget()) {
        const QPoint centre = focused->rect().center();
        QContextMenuEvent event(QContextMenuEvent::Keyboard, centre, focused->mapToGlobal(centre));
        QApplication::sendEvent(focused, &event);
    }
}

} // namespace shears::ui
