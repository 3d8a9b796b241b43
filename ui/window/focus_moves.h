#pragma once

class QMainWindow;

// The keyboard's ways around a window. They follow where the panels are now, since the user can move those.

namespace shears::ui {

/// Moves the focus as Tab does, and returns false if no control takes it.
bool focusNextControl(QMainWindow& window, bool isForward);

/// Moves the focus as F6 does: to the main control of the next panel, even if that floats or lies behind another.
void focusNextPanel(QMainWindow& window, bool isForward);

/// Does what the menu key does, which many keyboards lack.
void openMenuAtFocus();

} // namespace shears::ui
