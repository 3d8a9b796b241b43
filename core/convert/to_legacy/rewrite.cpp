#include "core/convert/to_legacy/rewrite.h"

#include "core/base/text.h"
#include "core/formats/pir/types.h"
#include "core/program/names.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>

namespace shears::convert {
namespace {

using legacy::AttributeSchema;
using legacy::OpSchema;
using legacy::SlotSchema;

/// These say where or for whom an op runs, and change no result.
bool isIncidental(std::string_view attribute)
{
    constexpr std::array<std::string_view, 13> names{
        "place",      "struct_name", "stop_gradient", "persistable", "chunk_id",  "is_test",  "sparse",
        "use_mkldnn", "use_onednn",  "use_cudnn",     "origin_id",   "force_cpu", "trainable"};
    return attribute.starts_with("op_") || std::ranges::count(names, attribute) > 0;
}

/// Paddle Inference adds attributes to the ops that it gives to oneDNN. With these values, they change no result.
bool isIdleInOneDnn(const Attribute& attribute)
{
    const std::array<Scalar, 6> idle{"", "float32", "AnyLayout", false, 1.0F, 1.0};
    const auto isIdle = [&](const Scalar& item) {
        const bool isParameter = attribute.name == "fuse_alpha" || attribute.name == "fuse_beta";
        return isParameter || std::ranges::count(idle, item) > 0;
    };
    return std::ranges::all_of(attribute.items, isIdle);
}

/// The slots and the attribute in which a legacy op can take what a port holds.
struct Places {
    const SlotSchema* single = nullptr;
    const SlotSchema* several = nullptr;
    const AttributeSchema* attribute = nullptr;
};

Places placesOf(const Port& port, const OpSchema& schema)
{
    Places places;
    for (const std::string& spelling : port.spellings) {
        if (const SlotSchema* slot = schema.input(spelling)) {
            const SlotSchema*& place = slot->takesMany ? places.several : places.single;
            place = place != nullptr ? place : slot;
        }
        places.attribute = places.attribute != nullptr ? places.attribute : schema.attribute(spelling);
    }
    return places;
}

/// Returns what an attribute says beside the input that overrides it: the items that are known, and -1 for the others.
std::vector<Scalar> standIn(const DraftValue& drafted, const AttributeSchema& attribute)
{
    if (!legacy::isList(attribute.type)) {
        return attribute.defaultValue.value_or(std::vector{scalar(0)});
    }
    return collect(drafted.items, [&](const DraftValue& item) {
        return item.literal && item.literal->size() == 1 ? item.literal->front() : scalar(-1);
    });
}

} // namespace

Lowered::Lowered(const Program& source)
    : program(source), values(source.values.size()), isRead(source.values.size(), false)
{
    for (const Op& op : program.ops) {
        for (const Input& input : op.inputs) {
            if (input.value) {
                isRead[input.value] = true;
            }
        }
    }
    for (const Endpoint& output : program.outputs) {
        isRead[output.value] = true;
    }
}

const DraftValue& Lowered::of(ValueId value) const
{
    require(static_cast<bool>(value), "one of its operands is omitted");
    if (!values[value].variable && !values[value].isList) {
        refuse("it reads {}, which holds nothing", quote(labelOf(program, value)));
    }
    return values[value];
}

DraftValue Lowered::declare(Type type, std::string name, bool widens)
{
    if (type.kind != TypeKind::Tensor && type.kind != TypeKind::Array) {
        refuse("a legacy variable cannot hold its {}", briefText(type));
    }
    // Paddle leaves the type of an array's elements open until one is written.
    type.dtype = type.kind == TypeKind::Array && type.dtype == DType::Unknown ? DType::Float32 : type.dtype;
    require(type.dtype != DType::Unknown, "the element type of one of its tensors is not known");
    require(type.dtype != DType::Float8E4M3 && type.dtype != DType::Float8E5M2, "Paddle 2 has no tensors of {}",
            nameOf(type.dtype));
    const bool isWidened = widens && isScalar(type);
    if (isWidened) {
        type.shape = Shape{Dimension{1}};
    }
    return {builder.declare(std::move(type), std::move(name)), isWidened};
}

DraftValue Lowered::standIn(ValueId value)
{
    const Variable& variable = program.variableOf(value);
    if (variable.type.kind != TypeKind::List) {
        return {builder.declare(variable.type)};
    }
    DraftValue list{.isList = true};
    for (Type& type : pir::itemTypes(variable)) {
        list.items.push_back({builder.declare(std::move(type))});
    }
    return list;
}

Rewrite::Rewrite(Lowered& lowered, OpId op)
    : m_lowered(lowered),
      m_id(op),
      m_op(lowered.program.ops[op]),
      m_definition(*m_op.definition),
      m_attributes(lowered.program.attributes(op)),
      m_resultSlots(m_definition.results),
      m_firstOwn(lowered.builder.draft().variables.size())
{
    for (const Input& input : m_op.inputs) {
        const bool isGiven = input.value && !isAbsent(lowered.program.typeOf(input.value));
        m_operands.push_back(isGiven ? &lowered.of(input.value) : nullptr);
    }
}

std::size_t Rewrite::positionOf(std::string_view operand) const
{
    const auto port = std::ranges::find(m_definition.ports, operand, &Port::name);
    const bool isOperand = port != m_definition.ports.end() && port->kind != Port::Kind::Attribute;
    return isOperand ? static_cast<std::size_t>(port - m_definition.ports.begin()) : m_operands.size();
}

const DraftValue* Rewrite::find(std::string_view operand) const
{
    const std::size_t position = positionOf(operand);
    return position < m_operands.size() ? m_operands[position] : nullptr;
}

const DraftValue& Rewrite::operand(std::string_view name) const
{
    const DraftValue* drafted = find(name);
    require(drafted != nullptr, "it lacks its operand '{}'", name);
    return *drafted;
}

const Type& Rewrite::typeOf(std::string_view operand) const
{
    const std::size_t position = positionOf(operand);
    require(position < m_op.inputs.size() && m_op.inputs[position].value, "it lacks its operand '{}'", operand);
    return m_lowered.program.typeOf(m_op.inputs[position].value);
}

std::vector<DraftValue> Rewrite::operands() const
{
    return collect(m_operands, [](const DraftValue* drafted) { return drafted != nullptr ? *drafted : DraftValue(); });
}

void Rewrite::replace(std::string_view operand, DraftValue drafted)
{
    const std::size_t position = positionOf(operand);
    m_operands.resize(std::max(m_operands.size(), position + 1));
    m_operands[position] = &m_replacements.emplace_back(std::move(drafted));
}

void Rewrite::drop(std::string_view operand)
{
    if (const std::size_t position = positionOf(operand); position < m_operands.size()) {
        m_operands[position] = nullptr;
    }
}

std::optional<Dims> Rewrite::takeIntegers(std::string_view name)
{
    Dims values = integers(name);
    if (const DraftValue* drafted = find(name)) {
        if (!drafted->literal) {
            return std::nullopt;
        }
        values.clear();
        std::ranges::transform(*drafted->literal, std::back_inserter(values), legacy::integerOf);
    }
    drop(name);
    dropAttribute(name);
    return values;
}

std::vector<Scalar> Rewrite::items(std::string_view attribute) const
{
    const Attribute* found = findAttribute(m_attributes, attribute);
    return found != nullptr ? found->items : std::vector<Scalar>();
}

Dims Rewrite::integers(std::string_view attribute) const
{
    return collect(items(attribute), legacy::integerOf);
}

double Rewrite::number(std::string_view attribute) const
{
    if (const std::vector<Scalar> found = items(attribute); !found.empty()) {
        return legacy::realOf(found.back());
    }
    const Default* stated = findDefault(m_definition.defaults, attribute);
    return stated != nullptr ? legacy::realOf(stated->items.back()) : 0;
}

void Rewrite::dropAttribute(std::string_view attribute)
{
    std::erase_if(m_attributes, [attribute](const Attribute& other) { return other.name == attribute; });
}

void Rewrite::expect(std::string_view attribute, double value)
{
    if (!items(attribute).empty() && number(attribute) != value) {
        refuse("its attribute '{}' is {}, which Paddle 2 cannot express", attribute,
               valueText(*findAttribute(m_attributes, attribute)));
    }
    dropAttribute(attribute);
}

void Rewrite::set(DraftAttribute attribute)
{
    std::erase_if(m_spec.attributes, [&](const DraftAttribute& other) { return other.name == attribute.name; });
    m_spec.attributes.push_back(std::move(attribute));
}

void Rewrite::setUnlessSet(DraftAttribute attribute)
{
    if (std::ranges::count(m_spec.attributes, attribute.name, &DraftAttribute::name) == 0) {
        m_spec.attributes.push_back(std::move(attribute));
    }
}

const Type& Rewrite::resultType(std::size_t result) const
{
    require(result < resultCount() && m_op.outputs[result].value, "it lacks a result");
    return m_lowered.program.typeOf(m_op.outputs[result].value);
}

DraftValue& Rewrite::result(std::size_t result)
{
    require(result < resultCount() && m_op.outputs[result].value, "it lacks a result");
    return m_lowered.values[m_op.outputs[result].value];
}

void Rewrite::give(DraftValue drafted, std::size_t result)
{
    DraftValue& given = this->result(result);
    given = std::move(drafted);
    if (!given.variable) {
        return;
    }
    legacy::DraftVariable& variable = builder().draft().variables[given.variable];
    given.isWidened = isScalar(resultType(result)) && !isScalar(variable.type);
    if (given.variable >= m_firstOwn) {
        variable.name = exportedName(m_lowered.program.variableOf(m_op.outputs[result].value));
    }
}

const Port* Rewrite::portOfAttribute(std::string_view attribute) const
{
    const auto port =
        std::ranges::find_if(m_definition.ports, [attribute](const Port& each) { return each.isSpelt(attribute); });
    return port == m_definition.ports.end() ? nullptr : &*port;
}

bool Rewrite::hasAttribute(const Port& port) const
{
    return std::ranges::any_of(m_attributes, [&](const Attribute& own) { return portOfAttribute(own.name) == &port; });
}

/// Makes a constant operand an attribute, which more tools take than an input.
bool Rewrite::fold(const Port& port, const DraftValue& drafted, const AttributeSchema& attribute, bool hasSlot)
{
    if (!drafted.literal || (!legacy::isList(attribute.type) && drafted.literal->size() != 1) ||
        (hasSlot && hasAttribute(port))) {
        return false;
    }
    if (!legacy::holdsIntegers(attribute.type)) {
        const auto fitsFloat = [](const Scalar& item) {
            const double real = legacy::realOf(item);
            return std::isnan(real) || static_cast<double>(static_cast<float>(real)) == real;
        };
        const DType dtype = resultType().dtype;
        const bool losesDigits =
            (dtype == DType::Float64 || isInteger(dtype)) && !std::ranges::all_of(*drafted.literal, fitsFloat);
        if (!legacy::holdsReals(attribute.type) || (losesDigits && (hasSlot || attribute.takesVariable))) {
            return false;
        }
    }
    setUnlessSet({attribute.name, *drafted.literal});
    return true;
}

void Rewrite::passOperand(const Port& port, const DraftValue& drafted, const OpSchema& schema)
{
    const auto [single, several, attribute] = placesOf(port, schema);
    const bool hasSlot = single != nullptr || several != nullptr;
    if (attribute != nullptr && fold(port, drafted, *attribute, hasSlot)) {
        return;
    }
    Builder& builder = this->builder();
    const bool isIndex = attribute != nullptr && legacy::holdsIntegers(attribute->type);
    if (!hasSlot) {
        require(attribute != nullptr && attribute->takesVariable, "its legacy form cannot take a computed '{}'",
                port.name);
        // Paddle looks for such a variable in the op's own block alone.
        const DraftId variable = isIndex ? builder.indices(drafted) : builder.wide(drafted);
        const bool isLocal = builder.draft().variables[variable].block == builder.block();
        set({.name = attribute->name, .variable = isLocal ? variable : builder.copy(variable)});
        return;
    }
    const auto pass = [&](const DraftValue& item) {
        return m_widens || attribute != nullptr ? builder.wide(item) : builder.exact(item);
    };
    if (isIndex && several != nullptr && (single == nullptr || !drafted.items.empty())) {
        setInput({several->name, builder.separateIndices(drafted)});
    } else if (isIndex) {
        setInput({single->name, {builder.indices(drafted)}});
    } else if (drafted.isList && several != nullptr) {
        DraftSlot slot{several->name};
        std::ranges::transform(drafted.items, std::back_inserter(slot.variables), pass);
        setInput(std::move(slot));
    } else {
        setInput({(single != nullptr ? single : several)->name, {pass(drafted)}});
    }
    if (attribute != nullptr && !hasAttribute(port)) {
        setUnlessSet({attribute->name, standIn(drafted, *attribute)});
    }
}

void Rewrite::passAttribute(const Attribute& attribute, const OpSchema& schema)
{
    const Port* port = portOfAttribute(attribute.name);
    const AttributeSchema* place = port != nullptr ? placesOf(*port, schema).attribute : nullptr;
    place = place != nullptr ? place : schema.attribute(attribute.name);
    if (place == nullptr) {
        require(isIncidental(attribute.name) || (m_op.domain == "onednn_op" && isIdleInOneDnn(attribute)),
                "its legacy form has no attribute {}", quote(attribute.name));
        return;
    }
    DraftAttribute passed{place->name, attribute.items};
    const auto* name = passed.items.size() == 1 ? std::get_if<std::string>(&passed.items.front()) : nullptr;
    if (name != nullptr && attribute.name.ends_with("dtype")) {
        passed.items.front() = legacy::dtypeCode(dtypeNamed(*name));
    }
    setUnlessSet(std::move(passed));
}

DraftValue Rewrite::declareResult(std::size_t result)
{
    const Variable& variable = m_lowered.program.variables[m_op.outputs[result].variable];
    const auto alias = std::ranges::find(m_definition.aliases, result, &Alias::result);
    if (m_definition.category == Category::Normalisation && alias != m_definition.aliases.end()) {
        // Legacy insists on one name for both ends of a running statistic.
        return {Builder::tensorOf(operand(m_definition.ports[alias->operand].name))};
    }
    if (variable.type.kind != TypeKind::List) {
        const bool isUntypedScratch =
            variable.type.dtype == DType::Unknown && result > 0 && !m_lowered.isRead[m_op.outputs[result].value];
        return m_lowered.declare(isUntypedScratch ? Type{.dtype = DType::Float32} : variable.type,
                                 exportedName(variable), m_widens);
    }
    DraftValue list{.isList = true};
    for (Type& type : pir::itemTypes(variable)) {
        list.items.push_back(m_lowered.declare(std::move(type), {}, m_widens));
    }
    return list;
}

void Rewrite::passResults(const OpSchema& schema)
{
    // The results that a definition leaves out come in the same order in both formats.
    std::vector<std::string_view> slots = m_resultSlots;
    for (const SlotSchema& slot : schema.outputs) {
        if (std::ranges::count(slots, slot.name) == 0) {
            slots.push_back(slot.name);
        }
    }
    for (std::size_t i = 0; i < resultCount(); ++i) {
        const ValueId value = m_op.outputs[i].value;
        if (!value || isAbsent(resultType(i))) {
            continue;
        }
        const SlotSchema* slot = i < slots.size() ? schema.output(slots[i]) : nullptr;
        if (slot == nullptr || (!m_lowered.isRead[value] && slot->isScratch && slot->isOptional)) {
            continue;
        }
        const DraftValue& drafted = result(i) = declareResult(i);
        DraftSlot& output = m_spec.outputs.emplace_back(DraftSlot{slot->name});
        const auto items = drafted.isList ? std::span(drafted.items) : std::span(&drafted, 1);
        std::ranges::transform(items, std::back_inserter(output.variables), &DraftValue::variable);
    }
}

void Rewrite::addLegacyOp(std::string_view type)
{
    m_spec.type = type.empty() ? m_definition.legacy : type;
    const OpSchema* schema = legacy::findSchema(m_spec.type);
    require(schema != nullptr, "Shears knows no legacy form of it");
    for (std::size_t i = 0; i < m_operands.size(); ++i) {
        if (const DraftValue* drafted = m_operands[i]) {
            require(!operandName(m_definition, i).empty(), "its legacy form has no place for its operand {}", i);
            passOperand(m_definition.ports[i], *drafted, *schema);
        }
    }
    for (const Attribute& attribute : m_attributes) {
        passAttribute(attribute, *schema);
    }
    passResults(*schema);
    builder().add(std::move(m_spec));
}

} // namespace shears::convert
