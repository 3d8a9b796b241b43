#pragma once

#include "core/program/op_records.h"

#include "program_desc.pb.h"

namespace shears::legacy {

std::vector<Attribute> decodeAttributes(const Op& op);

std::optional<ItemType> itemTypeOf(const Op& op, std::string_view attribute);

/// Sets an attribute, which keeps its declared type if it has one. A new list must be of strings.
void encodeAttribute(const Attribute& attribute, proto::OpDesc& op);

} // namespace shears::legacy
