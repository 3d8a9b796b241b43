#include "core/tables/use.h"

#include "core/program/format.h"
#include "core/tables/rules.h"

#include <algorithm>
#include <unordered_set>

namespace shears::backends {
namespace {

Atoms flag(bool isTrue)
{
    return {isTrue ? 1.0 : 0.0};
}

Atoms text(std::string_view words)
{
    return {std::string(words)};
}

Atom atomOfScalar(const Scalar& scalar)
{
    return std::visit(
        []<typename T>(const T& value) -> Atom {
            if constexpr (std::is_arithmetic_v<T>) {
                return static_cast<double>(value);
            } else {
                return value;
            }
        },
        scalar);
}

Atoms sizesOf(const std::optional<Shape>& shape)
{
    return collect(shape.value_or(Shape()), [](const Dimension& dimension) {
        return dimension.size < 0 ? Atom() : Atom(static_cast<double>(dimension.size));
    });
}

Atoms rankOf(const std::optional<Shape>& shape)
{
    return shape ? Atoms{static_cast<double>(shape->size())} : Atoms();
}

void append(Atoms& all, const Atoms& more)
{
    all.insert(all.end(), more.begin(), more.end());
}

} // namespace

Use::Use(const Knowledge& knowledge, OpId op)
    : m_knowledge(knowledge),
      m_program(knowledge.program()),
      m_id(op),
      m_op(m_program.ops[op]),
      m_attributes(m_program.attributes(op))
{
}

const Port* Use::portNamed(std::string_view name) const
{
    const auto port = std::ranges::find(m_op.definition->ports, name, &Port::name);
    return port == m_op.definition->ports.end() ? nullptr : &*port;
}

const Attribute* Use::attributeNamed(std::string_view name) const
{
    const Attribute* found = findAttribute(m_attributes, name);
    if (const Port* port = portNamed(name)) {
        for (auto spelling = port->spellings.begin(); found == nullptr && spelling != port->spellings.end();
             ++spelling) {
            found = findAttribute(m_attributes, *spelling);
        }
    }
    return found;
}

std::vector<ValueId> Use::listedValues(std::string_view name) const
{
    if (name == "reads") {
        const std::span<const ValueId> reads = m_knowledge.flow().reads(m_id);
        return {reads.begin(), reads.end()};
    }
    std::vector<ValueId> values;
    const Port* port = portNamed(name);
    for (std::size_t i = 0; i < m_op.inputs.size(); ++i) {
        const std::string_view slot = m_op.inputs[i].slot;
        const bool isNamed = slot.empty() ? operandName(*m_op.definition, i) == name
                                          : slot == name || (port != nullptr && port->isSpelt(slot));
        if (isNamed && m_op.inputs[i].value) {
            values.push_back(m_op.inputs[i].value);
        }
    }
    const std::vector<std::string_view>& results = m_op.definition->results;
    const std::string_view wanted = name == "result" && !results.empty() ? results.front() : name;
    for (std::size_t i = 0; i < m_op.outputs.size(); ++i) {
        const std::string_view slot = m_op.outputs[i].slot;
        if ((slot.empty() && i < results.size() ? results[i] : slot) == wanted && m_op.outputs[i].value) {
            values.push_back(m_op.outputs[i].value);
        }
    }
    return values;
}

std::vector<ValueId> Use::valuesOf(std::string_view name) const
{
    std::vector<ValueId> values;
    for (const ValueId value : listedValues(name)) {
        const OpId writer = m_program.values[value].writer;
        if (writer && m_program.ops[writer].definition->behaviour == Behaviour::Packs) {
            std::ranges::copy(m_program.operands[writer], std::back_inserter(values));
        } else {
            values.push_back(value);
        }
    }
    return values;
}

Atoms Use::valueOf(std::string_view name) const
{
    if (name == "owner") {
        const OpId owner = m_program.blocks[m_op.block].owner;
        return owner ? text(m_program.ops[owner].type) : Atoms();
    }
    if (name == "format") {
        return text(m_program.format->name());
    }
    Atoms items;
    const std::vector<ValueId> operands = valuesOf(name);
    for (const ValueId operand : operands) {
        append(items, m_knowledge.elementsOf(operand));
    }
    const Attribute* attribute = attributeNamed(name);
    attribute = attribute != nullptr ? attribute : findDefault(m_op.definition->defaults, name);
    return operands.empty() && attribute != nullptr ? collect(attribute->items, atomOfScalar) : items;
}

Atoms Use::rootsOf(ValueId value) const
{
    Atoms types;
    std::unordered_set<ValueId> seen{value};
    for (std::vector waiting{value}; !waiting.empty();) {
        const Value& next = m_program.values[waiting.back()];
        waiting.pop_back();
        const OpDefinition* definition = next.writer ? m_program.ops[next.writer].definition : nullptr;
        if (definition == nullptr || (!definition->has(Trait::Broadcasts) && definition->legacy != "cast" &&
                                      definition->behaviour != Behaviour::Copies)) {
            types.emplace_back(std::string(next.writer ? m_program.ops[next.writer].type : "weight"));
            continue;
        }
        std::ranges::copy_if(m_program.operands[next.writer], std::back_inserter(waiting),
                             [&seen](ValueId operand) { return seen.insert(operand).second; });
    }
    return types;
}

Atoms Use::answerFor(Question question, ValueId value) const
{
    const auto typeOf = [this](OpId op) { return Atom(std::string(m_program.ops[op].type)); };
    const Value& known = m_program.values[value];
    switch (question) {
    case Question::Rank:
        return rankOf(m_knowledge.shapeOf(value));
    case Question::Shape:
        return sizesOf(m_knowledge.shapeOf(value));
    case Question::Sides: {
        const Atoms sizes = sizesOf(m_knowledge.shapeOf(value));
        const Attribute* layout = attributeNamed("data_format");
        const std::ptrdiff_t shift = layout != nullptr && valueText(*layout).ends_with('C') ? 1 : 0;
        return sizes.size() > 2 ? Atoms(sizes.begin() + 2 - shift, sizes.end() - shift) : Atoms();
    }
    case Question::DType:
        return text(nameOf(m_program.typeOf(value).dtype));
    case Question::Kind:
        return text(m_program.typeOf(value).kind == TypeKind::Array ? "array" : "tensor");
    case Question::IsWeight:
        return flag(m_program.variableOf(value).isWeight);
    case Question::IsNegative: {
        const Truth truth = m_knowledge.isNegative(value);
        return truth == Truth::Maybe ? Atoms{Atom()} : flag(truth == Truth::Yes);
    }
    case Question::IsOverwritten:
        return flag(std::ranges::count(m_op.outputs, known.variable, &Output::variable) > 0);
    case Question::Writer:
        return known.writer ? Atoms{typeOf(known.writer)} : text("weight");
    case Question::Readers:
        return collect(m_knowledge.flow().readers(value), typeOf);
    case Question::Roots:
        return rootsOf(value);
    default:
        return {};
    }
}

Atoms Use::answer(Question question, std::string_view name) const
{
    switch (question) {
    case Question::Value:
        return valueOf(name);
    case Question::Has:
        return flag(
            findAttribute(m_attributes, name) != nullptr ||
            std::ranges::any_of(m_op.outputs, [name](const Output& one) { return one.slot == name && one.variable; }));
    case Question::IsOperand:
        return flag(!listedValues(name).empty());
    case Question::Stored: {
        const auto type = m_program.format->itemTypeOf(m_op, name);
        return type ? text(nameOf(*type)) : Atoms();
    }
    default:
        break;
    }
    Atoms items;
    for (const ValueId value : valuesOf(name)) {
        append(items, answerFor(question, value));
    }
    return items;
}

Atoms WeightUse::answer(Question question, std::string_view /*name*/) const
{
    if (question == Question::DType) {
        return text(nameOf(m_type.dtype));
    }
    if (question == Question::Rank) {
        return rankOf(m_type.shape);
    }
    return question == Question::Shape ? sizesOf(m_type.shape) : Atoms();
}

} // namespace shears::backends
