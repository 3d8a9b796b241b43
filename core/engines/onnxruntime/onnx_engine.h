#pragma once

#include "core/engines/engine.h"

namespace shears::engines {

/// Runs ONNX models in ONNX Runtime. Unless values or times are watched, that has its default settings.
const Engine& onnxRuntimeEngine();

} // namespace shears::engines
