#pragma once

#include "core/formats/onnx/schema.h"
#include "core/program/attribute.h"
#include "core/program/type.h"

// ONNX's tensors and the types of its values.

namespace shears::onnx {

DType dtypeOfCode(std::int64_t code);
/// Gives 0 for `Unknown`.
int codeOf(DType dtype);
/// Gives 0 for strings and unknown types.
std::uint64_t bitsOf(DType dtype);

/// Takes a TypeProto. The symbols point into it. A sequence has its items' dtype and shape.
Type decodeType(std::string_view record);

/// Takes a graph's input, output, value info or initializer. Of anything else, nothing is known.
Type typeIn(const wire::Field& record);

/// Changes what differs, and leaves the rest, such as what each axis denotes.
void encodeType(const Type& type, proto::TypeProto& into);

Type typeOf(const proto::TensorProto& tensor);
Type typeOf(const proto::SparseTensorProto& tensor);

/// Makes a tensor of this type that has no elements yet.
proto::TensorProto emptyTensor(const Type& type);

/// The size of the elements as `raw_data` would hold them; none if the type does not tell.
std::optional<std::uint64_t> rawSize(const Type& type);

/// The elements that the message itself holds, in whichever field, as `raw_data` would hold them.
std::string rawElements(const proto::TensorProto& tensor);

/// Gives none unless the message itself holds them all, and they are of a common type.
std::optional<std::vector<Scalar>> elementsOf(const proto::TensorProto& tensor);
/// Keeps the tensor's type, and its shape if that fits. Refuses what the type cannot hold.
void setElements(proto::TensorProto& tensor, std::span<const Scalar> elements);

/// Where a tensor's elements lie in a data file.
struct External {
    std::string location;
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> length;
};

/// Takes a TensorProto.
std::optional<External> externalOf(std::string_view record);

} // namespace shears::onnx
