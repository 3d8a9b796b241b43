#pragma once

class QWidget;

namespace shears::ui {

void showMouseAndKeys(QWidget* parent);
void showLegend(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace shears::ui
