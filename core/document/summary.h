#pragma once

#include "core/analysis/structure/contents.h"
#include "core/document/outline.h"
#include "core/document/suggestions.h"

namespace shears {

/// What the window and `info --summary` tell of a model at a glance.
struct Summary {
    Figures figures;
    Outline outline;
    std::vector<Suggestion> suggestions;
    /// The most frequent comes first.
    std::vector<TypeCount> opTypes;
};

/// The folds are those of the model as it was opened, whose ids no edit changes.
inline Summary summarise(const Document& document, const Folds& folds, const std::stop_token& stop = {})
{
    const Program& program = document.program();
    return {countFigures(document, folds, stop), makeOutline(document, folds), suggestCuts(document.opened(), folds),
            countTypes(program, collect(program.ops.ids(), std::identity()))};
}

} // namespace shears
