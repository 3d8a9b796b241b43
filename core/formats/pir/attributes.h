#pragma once

#include "core/program/program.h"

namespace shears::pir {

/// Decodes the JSON of a list of attribute entries.
std::vector<Attribute> decodeEntries(std::string_view json);

/// A real number keeps its point, by which Paddle tells it from an integer.
std::string jsonOf(const Scalar& item);

/// The JSON of one entry in such a list. `value` is JSON too.
std::string encodeEntry(std::string_view name, std::string_view kind, std::string_view value);

/// The JSON of an op that Shears adds, without its operands and results. Its result has `stop_gradient` set.
std::string encodeOp(std::string_view type, const std::vector<std::string>& entries);

/// The list with one attribute set, which keeps its kind if it is there already. A new one must be single-valued, or a
/// shape.
std::string withAttribute(std::string_view entries, const Attribute& attribute);

} // namespace shears::pir
