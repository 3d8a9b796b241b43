#include "core/tables/knowledge.h"

#include "core/formats/weight_loader.h"

#include <algorithm>

namespace shears::backends {
namespace {

/// A larger weight is not read for a verdict.
constexpr double largestReadWeight = 65'536;

bool isBelowZero(const Atom& item)
{
    const auto* number = std::get_if<double>(&item);
    return number != nullptr && *number < 0;
}

bool isKnown(const Atoms& items)
{
    return std::ranges::count(items, Atom()) == 0;
}

bool isAmong(const OpDefinition& definition, std::string_view legacyTypes)
{
    return std::ranges::count(partsOf(legacyTypes, ' '), definition.legacy) > 0;
}

/// Lists the values that a result can be negative only through, or gives none if it can be so by itself.
std::optional<std::vector<ValueId>> signSources(const Program& program, ValueId value)
{
    const OpId writer = program.values[value].writer;
    if (const auto sources = program.sources[value];
        !sources.empty() && (!writer || !program.ops[writer].blocks.empty())) {
        return std::vector(sources.begin(), sources.end());
    }
    if (!writer) {
        return std::nullopt;
    }
    const Op& op = program.ops[writer];
    const OpDefinition& definition = *op.definition;
    const auto isPosition = [value](const Output& output) { return output.value == value && output.slot == "Indices"; };
    if (program.typeOf(value).dtype == DType::Bool || definition.knownValues == KnownValues::Sizes ||
        definition.knownValues == KnownValues::Count || std::ranges::any_of(op.outputs, isPosition) ||
        isAmong(definition, "abs arg_max arg_min exp lod_array_length relu sigmoid softmax square where_index")) {
        return std::vector<ValueId>();
    }
    const auto isNegativeSetting = [](const Attribute& attribute) {
        const bool counts = attribute.name == "scale" || attribute.name == "bias" || attribute.name == "step";
        return counts && valueText(attribute).starts_with('-');
    };
    if (isAmong(definition,
                "concat elementwise_add elementwise_div elementwise_floordiv elementwise_max elementwise_min "
                "elementwise_mod elementwise_mul range stack") ||
        definition.has(Trait::HandlesList) ||
        (isAmong(definition, "increment scale") &&
         std::ranges::none_of(program.attributes(writer), isNegativeSetting))) {
        const auto operands = program.operands[writer];
        return std::vector(operands.begin(), operands.end());
    }
    if (isAmong(definition, "assign cast ceil expand_v2 flatten_contiguous_range floor gather gather_nd index_select "
                            "reduce_max reduce_min reduce_prod reduce_sum reshape2 slice split squeeze2 strided_slice "
                            "tile transpose2 unsqueeze2")) {
        const auto data = std::ranges::find_if(op.inputs, [](const Input& input) {
            return input.slot.empty() || input.slot == "X" || input.slot == "Input";
        });
        return data != op.inputs.end() && data->value ? std::optional(std::vector{data->value}) : std::nullopt;
    }
    return std::nullopt;
}

} // namespace

Knowledge::Knowledge(const Model& model, const Program& program, const DataFlow& flow)
    : m_model(model), m_program(program), m_flow(flow)
{
}

const Shapes& Knowledge::shapes() const
{
    return m_shapes ? *m_shapes : m_shapes.emplace(inferShapes(m_program));
}

std::optional<Shape> Knowledge::shapeOf(ValueId value) const
{
    const std::optional<Shape>& declared = m_program.typeOf(value).shape;
    const auto isOpen = [](const Dimension& dimension) { return dimension.size < 0; };
    // Old files declare an empty shape for a tensor whose rank they do not know.
    const bool saysAll = declared && !declared->empty() && std::ranges::none_of(*declared, isOpen);
    return saysAll ? declared : shapes().facts[value].type.shape;
}

Atoms Knowledge::elementsOf(ValueId value) const
{
    if (const std::optional<Elements>& elements = shapes().facts[value].elements) {
        return collect(*elements, [](const Element& one) { return one.isKnown() ? Atom(one.number()) : Atom(); });
    }
    if (m_program.values[value].origin == Origin::Weight) {
        const bool isSmall = estimatedBytes(m_program.typeOf(value), 1) <= largestReadWeight;
        const auto tensor = isSmall ? WeightLoader(m_model).load(m_program.variableOf(value)) : Result<Tensor>();
        if (tensor && tensor->hasData()) {
            return collect(tensor->numbers(), [](double number) { return Atom(number); });
        }
    }
    return {Atom()};
}

Truth Knowledge::isNegative(ValueId value) const
{
    if (m_mayBeNegative.empty()) {
        m_mayBeNegative = Table<ValueId, bool>(m_program.values.size(), false);
        Table<ValueId, std::vector<ValueId>> followers(m_program.values.size());
        std::vector<ValueId> waiting;
        for (const ValueId id : m_program.values.ids()) {
            const bool isWorthReading = isIndex(m_program.typeOf(id).dtype) || shapes().facts[id].elements;
            const Atoms elements = isWorthReading ? elementsOf(id) : Atoms{Atom()};
            const auto sources = isKnown(elements) ? std::vector<ValueId>() : signSources(m_program, id);
            if (!sources || std::ranges::any_of(elements, isBelowZero)) {
                waiting.push_back(id);
                continue;
            }
            for (const ValueId source : *sources) {
                followers[source].push_back(id);
            }
        }
        while (!waiting.empty()) {
            const ValueId next = waiting.back();
            waiting.pop_back();
            if (!m_mayBeNegative[next]) {
                m_mayBeNegative[next] = true;
                waiting.insert(waiting.end(), followers[next].begin(), followers[next].end());
            }
        }
    }
    if (!m_mayBeNegative[value]) {
        return Truth::No;
    }
    return std::ranges::any_of(elementsOf(value), isBelowZero) ? Truth::Yes : Truth::Maybe;
}

} // namespace shears::backends
