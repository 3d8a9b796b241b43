#include "core/convert/to_onnx/encoding.h"

#include "core/analysis/shapes/shapes.h"
#include "core/formats/locate.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/onnx/tensors.h"
#include "core/prune/naming.h"

namespace shears::to_onnx {
namespace {

namespace proto = ::onnx;

int irVersionFor(int opset)
{
    return opset < 12 ? 6 : opset < 15 ? 7 : opset < 19 ? 8 : opset < 21 ? 9 : 10;
}

void encodeSetting(const Setting& setting, proto::AttributeProto& attribute)
{
    attribute.set_name(std::string(setting.name));
    if (const auto* integer = std::get_if<std::int64_t>(&setting.value)) {
        attribute.set_type(proto::AttributeProto::INT);
        attribute.set_i(*integer);
    } else if (const auto* real = std::get_if<float>(&setting.value)) {
        attribute.set_type(proto::AttributeProto::FLOAT);
        attribute.set_f(*real);
    } else if (const auto* text = std::get_if<std::string>(&setting.value)) {
        attribute.set_type(proto::AttributeProto::STRING);
        attribute.set_s(*text);
    } else if (const auto* integers = std::get_if<Dims>(&setting.value)) {
        attribute.set_type(proto::AttributeProto::INTS);
        attribute.mutable_ints()->Add(integers->begin(), integers->end());
    } else {
        attribute.set_type(proto::AttributeProto::STRINGS);
        const auto& texts = std::get<std::vector<std::string>>(setting.value);
        attribute.mutable_strings()->Add(texts.begin(), texts.end());
    }
}

class Encoder {
public:
    Encoder(Builder& builder, const Model& source, const Program& program)
        : m_builder(builder),
          m_net(builder.net()),
          m_source(source),
          m_program(program),
          m_names(m_net.slots.size()),
          m_isStored(m_net.slots.size(), false)
    {
    }

    Result<Conversion> run(const ConversionGoal& goal) &&
    {
        m_model.set_ir_version(irVersionFor(m_net.opset));
        m_model.add_opset_import()->set_version(m_net.opset);
        m_model.set_producer_name("Shears");
        m_model.set_producer_version(SHEARS_VERSION);
        for (const auto& [key, text] : goal.metadata) {
            proto::StringStringEntryProto& entry = *m_model.add_metadata_props();
            entry.set_key(key);
            entry.set_value(text);
        }
        SHEARS_TRY(unlessRefused([this] { encodeTop(*m_model.mutable_graph()); }).map_error([](const Error& error) {
            return badWeight(error.message).value();
        }));
        const std::string stem =
            m_source.programFile.filename() == "__model__" ? "model" : stemOf(m_source.programFile);
        auto model = onnx::modelOf(m_model.SerializeAsString(),
                                   m_source.programFile.parent_path() / toPath(stem + ".onnx"), std::move(m_data));
        SHEARS_TRY(model);
        model->unpacked = m_source.unpacked;
        Conversion conversion{.model = std::move(*model)};
        for (const Op& op : conversion.model.program.ops) {
            conversion.origins.add(m_origins[std::string(op.name)]);
        }
        return conversion;
    }

private:
    void encodeTop(proto::GraphProto& graph)
    {
        const Graph top = m_net.graphs[topGraph];
        std::vector<std::pair<SlotId, std::string>> copies;
        for (std::size_t i = 0; i < top.parameters.size(); ++i) {
            m_names[top.parameters[i]] = m_pool.claim(std::string(m_program.inputs[i].name));
            declareEnd(*graph.add_input(), m_names[top.parameters[i]], top.parameters[i], m_program.inputs[i]);
        }
        for (std::size_t i = 0; i < top.results.size(); ++i) {
            const SlotId slot = top.results[i];
            const std::string_view wanted = m_program.outputs[i].name;
            const std::string name =
                m_names[slot] == wanted && !m_net.slots[slot].node ? m_names[slot] : m_pool.claim(std::string(wanted));
            if (m_names[slot].empty() && m_net.slots[slot].node) {
                m_names[slot] = name;
            } else if (m_names[slot] != name) {
                copies.emplace_back(slot, name);
            }
            declareEnd(*graph.add_output(), name, slot, m_program.outputs[i]);
        }
        // Of several writes of one variable, the last is the one that its name means.
        for (const NodeId node : top.nodes | std::views::reverse) {
            for (const SlotId output : m_net.nodes[node].outputs) {
                m_names[output] = m_names[output].empty() && !m_net.slots[output].name.empty()
                                      ? m_pool.claim(m_net.slots[output].name)
                                      : m_names[output];
            }
        }
        graph.set_name(stemOf(m_source.programFile));
        encodeNodes(top, graph);
        for (const auto& [slot, name] : copies) {
            proto::NodeProto& copy = *graph.add_node();
            copy.set_op_type("Identity");
            copy.add_input(nameOf(slot));
            copy.add_output(name);
        }
    }

