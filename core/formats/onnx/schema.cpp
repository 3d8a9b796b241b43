#include "core/formats/onnx/schema.h"

#include <array>
#include <optional>

namespace shears::onnx {

Message childOf(Message parent, int field)
{
    using enum Message;
    struct Nesting {
        Message parent;
        int field;
        Message child;
    };
    static constexpr std::array<Nesting, 19> nestings{{
        {Node, proto::NodeProto::kAttributeFieldNumber, Attribute},
        {Graph, proto::GraphProto::kNodeFieldNumber, Node},
        {Graph, proto::GraphProto::kInitializerFieldNumber, Tensor},
        {Graph, proto::GraphProto::kSparseInitializerFieldNumber, SparseTensor},
        {Attribute, proto::AttributeProto::kTFieldNumber, Tensor},
        {Attribute, proto::AttributeProto::kTensorsFieldNumber, Tensor},
        {Attribute, proto::AttributeProto::kGFieldNumber, Graph},
        {Attribute, proto::AttributeProto::kGraphsFieldNumber, Graph},
        {Attribute, proto::AttributeProto::kSparseTensorFieldNumber, SparseTensor},
        {Attribute, proto::AttributeProto::kSparseTensorsFieldNumber, SparseTensor},
        {SparseTensor, proto::SparseTensorProto::kValuesFieldNumber, Tensor},
        {SparseTensor, proto::SparseTensorProto::kIndicesFieldNumber, Tensor},
        {Model, proto::ModelProto::kGraphFieldNumber, Graph},
        {Model, proto::ModelProto::kTrainingInfoFieldNumber, Training},
        {Model, proto::ModelProto::kFunctionsFieldNumber, Function},
        {Training, proto::TrainingInfoProto::kInitializationFieldNumber, Graph},
        {Training, proto::TrainingInfoProto::kAlgorithmFieldNumber, Graph},
        {Function, proto::FunctionProto::kNodeFieldNumber, Node},
        {Function, functionDefaultsField, Attribute},
    }};
    for (const Nesting& nesting : nestings) {
        if (nesting.parent == parent && nesting.field == field) {
            return nesting.child;
        }
    }
    return Other;
}

std::vector<std::string_view> recordsIn(Message kind, std::string_view record, Message wanted)
{
    std::vector<std::string_view> found;
    for (std::vector stack{std::pair(kind, record)}; !stack.empty();) {
        const std::pair parent = stack.back();
        stack.pop_back();
        forEachField(parent.second, [&](const wire::Field& field) {
            const Message child = childOf(parent.first, field.number);
            if (child == wanted) {
                found.push_back(field.bytes);
            }
            if (child != Message::Other && child != Message::Tensor) {
                stack.emplace_back(child, field.bytes);
            }
        });
    }
    return found;
}

wire::Field fieldOf(std::string_view message, int number)
{
    wire::Field found;
    forEachField(message, [&](const wire::Field& field) { found = field.number == number ? field : found; });
    return found;
}

std::vector<wire::Field> fieldsOf(std::string_view message, int number)
{
    std::vector<wire::Field> found;
    forEachField(message, [&](const wire::Field& field) {
        if (field.number == number) {
            found.push_back(field);
        }
    });
    return found;
}

wire::Field asField(std::string_view whole)
{
    wire::Field only;
    forEachField(whole, [&](const wire::Field& field) { only = field; });
    return only;
}

std::string_view nameIn(const wire::Field& record)
{
    switch (record.number) {
    case proto::NodeProto::kOutputFieldNumber:
        return record.bytes;
    case proto::GraphProto::kInitializerFieldNumber:
        return fieldOf(record.bytes, proto::TensorProto::kNameFieldNumber).bytes;
    case proto::GraphProto::kSparseInitializerFieldNumber: {
        const std::string_view values = fieldOf(record.bytes, proto::SparseTensorProto::kValuesFieldNumber).bytes;
        return fieldOf(values, proto::TensorProto::kNameFieldNumber).bytes;
    }
    default:
        return fieldOf(record.bytes, proto::ValueInfoProto::kNameFieldNumber).bytes;
    }
}

std::vector<std::pair<std::string_view, std::string_view>> graphsOf(std::string_view node)
{
    std::vector<std::pair<std::string_view, std::string_view>> graphs;
    forEachField(node, [&](const wire::Field& attribute) {
        if (attribute.number != proto::NodeProto::kAttributeFieldNumber) {
            return;
        }
        std::optional<std::string_view> name;
        forEachField(attribute.bytes, [&](const wire::Field& field) {
            if (childOf(Message::Attribute, field.number) == Message::Graph) {
                name = name ? name : fieldOf(attribute.bytes, proto::AttributeProto::kNameFieldNumber).bytes;
                graphs.emplace_back(*name, field.bytes);
            }
        });
    });
    return graphs;
}

std::string_view domainNamed(std::string_view domain)
{
    return domain.empty() ? defaultDomain : domain;
}

FunctionKey calledBy(std::string_view node)
{
    return {domainNamed(fieldOf(node, proto::NodeProto::kDomainFieldNumber).bytes),
            fieldOf(node, proto::NodeProto::kOpTypeFieldNumber).bytes, fieldOf(node, nodeOverloadField).bytes};
}

FunctionKey keyOf(std::string_view function)
{
    return {domainNamed(fieldOf(function, proto::FunctionProto::kDomainFieldNumber).bytes),
            fieldOf(function, proto::FunctionProto::kNameFieldNumber).bytes,
            fieldOf(function, functionOverloadField).bytes};
}

std::map<FunctionKey, std::string_view> functionsOf(std::string_view model)
{
    std::map<FunctionKey, std::string_view> functions;
    for (const wire::Field& function : fieldsOf(model, proto::ModelProto::kFunctionsFieldNumber)) {
        functions.emplace(keyOf(function.bytes), function.bytes);
    }
    return functions;
}

} // namespace shears::onnx
