#include "core/ops/binding.h"

#include "core/base/text.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears {
namespace {

bool isBlank(const Attribute& attribute)
{
    return attribute.items.empty() || attribute.items.front() == Scalar(std::string());
}

/// Paddle's optimiser folds activations and more into an op, and says so only in attributes.
void checkNothingIsFused(const Attribute& attribute, const OpDefinition& definition)
{
    const auto isItsPort = [&attribute](const Port& port) { return port.isSpelt(attribute.name); };
    if (attribute.name.starts_with("fuse") && !isBlank(attribute) &&
        std::ranges::none_of(definition.ports, isItsPort)) {
        const Scalar& first = attribute.items.front();
        require(!attribute.isList && first != Scalar(true) && !std::holds_alternative<std::string>(first),
                "its attribute {} is set, which Shears does not handle", quote(attribute.name));
    }
}

std::vector<Attribute> renamedAttributes(std::vector<Attribute> attributes, const OpDefinition& definition)
{
    std::erase_if(attributes, [](const Attribute& attribute) { return attribute.name.starts_with("op_"); });
    // The optimiser may write one of these twice, and Paddle then goes by the later one.
    for (auto each = attributes.begin(); each != attributes.end();) {
        const bool isOverridden = each->name.starts_with("fuse") &&
                                  std::ranges::count(each + 1, attributes.end(), each->name, &Attribute::name) > 0;
        each = isOverridden ? attributes.erase(each) : each + 1;
    }
    for (const Attribute& attribute : attributes) {
        checkNothingIsFused(attribute, definition);
    }
    for (const Port& port : definition.ports) {
        for (const std::string& spelling : port.spellings) {
            const auto found = std::ranges::find(attributes, spelling, &Attribute::name);
            if (found != attributes.end() && !isBlank(*found)) {
                // It goes to the front, so that it hides any other attribute of the new name.
                found->name = port.name;
                std::iter_swap(found, attributes.begin());
                break;
            }
        }
    }
    return attributes;
}

void addFromSlot(const Program& program, const Op& op, const Port& port, std::string_view slot,
                 std::vector<Binding::Source>& sources)
{
    for (const Input& input : op.inputs) {
        if (input.slot == slot && input.variable) {
            sources.push_back({input.variable, input.value});
        }
    }
    for (const Output& output : op.outputs) {
        if (port.kind == Port::Kind::Previous && output.slot == slot && output.variable) {
            sources.push_back({output.variable, program.values[output.value].previous});
        }
    }
}

void checkSlotsAreKnown(const Op& op, const OpDefinition& definition)
{
    for (const Input& input : op.inputs) {
        const auto hasSlot = [&](const Port& port) { return port.isSpelt(input.slot); };
        if (input.variable && !input.slot.empty() && std::ranges::none_of(definition.ports, hasSlot)) {
            refuse("it has the input {}, which Shears does not handle", quote(input.slot));
        }
    }
}

} // namespace

Binding::Binding(const Program& program, OpId id, const OpDefinition& definition, bool forInference)
    : attributes(renamedAttributes(program.attributes(id), definition)),
      defaults(definition.defaults),
      semantics(program.ops[id].semantics)
{
    const Op& op = program.ops[id];
    if (forInference) {
        attributes.insert(attributes.begin(),
                          {{.name = "is_test", .items = {true}}, {.name = "trainable_statistics", .items = {false}}});
    }
    checkSlotsAreKnown(op, definition);
    for (std::size_t position = 0; position < definition.ports.size(); ++position) {
        const Port& port = definition.ports[position];
        const std::size_t first = sources.size();
        for (std::size_t i = 0; i < port.spellings.size() && sources.size() == first; ++i) {
            addFromSlot(program, op, port, port.spellings[i], sources);
        }
        const std::size_t end =
            port.kind == Port::Kind::Rest ? op.inputs.size() : std::min(position + 1, op.inputs.size());
        for (std::size_t i = position; port.kind != Port::Kind::Attribute && i < end; ++i) {
            if (op.inputs[i].variable && op.inputs[i].slot.empty()) {
                sources.push_back({op.inputs[i].variable, op.inputs[i].value});
            }
        }
        if (sources.size() > first) {
            operands.push_back({port.name, first, sources.size() - first});
        }
    }

    for (Source& source : sources) {
        source.isWeight = program.variables[source.variable].isWeight;
    }

    std::vector<std::size_t> itemCounts(definition.results.size());
    for (std::size_t i = 0; i < op.outputs.size(); ++i) {
        const Output& output = op.outputs[i];
        std::size_t result = definition.has(Trait::Unpacks) ? 0 : i;
        if (!output.slot.empty()) {
            result = static_cast<std::size_t>(std::ranges::find(definition.results, output.slot) -
                                              definition.results.begin());
        }
        if (result >= itemCounts.size()) {
            continue;
        }
        const std::size_t item = itemCounts[result]++;
        if (output.variable) {
            const TypeKind kind = program.variables[output.variable].type.kind;
            destinations.push_back({i, result, item, kind == TypeKind::Array || kind == TypeKind::List});
        }
    }
}

} // namespace shears
