#pragma once

#include "core/program/op_records.h"

namespace shears::pir {

std::vector<Attribute> decodeAttributes(const Op& op);

std::optional<ItemType> itemTypeOf(const Op& op, std::string_view attribute);

/// Decodes the JSON of a list of attribute entries.
std::vector<Attribute> decodeEntries(std::string_view json);

/// The JSON of one entry in such a list. `value` is JSON too.
std::string encodeEntry(std::string_view name, std::string_view kind, std::string_view value);

/// The list with one attribute set, which keeps its kind if it is there already. A new one must be single-valued, or a
/// shape.
std::string withAttribute(std::string_view entries, const Attribute& attribute);

} // namespace shears::pir
