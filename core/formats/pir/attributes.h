#pragma once

#include "core/program/program.h"

namespace shears::pir {

std::vector<Attribute> decodeAttributes(const Op& op);

/// Decodes the JSON of a list of attribute entries.
std::vector<Attribute> decodeEntries(std::string_view json);

/// The JSON of one entry in such a list. `value` is JSON too.
std::string encodeEntry(std::string_view name, std::string_view kind, std::string_view value);

/// The list with one single-valued attribute set, which keeps its kind if it is there already.
std::string withAttribute(std::string_view entries, const Attribute& attribute);

} // namespace shears::pir
