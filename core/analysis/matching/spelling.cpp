#include "core/analysis/matching/spelling.h"

#include "core/base/text.h"
#include "core/ops/call.h"

#include <charconv>
#include <cmath>

namespace shears::compare {
namespace {

/// The labels of results lie this far apart, to leave room for the items of a list.
constexpr Label labelStep = 1U << 16U;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::count(words, word) > 0;
}

/// A step block's states are listed by name, and are compared as the values that they are.
void dropNamesOfVariables(const Program& program, std::vector<Attribute>& attributes)
{
    const auto namesVariable = [&](const Scalar& item) {
        const auto* text = std::get_if<std::string>(&item);
        return text != nullptr && program.variablesByName.find(*text);
    };
    std::erase_if(attributes, [&](const Attribute& attribute) {
        return attribute.isList && std::ranges::all_of(attribute.items, namesVariable);
    });
}

/// For an op whose slots no definition names, only the order of the results in use is common ground.
Spelling spellWithoutPorts(const Program& program, const DataFlow& flow, OpId id)
{
    Spelling spelling = spellAsWritten(program, flow, id);
    for (Spelling::Read& read : spelling.reads) {
        read.port = program.ops[id].blocks.empty() ? lowerCase(read.port) : "condition";
    }
    std::erase_if(spelling.results, [&](const Spelling::Written& result) {
        return flow.readers(result.value).empty() && spelling.results.size() > 1;
    });
    for (Label label = 0; Spelling::Written & result : spelling.results) {
        result.label = label++;
    }
    return spelling;
}

std::optional<double> numberIn(const Scalar& item)
{
    const auto convert = []<typename T>(const T& value) -> std::optional<double> {
        if constexpr (std::is_same_v<T, std::string>) {
            double number = 0;
            const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
            return error == std::errc() && end == value.data() + value.size() ? std::optional(number) : std::nullopt;
        } else {
            return static_cast<double>(value);
        }
    };
    return std::visit(convert, item);
}

/// Legacy has 32 bits for most numbers, where PIR has 64.
void narrow(Scalar& item, bool isBound)
{
    constexpr double largestBound = 1e9;
    constexpr double largestExact = 9e15;
    const std::optional<double> number = std::holds_alternative<bool>(item) ? std::nullopt : numberIn(item);
    if (!number) {
        return;
    }
    const double value = isBound ? std::clamp(*number, -largestBound, largestBound) : *number;
    if (std::abs(value) < largestExact && std::trunc(value) == value) {
        item = static_cast<std::int64_t>(value);
    } else {
        item = static_cast<float>(value);
    }
}

void nameTheType(Attribute& attribute)
{
    Binding binding;
    binding.attributes = {attribute};
    if (const auto dtype = unlessRefused([&] { return Call(binding, {}).dtype(DType::Unknown); })) {
        attribute.items.assign(*dtype == DType::Unknown ? 0 : 1, std::string(nameOf(*dtype)));
    }
}

void countAxesFromTheFront(Attribute& axes, std::size_t rank)
{
    for (Scalar& item : axes.items) {
        if (auto* axis = std::get_if<std::int64_t>(&item); axis != nullptr && *axis < 0) {
            *axis += static_cast<std::int64_t>(rank);
        }
    }
}

/// In a reshape, 0 copies a size and -1 takes the rest.
void spellOutSizes(Attribute& shape, const Dims& operand)
{
    Dims sizes;
    for (const Scalar& item : shape.items) {
        const auto* size = std::get_if<std::int64_t>(&item);
        require(size != nullptr, "it is no size");
        sizes.push_back(*size == 0 && sizes.size() < operand.size() ? operand[sizes.size()] : *size);
    }
    if (const auto rest = std::ranges::find(sizes, -1); rest != sizes.end()) {
        *rest = 1;
        require(product(sizes) > 0, "it leaves the rest open");
        *rest = product(operand) / product(sizes);
    }
    shape.items.assign(sizes.begin(), sizes.end());
}

} // namespace

std::string_view sharedKind(const Op& op, const OpDefinition& definition)
{
    if (!definition.variantOf.empty()) {
        return definition.variantOf;
    }
    const std::string_view kind = definition.pir.empty() ? op.type : definition.pir;
    return kind.substr(0, kind.size() - (kind.ends_with('_') ? 1 : 0));
}

