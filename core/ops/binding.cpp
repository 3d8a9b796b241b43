#include "core/ops/binding.h"

#include "core/base/text.h"
#include "core/ops/signature.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears {
namespace {

bool isBlank(const Attribute& attribute)
{
    return attribute.items.empty() || attribute.items.front() == Scalar(std::string());
}

/// Paddle's optimiser folds activations and more into an op, and says so only in attributes.
void checkNothingIsFused(const Attribute& attribute)
{
    if (attribute.name.starts_with("fuse") && !isBlank(attribute)) {
        const Scalar& first = attribute.items.front();
        require(!attribute.isList && first != Scalar(true) && !std::holds_alternative<std::string>(first),
                "its attribute {} is set, which Shears does not handle", quote(attribute.name));
    }
}

std::vector<Attribute> renamedAttributes(std::vector<Attribute> attributes, const Signature& signature)
{
    std::erase_if(attributes, [](const Attribute& attribute) { return attribute.name.starts_with("op_"); });
    std::ranges::for_each(attributes, checkNothingIsFused);
    for (const Port& port : signature.ports) {
        for (const std::string& spelling : port.spellings) {
            const auto found = std::ranges::find(attributes, spelling, &Attribute::name);
            if (found != attributes.end() && !isBlank(*found)) {
                // In front, so that it hides any other of the new name.
                found->name = port.name;
                std::iter_swap(found, attributes.begin());
                break;
            }
        }
    }
    return attributes;
}

void addFromSlot(const Program& program, const Op& op, std::string_view slot, std::vector<Binding::Source>& sources)
{
    for (const Input& input : op.inputs) {
        if (input.slot == slot && input.variable) {
            sources.push_back({input.variable, input.value});
        }
    }
    for (const Output& output : op.outputs) {
        if (slot.starts_with('^') && output.slot == slot.substr(1) && output.variable) {
            sources.push_back({output.variable, program.values[output.value].previous});
        }
    }
}

void checkSlotsAreKnown(const Op& op, const Signature& signature)
{
    for (const Input& input : op.inputs) {
        const auto hasSlot = [&](const Port& port) { return std::ranges::count(port.spellings, input.slot) > 0; };
        if (input.variable && std::ranges::none_of(signature.ports, hasSlot)) {
            refuse("it has the input {}, which Shears does not handle", quote(input.slot));
        }
    }
}

} // namespace

Binding::Binding(const Program& program, OpId id, const OpDefinition& entry, bool forInference)
    : isLegacy(program.format->rewritesNames)
{
    const Op& op = program.ops[id];
    const Signature& signature = signatureOf(entry);
    attributes = renamedAttributes(program.attributes(id), signature);
    if (forInference) {
        attributes.insert(attributes.begin(), {.name = "is_test", .items = {true}});
    }
    if (isLegacy) {
        checkSlotsAreKnown(op, signature);
    }
    for (std::size_t position = 0; position < signature.ports.size(); ++position) {
        const Port& port = signature.ports[position];
        const std::size_t first = sources.size();
        for (std::size_t i = 0; isLegacy && i < port.spellings.size() && sources.size() == first; ++i) {
            addFromSlot(program, op, port.spellings[i], sources);
        }
        const std::size_t end = port.takesRest ? op.inputs.size() : std::min(position + 1, op.inputs.size());
        for (std::size_t i = position; !isLegacy && port.isOperand && i < end; ++i) {
            if (op.inputs[i].variable) {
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

    std::vector<std::size_t> itemCounts(signature.results.size());
    for (std::size_t i = 0; i < op.outputs.size(); ++i) {
        const Output& output = op.outputs[i];
        std::size_t result = signature.spreadsList ? 0 : i;
        if (isLegacy) {
            result =
                static_cast<std::size_t>(std::ranges::find(signature.results, output.slot) - signature.results.begin());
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
