#pragma once

#include "core/program/program.h"
#include "core/tensor/dims.h"

namespace shears::diagram {

/// Says in a few words what makes an op do what it does: "3×3, stride 2", "x + 1", "axis 1". The text may be empty, and
/// is not yet printable.
std::string summaryOf(const Program& program, OpId op);

/// Tells whether the summary says all about the op's constant operands, or if they are mere placeholders.
bool hidesConstants(const Op& op);

/// Gives "= 0.5" or "= [1, -1]" for a small constant, "?×8, all 0" for a filled one, and else its shape.
std::string constantText(const Program& program, ValueId value);

/// Gives "16×3×3×3", or "size 16" for what would otherwise look like a number.
std::string sizesText(const Type& type);
std::string sizesText(const Dims& dims);

} // namespace shears::diagram
