#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

namespace shears {

/// Fails with a clause that says why, if the attribute cannot be edited.
Status checkEditable(const Program& program, OpId op, std::string_view name);

/// Reads JSON as a new value of an op's attribute, which keeps its type. Text needs no quotes. An error is a clause.
Result<Attribute> parseAttribute(const Program& program, OpId op, std::string_view name, std::string_view json);

/// Writes a value so that parseAttribute() reads it back.
std::string jsonOf(const Attribute& attribute);

/// Describes the values that an attribute takes, such as "a whole number" or "a list of numbers".
std::string typeTextOf(const Program& program, OpId op, std::string_view name);

void setAttribute(Program& program, OpId op, const Attribute& attribute);

} // namespace shears
