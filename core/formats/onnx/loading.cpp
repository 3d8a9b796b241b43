#include "core/base/text.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/skeleton.h"

#include <algorithm>

namespace shears::onnx {
namespace {

void readRange(const Weights& weights, const WeightRecord& range, char* into)
{
    auto reader = WeightReader::open(weights.sources[range.source]);
    require(reader && reader->read(range.offset, into, range.size), "its file has changed, or ends too soon");
}

/// Fills `into` with a tensor's `size` bytes.
void readElements(std::string_view record, const Weights& weights, char* into, std::uint64_t size)
{
    if (const auto range = rawRangeOf(record, weights)) {
        require(range->size == size, "its data does not fill its shape");
        readRange(weights, *range, into);
        return;
    }
    if (const auto external = externalOf(record)) {
        refuse("its data file {} is not there", quote(external->location));
    }
    std::string whole(record);
    for (const wire::Field& field : fieldsOf(record, holeField)) {
        const Hole hole = holeIn(field);
        require(hole.range.size <= largestFile, "it is damaged");
        std::string elements(hole.range.size, '\0');
        readRange(weights, hole.range, elements.data());
        wire::appendBytes(whole, hole.number, elements);
    }
    const std::string raw = rawElements(parsed<proto::TensorProto>(whole));
    require(raw.size() == size, "its data does not fill its shape");
    std::ranges::copy(raw, into);
}

/// Integers of less than a byte get one each.
Tensor unpacked(std::string_view record, const Weights& weights, const Type& type)
{
    const bool isSigned = type.dtype == DType::Int4 || type.dtype == DType::Int2;
    Tensor tensor = Tensor::allocate(isSigned ? DType::Int8 : DType::UInt8, dimsOf(*type.shape));
    std::string packed(*rawSize(type), '\0');
    readElements(record, weights, packed.data(), packed.size());
    const std::size_t bits = bitsOf(type.dtype);
    for (std::size_t i = 0; i < tensor.byteCount(); ++i) {
        const unsigned code = (static_cast<unsigned char>(packed[i * bits / 8]) >> (i * bits % 8)) % (1U << bits);
        const bool isNegative = isSigned && code >= 1U << (bits - 1);
        tensor.memory.get()[i] = static_cast<std::byte>(isNegative ? code - (1U << bits) : code);
    }
    return tensor;
}

Tensor loadDense(std::string_view record, const Weights& weights)
{
    const Type type = typeOf(parsed<proto::TensorProto>(record));
    require(rawSize(type) && type.dtype != DType::Float4E2M1, "Shears cannot show a tensor of {}", fullText(type));
    if (elementSize(type.dtype) == 0) {
        return unpacked(record, weights, type);
    }
    Tensor tensor = Tensor::allocate(type.dtype, dimsOf(*type.shape));
    readElements(record, weights, reinterpret_cast<char*>(tensor.memory.get()), tensor.byteCount());
    return tensor;
}

Tensor loadSparse(std::string_view record, const Weights& weights)
{
    const Tensor values = loadDense(fieldOf(record, proto::SparseTensorProto::kValuesFieldNumber).bytes, weights);
    const Tensor indices = loadDense(fieldOf(record, proto::SparseTensorProto::kIndicesFieldNumber).bytes, weights);
    const Type type = typeOf(parsed<proto::SparseTensorProto>(record));
    require(rawSize(type).has_value(), "its shape is damaged");
    Tensor dense = Tensor::zeros(values.dtype, dimsOf(*type.shape));
    // An index is one number, or one for each axis.
    const Dims strides = indices.rank() == 2 ? stridesOf(dense.dims) : Dims{1};
    require(indices.count() == values.count() * std::ssize(strides), "its indices do not match its values");
    const std::int64_t* index = indices.count() > 0 ? indices.data<std::int64_t>() : nullptr;
    const auto width = static_cast<std::int64_t>(elementSize(dense.dtype));
    for (std::int64_t i = 0; i < values.count(); ++i) {
        std::int64_t position = 0;
        for (const std::int64_t stride : strides) {
            require(*index >= 0 && *index <= (dense.count() - 1 - position) / std::max<std::int64_t>(stride, 1) &&
                        dense.count() > 0,
                    "an index lies outside its shape");
            position += *index++ * stride;
        }
        std::copy_n(values.memory.get() + i * width, width, dense.memory.get() + position * width);
    }
    return dense;
}

Tensor loadConstant(const Program& program, OpId id, const Weights& weights)
{
    const Op& op = program.ops[id];
    const std::string_view attribute = fieldOf(op.source, proto::NodeProto::kAttributeFieldNumber).bytes;
    if (const wire::Field sparse = fieldOf(attribute, proto::AttributeProto::kSparseTensorFieldNumber);
        sparse.number != 0) {
        return loadSparse(sparse.bytes, weights);
    }
    const std::vector<Attribute> attributes = program.attributes(id);
    if (attributes.size() != 1 || attributes.front().kind != Attribute::Kind::Plain) {
        return loadDense(fieldOf(attribute, proto::AttributeProto::kTFieldNumber).bytes, weights);
    }
    proto::TensorProto tensor = emptyTensor(program.variables[op.outputs.front().variable].type);
    setElements(tensor, attributes.front().items);
    return loadDense(tensor.SerializeAsString(), weights);
}

} // namespace

Result<Tensor> OnnxFormat::loadResult(const Model& model, OpId op) const
{
    return unlessRefused([&] { return loadConstant(model.program, op, model.weights); });
}

Result<Tensor> OnnxFormat::load(const Model& model, const Variable& variable, WeightReader& /*reader*/) const
{
    auto tensor = unlessRefused([&] {
        const wire::Field record = asField(variable.source);
        if (record.number == proto::GraphProto::kInitializerFieldNumber) {
            return loadDense(record.bytes, model.weights);
        }
        if (record.number == proto::GraphProto::kSparseInitializerFieldNumber) {
            return loadSparse(record.bytes, model.weights);
        }
        for (const OpId id : model.program.blocks[variable.block].ops) {
            const Op& op = model.program.ops[id];
            if (op.type == "Constant" && op.outputs.size() == 1 && op.outputs.front().variable == variable.storage) {
                return loadConstant(model.program, id, model.weights);
            }
        }
        refuse("it is computed, not stored");
    });
    if (!tensor) {
        return fail("Cannot read {} from {}: {}.", quote(variable.name), quotePath(model.programFile),
                    tensor.error().message);
    }
    return tensor;
}

} // namespace shears::onnx
