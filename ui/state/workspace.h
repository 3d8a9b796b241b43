#pragma once

#include "core/layout/band.h"
#include "ui/state/appraisal.h"

namespace shears::ui {

/// One open model: all that the window's parts share. They know one another only through it.
struct Workspace {
    Workspace(Loaded model, layout::BandSolver bandSolver)
        : loaded(std::move(model)),
          solver(std::move(bandSolver)),
          cut(loaded),
          view(loaded, cut),
          trial(loaded, cut, view),
          appraisal(loaded, cut, trial)
    {
    }

    const Document& document() const { return *loaded.document; }
    const Program& program() const { return loaded.document->program(); }
    const Folds& folds() const { return *loaded.folds; }

    const Loaded loaded;
    const layout::BandSolver solver;
    Cut cut;
    View view;
    Trial trial;
    Appraisal appraisal;
};

} // namespace shears::ui
