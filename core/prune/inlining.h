#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

namespace shears {

/// Replaces each decided branch by the ops of the arm that it takes. This is for a program that a plan has just made,
/// whose values have no numbers yet, and which holds no other arms of those branches. An error is a clause.
Status inlineTakenArms(Program& program);

} // namespace shears
