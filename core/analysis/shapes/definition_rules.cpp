#include "core/analysis/shapes/known_values.h"
#include "core/analysis/shapes/rules.h"
#include "core/ops/binding.h"
#include "core/ops/call.h"
#include "core/ops/geometry.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

// The rules in the ops' definitions also guard the kernels, so they work on tensors without elements and know nothing
// of symbols. This file turns facts into such tensors and back, and adds the known values and the symbols.

namespace shears {
namespace {

std::string_view spellingOf(const OpDefinition& definition)
{
    return definition.pir.empty() ? definition.legacy : definition.pir;
}

Elements elementsFrom(const std::vector<double>& numbers, DType dtype)
{
    constexpr double largest = 4e18;
    Elements elements(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!std::isnan(numbers[i])) {
            elements[i] = isFloating(dtype)
                              ? Element{.real = numbers[i]}
                              : Element{static_cast<std::int64_t>(std::clamp(numbers[i], -largest, largest))};
        }
    }
    return elements;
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

/// Lists the positions that a slice or a gather takes from a list.
Elements positionsOf(const Call& call)
{
    if (call.has("index")) {
        return elementsFrom(call.numbers("index"), DType::Int64);
    }
    const Slicing slicing = slicingOf(call);
    Elements positions;
    for (std::int64_t i = 0; i < slicing.counts.front(); ++i) {
        positions.push_back({slicing.starts.front() + i * slicing.steps.front()});
    }
    return positions;
}

std::optional<Elements> scaledElements(const Call& call, const Elements& x, const Type& type)
{
    const double scale = call.number("scale", 1);
    const double bias = call.number("bias", 0);
    // Some versions of Paddle round these first if the tensor holds integers.
    require(scale == std::trunc(scale) && bias == std::trunc(bias), "its factor is not whole");
    const auto step = [&](bool multiplies, const Elements& operand) {
        return *evaluate(multiplies ? Operation::Multiply : Operation::Add,
                         {operand, elementsFrom({multiplies ? scale : bias}, type.dtype)}, type);
    };
    const bool scalesFirst = call.flag("bias_after_scale", true);
    return step(!scalesFirst, step(scalesFirst, x));
}

/// Gives the elements of the first result, if it is a short list and the op is one of those that compute shapes.
std::optional<Elements> knownValuesOf(std::string_view op, const Call& call, const Fact& first, const Type& type)
{
    using enum Operation;
    static const std::unordered_map<std::string_view, Operation> arithmetic{
        {"add", Add}, {"subtract", Subtract}, {"multiply", Multiply}, {"floor_divide", Divide}};
    constexpr std::size_t longest = 16;
    const std::size_t count = smallCount(type).value_or(0);
    if (count == 0 || count > longest || type.shape->size() > 1 || type.dtype == DType::Bool) {
        return std::nullopt;
    }
    const auto is = [op](auto... names) { return ((op == names) || ...); };
    const auto operand = [&](std::string_view name) { return elementsFrom(call.numbers(name), type.dtype); };
    if (is("shape", "shape64", "numel")) {
        return evaluate(is("numel") ? Product : Copy, {sizesOf(*first.type.shape)}, type);
    }
    if (is("full", "full_int_array", "full_with_tensor", "full_batch_size_like", "assign_value")) {
        return evaluate(Copy, {operand(call.knows("values") ? "values" : "value")}, type);
    }
    if (is("cast", "reshape", "squeeze", "unsqueeze", "concat", "stack")) {
        return evaluate(is("concat", "stack") ? Join : Copy, {operand("x")}, type);
    }
    if (is("slice", "strided_slice", "gather", "index_select")) {
        return call.in().rank() == 1 ? evaluate(Pick, {operand("x"), positionsOf(call)}, type) : std::nullopt;
    }
    if (isFloating(type.dtype) || !(is("scale") || arithmetic.contains(op))) {
        return std::nullopt;
    }
    return is("scale") ? scaledElements(call, operand("x"), type)
                       : evaluate(arithmetic.at(op), {operand("x"), operand("y")}, type);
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
}

class DefinitionRules : public ShapeRules {
public:
    explicit DefinitionRules(const Program& program) : m_program(program) {}

    void apply(RuleCall& asked) const override
    {
        const OpDefinition& definition = *asked.op.definition;
        const std::string_view op = spellingOf(definition);
        const bool isRecurrent = op == "rnn" || op == "gru" || op == "lstm";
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
        Call call(binding, std::move(arguments));
        definition.shapeRule(call);
        asked.multiplyAdds = isRecurrent ? -1 : call.multiplyAdds;

        for (std::size_t i = 0; i < binding.destinations.size(); ++i) {
            Fact& result = asked.results[binding.destinations[i].output] = factOf(call.takeResult(i));
            if (op == "select_input" && call.has("x")) {
                result = *operands.back();
                for (const Fact* arm : std::span(operands).last(call.data("x").size())) {
                    result = eitherOf(result, *arm);
                }
            } else if (binding.destinations[i].result == 0 && result.type.shape) {
                carrySymbols(definition, operands, *result.type.shape);
                const Fact& first = operands.empty() ? unknown : *operands.front();
                const auto known = unlessRefused([&] { return knownValuesOf(op, call, first, result.type); });
                result.elements = known && *known ? *known : result.elements;
            }
        }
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
               (fact.staleness < Staleness::ElementType || fact.type.dtype == recorded.dtype);
    }

private:
    const Program& m_program;
};

} // namespace

std::unique_ptr<ShapeRules> definitionRules(const Program& program)
{
    return std::make_unique<DefinitionRules>(program);
}

} // namespace shears
