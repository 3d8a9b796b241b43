#pragma once

#include "core/convert/converter.h"

namespace shears {

/// Takes either Paddle format. Without weights, the result refers to a data file that is not there.
Result<Conversion> paddleToOnnx(const Model& source, const Program& program, const ConversionGoal& goal);

} // namespace shears
