#pragma once

#include "core/convert/to_legacy/to_legacy.h"
#include "core/formats/legacy/draft.h"

namespace shears::convert {

struct Lowering {
    std::vector<Obstacle> obstacles;
    /// Of no use if there are obstacles.
    legacy::Draft draft;
    std::vector<std::string> warnings;
};

/// Walks a PIR program: its inputs and weights, its ops with their branches and loops, and its outputs.
///
/// It goes by values, not variables. So a change in place becomes a write of a new variable, and what a block changes
/// outside itself becomes one more result of the branch, or one more piece of the loop's state.
Lowering lower(const Program& program);

} // namespace shears::convert
