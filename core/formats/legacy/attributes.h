#pragma once

#include "core/program/program.h"

#include "program_desc.pb.h"

namespace shears::legacy {

std::vector<Attribute> decodeAttributes(const Op& op);

/// Sets a list of strings, or a single value, which keeps its declared type if it has one.
void encodeAttribute(const Attribute& attribute, proto::OpDesc& op);

} // namespace shears::legacy
