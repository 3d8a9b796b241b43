#pragma once

#include "core/backends/tellers.h"
#include "core/tables/findings.h"

namespace shears::backends {

/// Says why a back end fails on, or is wrong about, this use of a type that it has.
using Caveat = std::function<std::optional<Finding>(const Candidate& candidate)>;

/// Finds what a tool's rules say of the ops of this program, which is the model's own or was made from it.
Caveat toolCaveat(const OpTable& tool, const Model& model, const Program& program, const DataFlow& flow);

/// Finds the refusals of Shears' own executor, as far as they show without a run.
Caveat executorCaveat();

} // namespace shears::backends
