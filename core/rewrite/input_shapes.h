#pragma once

#include "core/analysis/shapes/records.h"

#include "core/base/result.h"
#include <set>

namespace shears {

/// The edit that would let a constant, or an attribute of `op`, follow the batch.
struct BatchRemedy {
    ValueId constant;
    OpId op;
    std::string attribute;
    /// It is empty if Shears knows of none.
    std::string json;
};

struct ShapeTrouble {
    OpId op;
    /// What is wrong, as a clause.
    std::string text;
    /// False if the op only fails, openly, at some of the sizes that are left open.
    bool isCertain = true;
    /// False if the op lies in an arm that never runs, which only some runtimes mind.
    bool mayRun = true;
    BatchRemedy remedy;
};

struct ShapeReport {
    /// The ops that cannot take the new shapes or attributes, in the order in which they run.
    std::vector<ShapeTrouble> conflicts;
    /// The first op past which sizes are no longer known.
    std::optional<ShapeTrouble> loss;
    /// How many variables, other than the inputs, have another recorded shape than before.
    std::size_t changedCount = 0;
    std::size_t foldedCount = 0;
    /// The branches that are replaced by one of their arms.
    std::vector<OpId> decided;
    /// These are replaced by their arms even if nothing else is folded, or the model would not load.
    std::set<OpId> unloadable;
    /// So are these, since the edits have frozen what decides them.
    std::set<OpId> frozen;
    /// The branches among those whose other arm fails on the new shapes, each with the arm that is left.
    std::map<OpId, BlockId> onlyArms;
    /// The ops that still ask a tensor for its shape, if shapes were to be folded.
    std::vector<OpId> unfolded;
};

/// Fails with a clause that says why, if the input cannot be given that shape.
Status checkInputShape(const Program& program, ValueId input, const Shape& shape);

/// Gives inputs the shapes that the query has for them, and records the types that follow from those and from changed
/// attributes. `before` is the program without such changes, and may be `program` itself.
Result<ShapeReport> followShapes(Program& program, const Program& before, const DataFlow& flow, ShapeQuery query,
                                 Recording recording);

/// Finds the ops that cannot take the shapes that the query gives, or the attributes that differ from those `before`.
std::vector<ShapeTrouble> findConflicts(const Program& program, const Program& before, const DataFlow& flow,
                                        const ShapeQuery& query);

} // namespace shears
