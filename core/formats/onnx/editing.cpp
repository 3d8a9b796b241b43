// What edits add to a model: weights, attributes and metadata.

#include "core/formats/onnx/node_view.h"
#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/tensors.h"
#include "core/ops/onnx.h"

#include <onnx/defs/schema.h>

namespace shears::onnx {

Status OnnxFormat::store(Model& model, VariableId id, const Tensor& contents) const
{
    Variable& variable = model.program.variables[id];
    variable.isWeight = variable.isPersistent = true;
    variable.type = {.dtype = contents.dtype, .shape = shapeOf(contents.dims)};
    proto::TensorProto tensor = emptyTensor(variable.type);
    // The writer finds what else the file says of a variable by the name in its record.
    tensor.set_name(std::string(variable.source.empty() ? variable.name : nameIn(asField(variable.source))));
    tensor.set_raw_data(contents.memory.get(), contents.byteCount());
    std::string record;
    wire::appendBytes(record, proto::GraphProto::kInitializerFieldNumber, tensor.SerializeAsString());
    variable.source = model.program.keep(std::move(record));
    model.weights.records[std::string(variable.name)] = {.payloadSize = contents.byteCount()};
    if (model.weights.absent.empty()) {
        model.weights.layout = Weights::Layout::Listed;
    }
    return {};
}

std::optional<std::pair<ItemType, bool>> OnnxFormat::possibleAttribute(const Op& op, std::string_view name) const
{
    using Record = proto::AttributeProto;
    static const std::map<Record::AttributeType, std::pair<ItemType, bool>> kinds{
        {Record::FLOAT, {ItemType::Float32, false}}, {Record::FLOATS, {ItemType::Float32, true}},
        {Record::INT, {ItemType::Int64, false}},     {Record::INTS, {ItemType::Int64, true}},
        {Record::STRING, {ItemType::Text, false}},   {Record::STRINGS, {ItemType::Text, true}}};
    // In later opsets than the library's, these attributes have become operands.
    if (op.version > newestLibraryOpset && (name == "axes" || op.type == "DFT")) {
        return std::nullopt;
    }
    const proto::OpSchema* schema = librarySchema(op.domain, op.type, op.version);
    if (schema == nullptr || !schema->attributes().contains(std::string(name))) {
        return std::nullopt;
    }
    const auto kind = kinds.find(schema->attributes().at(std::string(name)).type);
    return kind != kinds.end() ? std::optional(kind->second) : std::nullopt;
}

std::optional<std::map<std::string, std::string>> OnnxFormat::metadataOf(const Program& program) const
{
    using Entry = proto::StringStringEntryProto;
    std::map<std::string, std::string> entries;
    // A damaged entry does not keep a model from being looked at.
    std::ignore = unlessRefused([&] {
        for (const wire::Field& field : fieldsOf(program.source, proto::ModelProto::kMetadataPropsFieldNumber)) {
            entries[std::string(fieldOf(field.bytes, Entry::kKeyFieldNumber).bytes)] =
                fieldOf(field.bytes, Entry::kValueFieldNumber).bytes;
        }
    });
    return entries;
}

void OnnxFormat::setMetadata(Program& program, const std::map<std::string, std::string>& entries) const
{
    using Entry = proto::StringStringEntryProto;
    std::string model;
    std::ignore = wire::forEachField(program.source, [&](const wire::Field& field) {
        Entry old;
        if (field.number != proto::ModelProto::kMetadataPropsFieldNumber || !wire::parse(old, field.bytes) ||
            !entries.contains(old.key())) {
            model += field.whole;
        }
    });
    for (const auto& [key, text] : entries) {
        Entry entry;
        entry.set_key(key);
        entry.set_value(text);
        if (!text.empty()) {
            wire::appendBytes(model, proto::ModelProto::kMetadataPropsFieldNumber, entry.SerializeAsString());
        }
    }
    program.source = program.keep(std::move(model));
}

} // namespace shears::onnx
