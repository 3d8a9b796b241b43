#pragma once

#include "core/convert/converter.h"
#include "core/convert/to_onnx/builder.h"

namespace shears::to_onnx {

/// Makes a model of the net that `program` was lowered into. The source's weights stay in their files.
Result<Conversion> encode(Builder& builder, const Model& source, const Program& program, const ConversionGoal& goal);

} // namespace shears::to_onnx
