#pragma once

#include <QList>

class QWidget;

namespace shears::ui {

/// Returns the controls in a widget that Tab can stop at, hidden and disabled ones too, in the order in which they are
/// read.
QList<QWidget*> tabStopsIn(QWidget& widget);

/// Makes Tab follow the reading order. Qt's own order is that in which the controls were made.
void tabInReadingOrder(QWidget& dialog);

} // namespace shears::ui
