#include "core/analysis/shapes/facts.h"
#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/formats/onnx/attributes.h"
#include "core/formats/onnx/copier.h"
#include "core/formats/onnx/graph_record.h"
#include "core/formats/onnx/tensors.h"

#include <deque>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace shears::onnx {
namespace {

using Graph = proto::GraphProto;
using Node = proto::NodeProto;
using Records = std::unordered_map<std::string_view, wire::Field>;

/// The local functions that the program's nodes call, and that those call in turn.
std::set<FunctionKey> calledFunctions(const Program& program)
{
    const std::map<FunctionKey, std::string_view> functions = functionsOf(program.source);
    std::set<FunctionKey> called;
    auto nodes = collect(program.ops, &Op::source);
    for (std::size_t next = 0; !functions.empty() && next < nodes.size(); ++next) {
        const auto function = functions.find(calledBy(nodes[next]));
        if (function != functions.end() && called.insert(function->first).second) {
            std::ranges::copy(recordsIn(Message::Function, function->second, Message::Node), std::back_inserter(nodes));
        }
    }
    return called;
}

/// What the file that was opened calls the variable.
std::string_view recordedName(const Variable& variable)
{
    return variable.source.empty() ? variable.name : nameIn(asField(variable.source));
}

/// What the variables are called in the saved file, where an input or output is the value of its name.
class SavedNames {
public:
    explicit SavedNames(const Program& program)
    {
        for (const Variable& variable : program.variables) {
            m_names.add(variable.name);
            m_taken.insert(variable.name);
        }
        std::unordered_map<std::string_view, VariableId> ends;
        Table<VariableId, bool> isEnd(program.variables.size(), false);
        for (const auto* list : {&program.inputs, &program.outputs}) {
            for (const Endpoint& end : *list) {
                const VariableId variable = program.values[end.value].variable;
                const bool isNamed = isEnd[variable] || program.variables[variable].isWeight;
                m_names[variable] = isNamed ? m_names[variable] : end.name;
                isEnd[variable] = isEnd[variable] || m_names[variable] == end.name;
                ends.emplace(end.name, m_names[variable] == end.name ? variable : VariableId());
                m_taken.insert(end.name);
            }
        }
        const Positions<std::string_view> inputs = positionsBy(program.inputs, &Endpoint::name);
        for (const VariableId id : program.variables.ids()) {
            const Variable& variable = program.variables[id];
            if (m_names[id].empty()) {
                m_names[id] = unused(recordedName(variable));
                continue;
            }
            const auto end = ends.find(m_names[id]);
            if (end == ends.end() || end->second == id) {
                continue;
            }
            // A block may use a name that the graph around it defines later, but not once that has become an input.
            const Variable* other = end->second ? &program.variables[end->second] : nullptr;
            const bool wasSo = variable.block != topBlock && other != nullptr && recordedName(*other) == m_names[id] &&
                               (asField(other->source).number == proto::GraphProto::kInputFieldNumber ||
                                !inputs.contains(m_names[id]));
            m_names[id] = wasSo ? m_names[id] : unused(m_names[id]);
        }
    }

    /// The name of an omitted entry is empty.
    std::string_view operator[](VariableId variable) const { return variable ? m_names[variable] : ""; }

private:
    std::string_view unused(std::string_view name)
    {
        std::string& made = m_made.emplace_back();
        for (int suffix = 1; made.empty() || m_taken.contains(made); ++suffix) {
            made = fmt::format("{}_{}", name.empty() ? "value" : name, suffix);
        }
        return *m_taken.insert(made).first;
    }

    Table<VariableId, std::string_view> m_names;
    std::unordered_set<std::string_view> m_taken;
    std::deque<std::string> m_made;
};

class Writer {
public:
    Writer(const Program& program, Copier copier)
        : m_program(program),
          m_copier(std::move(copier)),
          m_names(program),
          m_isEnd(program.variables.size(), false),
          m_byRecordedName(program.blocks.size())
    {
        for (const auto* ends : {&program.inputs, &program.outputs}) {
            for (const Endpoint& end : *ends) {
                m_isEnd[program.values[end.value].variable] = true;
            }
        }
        for (const BlockId block : program.blocks.ids()) {
            for (const auto* list : {&program.blocks[block].variables, &program.blocks[block].parameters}) {
                for (const VariableId id : *list) {
                    if (const Variable& variable = program.variables[id]; !variable.name.empty()) {
                        m_byRecordedName[block].emplace(recordedName(variable), id);
                    }
                }
            }
        }
    }

