#pragma once

#include "core/analysis/shapes/shapes.h"
#include "core/base/result.h"

namespace shears {

struct ShapeTrouble {
    OpId op;
    /// What is wrong, as a clause.
    std::string text;
};

struct ShapeReport {
    /// The ops that cannot take the new shapes, in the order in which they run.
    std::vector<ShapeTrouble> conflicts;
    /// The first op past which sizes are no longer known.
    std::optional<ShapeTrouble> loss;
    /// How many variables, other than the inputs, have another recorded shape than before.
    std::size_t changedCount = 0;
    std::size_t foldedCount = 0;
    /// The ops that still ask a tensor for its shape, if shapes were to be folded.
    std::vector<OpId> unfolded;
};

/// Fails with a clause that says why, if the input cannot be given that shape.
Status checkInputShape(const Program& program, ValueId input, const Shape& shape);

/// Gives inputs the shapes that the query has for them, and records the types that follow.
Result<ShapeReport> followShapes(Program& program, const DataFlow& flow, const ShapeQuery& query);

/// The conflicts in `shapes`, each with its bare cause, but for those that the rules also find in `before` as it is.
/// Such a conflict is the file's own, or a shortcoming of the rule.
std::vector<ShapeTrouble> newConflicts(const Shapes& shapes, const Program& before, const std::stop_token& stop);

} // namespace shears
