#include "core/convert/to_onnx/fusion.h"

#include "core/convert/to_onnx/terms.h"
#include "core/tensor/channels.h"

namespace shears::to_onnx {
namespace {

/// Each channel is multiplied by its factor, and then gets its shift. Either may be absent.
struct Affine {
    Term factor;
    Term shift;
};

class Fuser {
public:
    explicit Fuser(Builder& builder) : m_builder(builder), m_net(builder.net()), m_readers(dropUnneeded(m_net)) {}

    void run()
    {
        for (const GraphId graph : m_net.graphs.ids()) {
            for (const NodeId node : std::vector(m_net.graphs[graph].nodes)) {
                for (std::size_t operand = 0; operand < std::min<std::size_t>(m_net.nodes[node].inputs.size(), 2);
                     ++operand) {
                    if (mergeIntoLayer(node, operand)) {
                        break;
                    }
                }
            }
        }
        for (const GraphId graph : m_net.graphs.ids()) {
            skipCopies(graph);
        }
        dropUnneeded(m_net);
    }

private:
    /// A value that a block gave twice needs no copy once the other result has gone.
    void skipCopies(GraphId id)
    {
        Graph& graph = m_net.graphs[id];
        for (SlotId& result : graph.results) {
            const Terms copied = Term(m_builder, result).operandsOf("Identity");
            const SlotId source = copied.empty() ? SlotId() : copied.front().id();
            if (source && m_net.slots[source].graph == id && std::ranges::count(graph.results, source) == 0 &&
                std::ranges::count(graph.parameters, source) == 0) {
                result = source;
            }
        }
    }

    Term operandOf(NodeId node, std::size_t position)
    {
        const std::vector<SlotId>& inputs = m_net.nodes[node].inputs;
        return position < inputs.size() ? Term(m_builder, inputs[position]) : Term();
    }

    bool hasOneReader(Term term) const { return !m_readers.contains(term.id()) || m_readers[term.id()] == 1; }

    bool mergeIntoLayer(NodeId node, std::size_t operand)
    {
        const Term data = operandOf(node, operand);
        const NodeId layer = data ? data.slot().node : NodeId();
        if (!layer || !hasOneReader(data) || m_net.nodes[layer].graph != m_net.nodes[node].graph) {
            return false;
        }
        const std::string_view type = m_net.nodes[layer].type;
        const bool isDense = type == "MatMul" && operandOf(layer, 0).rank() == 2 && operandOf(layer, 1).rank() == 2;
        if ((type != "Conv" && type != "ConvTranspose" && !isDense) || data.dtype() != DType::Float32 ||
            !isKnown(data.size(1))) {
            return false;
        }
        const Affine affine = affineOf(node, operand, data);
        if ((!affine.factor && !affine.shift) || (isDense && affine.factor) || !absorb(layer, affine)) {
            return false;
        }
        m_net.nodes[layer].type = isDense ? "Gemm" : type;
        m_net.nodes[layer].outputs = m_net.nodes[node].outputs;
        m_net.slots[m_net.nodes[layer].outputs.front()].node = layer;
        return true;
    }

    Affine affineOf(NodeId node, std::size_t operand, Term data)
    {
        const std::string_view type = m_net.nodes[node].type;
        if (type == "BatchNormalization" && operand == 0) {
            const double epsilon = settingOf<float>(m_net.nodes[node].settings, "epsilon");
            const Term factor = operandOf(node, 1) / apply("Sqrt", operandOf(node, 4) + epsilon);
            return {factor, operandOf(node, 2) - operandOf(node, 3) * factor};
        }
        const Term other = operandOf(node, 1 - operand);
        if ((type != "Add" && type != "Mul") || !other.isConstant() || other.rank() > data.rank()) {
            return {};
        }
        const Dims dims = padded(other.dims(), data.rank());
        const Term list = product(dims) == dims[1] ? expand(flatten(other), m_builder.list({data.size(1)})) : Term();
        return type == "Add" ? Affine{.shift = list} : Affine{.factor = list};
    }

    bool absorb(NodeId layer, const Affine& affine)
    {
        Term bias = operandOf(layer, 2);
        bias = bias && affine.factor ? bias * affine.factor : bias;
        bias = bias && affine.shift ? bias + affine.shift : bias ? bias : affine.shift;
        if (bias && !bias.isConstant()) {
            return false;
        }
        const Term filter = affine.factor ? scaledFilter(layer, affine.factor) : operandOf(layer, 1);
        if (filter) {
            m_net.nodes[layer].inputs = {operandOf(layer, 0).id(), filter.id()};
            m_net.nodes[layer].inputs.resize(bias ? 3 : 2, bias.id());
        }
        return static_cast<bool>(filter);
    }

    Term scaledFilter(NodeId layer, Term factor)
    {
        const Term filter = operandOf(layer, 1);
        const std::optional<Tensor> factors = m_builder.elementsOf(factor);
        const auto old =
            factors && hasOneReader(filter) ? m_builder.elementsOf(m_builder.loaded(filter)) : std::nullopt;
        if (!old) {
            return {};
        }
        // A transposed convolution has the channels of its result on the second axis, group by group.
        const bool isTransposed = m_net.nodes[layer].type == "ConvTranspose";
        const auto groups = isTransposed ? settingOf<std::int64_t>(m_net.nodes[layer].settings, "group", 1) : 1;
        const Term result = m_builder.constant(scaledByChannel(*old, isTransposed ? 1 : 0, factors->numbers(), groups));
        // It has other values now, so it must not pass for the old weight.
        const std::string name = filter.slot().name;
        result.slot().name = name.empty() || name.ends_with(".fused") ? name : name + ".fused";
        if (filter.slot().weight != nullptr) {
            filter.slot().constant = {};
        }
        return result;
    }

    Builder& m_builder;
    Net& m_net;
    Table<SlotId, int> m_readers;
};

} // namespace

void fuseLayers(Builder& builder)
{
    Fuser(builder).run();
}

} // namespace shears::to_onnx
