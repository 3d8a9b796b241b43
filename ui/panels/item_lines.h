#pragma once

#include "ui/panels/line.h"
#include "ui/state/workspace.h"

namespace shears::ui {

/// An op or a value as every list shows it: marked, or greyed, as the cut has it. A click goes to it.
Line lineOf(Workspace& workspace, const Item& item);

/// Appends the lines that `make` gives for 0 to `count`. Past a few it ends in a count, which lists all when clicked.
void addCollapsed(Lines& lines, std::size_t count, bool& isExpanded, const std::function<Line(std::size_t)>& make,
                  const std::function<void()>& refill);

} // namespace shears::ui