    Files write()
    {
        const std::set<FunctionKey> called = calledFunctions(m_program);
        Fields model;
        forEachField(m_program.source, [&](const wire::Field& field) {
            const Message kind = childOf(Message::Model, field.number);
            const bool isDead =
                kind == Message::Training || (kind == Message::Function && !called.contains(keyOf(field.bytes)));
            if (kind == Message::Graph) {
                model.add(field.number, graphOf(topBlock));
            } else if (!isDead || !m_program.isPruned) {
                m_copier.copyField(Message::Model, field, model);
            }
        });
        if (lacksOpsetForCopies()) {
            proto::OperatorSetIdProto opset;
            opset.set_version(13);
            model.add(proto::ModelProto::kOpsetImportFieldNumber, opset.SerializeAsString());
        }
        return {model.joined(), m_copier.takeDataFiles(), m_copier.absentFiles()};
    }

private:
    /// A model of `ai.onnx.ml` alone need not import the domain of Identity.
    bool lacksOpsetForCopies() const
    {
        const auto isCopy = [this](const Endpoint& output) {
            return m_names[m_program.values[output.value].variable] != output.name;
        };
        const auto isDefault = [](const wire::Field& opset) {
            return domainNamed(fieldOf(opset.bytes, proto::OperatorSetIdProto::kDomainFieldNumber).bytes) ==
                   defaultDomain;
        };
        const std::vector<wire::Field> opsets = fieldsOf(m_program.source, proto::ModelProto::kOpsetImportFieldNumber);
        return !opsets.empty() && std::ranges::none_of(opsets, isDefault) &&
               std::ranges::any_of(m_program.outputs, isCopy);
    }

    /// The variable that the source's `name` meant in a block; none if it is gone.
    VariableId find(BlockId block, std::string_view name) const
    {
        for (; block; block = m_program.blocks[block].parent) {
            if (const auto found = m_byRecordedName[block].find(name); found != m_byRecordedName[block].end()) {
                return found->second;
            }
        }
        return {};
    }

    // This and nodeOf() call one another as deep as blocks are nested.
    Patchwork graphOf(BlockId id)
    {
        const Block& block = m_program.blocks[id];
        const GraphRecord old = GraphRecord::ofGraph(block.source);
        Fields graph;
        for (const VariableId weight : block.variables) {
            const Variable& variable = m_program.variables[weight];
            if (const wire::Field record = variable.isWeight ? asField(variable.source) : wire::Field();
                record.number != 0) {
                graph.add(record.number,
                          m_copier.copy(childOf(Message::Graph, record.number), record.bytes, m_names[weight]));
            }
        }
        for (const OpId op : block.ops) {
            if (m_program.ops[op].kind == OpKind::Compute) {
                graph.add(Graph::kNodeFieldNumber, nodeOf(m_program.ops[op]));
            }
        }
        addInputs(id, old, graph);
        addOutputs(id, old, graph);
        addValueInfos(id, old, graph);
        forEachField(block.source, [&](const wire::Field& field) {
            if (field.number == Graph::kQuantizationAnnotationFieldNumber) {
                addAnnotation(id, field, graph);
            } else if (childOf(Message::Graph, field.number) == Message::Other &&
                       (field.number < Graph::kInputFieldNumber || field.number > Graph::kValueInfoFieldNumber)) {
                graph.addWhole(field);
            }
        });
        return graph.joined();
    }

    Patchwork nodeOf(const Op& op)
    {
        Fields node;
        for (const Input& input : op.inputs) {
            node.add(Node::kInputFieldNumber, m_names[input.variable]);
        }
        for (const Output& output : op.outputs) {
            node.add(Node::kOutputFieldNumber, m_names[output.variable]);
        }
        if (op.source.empty()) {
            node.add(Node::kOpTypeFieldNumber, op.type == "assign" ? "Identity" : op.type);
        }
        bool hasName = !op.name.empty();
        std::vector<Attribute> changes = op.changes;
        std::span<const BlockId> blocks = op.blocks;
        forEachField(op.source, [&](const wire::Field& field) {
            if (field.number == Node::kAttributeFieldNumber) {
                addAttribute(field.bytes, changes, blocks, node);
            } else if (field.number == Node::kNameFieldNumber) {
                hasName = true;
            } else if (field.number != Node::kInputFieldNumber && field.number != Node::kOutputFieldNumber) {
                node.addWhole(field);
            }
        });
        if (hasName) {
            node.add(Node::kNameFieldNumber, op.name);
        }
        for (const Attribute& added : changes) {
            proto::AttributeProto attribute;
            encodeAttribute(added, attribute);
            node.add(Node::kAttributeFieldNumber, attribute.SerializeAsString());
        }
        return node.joined();
    }

