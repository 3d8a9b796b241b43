#include "core/analysis/shapes/arithmetic.h"
#include "core/analysis/shapes/known_values.h"
#include "core/analysis/shapes/rules.h"
#include "core/ops/binding.h"
#include "core/ops/call.h"
#include "core/ops/geometry.h"

#include <algorithm>
#include <cmath>

// The rules in the ops' definitions also guard the kernels, so they work on tensors without elements and know nothing
// of symbols. This file turns facts into such tensors and back, and adds the known values and the symbols.

namespace shears {
namespace {

std::string_view spellingOf(const OpDefinition& definition)
{
    return definition.pir.empty() ? definition.legacy : definition.pir;
}

Dims plausibleDims(Dims dims)
{
    std::ranges::replace_if(dims, std::not_fn(isPlausible), unknownSize);
    return dims;
}

Datum datumOf(const Fact& fact)
{
    if (!fact.type.shape) {
        return fact.contents ? Datum(*static_cast<const std::vector<Tensor>*>(fact.contents.get())) : Datum();
    }
    Tensor tensor{fact.type.dtype, plausibleDims(dimsOf(*fact.type.shape))};
    for (const Element& element : fact.elements.value_or(Elements())) {
        tensor.knownValues.push_back(element.isKnown() ? element.number() : std::nan(""));
    }
    return tensor;
}

Fact factOf(Datum datum)
{
    Fact fact;
    if (Tensor& tensor = datum.tensor; datum.kind == Datum::Kind::Tensor) {
        fact.type = {.dtype = tensor.dtype, .shape = shapeOf(plausibleDims(std::move(tensor.dims)))};
        if (!tensor.knownValues.empty()) {
            fact.elements = elementsFrom(tensor.knownValues, tensor.dtype);
        }
    } else if (datum.kind == Datum::Kind::List) {
        fact.contents = std::make_shared<const std::vector<Tensor>>(std::move(datum.items));
    }
    return fact;
}

Fact constantOf(double number, DType dtype)
{
    // Versions of Paddle differ in whether they round a factor first, if the tensor holds integers.
    const bool isClear = isFloating(dtype) || number == std::trunc(number);
    return {.type = {.shape = Shape()}, .elements = Elements{isClear ? castTo(dtype, {.real = number}) : Element()}};
}

bool holdsNegative(const Fact& fact)
{
    const auto isNegative = [](const Element& element) { return element.number() < 0; };
    return fact.elements && std::ranges::any_of(*fact.elements, isNegative);
}

Formula scaleFormula(const Call& call, DType dtype)
{
    const Fact factor = constantOf(call.number("scale"), dtype);
    const Fact bias = constantOf(call.number("bias"), dtype);
    if (call.flag("bias_after_scale")) {
        return {KnownValues::Scale, {factOf(call.in()), factor, bias}};
    }
    Fact sum{.type = factOf(call.in()).type};
    evaluate({KnownValues::Add, {factOf(call.in()), bias}}, {&sum, 1});
    return {KnownValues::Multiply, {sum, factor}};
}

Formula arithmeticFormula(KnownValues operation, const Call& call)
{
    Formula formula{operation, {factOf(call.in())}};
    if (!call.has("y")) {
        formula.operands.push_back(constantOf(call.number("y"), call.in().dtype));
        return formula;
    }
    formula.operands.push_back(factOf(call.in("y")));
    const auto [xDims, yDims] = alignedDims(call);
    formula.operands[0].type.shape = shapeOf(xDims);
    formula.operands[1].type.shape = shapeOf(yDims);
    return formula;
}

Formula formulaOf(KnownValues operation, const Call& call, DType dtype)
{
    using enum KnownValues;
    const auto operand = [&](std::string_view name) { return factOf(call.in(name)); };
    switch (operation) {
    case Literal:
        return {Literal, {listOf(elementsFrom(call.numbers(call.knows("values") ? "values" : "value"), dtype))}};
    case Range:
        return {Range, {operand("start"), operand("step")}};
    case Join:
        return {Join, collect(call.list(), [](const Tensor& part) { return factOf(part); }), call.integer("axis")};
    case Split:
        return {Split, {operand("x")}, call.integer("axis")};
    case Slice: {
        const Slicing slicing = slicingOf(call);
        return {Slice, {operand("x")}, 0, {}, slicing.starts, slicing.steps, slicing.counts};
    }
    case Transpose:
        return {Transpose, {operand("x")}, 0, call.integers("perm")};
    case Gather:
        // Paddle 2 does not count positions from the end.
        return call.semantics() == Semantics::Paddle2 && holdsNegative(operand("index"))
                   ? Formula()
                   : Formula{Gather, {operand("x"), operand("index")}, call.integer("axis")};
    case Select:
        return {Select, {operand("condition"), operand("x"), operand("y")}};
    case Scale:
        return scaleFormula(call, dtype);
    default:
        return operation >= Add ? arithmeticFormula(operation, call) : Formula{operation, {operand("x")}};
    }
}

/// Gives the first result its elements, which is the list of all parts if the op splits its operand.
void followElements(KnownValues operation, Call& call)
{
    const bool splits = operation == KnownValues::Split;
    std::vector<Tensor> outlines = splits ? call.outlines() : std::vector{call.outline()};
    auto results = collect(outlines, [](const Tensor& outline) { return factOf(outline); });
    if (results.empty() || !smallCount(results.front().type)) {
        return;
    }
    std::ignore = unlessRefused([&] { evaluate(formulaOf(operation, call, outlines.front().dtype), results); });
    for (std::size_t i = 0; i < results.size(); ++i) {
        outlines[i] = datumOf(results[i]).tensor;
    }
    call.give(splits ? Datum(std::move(outlines)) : Datum(std::move(outlines.front())));
}

/// Refuses the element types for which Paddle has no kernel, as far as that holds for whole categories of ops.
void checkRetypedOperands(const Program& program, const Binding& binding, const RuleCall& asked)
{
    using enum Category;
    const Category category = asked.op.definition->category;
    const bool takesOnlyFloats =
        category == Layer || category == Activation || category == Pooling || category == Normalisation;
    for (const Binding::Operand& operand : binding.operands) {
        // The items of a list of sizes are converted one by one.
        const bool mustAgree = takesOnlyFloats || operand.name == "x";
        for (const Binding::Source& source : std::span(binding.sources).subspan(operand.first, operand.count)) {
            const ValueId first = binding.sources[takesOnlyFloats ? 0 : operand.first].value;
            if (!source.value || !first) {
                continue;
            }
            const DType dtype = asked.facts[source.value].type.dtype;
            const DType was = program.typeOf(source.value).dtype;
            // Any other operand that holds integers gives sizes or positions.
            const bool givesPositions = isIndex(was) && operand.name != "x" && operand.name != "y";
            require((!takesOnlyFloats || isFloating(dtype) == isFloating(was)) && (!givesPositions || isIndex(dtype)),
                    "its input '{}' cannot be {}", operand.name, nameOf(dtype));
            require(!mustAgree || was != program.typeOf(first).dtype || dtype == asked.facts[first].type.dtype,
                    "its inputs {} and {} differ in type", nameOf(asked.facts[first].type.dtype), nameOf(dtype));
        }
    }
}

/// Tells whether an edit or a feed has left an axis or a size unknown, so that a rule may fail for want of it alone.
bool lacksParameter(const Binding& binding, std::span<const Fact* const> facts)
{
    const auto isUnknown = [](const Fact* fact) {
        return fact->isStale() && !fact->elements && smallCount(fact->type) && fact->type.shape->size() <= 1;
    };
    return std::ranges::any_of(binding.operands, [&](const Binding::Operand& operand) {
        return operand.name != "x" && operand.name != "y" &&
               std::ranges::any_of(facts.subspan(operand.first, operand.count), isUnknown);
    });
}

/// Gives what holds of the operand that an op such as `select_input` hands on.
Fact selected(const Call& call, std::span<const Fact* const> operands)
{
    const std::span<const Fact* const> choices = operands.last(call.data("x").size());
    if (const auto mask = call.has("mask") ? operands.front()->numbers() : std::nullopt;
        mask && mask->size() == 1 && mask->front() >= 0 && mask->front() < static_cast<double>(choices.size())) {
        return *choices[static_cast<std::size_t>(mask->front())];
    }
    Fact result = *choices.front();
    for (const Fact* choice : choices) {
        result = eitherOf(result, *choice);
    }
    return result;
}

/// Finds the open size that an element-wise op passes on along an axis. It is the one that all operands have, apart
/// from those whose size there is 1.
Dimension sharedSize(std::span<const Fact* const> operands, std::size_t axis, std::size_t rank)
{
    std::optional<Dimension> shared;
    for (const Fact* operand : operands) {
        const std::optional<Shape>& shape = operand->type.shape;
        if (!shape || (shape->size() != rank && !isKnown(dimsOf(*shape)))) {
            return {};
        }
        if (shape->size() == rank && (*shape)[axis].size != 1) {
            shared = !shared || shared == (*shape)[axis] ? (*shape)[axis] : Dimension();
        }
    }
    return shared.value_or(Dimension());
}

/// A shape with one open size.
struct OpenAxis {
    std::size_t axis = 0;
    /// This is the product of the other sizes.
    double rest = 1;
};

std::optional<OpenAxis> soleOpenAxis(const Shape& shape)
{
    OpenAxis found;
    std::size_t count = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (isKnown(shape[axis].size)) {
            found.rest *= static_cast<double>(shape[axis].size);
        } else {
            found.axis = axis;
            ++count;
        }
    }
    return count == 1 ? std::optional(found) : std::nullopt;
}

/// A batch that is the only open size stays itself through a reshape that keeps the rest, and through a dense layer.
void carrySoleSymbol(std::string_view op, std::span<const Fact* const> operands, Shape& result)
{
    const bool reshapes =
        op.starts_with("reshape") || op.starts_with("flatten") || op.find("squeeze") != std::string_view::npos;
    const bool isDense = op == "mul" || op == "fc" || op.starts_with("matmul");
    if ((!reshapes && !isDense) || operands.empty() || !operands.front()->type.shape) {
        return;
    }
    const Shape& first = *operands.front()->type.shape;
    const auto before = soleOpenAxis(first);
    const auto after = soleOpenAxis(result);
    const auto isFixed = [](const Fact* other) { return other->type.shape && isKnown(dimsOf(*other->type.shape)); };
    if (before && after &&
        (isDense ? std::ranges::all_of(operands.subspan(1), isFixed)
                 : before->rest == after->rest && after->rest > 0)) {
        result[after->axis].symbol = first[before->axis].symbol;
    }
}

/// Gives the open sizes of the first result their operands' symbols, where the op passes a size on unchanged.
void carrySymbols(const OpDefinition& definition, std::span<const Fact* const> operands, Shape& result)
{
    using enum Category;
    const Category category = definition.category;
    const std::string_view op = spellingOf(definition);
    const bool isElementwise =
        category == Activation || category == Normalisation || category == Arithmetic || op == "cast" || op == "assign";
    const bool keepsBatch = category == Pooling || (category == Layer && op.find("conv") != std::string_view::npos);
    for (std::size_t axis = 0; axis < result.size(); ++axis) {
        if (!isKnown(result[axis].size) && (isElementwise || (keepsBatch && axis == 0))) {
            result[axis].symbol = sharedSize(isElementwise ? operands : operands.first(1), axis, result.size()).symbol;
        }
    }
    carrySoleSymbol(op, operands, result);
}

class DefinitionRules : public ShapeRules {
public:
    explicit DefinitionRules(const Program& program) : m_program(program) {}

