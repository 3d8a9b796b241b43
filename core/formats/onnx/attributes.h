#pragma once

#include "core/formats/onnx/schema.h"
#include "core/program/attribute.h"

namespace shears::onnx {

/// Takes an AttributeProto. The oldest files do not state its type, so this fills that in.
proto::AttributeProto attributeIn(std::string_view record);

/// Gives `into` the attribute's value, as the type that it has if it has one. Refuses a value of another type.
void encodeAttribute(const Attribute& attribute, proto::AttributeProto& into);

} // namespace shears::onnx