    /// Takes what it uses from `changes` and `blocks`.
    void addAttribute(std::string_view record, std::vector<Attribute>& changes, std::span<const BlockId>& blocks,
                      Fields& node)
    {
        const std::string_view name = fieldOf(record, proto::AttributeProto::kNameFieldNumber).bytes;
        if (const auto change = std::ranges::find(changes, name, &Attribute::name); change != changes.end()) {
            proto::AttributeProto attribute = attributeIn(record);
            encodeAttribute(*change, attribute);
            // The checker takes an empty list for a missing value.
            if (!change->items.empty() || !name.starts_with("scan_output_")) {
                node.add(Node::kAttributeFieldNumber, attribute.SerializeAsString());
            }
            changes.erase(change);
            return;
        }
        Fields attribute;
        forEachField(record, [&](const wire::Field& field) {
            if (childOf(Message::Attribute, field.number) == Message::Graph && !blocks.empty()) {
                attribute.add(field.number, graphOf(blocks.front()));
                blocks = blocks.subspan(1);
            } else {
                m_copier.copyField(Message::Attribute, field, attribute);
            }
        });
        node.add(Node::kAttributeFieldNumber, attribute.joined());
    }

    static Records byName(const std::vector<GraphRecord::Named>& list)
    {
        Records records;
        for (const auto& [name, record] : list) {
            records.emplace(name, record);
        }
        return records;
    }

    /// The variable's entry in `records`, or else its own declaration, or else nothing.
    wire::Field recordFor(VariableId id, const Records& records) const
    {
        const Variable& variable = m_program.variables[id];
        if (const auto found = records.find(recordedName(variable)); found != records.end()) {
            return found->second;
        }
        const wire::Field own = asField(variable.source);
        return own.number >= Graph::kInputFieldNumber && own.number <= Graph::kValueInfoFieldNumber ? own
                                                                                                    : wire::Field();
    }

    /// The model's ends state all that is known of their types. Elsewhere only what the file stated is kept true.
    std::string declaration(VariableId id, std::string_view name, const wire::Field& record, bool isEnd) const
    {
        const Variable& variable = m_program.variables[id];
        const Type stated = typeIn(record);
        const bool isContradicted = !upholds(variable.type.shape, stated.shape) ||
                                    (stated.dtype != DType::Unknown && stated.dtype != variable.type.dtype);
        const bool isRefined = stated.shape && variable.type != typeIn(asField(variable.source));
        const bool isRetyped = stated != variable.type && (isEnd || record.number == 0 || isContradicted || isRefined);
        if (!isRetyped && nameIn(record) == name) {
            return std::string(record.bytes);
        }
        auto info = parsed<proto::ValueInfoProto>(record.bytes);
        info.set_name(std::string(name));
        if (isRetyped) {
            encodeType(variable.type, *info.mutable_type());
        }
        if (info.type().ByteSizeLong() == 0) {
            info.clear_type();
        }
        return info.SerializeAsString();
    }

    /// Initializers that were listed as inputs still are, and stand where they stood.
    void addInputs(BlockId block, const GraphRecord& old, Fields& graph) const
    {
        std::vector<VariableId> inputs = m_program.blocks[block].parameters;
        if (block == topBlock) {
            inputs.resize(m_program.inputs.size());
            std::ranges::transform(m_program.inputs, inputs.begin(),
                                   [this](const Endpoint& input) { return m_program.values[input.value].variable; });
        }
        const Records records = byName(old.inputs);
        const Records initializers = byName(old.initializers);
        const OpId owner = m_program.blocks[block].owner;
        const bool isBranch = owner && m_program.ops[owner].control == Control::Branch;
        std::size_t next = 0;
        const auto addNext = [&] {
            const VariableId input = inputs[next++];
            graph.add(Graph::kInputFieldNumber,
                      declaration(input, m_names[input], recordFor(input, records), block == topBlock));
        };
        for (const auto& [name, record] : old.inputs) {
            const VariableId weight = initializers.contains(name) ? find(block, name) : VariableId();
            if (weight && m_program.variables[weight].isWeight && m_program.variables[weight].block == block) {
                graph.add(Graph::kInputFieldNumber, declaration(weight, m_names[weight], record, false));
            } else if (const VariableId captured = isBranch ? find(block, name) : VariableId()) {
                graph.add(Graph::kInputFieldNumber, declaration(captured, m_names[captured], record, false));
            } else if (!initializers.contains(name) && next < inputs.size()) {
                addNext();
            }
        }
        while (next < inputs.size()) {
            addNext();
        }
        // The first versions list every initializer, also one that has come out of another block.
        constexpr std::uint64_t lastListingAll = 3;
        if (block == topBlock &&
            fieldOf(m_program.source, proto::ModelProto::kIrVersionFieldNumber).integer <= lastListingAll) {
            for (const VariableId id : m_program.blocks[block].variables) {
                if (m_program.variables[id].isWeight && !initializers.contains(recordedName(m_program.variables[id]))) {
                    graph.add(Graph::kInputFieldNumber, declaration(id, m_names[id], {}, true));
                }
            }
        }
    }