    void apply(RuleCall& asked) const override
    {
        const OpDefinition& definition = *asked.op.definition;
        const bool isRecurrent = definition.has(Trait::Recurrent);
        asked.multiplyAdds = definition.category == Category::Layer || isRecurrent ? -1 : 0;
        asked.hasRule = definition.shapeRule != nullptr;
        if (!asked.hasRule) {
            return;
        }
        asked.knowsOperands = std::ranges::all_of(m_program.operands[asked.id], [&asked](ValueId value) {
            return asked.facts[value].type.shape || asked.facts[value].contents;
        });

        static const Fact unknown;
        const Binding binding(m_program, asked.id, definition, false);
        std::vector<const Fact*> operands;
        std::vector<Datum> arguments;
        for (const Binding::Source& source : binding.sources) {
            operands.push_back(source.value ? &asked.facts[source.value] : &unknown);
            arguments.push_back(datumOf(*operands.back()));
        }
        asked.knowsOperands = asked.knowsOperands && !lacksParameter(binding, operands);
        if (asked.hasRetypedOperand) {
            checkRetypedOperands(m_program, binding, asked);
        }
        Call call(binding, std::move(arguments));
        definition.shapeRule(call);
        asked.multiplyAdds = isRecurrent ? -1 : call.multiplyAdds;
        if (definition.has(Trait::Selects) && call.has("x") && !binding.destinations.empty()) {
            asked.results[binding.destinations.front().output] = selected(call, operands);
            return;
        }
        const bool measures =
            definition.knownValues == KnownValues::Sizes || definition.knownValues == KnownValues::Count;
        if (definition.knownValues != KnownValues::None && !measures) {
            followElements(definition.knownValues, call);
        }

        for (std::size_t i = 0; i < binding.destinations.size(); ++i) {
            const std::size_t output = binding.destinations[i].output;
            Fact& result = asked.results[output] = factOf(call.takeResult(i));
            if (binding.destinations[i].result == 0 && result.type.shape) {
                carrySymbols(definition, operands, *result.type.shape);
                if (measures && !operands.empty()) {
                    // The fact has the symbols of open sizes, which the call lacks.
                    evaluate({definition.knownValues, {*operands.front()}}, {&result, 1});
                }
                dropDoubts(asked.op, binding, asked.op.outputs[output], result);
            }
        }
    }

