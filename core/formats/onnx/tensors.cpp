#include "core/formats/onnx/tensors.h"

#include "core/base/text.h"
#include "core/tensor/dims.h"

#include <charconv>
#include <cstring>

namespace shears::onnx {
namespace {

/// The first `width` bytes of each, which are the low ones.
template <typename Number>
void appendEach(std::string& raw, const google::protobuf::RepeatedField<Number>& numbers, std::size_t width)
{
    for (const Number& number : numbers) {
        raw.append(reinterpret_cast<const char*>(&number), std::min(width, sizeof number));
    }
}

std::optional<std::uint64_t> countOf(const Type& type)
{
    constexpr double largest = 1e18;
    double estimate = 1;
    std::uint64_t count = 1;
    for (const Dimension& dimension : type.shape.value_or(Shape{{}})) {
        estimate *= static_cast<double>(dimension.size);
        count *= static_cast<std::uint64_t>(dimension.size);
        if (dimension.size < 0 || estimate > largest / 128) {
            return std::nullopt;
        }
    }
    return count;
}

/// Calls `visit` with a zero of the C++ type that holds one element, if there is one.
template <typename Visit>
bool withElementType(DType dtype, const Visit& visit)
{
    const auto attempt = [&](DType candidate, auto zero) {
        if (dtype == candidate) {
            visit(zero);
        }
        return dtype == candidate;
    };
    using enum DType;
    return attempt(Float32, 0.0F) || attempt(Float64, 0.0) || attempt(Int64, std::int64_t{}) ||
           attempt(Int32, std::int32_t{}) || attempt(Int16, std::int16_t{}) || attempt(Int8, std::int8_t{}) ||
           attempt(UInt32, std::uint32_t{}) || attempt(UInt16, std::uint16_t{}) || attempt(UInt8, std::uint8_t{}) ||
           attempt(Bool, std::uint8_t{});
}

template <typename Number>
Number narrowed(const Scalar& element)
{
    return std::visit(
        []<typename Given>(const Given& given) -> Number {
            if constexpr (std::is_same_v<Given, std::string> ||
                          (std::is_floating_point_v<Given> && !std::is_floating_point_v<Number>)) {
                refuse("{} is not a whole number", given);
            } else {
                const auto number = static_cast<Number>(given);
                require(std::is_floating_point_v<Number> || static_cast<Given>(number) == given,
                        "{} does not fit the type of its tensor", given);
                return number;
            }
        },
        element);
}

std::uint64_t numberIn(const proto::StringStringEntryProto& entry)
{
    const std::string& text = entry.value();
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    require(error == std::errc() && end == text.data() + text.size(), "the {} of some external data is {}", entry.key(),
            quote(text));
    return number;
}

} // namespace

Type typeOf(const proto::TensorProto& tensor)
{
    return {.dtype = dtypeOfCode(tensor.data_type()),
            .shape = shapeOf(Dims(tensor.dims().begin(), tensor.dims().end()))};
}

Type typeOf(const proto::SparseTensorProto& tensor)
{
    return {.dtype = dtypeOfCode(tensor.values().data_type()),
            .shape = shapeOf(Dims(tensor.dims().begin(), tensor.dims().end()))};
}

proto::TensorProto emptyTensor(const Type& type)
{
    proto::TensorProto tensor;
    tensor.set_data_type(codeOf(type.dtype));
    for (const Dimension& dimension : type.shape.value_or(Shape())) {
        tensor.add_dims(dimension.size);
    }
    return tensor;
}

std::optional<std::uint64_t> rawSize(const Type& type)
{
    const auto count = countOf(type);
    return count && bitsOf(type.dtype) > 0 ? std::optional((*count * bitsOf(type.dtype) + 7) / 8) : std::nullopt;
}

std::string rawElements(const proto::TensorProto& tensor)
{
    const std::size_t width = std::max<std::size_t>(elementSize(dtypeOfCode(tensor.data_type())), 1);
    std::string raw = tensor.raw_data();
    appendEach(raw, tensor.float_data(), width);
    appendEach(raw, tensor.double_data(), width);
    appendEach(raw, tensor.int32_data(), width);
    appendEach(raw, tensor.int64_data(), width);
    appendEach(raw, tensor.uint64_data(), width);
    return raw;
}

std::optional<std::vector<Scalar>> elementsOf(const proto::TensorProto& tensor)
{
    const Type type = typeOf(tensor);
    std::vector<Scalar> elements(tensor.string_data().begin(), tensor.string_data().end());
    const std::string raw = rawElements(tensor);
    withElementType(type.dtype, [&]<typename Number>(Number number) {
        for (std::size_t at = 0; at + sizeof number <= raw.size(); at += sizeof number) {
            std::memcpy(&number, raw.data() + at, sizeof number);
            if constexpr (std::is_floating_point_v<Number>) {
                elements.emplace_back(number);
            } else {
                elements.push_back(type.dtype == DType::Bool ? Scalar(number != 0) : Scalar(std::int64_t{number}));
            }
        }
    });
    return countOf(type) == elements.size() ? std::optional(std::move(elements)) : std::nullopt;
}

void setElements(proto::TensorProto& tensor, std::span<const Scalar> elements)
{
    const Type type = typeOf(tensor);
    if (countOf(type) != elements.size()) {
        require(tensor.dims_size() <= 1, "{} values do not fill the shape {}", elements.size(), shapeText(type.shape));
        tensor.clear_dims();
        tensor.add_dims(std::ssize(elements));
    }
    tensor.clear_float_data();
    tensor.clear_double_data();
    tensor.clear_int32_data();
    tensor.clear_int64_data();
    tensor.clear_uint64_data();
    tensor.clear_string_data();
    tensor.clear_raw_data();
    const bool isNumeric = withElementType(type.dtype, [&]<typename Number>(Number number) {
        for (const Scalar& element : elements) {
            number = narrowed<Number>(element);
            tensor.mutable_raw_data()->append(reinterpret_cast<const char*>(&number), sizeof number);
        }
    });
    for (const Scalar& element : isNumeric ? std::span<const Scalar>() : elements) {
        const auto* text = std::get_if<std::string>(&element);
        require(text != nullptr && type.dtype == DType::String, "a tensor of {} cannot be changed", nameOf(type.dtype));
        tensor.add_string_data(*text);
    }
}

std::optional<External> externalOf(std::string_view record)
{
    if (fieldOf(record, proto::TensorProto::kDataLocationFieldNumber).integer != proto::TensorProto::EXTERNAL) {
        return std::nullopt;
    }
    const auto tensor = parsed<proto::TensorProto>(record);
    External external;
    for (const proto::StringStringEntryProto& entry : tensor.external_data()) {
        if (entry.key() == "location") {
            external.location = entry.value();
        } else if (entry.key() == "offset") {
            external.offset = numberIn(entry);
        } else if (entry.key() == "length") {
            external.length = numberIn(entry);
        }
    }
    // Runtimes take a length of 0 for none.
    if (external.length.value_or(0) == 0) {
        external.length = rawSize(typeOf(tensor));
    }
    return external;
}

} // namespace shears::onnx
