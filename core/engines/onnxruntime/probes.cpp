#include "core/engines/onnxruntime/probes.h"

#include "core/formats/file_format.h"
#include "core/formats/onnx/tensors.h"
#include "core/prune/apply.h"

#include <re2/re2.h>

#include <fstream>

namespace shears::engines {
namespace {

namespace proto = ::onnx;

constexpr const char* nodeName = "shears_op_(\\d+)_";

/// No real tensor has these sizes.
Dims placeholderDims()
{
    return {0, 7, 0, 7, 0, 7, 0};
}

class Prober {
public:
    Prober(const Program& program, const Program& cut, const Probes& probes, ProbedModel& names)
        : m_program(program), m_probes(probes), m_names(names)
    {
        for (const Op& op : cut.ops) {
            if (const OpId original = opNamedIn(std::string(op.name))) {
                m_results[original] = collect(op.outputs, [&](const Output& output) {
                    return output.variable ? resultNamed(original, cut.variables[output.variable].name) : ValueId();
                });
            }
        }
    }

    void rewrite(proto::GraphProto& graph)
    {
        dropSpoiled(graph);
        for (const auto& [value, name] : rewriteGraph(graph, true)) {
            m_names.watched.emplace(value, name);
            if (std::ranges::count(m_names.outputs, name) == 0) {
                graph.add_output()->set_name(name);
            }
        }
    }

private:
    using Watched = std::vector<std::pair<ValueId, std::string>>;
    using Nodes = google::protobuf::RepeatedPtrField<proto::NodeProto>;

    ValueId resultNamed(OpId op, std::string_view name) const
    {
        const std::vector<Output>& outputs = m_program.ops[op].outputs;
        const auto isNamedSo = [&](const Output& output) {
            return output.variable && m_program.variables[output.variable].name == name;
        };
        const auto found = std::ranges::find_if(outputs, isNamedSo);
        return found == outputs.end() ? ValueId() : found->value;
    }

    std::string newName() { return fmt::format("shears_probe_{}", m_count++); }

    void dropSpoiled(proto::GraphProto& graph)
    {
        std::set<std::string> lost;
        const auto goes = [&](const proto::NodeProto& node) {
            const bool isSpoiled = m_probes.spoiled.contains(opNamedIn(node.name())) ||
                                   (node.input_size() == 1 && lost.contains(node.input(0)));
            lost.insert(node.output().begin(), isSpoiled ? node.output().end() : node.output().begin());
            return isSpoiled;
        };
        Nodes& nodes = *graph.mutable_node();
        nodes.erase(std::remove_if(nodes.begin(), nodes.end(), goes), nodes.end());
        auto& outputs = *graph.mutable_output();
        for (const proto::ValueInfoProto& output : outputs) {
            m_names.outputs.push_back(lost.contains(output.name()) ? "" : output.name());
        }
        outputs.erase(std::remove_if(outputs.begin(), outputs.end(),
                                     [&](const auto& output) { return lost.contains(output.name()); }),
                      outputs.end());
    }

    std::string addConstant(Nodes& nodes, DType dtype, const Dims& dims, std::string bytes = {})
    {
        proto::NodeProto& node = *nodes.Add();
        node.set_op_type("Constant");
        node.add_output(newName());
        proto::AttributeProto& value = *node.add_attribute();
        value.set_name("value");
        value.set_type(proto::AttributeProto::TENSOR);
        *value.mutable_t() = onnx::emptyTensor({.dtype = dtype, .shape = shapeOf(dims)});
        value.mutable_t()->set_raw_data(std::move(bytes));
        return node.output(0);
    }

    static void declare(proto::ValueInfoProto& info, const std::string& name, DType dtype)
    {
        info.set_name(name);
        info.mutable_type()->mutable_tensor_type()->set_elem_type(onnx::codeOf(dtype));
    }

    /// The copy keeps a value from being a result twice.
    void addResult(proto::GraphProto& graph, const std::string& name, DType dtype, int position)
    {
        proto::NodeProto& copy = *graph.add_node();
        copy.set_op_type("Identity");
        copy.add_input(name);
        copy.add_output(newName());
        declare(*graph.add_output(), copy.output(0), dtype);
        auto& results = *graph.mutable_output();
        std::rotate(results.begin() + position, results.end() - 1, results.end());
    }

    // This and handOut() call one another as deep as blocks are nested.
    Watched rewriteGraph(proto::GraphProto& graph, bool isTop)
    {
        Watched watched;
        Nodes nodes;
        for (proto::NodeProto& node : *graph.mutable_node()) {
            const OpId op = opNamedIn(node.name());
            for (int i = 0; i < std::min<int>(node.output_size(), static_cast<int>(m_results[op].size())); ++i) {
                const ValueId value = m_results[op][static_cast<std::size_t>(i)];
                if (isTop && m_probes.replaced.contains(value)) {
                    declare(*graph.add_input(), m_names.replaced[value] = node.output(i),
                            m_program.typeOf(value).dtype);
                    node.set_output(i, newName());
                }
                if (m_probes.watched.contains(value)) {
                    watched.emplace_back(value, node.output(i));
                }
            }
            if (const auto forced = m_probes.forced.find(op); forced != m_probes.forced.end()) {
                force(node, forced->second, nodes);
            }
            if (op && node.domain().empty() && (node.op_type() == "If" || node.op_type() == "Loop")) {
                handOut(node, nodes, watched);
            }
            *nodes.Add() = std::move(node);
        }
        graph.mutable_node()->Swap(&nodes);
        return watched;
    }

