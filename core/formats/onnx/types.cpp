#include "core/formats/onnx/tensors.h"

#include <array>

namespace shears::onnx {
namespace {

using enum DType;

/// A type's position here is its code. The list goes past the library's, which lacks the newest types.
constexpr std::array dtypes{Unknown,   Float32,    UInt8,      Int8,       UInt16,         Int16,      Int32,
                            Int64,     String,     Bool,       Float16,    Float64,        UInt32,     UInt64,
                            Complex64, Complex128, BFloat16,   Float8E4M3, Float8E4M3Fnuz, Float8E5M2, Float8E5M2Fnuz,
                            UInt4,     Int4,       Float4E2M1, Float8E8M0, UInt2,          Int2};

/// Exporters write -1 and "?" for a size that they do not know.
Dimension dimensionOf(std::int64_t size, std::string_view symbol)
{
    return size >= 0 ? Dimension{size} : Dimension{.symbol = symbol == "?" ? "" : symbol};
}

Type decodeTensorType(std::string_view record)
{
    using Axis = proto::TensorShapeProto::Dimension;
    Type type{.dtype = dtypeOfCode(fieldOf(record, proto::TypeProto::Tensor::kElemTypeFieldNumber).int32())};
    if (const wire::Field shape = fieldOf(record, proto::TypeProto::Tensor::kShapeFieldNumber); shape.number != 0) {
        type.shape.emplace();
        for (const wire::Field& axis : fieldsOf(shape.bytes, proto::TensorShapeProto::kDimFieldNumber)) {
            const wire::Field size = fieldOf(axis.bytes, Axis::kDimValueFieldNumber);
            type.shape->push_back(dimensionOf(size.number != 0 ? static_cast<std::int64_t>(size.integer) : -1,
                                              fieldOf(axis.bytes, Axis::kDimParamFieldNumber).bytes));
        }
    }
    return type;
}

void encodeTensorType(const Type& type, proto::TypeProto::Tensor& into)
{
    if (type.dtype != Unknown) {
        into.set_elem_type(codeOf(type.dtype));
    }
    if (!type.shape || into.shape().dim_size() != std::ssize(*type.shape)) {
        into.clear_shape();
    }
    if (!type.shape) {
        return;
    }
    proto::TensorShapeProto& shape = *into.mutable_shape();
    for (int i = 0; const Dimension& dimension : *type.shape) {
        auto& axis = i < shape.dim_size() ? *shape.mutable_dim(i) : *shape.add_dim();
        ++i;
        if (dimension == dimensionOf(axis.has_dim_value() ? axis.dim_value() : -1, axis.dim_param())) {
            continue;
        }
        axis.clear_value();
        if (dimension.size >= 0) {
            axis.set_dim_value(dimension.size);
        } else if (!dimension.symbol.empty()) {
            axis.set_dim_param(std::string(dimension.symbol));
        }
    }
}

} // namespace

DType dtypeOfCode(std::int64_t code)
{
    return code >= 0 && code < std::ssize(dtypes) ? dtypes[static_cast<std::size_t>(code)] : Unknown;
}

int codeOf(DType dtype)
{
    return static_cast<int>((std::ranges::find(dtypes, dtype) - dtypes.begin()) % std::ssize(dtypes));
}

std::uint64_t bitsOf(DType dtype)
{
    if (dtype == Int4 || dtype == UInt4 || dtype == Float4E2M1) {
        return 4;
    }
    return dtype == Int2 || dtype == UInt2 ? 2 : 8 * elementSize(dtype);
}

Type decodeType(std::string_view record)
{
    using Message = proto::TypeProto;
    static const std::map<int, std::string_view> opaqueLabels{{Message::kMapTypeFieldNumber, "map"},
                                                              {Message::kOptionalTypeFieldNumber, "optional"},
                                                              {Message::kSparseTensorTypeFieldNumber, "sparse tensor"},
                                                              {Message::kOpaqueTypeFieldNumber, "opaque"}};
    Type type;
    forEachField(record, [&type](const wire::Field& field) {
        if (field.number == Message::kTensorTypeFieldNumber) {
            type = decodeTensorType(field.bytes);
        } else if (field.number == Message::kSequenceTypeFieldNumber) {
            const std::string_view item = fieldOf(field.bytes, Message::Sequence::kElemTypeFieldNumber).bytes;
            type = decodeTensorType(fieldOf(item, Message::kTensorTypeFieldNumber).bytes);
            type.kind = TypeKind::Array;
        } else if (opaqueLabels.contains(field.number)) {
            type = {.kind = TypeKind::Opaque, .label = opaqueLabels.at(field.number)};
        }
    });
    return type;
}

Type typeIn(const wire::Field& record)
{
    switch (record.number) {
    case proto::GraphProto::kInitializerFieldNumber:
        return typeOf(parsed<proto::TensorProto>(record.bytes));
    case proto::GraphProto::kSparseInitializerFieldNumber:
        return typeOf(parsed<proto::SparseTensorProto>(record.bytes));
    case proto::GraphProto::kInputFieldNumber:
    case proto::GraphProto::kOutputFieldNumber:
    case proto::GraphProto::kValueInfoFieldNumber:
        return decodeType(fieldOf(record.bytes, proto::ValueInfoProto::kTypeFieldNumber).bytes);
    default:
        return {};
    }
}

void encodeType(const Type& type, proto::TypeProto& into)
{
    if (type.kind == TypeKind::Tensor && (type.dtype != Unknown || into.has_tensor_type())) {
        encodeTensorType(type, *into.mutable_tensor_type());
    } else if (type.kind == TypeKind::Array && type.dtype != Unknown) {
        encodeTensorType(type, *into.mutable_sequence_type()->mutable_elem_type()->mutable_tensor_type());
    }
}

} // namespace shears::onnx
