#pragma once

#include "core/program/type.h"

#include "program_desc.pb.h"

namespace shears::legacy {

Type decodeTensor(const proto::VarType::TensorDesc& tensor);
Type decodeType(const proto::VarType& declared);

/// Sets what `type` knows of a tensor and leaves the rest of `declared` alone.
void encodeType(const Type& type, proto::VarType& declared);

} // namespace shears::legacy
