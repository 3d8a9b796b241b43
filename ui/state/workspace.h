#pragma once

#include "core/picture/layout/band.h"
#include "ui/compare/comparer.h"
#include "ui/state/appraisal.h"
#include "ui/state/prompts.h"
#include "ui/support/support_check.h"

namespace shears::ui {

/// One open model: all that the window's parts share. They know one another only through it.
struct Workspace {
    Workspace(Loaded model, layout::BandSolver bandSolver)
        : loaded(std::move(model)),
          solver(std::move(bandSolver)),
          cut(loaded),
          view(loaded, cut),
          trial(cut, view),
          appraisal(cut, trial),
          support(cut, view),
          comparer(cut, trial, view)
    {
    }

    /// With the edits, and so good only until the next one. Another thread needs `cut.document()`.
    const Document& document() const { return *cut.document(); }
    const Program& program() const { return cut.document()->program(); }
    const Folds& folds() const { return *loaded.folds; }

    /// Nothing in it changes but the titles of the folds, with the language.
    Loaded loaded;
    const layout::BandSolver solver;
    Cut cut;
    View view;
    Trial trial;
    Appraisal appraisal;
    SupportCheck support;
    Comparer comparer;
    Prompts prompts;
};

} // namespace shears::ui
