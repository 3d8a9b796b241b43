#pragma once

#include "core/program/program.h"

// These find what the default passes of Paddle 3.3.1's predictor get wrong.

namespace shears::pir {

/// An op that a pass harms. If it has a value, one `assign` of that value prevents the harm.
struct Hazard {
    OpId op;
    ValueId value;
};

/// Finds the ops that would overwrite a result that others still read.
std::vector<Hazard> findOverwrites(const Program& program);

/// Finds the ops outside oneDNN that read what a branch passes on from it, which the predictor fails to convert.
std::vector<Hazard> findReadersOfOneDnnBranches(const Program& program);

/// Finds the fetches of constants that are computed just as an earlier output is.
std::vector<Hazard> findTwinOutputs(const Program& program);

/// Finds the channel shuffles of constant sizes inside loops. They become one op of oneDNN, which goes wrong once the
/// loop's state comes back in another layout.
std::vector<Hazard> findShufflesInLoops(const Program& program);

/// Finds the loops and branches that change a tensor in place and have no result that is read, which pass for dead
/// code.
std::vector<Hazard> findUnreadOwners(const Program& program);

} // namespace shears::pir
