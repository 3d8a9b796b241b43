#pragma once

#include "core/engines/engine.h"

// Two engines round differently. A steep op amplifies that, and one that picks or quantises turns it into whole steps,
// so a target may differ though every op is right.

namespace shears::engines {

/// Tells whether a target is near enough for rounding to be the cause, at least in a model with the plan's ops.
bool mayBeRounding(const Program& program, const Plan& plan, const Datum& expected, const Datum& actual);

/// One run of a model, with a tensor for each input of the plan.
struct ModelRun {
    const Document& document;
    const Plan& plan;
    std::span<const Tensor> inputs;
};

/// Describes the first op of the original for which the saved model gives something else from the same operands. The
/// text is empty if there is none. `targets` are the values that the saved model's outputs stand for.
Result<std::string> findOpAtFault(const ModelRun& original, const ModelRun& saved, std::span<const ValueId> targets,
                                  const Progress& progress);

} // namespace shears::engines
