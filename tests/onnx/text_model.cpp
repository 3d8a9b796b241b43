#include "tests/onnx/text_model.h"

#include "core/document/best_shapes.h"

#include <fmt/ranges.h>
#include <onnx/defs/parser.h>

namespace shears::test {

onnx::ModelProto onnxModel(std::string_view text, int opset)
{
    const std::string whole = fmt::format(R"(<ir_version: 8, opset_import: ["": {}, "local": 1]> {})", opset, text);
    onnx::ModelProto model;
    if (const auto status = onnx::OnnxParser::Parse(model, whole.c_str()); !status.IsOK()) {
        throw std::runtime_error(status.ErrorMessage());
    }
    return model;
}

onnx::TensorProto& addWeight(onnx::GraphProto& graph, const std::string& name, int count, float first)
{
    onnx::TensorProto& tensor = *graph.add_initializer();
    tensor.set_name(name);
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.add_dims(count);
    for (int i = 0; i < count; ++i) {
        const float number = first + static_cast<float>(i);
        tensor.mutable_raw_data()->append(reinterpret_cast<const char*>(&number), sizeof number);
    }
    return tensor;
}

void makeExternal(onnx::TensorProto& tensor, const std::string& location, std::uint64_t offset)
{
    for (const auto& [key, value] : {std::pair("location", location), std::pair("offset", std::to_string(offset))}) {
        onnx::StringStringEntryProto& entry = *tensor.add_external_data();
        entry.set_key(key);
        entry.set_value(value);
    }
    tensor.clear_raw_data();
    tensor.set_data_location(onnx::TensorProto::EXTERNAL);
}

std::shared_ptr<const Document> documentOf(const onnx::ModelProto& model)
{
    return std::make_shared<const Document>(must(readModel(model.SerializeAsString(), "model.onnx")));
}

Result<Path> saveCut(const Document& document, std::string_view flags, const Path& destination)
{
    return requestOf(document, flags).and_then([&](const Request& request) {
        return document.plan(request).and_then([&](const Plan& plan) {
            return saveCut(document, withBestShapes(document, request, plan), destination, {});
        });
    });
}

onnx::ModelProto cutOf(const onnx::ModelProto& model, std::string_view flags)
{
    const Scratch scratch;
    must(saveCut(*documentOf(model), flags, scratch / "cut.onnx"));
    return modelIn(scratch / "cut.onnx");
}

onnx::ModelProto modelIn(const Path& file)
{
    onnx::ModelProto model;
    if (!model.ParseFromString(bytesOf(file))) {
        throw std::runtime_error("the library cannot read what was saved");
    }
    return model;
}

std::string outlineOf(const onnx::GraphProto& graph)
{
    std::string text;
    for (const onnx::ValueInfoProto& input : graph.input()) {
        text += input.name() + " ";
    }
    text += "->";
    for (const onnx::ValueInfoProto& output : graph.output()) {
        text += " " + output.name();
    }
    for (const onnx::NodeProto& node : graph.node()) {
        text += fmt::format(" | {} = {}({})", fmt::join(node.output(), ", "), node.op_type(),
                            fmt::join(node.input(), ", "));
        for (const onnx::AttributeProto& attribute : node.attribute()) {
            text += attribute.has_g() ? fmt::format(" {{{}}}", outlineOf(attribute.g())) : "";
        }
    }
    return text;
}

ValueId valueNamed(const Document& document, std::string_view name)
{
    Diagnostics warnings;
    return must(document.names().findValue(name, Purpose::Target, warnings));
}

} // namespace shears::test
