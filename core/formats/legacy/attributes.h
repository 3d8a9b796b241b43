#pragma once

#include "core/formats/legacy/registry.h"

#include "program_desc.pb.h"

namespace shears::legacy {

/// Appends an attribute of this type. Numbers of any kind serve, and are made that type.
void addAttribute(proto::OpDesc& op, std::string_view name, AttributeType type, const std::vector<Scalar>& items);

/// Sets an attribute, which keeps its declared type if it has one. A new one gets the type that the registry
/// gives it. Without that, a new list must be of strings.
void encodeAttribute(const Attribute& attribute, proto::OpDesc& op);

} // namespace shears::legacy
