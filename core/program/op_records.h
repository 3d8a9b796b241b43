#pragma once

#include "core/program/program.h"

// What editing has to know of the way in which each format records an op.

namespace shears {

/// How the file stores an attribute's items. None if it does not say, or if they are of another type.
std::optional<ItemType> itemTypeOf(const Program& program, OpId op, std::string_view attribute);

/// Makes `op` a constant with the one result `output`, and tells whether the format has one for these elements.
bool makeConstant(Program& program, OpId op, const Output& output, const Type& type, std::span<const double> elements);

} // namespace shears