Spelling spellAsWritten(const Program& program, const DataFlow& flow, OpId id)
{
    const Op& op = program.ops[id];
    Spelling spelling{.attributes = program.attributes(id)};
    if (!op.blocks.empty()) {
        dropNamesOfVariables(program, spelling.attributes);
    }
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
        if (const Input& input = op.inputs[i]; input.value && !input.isPassedOn) {
            const std::string_view port = input.slot.empty() ? operandName(flow.definition(id), i) : input.slot;
            spelling.reads.push_back({port.empty() ? say("operand {}", i + 1) : std::string(port), input.value});
        }
    }
    Label label = 0;
    for (std::size_t i = 0; op.blocks.empty() && i < op.outputs.size(); ++i) {
        const Output& output = op.outputs[i];
        if (output.slot.empty()) {
            label = static_cast<Label>(i) * labelStep;
        } else {
            label =
                i > 0 && op.outputs[i - 1].slot == output.slot ? label + 1 : static_cast<Label>(hashOf(output.slot));
        }
        if (!output.value || program.values[output.value].writer != id) {
            continue;
        }
        spelling.results.push_back({label, output.value});
        const ValueId before = program.values[output.value].previous;
        if (output.write == Write::InPlace && before && std::ranges::count(op.inputs, before, &Input::value) == 0) {
            spelling.reads.push_back({say("earlier {}", output.slot), before});
        }
    }
    return spelling;
}

Spelling spellInSharedTerms(const Program& program, const DataFlow& flow, OpId id)
{
    const Op& op = program.ops[id];
    const OpDefinition& definition = flow.definition(id);
    if (definition.shapeRule == nullptr) {
        return spellWithoutPorts(program, flow, id);
    }
    auto binding = unlessRefused([&] { return Binding(program, id, definition, false); });
    if (!binding) {
        return spellWithoutPorts(program, flow, id);
    }
    Spelling spelling{.attributes = std::move(binding->attributes)};
    for (const Binding::Operand& operand : binding->operands) {
        for (const Binding::Source& source : std::span(binding->sources).subspan(operand.first, operand.count)) {
            spelling.reads.push_back({std::string(operand.name), source.value});
        }
    }
    for (const Binding::Destination& destination : binding->destinations) {
        if (const ValueId value = op.outputs[destination.output].value; program.values[value].writer == id) {
            spelling.results.push_back({static_cast<Label>(destination.result * labelStep + destination.item), value});
        }
    }
    // What one file leaves to its default, the other may state.
    for (const Default& usual : definition.defaults) {
        if (findAttribute(spelling.attributes, usual.name) == nullptr) {
            spelling.attributes.push_back(usual);
        }
    }
    return spelling;
}

void normalise(std::string_view kind, const Dims& operand, std::vector<Attribute>& attributes)
{
    const std::size_t rank = operand.size();
    const bool reduces = pirDefinition(kind).has(Trait::Reduces);
    const bool hasAxis = reduces || isAmong(kind, {"concat", "split", "softmax", "argmax", "argmin", "squeeze"});
    for (Attribute& attribute : attributes) {
        std::vector<Scalar>& items = attribute.items;
        for (Scalar& item : items) {
            narrow(item, isAmong(attribute.name, {"starts", "ends"}));
        }
        const bool isUniform = std::ranges::adjacent_find(items, std::not_equal_to()) == items.end();
        if (items.empty() || attribute.name == "infer_flags") {
            items.clear();
        } else if (attribute.name == "dtype") {
            nameTheType(attribute);
        } else if (attribute.name == "data_format" && items.front() == Scalar(std::string("AnyLayout"))) {
            items.front() = std::string("NCHW");
        } else if (attribute.name == "axis" && hasAxis) {
            countAxesFromTheFront(attribute, rank);
        } else if (attribute.name == "shape" && kind == "reshape" && rank > 0 && isKnown(operand)) {
            // A shape that no tensor can have stays as it is.
            std::ignore = unlessRefused([&] { spellOutSizes(attribute, operand); });
        } else if (isUniform && isAmong(attribute.name, {"paddings", "scale"})) {
            items.resize(1);
        }
        attribute.isList = items.size() > 1;
    }
    std::erase_if(attributes, [](const Attribute& attribute) { return attribute.items.empty(); });
    // A reduction means all axes by a flag, by an empty list or by a full one.
    const Attribute* axes = findAttribute(attributes, "axis");
    if (reduces && (isSet(attributes, "reduce_all") || axes == nullptr || axes->items.size() == rank)) {
        attributes.insert(attributes.begin(), {.name = "axis", .items = {std::string("all")}});
    }
}

} // namespace shears::compare
