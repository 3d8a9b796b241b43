#pragma once

#include "core/program/program.h"
#include "core/program/weights.h"

namespace shears {

/// Finds a program's weights, by their names, in a `.pdparams`. What does not match goes into `problems`. The state of
/// an optimizer is in no such file, and is not missed.
Weights indexCheckpoint(const Program& program, WeightSource source);

} // namespace shears
