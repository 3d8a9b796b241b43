#pragma once

#include "core/jobs/export/export.h"
#include "ui/lines/line.h"
#include "ui/workspace/workspace.h"

namespace shears::ui {

/// Returns a line for each edit, with a button that takes it back.
Lines editLines(Workspace& workspace);

/// Returns lines that say what keeps the edited model from being saved, and offer the cut that would get around it.
Lines editTroubleLines(Workspace& workspace, std::span<const Obstacle> obstacles);

} // namespace shears::ui
