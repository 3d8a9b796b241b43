#pragma once

#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// Brings together the steps of equal branches that the file interleaves. All else keeps the file's order, which
/// follows the source code and so tells most about the architecture. Steps only move towards their readers.
void gatherBranches(Sequence& sequence);

} // namespace shears::structure