    static proto::TypeProto::Tensor& declare(proto::ValueInfoProto& info, const std::string& name,
                                             const Outline& outline)
    {
        info.set_name(name);
        proto::TypeProto& type = outline.isSequence ? *info.mutable_type()->mutable_sequence_type()->mutable_elem_type()
                                                    : *info.mutable_type();
        type.mutable_tensor_type()->set_elem_type(onnx::codeOf(outline.dtype));
        return *type.mutable_tensor_type();
    }

    static void addShape(proto::TypeProto::Tensor& type, const Dims& dims)
    {
        proto::TensorShapeProto& shape = *type.mutable_shape();
        for (const std::int64_t size : dims) {
            proto::TensorShapeProto::Dimension& dimension = *shape.add_dim();
            if (isKnown(size)) {
                dimension.set_dim_value(size);
            }
        }
    }

    std::string_view symbolOf(ValueId value, std::size_t axis)
    {
        if (!m_shapes) {
            m_shapes = inferShapes(m_program);
        }
        const std::optional<Shape>& shape = m_shapes->facts[value].type.shape;
        return shape && axis < shape->size() ? (*shape)[axis].symbol : std::string_view();
    }

    void declareEnd(proto::ValueInfoProto& info, const std::string& name, SlotId slot, const Endpoint& end)
    {
        const Outline& outline = m_net.slots[slot].outline;
        proto::TypeProto::Tensor& type = declare(info, name, outline);
        const std::optional<Shape>& recorded = m_program.typeOf(end.value).shape;
        if (outline.isSequence || (!outline.dims && !recorded)) {
            return;
        }
        const Dims dims = outline.dims ? *outline.dims : Dims(recorded->size(), unknownSize);
        addShape(type, dims);
        const bool isOnlyInput = !m_net.slots[slot].node && m_program.inputs.size() == 1;
        const bool isImage = isOnlyInput && dims.size() == 4 && isKnown(dims[1]) && !isKnown(dims[3]);
        for (std::size_t axis = 0; axis < dims.size(); ++axis) {
            if (!isKnown(dims[axis])) {
                const std::string own =
                    isImage && axis > 1 ? (axis == 2 ? "height" : "width") : fmt::format("{}_{}", name, axis);
                const std::string_view inferred = symbolOf(end.value, axis);
                std::string& symbol = m_inferredSymbols[inferred];
                if (inferred.empty() || symbol.empty()) {
                    symbol = m_symbols.claim(isOnlyInput && axis == 0 ? "batch" : own);
                }
                type.mutable_shape()->mutable_dim(static_cast<int>(axis))->set_dim_param(symbol);
            }
        }
    }

    const std::string& nameOf(SlotId id)
    {
        static const std::string omitted;
        if (!id) {
            return omitted;
        }
        const Slot& slot = m_net.slots[id];
        if (m_names[id].empty()) {
            const std::string kind = slot.node ? lowerCase(m_net.nodes[slot.node].type) + "_result" : "constant";
            m_names[id] = m_pool.claim(!slot.name.empty()       ? slot.name
                                       : slot.weight != nullptr ? std::string(slot.weight->name) + ".reshaped"
                                                                : kind);
        }
        if (slot.isConstant() && !m_isStored[id]) {
            m_isStored[id] = true;
            store(id);
        }
        return m_names[id];
    }

    // This and encodeBody() call one another as deep as blocks are nested.
    void encodeNodes(const Graph& graph, proto::GraphProto& into)
    {
        for (const NodeId id : graph.nodes) {
            const Node& node = m_net.nodes[id];
            proto::NodeProto& made = *into.add_node();
            const std::string_view scope = node.origin ? m_program.ops[node.origin].scope : "";
            made.set_name(m_nodeNames.claim(
                fmt::format("{}{}", scope.size() > 1 && scope.ends_with('/') ? scope : "", node.type)));
            made.set_op_type(std::string(node.type));
            m_origins.emplace(made.name(), node.origin);
            for (const SlotId input : node.inputs) {
                made.add_input(nameOf(input));
            }
            for (const SlotId output : node.outputs) {
                made.add_output(nameOf(output));
            }
            for (const Setting& setting : node.settings) {
                encodeSetting(setting, *made.add_attribute());
            }
            for (const GraphId body : node.bodies) {
                proto::AttributeProto& attribute = *made.add_attribute();
                attribute.set_name(node.type == "Loop"           ? "body"
                                   : body == node.bodies.front() ? "then_branch"
                                                                 : "else_branch");
                attribute.set_type(proto::AttributeProto::GRAPH);
                attribute.mutable_g()->set_name(made.name() + "/" + attribute.name());
                encodeBody(m_net.graphs[body], *attribute.mutable_g());
            }
        }
    }

