#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"

namespace shears {

/// Why an attribute cannot be edited, as a clause; success if it can.
Status checkEditable(const Program& program, OpId op, std::string_view name);

/// Reads JSON as a new value of an op's attribute, which keeps its type. Text needs no quotes. An error is a clause.
Result<Attribute> parseAttribute(const Program& program, OpId op, std::string_view name, std::string_view json);

/// What parseAttribute() reads back.
std::string jsonOf(const Attribute& attribute);

/// "a whole number", "a list of numbers".
std::string typeTextOf(const Program& program, OpId op, std::string_view name);

void setAttribute(Program& program, OpId op, const Attribute& attribute);

/// An edit changes nothing but its attribute, so this tells of the results that no longer have their recorded shape.
std::vector<std::string> staleShapeWarnings(const Program& program, const DataFlow& flow, std::span<const OpId> edited);

} // namespace shears
