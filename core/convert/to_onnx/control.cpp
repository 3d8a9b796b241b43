#include "core/convert/to_onnx/control.h"

#include "core/formats/onnx/tensors.h"

namespace shears::to_onnx {
namespace {

/// Nothing ever reads its elements.
Term standInFor(Builder& builder, const Outline& outline)
{
    if (outline.isSequence) {
        return emptySequence(builder, outline.dtype);
    }
    Dims dims = outline.dims.value_or(Dims{0});
    std::ranges::replace(dims, unknownSize, 0);
    return expand(builder.number(0, outline.dtype), builder.list(dims));
}

/// Adds a result to the graph that is being made. It must come from a node of that graph, and be given only once.
void addYield(Term term)
{
    Builder& builder = term.builder();
    const Graph& graph = builder.net().graphs[builder.graph()];
    const bool isSequence = term.outline().isSequence;
    builder.needOpset(isSequence ? 13 : 0);
    if (term.slot().graph != builder.graph() || std::ranges::count(graph.results, term.id()) > 0 ||
        std::ranges::count(graph.parameters, term.id()) > 0) {
        builder.needOpset(isSequence ? 14 : 0);
        const NodeId copy = builder.addOwner("Identity", {term}, {});
        term = builder.addResult(copy, term.outline());
    }
    builder.net().graphs[builder.graph()].results.push_back(term.id());
}

} // namespace

Branch::Branch(Term condition, GraphId taken, GraphId other)
    : m_builder(&condition.builder()), m_node(m_builder->addOwner("If", {condition}, {taken, other}))
{
}

Term Branch::add(Term taken, Term other) const
{
    const Outline outline = eitherOf((taken ? taken : other).outline(), (other ? other : taken).outline());
    const GraphId present = m_builder->graph();
    for (std::size_t arm = 0; const Term result : {taken, other}) {
        m_builder->reenter(m_builder->net().nodes[m_node].bodies[arm++]);
        addYield(result ? result : standInFor(*m_builder, outline));
    }
    m_builder->reenter(present);
    return m_builder->addResult(m_node, outline);
}

Terms branch(Term condition, const std::function<Terms()>& taken, const std::function<Terms()>& other)
{
    Builder& builder = condition.builder();
    if (const auto decided = builder.elementsOf(condition)) {
        return decided->numbers().front() != 0 ? taken() : other();
    }
    const GraphId first = builder.enter();
    Terms results = taken();
    builder.leave();
    const GraphId second = builder.enter();
    const Terms others = other();
    builder.leave();
    const Branch made(condition, first, second);
    std::ranges::transform(results, others, results.begin(), std::bind_front(&Branch::add, &made));
    return results;
}

Loop::Loop(Builder& builder)
    : m_builder(builder),
      m_body(builder.enter()),
      m_iteration(builder.declare({DType::Int64, Dims()})),
      m_condition(builder.declare({DType::Bool, Dims()}))
{
    builder.net().graphs[m_body].parameters = {m_iteration.id(), m_condition.id()};
}

Term Loop::addState(const Outline& outline)
{
    const Term parameter = m_builder.declare(m_states.emplace_back(outline));
    m_builder.net().graphs[m_body].parameters.push_back(parameter.id());
    return parameter;
}

Terms Loop::finish(Term count, Term condition, Terms firstStates, Turn turn)
{
    addYield(turn.condition ? turn.condition : m_condition);
    std::ranges::for_each(turn.states, addYield);
    std::ranges::for_each(turn.collected, addYield);
    m_builder.leave();
    Terms inputs{count, condition ? condition : m_builder.number(1, DType::Bool)};
    for (std::size_t i = 0; i < m_states.size(); ++i) {
        inputs.push_back(firstStates[i] ? firstStates[i] : standInFor(m_builder, m_states[i]));
    }
    const NodeId node = m_builder.addOwner("Loop", inputs, {m_body});
    for (const SlotId parameter : m_builder.net().graphs[m_body].parameters) {
        m_builder.net().slots[parameter].node = node;
    }
    Terms results = collect(m_states, [&](const Outline& state) { return m_builder.addResult(node, state); });
    for (const Term one : turn.collected) {
        Dims dims = one.dims();
        dims.insert(dims.begin(), unknownSize);
        results.push_back(m_builder.addResult(node, {one.dtype(), dims}));
    }
    return results;
}

Terms repeat(Term count, Term condition, const Terms& states, const std::function<Turn(Term, const Terms&)>& body)
{
    Loop loop(states.front().builder());
    const Terms parameters = collect(states, [&loop](Term state) { return loop.addState(state.outline()); });
    return loop.finish(count, condition, states, body(loop.iteration(), parameters));
}

Term emptySequence(Builder& builder, DType dtype)
{
    return builder.add("SequenceEmpty", {}, Outline{dtype, {}, true}, {{"dtype", onnx::codeOf(dtype)}});
}

Term asCondition(Term x)
{
    return reshape(cast(x, DType::Bool), x.builder().list({}));
}

} // namespace shears::to_onnx
