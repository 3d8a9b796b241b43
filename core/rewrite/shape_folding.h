#pragma once

#include "core/rewrite/input_shapes.h"

namespace shears {

/// Turns each op whose result follows from the inputs' shapes alone into a constant, under the same id. It never relies
/// on a shape that the file merely records, and never looks through a value that the query gives. What only served
/// such ops is left for a plan to drop. `flow` is that of the program as it was.
void foldShapes(Program& program, const DataFlow& flow, ShapeQuery query, ShapeReport& report);

} // namespace shears
