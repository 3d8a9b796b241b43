#pragma once

#include "tests/support/checks.h"

#include <onnx/onnx_pb.h>

// Small ONNX models, written in the library's own text syntax.

namespace shears::test {

/// Takes a graph and any functions. The domain "local" is imported too.
::onnx::ModelProto onnxModel(std::string_view text, int opset = 17);

/// Adds an initializer of `count` floats that count up from `first`, in `raw_data`.
::onnx::TensorProto& addWeight(::onnx::GraphProto& graph, const std::string& name, int count, float first = 0);

/// Leaves in the tensor only where its elements are.
void makeExternal(::onnx::TensorProto& tensor, const std::string& location, std::uint64_t offset = 0);

/// Read from the bytes, without touching the disk.
std::shared_ptr<const Document> documentOf(const ::onnx::ModelProto& model);

/// Cuts as the command line would with these flags, and saves to `destination`.
Result<Path> saveCut(const Document& document, std::string_view flags, const Path& destination);
::onnx::ModelProto cutOf(const ::onnx::ModelProto& model, std::string_view flags);
::onnx::ModelProto modelIn(const Path& file);

/// "x w -> y | y = Add(x, w)", with each node's graphs in braces.
std::string outlineOf(const ::onnx::GraphProto& graph);

ValueId valueNamed(const Document& document, std::string_view name);

} // namespace shears::test
