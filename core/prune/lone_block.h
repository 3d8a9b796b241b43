#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"

namespace shears {

/// One run of a loop's or a branch's block as a pruned program of its own. What the block carries between iterations or
/// takes from outside becomes the inputs, but for weights and constants, which go along. What it updates becomes the
/// outputs. An error is a clause.
Result<Program> loneBlock(const Program& program, const DataFlow& flow, BlockId block, Diagnostics& warnings);

} // namespace shears
