#pragma once

#include "core/rewrite/input_shapes.h"

namespace shears {

/// Finds the ops that would take the new batch without complaint, and lose samples or run them together because a
/// constant still holds the old one. It adds them to the conflicts, and names such constants in those that are there.
/// `shapes` are what the query gives.
/// With `isOpen`, the new batch is only a sample of one that may vary.
void addBakedBatches(const Program& program, const DataFlow& flow, const ShapeQuery& query, bool isOpen,
                     const Shapes& shapes, std::vector<ShapeTrouble>& conflicts);

} // namespace shears
