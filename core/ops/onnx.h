#pragma once

#include "core/ops/definition.h"

namespace shears {

/// A use of an ONNX type that has a definition of its own, because Paddle has an op for it or its operands differ.
enum class OnnxVariant : std::uint8_t { Plain, DepthwiseConv, EmbeddingGather, ResizeByScales };

/// An unknown op gets a definition that promises nothing.
const OpDefinition& onnxDefinition(std::string_view domain, std::string_view type, OnnxVariant variant = {});

} // namespace shears
