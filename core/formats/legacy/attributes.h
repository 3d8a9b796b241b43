#pragma once

#include "core/program/program.h"

#include "program_desc.pb.h"

namespace shears::legacy {

std::vector<Attribute> decodeAttributes(const Op& op);

/// Sets a single-valued attribute, which keeps its declared type if it has one.
void encodeAttribute(const Attribute& attribute, proto::OpDesc& op);

} // namespace shears::legacy
