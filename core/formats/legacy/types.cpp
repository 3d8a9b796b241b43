#include "core/formats/legacy/types.h"

#include "core/tensor/dims.h"

#include <algorithm>
#include <array>
#include <map>

namespace shears::legacy {
namespace {

using Code = proto::VarType;
using DTypeCode = std::pair<Code::Type, DType>;

constexpr std::array<DTypeCode, 18> dtypeCodes{{
    {Code::FP32, DType::Float32},
    {Code::INT64, DType::Int64},
    {Code::INT32, DType::Int32},
    {Code::BOOL, DType::Bool},
    {Code::INT8, DType::Int8},
    {Code::INT16, DType::Int16},
    {Code::UINT8, DType::UInt8},
    {Code::UINT16, DType::UInt16},
    {Code::UINT32, DType::UInt32},
    {Code::UINT64, DType::UInt64},
    {Code::FP8_E4M3FN, DType::Float8E4M3},
    {Code::FP8_E5M2, DType::Float8E5M2},
    {Code::FP16, DType::Float16},
    {Code::BF16, DType::BFloat16},
    {Code::FP64, DType::Float64},
    {Code::COMPLEX64, DType::Complex64},
    {Code::COMPLEX128, DType::Complex128},
    {Code::PSTRING, DType::String},
}};

std::string_view opaqueLabel(Code::Type kind)
{
    static const std::map<Code::Type, std::string_view> labels{
        {Code::FEED_MINIBATCH, "feed list"}, {Code::FEED_LIST, "feed list"},       {Code::FETCH_LIST, "fetch list"},
        {Code::STEP_SCOPES, "step scopes"},  {Code::LOD_RANK_TABLE, "rank table"}, {Code::READER, "reader"},
        {Code::SPARSE_COO, "sparse tensor"}, {Code::SPARSE_CSR, "sparse tensor"}};
    return labels.contains(kind) ? labels.at(kind) : "opaque";
}

Type decodeWithLod(const Code::LodTensorDesc& declared, TypeKind kind)
{
    Type type = declared.has_tensor() ? decodeTensor(declared.tensor()) : Type();
    type.kind = kind;
    type.lodLevel = declared.lod_level();
    return type;
}

} // namespace

Type decodeTensor(const Code::TensorDesc& tensor)
{
    Type type{.shape = shapeOf(Dims(tensor.dims().begin(), tensor.dims().end()))};
    const auto code = std::ranges::find(dtypeCodes, tensor.data_type(), &DTypeCode::first);
    if (tensor.has_data_type() && code != dtypeCodes.end()) {
        type.dtype = code->second;
    }
    return type;
}

Type decodeType(const Code& declared)
{
    switch (declared.type()) {
    case Code::LOD_TENSOR:
        return decodeWithLod(declared.lod_tensor(), TypeKind::Tensor);
    case Code::LOD_TENSOR_ARRAY:
        return decodeWithLod(declared.tensor_array(), TypeKind::Array);
    case Code::SELECTED_ROWS: {
        Type type = declared.has_selected_rows() ? decodeTensor(declared.selected_rows()) : Type();
        type.kind = TypeKind::SelectedRows;
        return type;
    }
    case Code::VOCAB:
        return {.kind = TypeKind::Vocabulary};
    case Code::STRING:
    case Code::STRINGS:
        return {.dtype = DType::String};
    default:
        return {.kind = TypeKind::Opaque, .label = opaqueLabel(declared.type())};
    }
}

void encodeType(const Type& type, Code& declared)
{
    declared.set_type(Code::LOD_TENSOR);
    const auto code = std::ranges::find(dtypeCodes, type.dtype, &DTypeCode::second);
    if (code == dtypeCodes.end()) {
        return; // Paddle cannot load a description that has no element type.
    }
    Code::TensorDesc& tensor = *declared.mutable_lod_tensor()->mutable_tensor();
    tensor.set_data_type(code->first);
    tensor.clear_dims();
    for (const Dimension& dimension : type.shape.value_or(Shape{Dimension{}})) {
        tensor.add_dims(dimension.size);
    }
    if (type.lodLevel != declared.lod_tensor().lod_level()) {
        declared.mutable_lod_tensor()->set_lod_level(type.lodLevel);
    }
}

} // namespace shears::legacy
