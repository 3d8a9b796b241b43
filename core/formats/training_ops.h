#pragma once

#include "core/program/program.h"

namespace shears {

/// Marks the ops that only serve the gradients and the optimizer, where the file gives them no role that says so. These
/// are ordinary ops, such as those that clip gradients or make an optimizer's constants.
void markTrainingOps(Program& program);

} // namespace shears
