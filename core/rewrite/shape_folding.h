#pragma once

#include "core/analysis/shapes/shapes.h"
#include "core/rewrite/input_shapes.h"

namespace shears {

/// Turns each op whose result is known from shapes alone into a constant, under the same id. What only served such
/// ops is left for a plan to drop. `flow` is of the program as it was.
void foldShapes(Program& program, const DataFlow& flow, const Shapes& shapes, ShapeReport& report);

} // namespace shears
