#pragma once

#include "ui/backends/backend_check.h"

class QMenu;

namespace shears::ui {

/// Replaces the menu's actions by the back ends that can be chosen.
void fillBackendMenu(QMenu& menu, BackendCheck& check, QWidget& dialogParent);

} // namespace shears::ui
