#pragma once

#include "core/convert/to_onnx/graph.h"

#include <unordered_map>

namespace shears::to_onnx {

class Builder;

/// A value of the model that is being made. The functions of terms.h compute with it as with a tensor.
class Term {
public:
    Term() = default;
    Term(Builder& builder, SlotId id) : m_builder(&builder), m_id(id) {}

    explicit operator bool() const { return static_cast<bool>(m_id); }
    bool operator==(const Term&) const = default;

    Builder& builder() const { return *m_builder; }
    SlotId id() const { return m_id; }
    /// The reference lasts until the next value is made.
    Slot& slot() const;
    Outline outline() const { return slot().outline; }
    DType dtype() const { return slot().outline.dtype; }
    /// These refuse a value whose rank is not known.
    Dims dims() const;
    std::size_t rank() const { return dims().size(); }
    std::int64_t size(std::int64_t axis) const { return dims()[axisIn(axis, rank())]; }
    bool isConstant() const { return slot().isConstant(); }

    /// Gives the operands of the node that made it, if that has this type.
    std::vector<Term> operandsOf(std::string_view type) const;

private:
    Builder* m_builder = nullptr;
    SlotId m_id;
};

using Terms = std::vector<Term>;

/// This is thrown by a form that the model's opset cannot express.
struct LaterOpset {
    int opset = 0;
};

/// Adds nodes to a net. What can be computed from constants becomes a constant, and equal nodes are made once.
class Builder {
public:
    Builder(const Model& source, int opset);

    Net& net() { return m_net; }
    int opset() const { return m_net.opset; }
    void needOpset(int opset) const;
    /// The nodes that are added from now on stand for this op.
    void setOrigin(OpId op) { m_origin = op; }

    /// Makes a value that no node gives, in the graph that is being made.
    Term declare(Outline outline);
    Term constant(const Tensor& tensor);
    Term number(double value, DType dtype);
    Term list(const Dims& integers) { return constant(Tensor::of({std::ssize(integers)}, integers)); }
    Term weight(const Variable& variable, Dims dims);

    /// Gives the elements of a constant. A weight of more than `most` elements is left in its file.
    std::optional<Tensor> elementsOf(Term term, std::int64_t most = mostFolded);
    /// Reads a weight whatever its size, so that it folds.
    Term loaded(Term term);

    Terms add(std::string_view type, const Terms& inputs, const std::vector<Outline>& outputs, Settings settings = {});
    Term add(std::string_view type, const Terms& inputs, const Outline& output, Settings settings = {});

    /// Nodes go into a new graph within the present one, until that is left.
    GraphId enter();
    /// Goes back into a graph of a node that is there already.
    void reenter(GraphId graph) { m_graph = graph; }
    void leave() { m_graph = m_net.graphs[m_graph].parent; }
    GraphId graph() const { return m_graph; }
    /// Adds an If or a Loop, whose results are added one by one.
    NodeId addOwner(std::string_view type, const Terms& inputs, std::vector<GraphId> bodies);
    Term addResult(NodeId owner, Outline outline);

    /// Paddle squeezes an open size only where it is 1. If this is set, such a size is taken for 1, and the runtime
    /// stops where it is not. Otherwise the rank is left open, which few forms can go on from.
    bool fixesRanks = false;
    bool hasOpenedRank = false;

    /// Constants are folded up to this many elements, or any number that does not exceed their operands'.
    static constexpr std::int64_t mostFolded = 1 << 18;

private:
    std::optional<Tensor> folded(std::string_view type, const Terms& inputs, const Outline& output,
                                 const Settings& settings);
    bool sees(GraphId graph) const;

    const Model& m_source;
    WeightLoader m_loader;
    Net m_net;
    GraphId m_graph = topGraph;
    OpId m_origin;
    std::unordered_map<std::string, SlotId> m_constants;
    std::unordered_map<std::string, NodeId> m_nodes;
};

} // namespace shears::to_onnx
