#pragma once

#include "core/formats/onnx/onnx.h"
#include "core/formats/onnx/schema.h"

namespace shears::onnx {

/// A message that is put together in any order, and comes out in the order of its fields, as protobuf writes it.
class Fields {
public:
    void addWhole(const wire::Field& field) { m_fields[field.number].append(field.whole); }

    /// The content is text or a Patchwork.
    template <typename Content>
    void add(int number, const Content& content)
    {
        std::string header;
        wire::appendHeader(header, number, content.size());
        m_fields[number].append(header);
        m_fields[number].append(content);
    }

    Patchwork joined() const;

private:
    std::map<int, Patchwork> m_fields;
};

/// Copies records of the skeleton, and puts the elements of their tensors where they belong.
class Copier {
public:
    /// `dataFileFor` gives the new place of a data file's tensors; empty for the program's own file.
    Copier(const Weights& weights, std::function<std::string(const std::string&)> dataFileFor)
        : m_weights(weights), m_dataFileFor(std::move(dataFileFor))
    {
    }

    /// Adds a field of a message of the kind `parent`.
    void copyField(Message parent, const wire::Field& field, Fields& into);
    /// A dense or sparse tensor can be given another name.
    Patchwork copy(Message kind, std::string_view record, std::string_view newName = {});

    std::map<std::string, Patchwork> takeDataFiles() { return std::move(m_dataFiles); }
    const std::set<std::string>& absentFiles() const { return m_absentFiles; }

private:
    Patchwork copyTensor(std::string_view record, std::string_view newName);
    void place(const WeightRecord& range, Fields& into);

    const Weights& m_weights;
    std::function<std::string(const std::string&)> m_dataFileFor;
    std::map<std::string, Patchwork> m_dataFiles;
    std::set<std::string> m_absentFiles;
    /// Tensors that share their data still do so afterwards.
    std::map<std::tuple<std::size_t, std::uint64_t, std::uint64_t>, std::uint64_t> m_offsets;
};

} // namespace shears::onnx
