#include "core/formats/onnx/attributes.h"

#include "core/base/text.h"
#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/tensors.h"

namespace shears::onnx {
namespace {

using Record = proto::AttributeProto;

Attribute summary(const Record& record, std::string text)
{
    return {record.name(), Attribute::Kind::Unknown, false, {std::move(text)}};
}

template <typename Items>
Attribute listAttribute(const Record& record, const Items& items)
{
    return {.name = record.name(), .isList = true, .items = {items.begin(), items.end()}};
}

Attribute decodeValue(const Record& record)
{
    switch (record.type()) {
    case Record::FLOAT:
        return {.name = record.name(), .items = {record.f()}};
    case Record::INT:
        return {.name = record.name(), .items = {record.i()}};
    case Record::STRING:
        return {.name = record.name(), .items = {record.s()}};
    case Record::FLOATS:
        return listAttribute(record, record.floats());
    case Record::INTS:
        return listAttribute(record, record.ints());
    case Record::STRINGS:
        return listAttribute(record, record.strings());
    case Record::TENSOR:
        if (auto elements = elementsOf(record.t())) {
            return {.name = record.name(), .isList = record.t().dims_size() > 0, .items = std::move(*elements)};
        }
        return summary(record, fullText(typeOf(record.t())));
    case Record::SPARSE_TENSOR:
        return summary(record, "sparse " + fullText(typeOf(record.sparse_tensor())));
    case Record::TENSORS:
        return summary(record, counted(static_cast<std::size_t>(record.tensors_size()), "tensor"));
    case Record::TYPE_PROTO:
        return summary(record, fullText(decodeType(record.tp().SerializeAsString())));
    default:
        return summary(record, say("{} of an unknown type", byteSize(record.ByteSizeLong())));
    }
}

Record::AttributeType typeFor(const Attribute& attribute)
{
    const Scalar first = attribute.items.empty() ? Scalar() : attribute.items.front();
    if (std::holds_alternative<std::string>(first)) {
        return attribute.isList ? Record::STRINGS : Record::STRING;
    }
    if (std::holds_alternative<float>(first) || std::holds_alternative<double>(first)) {
        return attribute.isList ? Record::FLOATS : Record::FLOAT;
    }
    return attribute.isList ? Record::INTS : Record::INT;
}

template <typename Wanted>
Wanted itemAs(const Scalar& item, std::string_view name)
{
    return std::visit(
        [name]<typename Given>(const Given& given) -> Wanted {
            if constexpr (std::is_same_v<Given, std::string> != std::is_same_v<Wanted, std::string> ||
                          (std::is_floating_point_v<Given> && std::is_integral_v<Wanted>)) {
                refuse("the attribute {} cannot hold {}", quote(name), quote(fmt::format("{}", given)));
            } else {
                return static_cast<Wanted>(given);
            }
        },
        item);
}

} // namespace

proto::AttributeProto attributeIn(std::string_view record)
{
    auto attribute = parsed<Record>(record);
    for (const auto& [isHeld, type] : {std::pair(attribute.has_f(), Record::FLOAT),
                                       {attribute.has_i(), Record::INT},
                                       {attribute.has_s(), Record::STRING},
                                       {attribute.has_t(), Record::TENSOR},
                                       {attribute.floats_size() > 0, Record::FLOATS},
                                       {attribute.ints_size() > 0, Record::INTS},
                                       {attribute.strings_size() > 0, Record::STRINGS}}) {
        if (isHeld && !attribute.has_type()) {
            attribute.set_type(type);
        }
    }
    return attribute;
}

/// A small tensor gives its elements, and a large one only its type.
std::vector<Attribute> OnnxFormat::decodeAttributes(const Op& op) const
{
    std::vector<Attribute> attributes;
    std::size_t nextBlock = 0;
    for (const wire::Field& field : fieldsOf(op.source, proto::NodeProto::kAttributeFieldNumber)) {
        const std::string name(fieldOf(field.bytes, Record::kNameFieldNumber).bytes);
        Attribute blocks{.name = name, .kind = Attribute::Kind::Block};
        forEachField(field.bytes, [&](const wire::Field& part) {
            if (childOf(Message::Attribute, part.number) == Message::Graph && nextBlock < op.blocks.size()) {
                blocks.isList = part.number == Record::kGraphsFieldNumber;
                blocks.items.emplace_back(std::int64_t{op.blocks[nextBlock++].get()});
            }
        });
        const Attribute damaged{name, Attribute::Kind::Unknown, false, {"damaged"}};
        const auto decode = [&] { return decodeValue(attributeIn(field.bytes)); };
        attributes.push_back(blocks.items.empty() ? unlessRefused(decode).value_or(damaged) : blocks);
    }
    return attributes;
}

void encodeAttribute(const Attribute& attribute, proto::AttributeProto& into)
{
    const std::string& name = attribute.name;
    into.set_name(name);
    into.set_type(into.has_type() ? into.type() : typeFor(attribute));
    const Record::AttributeType type = into.type();
    require(attribute.kind == Attribute::Kind::Plain, "the attribute {} cannot be changed", quote(name));
    if (type == Record::TENSOR) {
        setElements(*into.mutable_t(), attribute.items);
        return;
    }
    const bool isList = type == Record::FLOATS || type == Record::INTS || type == Record::STRINGS;
    require(isList || attribute.items.size() == 1, "the attribute {} takes one value", quote(name));
    into.clear_floats();
    into.clear_ints();
    into.clear_strings();
    for (const Scalar& item : attribute.items) {
        if (type == Record::FLOAT || type == Record::FLOATS) {
            isList ? into.add_floats(itemAs<float>(item, name)) : into.set_f(itemAs<float>(item, name));
        } else if (type == Record::INT || type == Record::INTS) {
            isList ? into.add_ints(itemAs<std::int64_t>(item, name)) : into.set_i(itemAs<std::int64_t>(item, name));
        } else {
            require(type == Record::STRING || isList, "the attribute {} cannot be changed", quote(name));
            isList ? into.add_strings(itemAs<std::string>(item, name)) : into.set_s(itemAs<std::string>(item, name));
        }
    }
}

} // namespace shears::onnx
