#pragma once

#include "core/ops/call.h"

namespace shears::engines {

/// Refuses a call that Paddle 2.6 refuses or gets wrong, though a kernel here could compute it as Paddle 3 does. The
/// shape rule must have run.
void checkPaddle2Limits(const OpDefinition& definition, const Call& call);

} // namespace shears::engines
