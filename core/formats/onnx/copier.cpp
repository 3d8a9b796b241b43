#include "core/formats/onnx/copier.h"

#include "core/formats/onnx/skeleton.h"

namespace shears::onnx {

Patchwork Fields::joined() const
{
    Patchwork message;
    for (const auto& entry : m_fields) {
        message.append(entry.second);
    }
    return message;
}

void Copier::copyField(Message parent, const wire::Field& field, Fields& into)
{
    if (const Message kind = childOf(parent, field.number); kind == Message::Other || field.bytes.empty()) {
        into.addWhole(field);
    } else {
        into.add(field.number, copy(kind, field.bytes));
    }
}

Patchwork Copier::copy(Message kind, std::string_view record, std::string_view newName)
{
    if (kind == Message::Tensor) {
        return copyTensor(record, newName);
    }
    Fields fields;
    forEachField(record, [&](const wire::Field& field) {
        if (kind == Message::SparseTensor && field.number == proto::SparseTensorProto::kValuesFieldNumber) {
            fields.add(field.number, copyTensor(field.bytes, newName));
        } else {
            copyField(kind, field, fields);
        }
    });
    return fields.joined();
}

Patchwork Copier::copyTensor(std::string_view record, std::string_view newName)
{
    using Tensor = proto::TensorProto;
    const auto external = externalOf(record);
    const auto range = external ? rangeOf(*external, m_weights) : std::nullopt;
    Fields fields;
    forEachField(record, [&](const wire::Field& field) {
        const bool isPlace = field.number == Tensor::kExternalDataFieldNumber ||
                             field.number == Tensor::kDataLocationFieldNumber ||
                             field.number == Tensor::kRawDataFieldNumber;
        if (field.number == holeField) {
            const Hole hole = holeIn(field);
            fields.add(hole.number, Patchwork(hole.range));
        } else if (field.number == Tensor::kNameFieldNumber && !newName.empty()) {
            fields.add(field.number, newName);
        } else if (!range || !isPlace) {
            fields.addWhole(field);
        }
    });
    if (range) {
        place(*range, fields);
    } else if (external) {
        m_absentFiles.insert(external->location);
    }
    return fields.joined();
}

void Copier::place(const WeightRecord& range, Fields& into)
{
    const std::string location = m_dataFileFor(m_weights.sources[range.source].listedAs);
    if (location.empty() || range.size == 0) {
        into.add(proto::TensorProto::kRawDataFieldNumber, Patchwork(range));
        return;
    }
    const auto [offset, isNew] = m_offsets.try_emplace({range.source, range.offset, range.size});
    if (isNew) {
        // Runtimes map a large tensor into memory, which Windows does in steps of 64 KiB.
        const std::uint64_t step = range.size >= 1U << 20U ? 1U << 16U : 64;
        Patchwork& file = m_dataFiles[location];
        file.append(std::string((step - file.size() % step) % step, '\0'));
        offset->second = file.size();
        file.append(range);
    }
    proto::TensorProto reference;
    for (const auto& [key, value] :
         {std::pair("location", location), std::pair("offset", std::to_string(offset->second)),
          std::pair("length", std::to_string(range.size))}) {
        proto::StringStringEntryProto& entry = *reference.add_external_data();
        entry.set_key(key);
        entry.set_value(value);
    }
    reference.set_data_location(proto::TensorProto::EXTERNAL);
    forEachField(reference.SerializeAsString(), [&into](const wire::Field& field) { into.addWhole(field); });
}

} // namespace shears::onnx
