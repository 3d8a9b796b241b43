#pragma once

class QWidget;

namespace shears::ui {

void showMouseAndKeys(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace shears::ui
