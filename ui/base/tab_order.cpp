#include "ui/base/tab_order.h"

#include <QLayout>
#include <QWidget>

namespace shears::ui {
namespace {

void addLaidOut(const QLayout& layout, QList<QWidget*>& widgets)
{
    for (int i = 0; i < layout.count(); ++i) {
        if (QLayoutItem* item = layout.itemAt(i); item->layout() != nullptr) {
            addLaidOut(*item->layout(), widgets);
        } else if (item->widget() != nullptr) {
            widgets.append(item->widget());
        }
    }
}

/// Returns the children: those of the layout in its order, and then the others from the top down.
QList<QWidget*> partsOf(const QWidget& widget)
{
    QList<QWidget*> parts;
    if (widget.layout() != nullptr) {
        addLaidOut(*widget.layout(), parts);
    }
    QList<QWidget*> others = widget.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    others.removeIf([&parts](QWidget* child) { return child->isWindow() || parts.contains(child); });
    std::ranges::stable_sort(others, {}, [](const QWidget* child) { return std::pair(child->y(), child->x()); });
    return parts + others;
}

} // namespace

QList<QWidget*> tabStopsIn(QWidget& widget)
{
    QList<QWidget*> stops;
    if ((widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr) {
        stops.append(&widget);
    }
    for (QWidget* part : partsOf(widget)) {
        stops += tabStopsIn(*part);
    }
    return stops;
}

void tabInReadingOrder(QWidget& dialog)
{
    const QList<QWidget*> stops = tabStopsIn(dialog);
    for (qsizetype i = 1; i < stops.size(); ++i) {
        QWidget::setTabOrder(stops[i - 1], stops[i]);
    }
    // Qt would start at the widget that was made first, which is the Cancel button.
    if (dialog.focusWidget() == nullptr && !stops.empty()) {
        stops.front()->setFocus();
    }
}

} // namespace shears::ui