    void addOutputs(BlockId block, const GraphRecord& old, Fields& graph) const
    {
        const Records records = byName(old.outputs);
        if (block != topBlock) {
            for (const Input& output : m_program.ops[m_program.yieldOf(block)].inputs) {
                graph.add(Graph::kOutputFieldNumber, declaration(output.variable, m_names[output.variable],
                                                                 recordFor(output.variable, records), false));
            }
            return;
        }
        for (const Endpoint& output : m_program.outputs) {
            const VariableId variable = m_program.values[output.value].variable;
            if (m_names[variable] != output.name) {
                Fields copy;
                copy.add(Node::kInputFieldNumber, m_names[variable]);
                copy.add(Node::kOutputFieldNumber, output.name);
                copy.add(Node::kOpTypeFieldNumber, std::string_view("Identity"));
                graph.add(Graph::kNodeFieldNumber, copy.joined());
            }
            graph.add(Graph::kOutputFieldNumber,
                      declaration(variable, output.name, recordFor(variable, records), true));
        }
    }

    void addValueInfos(BlockId block, const GraphRecord& old, Fields& graph) const
    {
        const Records inputs = byName(old.inputs);
        const Records outputs = byName(old.outputs);
        for (const auto& [name, record] : old.valueInfos) {
            const VariableId variable = find(block, name);
            const bool isNewEnd =
                block == topBlock && variable && m_isEnd[variable] && !inputs.contains(name) && !outputs.contains(name);
            if (variable && !isNewEnd) {
                graph.add(record.number, declaration(variable, m_names[variable], record, false));
            } else if (!variable && !m_program.isPruned) {
                graph.addWhole(record);
            }
        }
    }

    /// It names a tensor and that tensor's scale and zero point, and goes if any of them does.
    void addAnnotation(BlockId block, const wire::Field& record, Fields& graph) const
    {
        auto annotation = parsed<proto::TensorAnnotation>(record.bytes);
        bool isWhole = true;
        const auto follow = [&](std::string& name) {
            const VariableId variable = find(block, name);
            isWhole = isWhole && variable;
            name = variable ? std::string(m_names[variable]) : name;
        };
        follow(*annotation.mutable_tensor_name());
        for (proto::StringStringEntryProto& entry : *annotation.mutable_quant_parameter_tensor_names()) {
            follow(*entry.mutable_value());
        }
        if (isWhole || !m_program.isPruned) {
            graph.add(record.number, annotation.SerializeAsString());
        }
    }

    const Program& m_program;
    Copier m_copier;
    SavedNames m_names;
    Table<VariableId, bool> m_isEnd;
    Table<BlockId, std::unordered_map<std::string_view, VariableId>> m_byRecordedName;
};

} // namespace

Result<Files> write(const Program& program, const Weights& weights, const DataPlacement& placement)
{
    const auto attempt = [&](const std::string& dataFile) {
        const auto dataFileFor = [&](const std::string& old) { return placement.isAsListed ? old : dataFile; };
        return Writer(program, Copier(weights, dataFileFor)).write();
    };
    return unlessRefused([&] {
        Files files = attempt({});
        if (files.program.size() > placement.largestEmbedding && !placement.isAsListed) {
            files = attempt(placement.dataFile);
        }
        require(files.program.size() <= largestFile, "it would have {}, which is more than protobuf can read",
                byteSize(files.program.size()));
        return files;
    });
}

} // namespace shears::onnx
