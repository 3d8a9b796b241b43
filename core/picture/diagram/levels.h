#pragma once

#include "core/analysis/structure/folds.h"
#include "core/document/document.h"

namespace shears::diagram {

/// What a card stands for, unless the user has opened or closed it.
enum class Level : std::uint8_t { Architecture, Layers, Ops };

/// Says which folds are drawn as one card.
struct Unfolding {
    Level level = Level::Ops;
    /// With an empty table, nothing is closed and nothing is framed.
    Table<FoldId, bool> isClosed;

    bool closes(FoldId fold) const { return isClosed.contains(fold) && isClosed[fold]; }
    bool operator==(const Unfolding&) const = default;
};

/// A model opens with its layers if those fit a small window, and else with its architecture.
Level firstLevelOf(const Document& document, const Folds& folds);

Unfolding unfoldingAt(Level level, const Program& program, const Folds& folds);

/// Opens the fold and those around it. One that is small enough then shows its layers.
void open(const Folds& folds, FoldId fold, Unfolding& unfolding);

/// Whether a fold is drawn as a tinted region with its name while it is open, and so can be closed there.
bool hasFrame(const Folds& folds, FoldId fold, const Unfolding& unfolding);

} // namespace shears::diagram
