#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"

#include <map>
#include <stop_token>
#include <unordered_map>

namespace shears {

struct ShapeTrouble {
    OpId op;
    /// A clause that names the op.
    std::string text;
};

struct ShapeReport {
    /// The ops that cannot take the new shapes, in the order in which they run.
    std::vector<ShapeTrouble> conflicts;
    /// The first op past which sizes are no longer known.
    std::optional<ShapeTrouble> loss;
    /// The variables whose recorded shapes changed, without the inputs.
    std::size_t changedCount = 0;
    std::size_t foldedCount = 0;
    /// The ops that still ask a tensor for its shape, if shapes were to be folded.
    std::vector<OpId> unfolded;
};

/// Why an input cannot be given a shape, as a clause; success if it can.
Status checkInputShape(const Program& program, ValueId input, const Shape& shape);

/// Gives inputs new shapes, and records the shapes that follow from them. `folds` also turns each op whose result is
/// known from shapes alone into a constant.
Result<ShapeReport> followShapes(Program& program, const DataFlow& flow, const std::map<ValueId, Shape>& shapes,
                                 bool folds, const std::stop_token& stop);

} // namespace shears
