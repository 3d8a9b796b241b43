#pragma once

#include "ui/backends/backend_check.h"
#include "ui/canvas/viewport.h"
#include "ui/compare/comparer.h"
#include "ui/cut/cut_analysis.h"
#include "ui/cut/save_dialog.h"

namespace shears::ui {

/// Holds the state of every feature for one model. It outlives the page's widgets, which are made anew for another
/// language.
struct OpenModel {
    OpenModel(Loaded loaded, const layout::BandSolver& solver) : workspace(std::move(loaded), solver) {}

    Workspace workspace;
    Runner runner{workspace};
    CutAnalysis analysis{workspace.cut, runner};
    BackendCheck backend{workspace};
    Comparer comparer{workspace, runner};
    Viewport viewport{workspace};
    bool showsSteps = workspace.loaded.isExample();
    /// This is where the cut was last saved, which the Save dialog proposes again.
    SaveText saving{defaultDestination(workspace.loaded)};
};

} // namespace shears::ui
