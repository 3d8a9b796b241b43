#include "core/convert/to_onnx/builder.h"

#include "core/convert/to_onnx/folding.h"
#include "core/tensor/convert.h"

#include <fmt/ranges.h>

namespace shears::to_onnx {
namespace {

std::string keyOf(const Node& node)
{
    std::string key(node.type);
    for (const SlotId input : node.inputs) {
        key += fmt::format(" {}", input.get());
    }
    for (const Setting& setting : node.settings) {
        key += std::visit([&](const auto& value) { return fmt::format(" {}={}", setting.name, value); }, setting.value);
    }
    return key;
}

} // namespace

Slot& Term::slot() const
{
    require(static_cast<bool>(m_id), "one of its inputs has no value");
    return m_builder->net().slots[m_id];
}

Dims Term::dims() const
{
    const std::optional<Dims>& dims = slot().outline.dims;
    require(dims.has_value(), "the rank of one of its inputs is not known");
    return *dims;
}

Terms Term::operandsOf(std::string_view type) const
{
    const NodeId node = slot().node;
    if (!node || m_builder->net().nodes[node].type != type) {
        return {};
    }
    return collect(m_builder->net().nodes[node].inputs, [this](SlotId input) { return Term(*m_builder, input); });
}

Builder::Builder(const Model& source, int opset) : m_source(source), m_loader(source), m_net{opset}
{
    m_net.graphs.add({});
}

void Builder::needOpset(int opset) const
{
    if (m_net.opset < opset) {
        throw LaterOpset{opset};
    }
}

Term Builder::declare(Outline outline)
{
    return {*this, m_net.slots.add({.outline = std::move(outline), .graph = m_graph})};
}

Term Builder::constant(const Tensor& tensor)
{
    const auto make = [&] {
        const SlotId id = m_net.slots.add({.graph = topGraph, .constant = tensor});
        m_net.slots[id].outline = {tensor.dtype, tensor.dims};
        return id;
    };
    constexpr std::size_t mostSharedBytes = 256;
    if (tensor.byteCount() > mostSharedBytes) {
        return {*this, make()};
    }
    const std::string_view bytes(reinterpret_cast<const char*>(tensor.memory.get()), tensor.byteCount());
    SlotId& shared = m_constants[tensor.description() + " " + std::string(bytes)];
    shared = shared ? shared : make();
    return {*this, shared};
}

Term Builder::number(double value, DType dtype)
{
    if (isIndex(dtype)) {
        const double most = dtype == DType::Int32 ? std::numeric_limits<std::int32_t>::max() : 9.2e18;
        value = std::clamp(value, -most, most);
    }
    return constant(converted(Tensor::of({}, std::vector{value}), dtype));
}

Term Builder::weight(const Variable& variable, Dims dims)
{
    return {*this, m_net.slots.add(
                       {.outline = {variable.type.dtype, std::move(dims)}, .graph = topGraph, .weight = &variable})};
}

std::optional<Tensor> Builder::elementsOf(Term term, std::int64_t most)
{
    Slot& slot = term.slot();
    if (!slot.constant.hasData() && slot.weight != nullptr && m_source.weights.found() &&
        product(term.dims()) <= most) {
        const auto tensor = m_loader.load(*slot.weight);
        require(tensor.has_value(), "its weight {} cannot be read", quote(slot.weight->name));
        slot.constant = tensor->reshaped(term.dims());
    }
    return slot.constant.hasData() ? std::optional(slot.constant) : std::nullopt;
}

Term Builder::loaded(Term term)
{
    elementsOf(term, std::numeric_limits<std::int64_t>::max());
    return term;
}

std::optional<Tensor> Builder::folded(std::string_view type, const Terms& inputs, const Outline& output,
                                      const Settings& settings)
{
    const auto isConstant = [](Term input) { return !input || input.isConstant(); };
    if (!output.dims || !isKnown(*output.dims) || output.isSequence || !std::ranges::all_of(inputs, isConstant) ||
        !canFold(type)) {
        return std::nullopt;
    }
    std::vector<Tensor> operands;
    std::int64_t count = 0;
    for (const Term input : inputs) {
        const std::optional<Tensor> operand = input ? elementsOf(input) : Tensor();
        if (!operand) {
            return std::nullopt;
        }
        count += operands.emplace_back(*operand).count();
    }
    if (product(*output.dims) > std::max(count, mostFolded)) {
        return std::nullopt;
    }
    // What cannot be computed is left to fail in the runtime, since it may lie in an arm that is never taken.
    const auto result = unlessRefused([&] { return fold(type, operands, settings, {output.dtype, *output.dims}); });
    return result ? std::optional(*result) : std::nullopt;
}

bool Builder::sees(GraphId graph) const
{
    GraphId around = m_graph;
    while (around && around != graph) {
        around = m_net.graphs[around].parent;
    }
    return static_cast<bool>(around);
}

Terms Builder::add(std::string_view type, const Terms& inputs, const std::vector<Outline>& outputs, Settings settings)
{
    Node node{type, collect(inputs, &Term::id), {}, std::move(settings), {}, m_graph, m_origin};
    while (!node.inputs.empty() && !node.inputs.back()) {
        node.inputs.pop_back();
    }
    NodeId& id = m_nodes[fmt::format("{} {}", keyOf(node), outputs.size())];
    if (!id || !sees(m_net.nodes[id].graph)) {
        id = m_net.nodes.add(std::move(node));
        m_net.graphs[m_graph].nodes.push_back(id);
        for (const Outline& output : outputs) {
            addResult(id, output);
        }
    }
    return collect(m_net.nodes[id].outputs, [this](SlotId output) { return Term(*this, output); });
}

Term Builder::add(std::string_view type, const Terms& inputs, const Outline& output, Settings settings)
{
    const std::optional<Tensor> result = folded(type, inputs, output, settings);
    return result ? constant(*result) : add(type, inputs, std::vector{output}, std::move(settings)).front();
}

GraphId Builder::enter()
{
    return m_graph = m_net.graphs.add({.parent = m_graph});
}

NodeId Builder::addOwner(std::string_view type, const Terms& inputs, std::vector<GraphId> bodies)
{
    const NodeId id = m_net.nodes.add({type, collect(inputs, &Term::id), {}, {}, std::move(bodies), m_graph, m_origin});
    m_net.graphs[m_graph].nodes.push_back(id);
    return id;
}

Term Builder::addResult(NodeId owner, Outline outline)
{
    const SlotId id =
        m_net.slots.add({.outline = std::move(outline), .graph = m_net.nodes[owner].graph, .node = owner});
    m_net.nodes[owner].outputs.push_back(id);
    return {*this, id};
}

} // namespace shears::to_onnx
