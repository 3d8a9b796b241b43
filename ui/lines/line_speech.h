#pragma once

#include "ui/lines/line.h"

namespace shears::ui {

/// Returns a line as a screen reader should say it, with words for what the eye gets from its marks and its buttons.
QString spokenText(const Line& line);

} // namespace shears::ui
