#pragma once

#include "core/convert/to_onnx/graph.h"

// Computes the nodes that forms make of constants: anchors, sizes, and weights in another order or scale.

namespace shears::to_onnx {

bool canFold(std::string_view type);

/// `outline` has the type and the sizes of the result. Floats are rounded after each node, as a runtime rounds them.
Tensor fold(std::string_view type, std::span<const Tensor> operands, const Settings& settings, const Tensor& outline);

} // namespace shears::to_onnx
