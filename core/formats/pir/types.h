#pragma once

#include "core/program/program.h"

namespace shears::pir {

/// Takes the JSON of a type. What Shears does not know is opaque.
Type decodeType(std::string_view json);
/// Returns the types of the items of a list that the file declares, and none for any other variable.
std::vector<Type> itemTypes(const Variable& list);

/// The JSON of a dense tensor's type. What else `old`, the JSON that it had, says of it stays.
std::string withType(std::string_view old, const Type& type);

/// "[-1,3,48,192]".
std::string encodeShape(const Type& type);

} // namespace shears::pir
