#pragma once

#include "core/rewrite/input_shapes.h"

namespace shears {

struct Folding {
    /// The values that are fed, with the shapes that they are declared with.
    std::unordered_map<ValueId, std::optional<Shape>> feeds;
    /// If not, only those branches are decided that have a conflict in an arm that never runs, or a frozen condition.
    bool foldsAll = true;
    std::stop_token stop;
};

/// Turns each op whose result follows from the inputs' shapes alone into a constant, and decides each branch whose
/// condition does, under the same ids. It never relies on a shape that the file merely records, and never looks through
/// a feed. What only served such ops is left for a plan to drop. `flow` is that of the program as it was.
void foldShapes(Program& program, const DataFlow& flow, const Folding& folding, ShapeReport& report);

} // namespace shears