    void force(proto::NodeProto& node, bool choice, Nodes& before)
    {
        const std::string condition = addConstant(before, DType::Bool, {}, std::string(1, choice ? '\1' : '\0'));
        if (node.op_type() == "If") {
            node.set_input(0, condition);
        } else if (node.op_type() == "Loop" && node.input_size() > 1) {
            node.set_input(
                0, addConstant(before, DType::Int64, {}, std::string("\1\0\0\0\0\0\0\0", sizeof(std::int64_t))));
            node.set_input(1, condition);
        }
    }

    /// A value of an arm becomes a result of its If, and one of a body a state of its Loop.
    void handOut(proto::NodeProto& owner, Nodes& before, Watched& watched)
    {
        std::vector<std::pair<proto::GraphProto*, Watched>> blocks;
        for (proto::AttributeProto& attribute : *owner.mutable_attribute()) {
            if (attribute.has_g()) {
                blocks.emplace_back(attribute.mutable_g(), rewriteGraph(*attribute.mutable_g(), false));
            }
        }
        const bool isLoop = owner.op_type() == "Loop";
        for (const auto& [block, inner] : blocks) {
            for (const auto& [value, name] : inner) {
                const Type& type = m_program.typeOf(value);
                if (type.kind != TypeKind::Tensor || elementSize(type.dtype) == 0 ||
                    (isLoop && owner.input_size() < 2)) {
                    continue;
                }
                const int position = isLoop ? owner.input_size() - 2 : owner.output_size();
                for (proto::GraphProto* each : blocks | std::views::keys) {
                    const std::string given =
                        each == block ? name : addConstant(*each->mutable_node(), type.dtype, placeholderDims());
                    addResult(*each, given, type.dtype, position + (isLoop ? 1 : 0));
                }
                if (isLoop) {
                    owner.add_input(addConstant(before, type.dtype, placeholderDims()));
                    declare(*block->add_input(), newName(), type.dtype);
                }
                owner.add_output(watched.emplace_back(value, newName()).second);
                auto& results = *owner.mutable_output();
                std::rotate(results.begin() + position, results.end() - 1, results.end());
            }
        }
    }

    const Program& m_program;
    const Probes& m_probes;
    ProbedModel& m_names;
    /// For each node, the document's values that its outputs are.
    std::unordered_map<OpId, std::vector<ValueId>> m_results;
    std::size_t m_count = 0;
};

Status writeContent(const Path& file, const Patchwork& content, const Weights& weights)
{
    std::ofstream stream(file, std::ios::binary);
    return readPieces(content, weights, [&](std::string_view piece) -> Status {
        return stream.write(piece.data(), std::ssize(piece)) ? Status() : fail("Cannot write {}.", quotePath(file));
    });
}

} // namespace

Result<ProbedModel> writeProbed(const Document& document, const Plan& plan, const Probes& probes, const Path& folder)
{
    Program named = document.program();
    for (const OpId op : named.ops.ids()) {
        named.ops[op].name = named.keep(fmt::format("shears_op_{}_", op.get()));
    }
    const auto cut = applyPlan(named, plan);
    if (!cut) {
        return tl::unexpected(document.inFile(cut.error()));
    }
    ProbedModel probed{folder / "model.onnx",
                       collect(cut->inputs, [](const Endpoint& input) { return std::string(input.name); })};
    const auto files = formatOf(*cut).write(document.model(), *cut, {probed.file});
    SHEARS_TRY(files);
    for (const auto& [name, content] : files->weights) {
        SHEARS_TRY(writeContent(folder / name, content, document.model().weights));
    }
    std::string bytes;
    SHEARS_TRY(readPieces(files->program, document.model().weights, [&bytes](std::string_view piece) {
        bytes += piece;
        return Status();
    }));
    proto::ModelProto model;
    if (!model.ParseFromString(std::exchange(bytes, {}))) {
        return tl::unexpected(document.inFile({say("it is damaged")}));
    }
    Prober(document.program(), *cut, probes, probed).rewrite(*model.mutable_graph());
    std::ofstream stream(probed.file, std::ios::binary);
    if (!model.SerializeToOstream(&stream) || !stream.flush()) {
        return fail("Cannot write {}.", quotePath(probed.file));
    }
    return probed;
}

OpId opNamedIn(const std::string& text)
{
    static const RE2 pattern(nodeName);
    OpId last;
    re2::StringPiece rest(text);
    for (std::size_t number = 0; RE2::FindAndConsume(&rest, pattern, &number);) {
        last = OpId(number);
    }
    return last;
}

std::string withoutNodeNames(const std::string& text)
{
    // What comes before the last of these only says where the node lies, and a path leads into the runtime's sources.
    static const RE2 lead(R"((?s)^.*(Status Message: |\[\w+Error\] |failed:\s?))");
    static const RE2 place(R"(\S+\.(cc|h|cpp):\d+ [^(]*\(.*?\)( const)?( \[[^\]]*\])? )");
    std::string plain = text;
    RE2::Replace(&plain, lead, "");
    RE2::GlobalReplace(&plain, place, "");
    RE2::GlobalReplace(&plain, nodeName, "");
    plain.erase(plain.find_last_not_of(". \n") + 1);
    return plain;
}

bool isPlaceholder(const Datum& datum)
{
    return datum.tensor.dims == placeholderDims();
}

} // namespace shears::engines
