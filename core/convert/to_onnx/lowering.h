#pragma once

#include "core/convert/converter.h"
#include "core/convert/to_onnx/builder.h"

namespace shears::to_onnx {

struct Lowered {
    std::map<OpId, std::string> obstacles;
    /// The ops that need a later opset than the builder's, each with that opset.
    std::map<OpId, int> laterOpsets;
};

/// Goes through a program as the executor does, with terms for tensors. The top graph gets its inputs and outputs.
Lowered lower(const Program& program, Builder& builder);

} // namespace shears::to_onnx
