#pragma once

#include "core/convert/to_onnx/builder.h"

namespace shears::to_onnx {

/// Drops what no output needs, and merges biases, factors and batch norms into the layers before them. A merged layer
/// gives the value that the last of its nodes gave.
void fuseLayers(Builder& builder);

} // namespace shears::to_onnx