    void encodeBody(const Graph& graph, proto::GraphProto& into)
    {
        for (const SlotId parameter : graph.parameters) {
            const Outline& outline = m_net.slots[parameter].outline;
            proto::TypeProto::Tensor& type = declare(*into.add_input(), nameOf(parameter), outline);
            if (outline.dims && !outline.isSequence) {
                addShape(type, *outline.dims);
            }
        }
        encodeNodes(graph, into);
        for (const SlotId result : graph.results) {
            declare(*into.add_output(), nameOf(result), m_net.slots[result].outline);
        }
    }

    /// A large tensor refers to a source of its own, which saving then streams into the model or into its data file.
    void store(SlotId id)
    {
        constexpr std::uint64_t mostEmbedded = 1024;
        const Slot& slot = m_net.slots[id];
        proto::TensorProto& tensor = *m_model.mutable_graph()->add_initializer();
        tensor = onnx::emptyTensor({.dtype = slot.outline.dtype, .shape = shears::shapeOf(*slot.outline.dims)});
        tensor.set_name(m_names[id]);
        const std::uint64_t size =
            static_cast<std::uint64_t>(product(*slot.outline.dims)) * elementSize(slot.outline.dtype);
        if (slot.weight != nullptr && !m_source.weights.found()) {
            refer(tensor, "weights.data", std::exchange(m_absentSize, m_absentSize + size), size);
        } else if (slot.weight != nullptr && size > mostEmbedded) {
            const WeightRecord& record = recordOf(*slot.weight, size);
            const auto [location, isNew] = m_locations.try_emplace(record.source);
            location->second = isNew ? addSource(m_source.weights.sources[record.source]) : location->second;
            refer(tensor, location->second, record.offset + record.size - size, size);
        } else {
            const Tensor elements = *m_builder.elementsOf({m_builder, id});
            std::string bytes(reinterpret_cast<const char*>(elements.memory.get()), size);
            if (size > mostEmbedded) {
                refer(tensor,
                      addSource(
                          {.stamp = {.size = size}, .memory = std::make_shared<const std::string>(std::move(bytes))}),
                      0, size);
                m_net.slots[id].constant.memory.reset();
            } else {
                tensor.set_raw_data(std::move(bytes));
            }
        }
    }

    const WeightRecord& recordOf(const Variable& weight, std::uint64_t size) const
    {
        const Weights& weights = m_source.weights;
        const auto record = weights.records.find(weight.name);
        if (record != weights.records.end() && record->second.problem) {
            throw Refusal{weights.problems[*record->second.problem]};
        }
        require(record != weights.records.end() && record->second.payloadSize == size, "its weight {} cannot be read",
                quote(weight.name));
        return record->second;
    }

    std::string addSource(WeightSource source)
    {
        source.listedAs = fmt::format("weights-{:07}.data", m_data.size());
        return m_data.emplace_back(std::move(source)).listedAs;
    }

    static void refer(proto::TensorProto& tensor, const std::string& location, std::uint64_t offset, std::uint64_t size)
    {
        for (const auto& [key, value] :
             {std::pair("location", location), {"offset", std::to_string(offset)}, {"length", std::to_string(size)}}) {
            proto::StringStringEntryProto& entry = *tensor.add_external_data();
            entry.set_key(key);
            entry.set_value(value);
        }
        tensor.set_data_location(proto::TensorProto::EXTERNAL);
    }

    Builder& m_builder;
    Net& m_net;
    const Model& m_source;
    const Program& m_program;
    proto::ModelProto m_model;
    Table<SlotId, std::string> m_names;
    Table<SlotId, bool> m_isStored;
    NamePool m_pool;
    NamePool m_nodeNames;
    /// ONNX Runtime lets sizes of one name share their memory, so only sizes that are equal get the same.
    NamePool m_symbols;
    std::optional<Shapes> m_shapes;
    std::map<std::string_view, std::string> m_inferredSymbols;
    std::unordered_map<std::string, OpId> m_origins;
    std::vector<WeightSource> m_data;
    std::unordered_map<std::size_t, std::string> m_locations;
    std::uint64_t m_absentSize = 0;
};

} // namespace

Result<Conversion> encode(Builder& builder, const Model& source, const Program& program, const ConversionGoal& goal)
{
    return Encoder(builder, source, program).run(goal);
}

} // namespace shears::to_onnx