    std::optional<Fact> stored(const Variable& variable) const override
    {
        if (!variable.isWeight || !variable.elements) {
            return std::nullopt;
        }
        return Fact{.type = variable.type, .elements = elementsFrom(*variable.elements, variable.type.dtype)};
    }

    /// Paddle records one shape for a name, which in a loop or a branch may be that of one write alone. It has no
    /// record for a tensor of unknown rank, so the rank is kept in any case.
    std::optional<Shape> believedShape(ValueId id, Staleness staleness) const override
    {
        const Value& value = m_program.values[id];
        const bool isRewritten = value.previous && m_program.values[value.previous].origin != Origin::Unset;
        const bool isOwnersResult = value.writer && !m_program.ops[value.writer].blocks.empty();
        const bool holds =
            staleness < Staleness::Sizes && value.origin != Origin::Argument && !isRewritten && !isOwnersResult;
        return holds ? m_program.typeOf(id).shape : onlyRank(m_program.typeOf(id).shape);
    }

    /// Paddle computed each record from those before it. A list or a scalar confirms nothing, since it may hold sizes.
    bool confirmsRecords(const Fact& fact, const Type& recorded) const override
    {
        return recorded.shape && recorded.shape->size() > 1 && upholds(fact.type.shape, recorded.shape) &&
               sharesSymbols(fact.type.shape, recorded.shape) &&
               (fact.staleness < Staleness::ElementType || fact.type.dtype == recorded.dtype);
    }

private:
    /// Forgets what the rule has concluded from less than a run goes by.
    void dropDoubts(const Op& op, const Binding& binding, const Output& output, Fact& result) const
    {
        // Paddle 3 records the types that it computes in, so another one shows a promotion that the rule lacks.
        if (op.semantics == Semantics::Paddle3 && result.elements && output.variable &&
            result.type.dtype != m_program.variables[output.variable].type.dtype) {
            result.elements.reset();
        }
        // A batch of sequences counts the sequences, which the rows do not tell.
        if (op.definition->pir == "full_batch_size_like" && !binding.sources.empty() &&
            m_program.variables[binding.sources.front().variable].type.lodLevel > 0) {
            result = {.type = {.dtype = result.type.dtype, .shape = onlyRank(result.type.shape)}};
        }
    }

    const Program& m_program;
};

} // namespace

std::unique_ptr<ShapeRules> definitionRules(const Program& program)
{
    return std::make_unique<DefinitionRules>(program);
}

} // namespace shears
