#pragma once

#include "core/convert/converter.h"

// Both give a binary legacy program as Paddle 2.6.2 knows them, with one file of weights.

namespace shears {

Result<Conversion> pirToLegacy(const Model& source, const Program& program, const ConversionGoal& goal = {});
/// Keeps the ops as they are.
Result<Conversion> normaliseLegacy(const Model& source, const Program& program, const ConversionGoal& goal = {});

} // namespace shears
