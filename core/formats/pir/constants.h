#pragma once

#include "core/program/program.h"

namespace shears::pir {

/// Gives an op that has just its one output the type and the record of a constant. One element fills the shape.
bool makeConstant(Program& program, const Op& /*old*/, Op& op, const Type& type, std::span<const double> elements);

} // namespace shears::pir
