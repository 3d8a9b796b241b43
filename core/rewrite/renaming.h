#pragma once

#include "core/program/model.h"
#include "core/prune/plan.h"

namespace shears {

/// A new name that something else had already. That has a spare name meanwhile, and a cut has to leave it out.
struct NameClash {
    std::string spare;
    /// What is wrong, as a clause.
    std::string text;
};

/// Renames variables, in all blocks and among the weights, and then the outputs at some positions. Names may be
/// swapped. An error is a clause.
Result<std::vector<NameClash>> rename(Model& model, std::map<VariableId, std::string> names,
                                      std::map<std::size_t, std::string> outputNames);

/// Fails with the first clash that a plan keeps, or without a plan with any.
Status checkClashes(const Program& program, std::span<const NameClash> clashes, const Plan* plan);

} // namespace shears
