#include "core/program/step_block.h"

#include <algorithm>

namespace shears {
namespace {

constexpr std::string_view recurrent = "recurrent";

using Scope = IdMap<std::string_view, VariableId>;

std::vector<VariableId> variablesNamedBy(const Attribute* attribute, const Scope& scope)
{
    std::vector<VariableId> variables;
    for (const Scalar& item : attribute == nullptr ? std::span<const Scalar>() : attribute->items) {
        const auto* name = std::get_if<std::string>(&item);
        variables.push_back(name == nullptr ? VariableId() : scope.find(*name));
    }
    return variables;
}

std::vector<std::size_t> inputsIn(const Op& op, std::string_view slot)
{
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
        if (op.inputs[i].slot == slot && op.inputs[i].variable) {
            positions.push_back(i);
        }
    }
    return positions;
}

} // namespace

std::optional<StepBlock> stepBlockOf(const Program& program, OpId id)
{
    const Op& op = program.ops[id];
    if (op.type != recurrent || op.blocks.size() != 1) {
        return std::nullopt;
    }
    Scope scope;
    for (const VariableId variable : program.blocks[op.blocks.front()].variables) {
        if (!program.variables[variable].isWeight) {
            scope[program.variables[variable].name] = variable;
        }
    }
    const auto namesake = [&](VariableId outer) { return outer ? scope.find(program.variables[outer].name) : outer; };
    const std::vector<Attribute> attributes = program.attributes(id);
    const std::vector<VariableId> before = variablesNamedBy(findAttribute(attributes, "ex_states"), scope);
    const std::vector<VariableId> after = variablesNamedBy(findAttribute(attributes, "states"), scope);
    const std::vector<std::size_t> sequences = inputsIn(op, "inputs");
    const std::vector<std::size_t> states = inputsIn(op, "initial_states");
    if (sequences.empty() || before.size() != states.size() || after.size() != states.size() ||
        std::ranges::count(after, VariableId()) > 0) {
        return std::nullopt;
    }

    StepBlock steps;
    for (const std::size_t input : sequences) {
        steps.entries.push_back({input, namesake(op.inputs[input].variable)});
    }
    for (std::size_t i = 0; i < states.size(); ++i) {
        steps.entries.push_back({states[i], before[i], after[i]});
    }
    for (const Output& output : op.outputs) {
        const bool collects = output.slot == "outputs";
        steps.collected.push_back(collects ? namesake(output.variable) : VariableId());
        if (collects && !steps.collected.back()) {
            return std::nullopt;
        }
    }
    return steps;
}

bool runsSteps(const Op& op)
{
    return op.control == Control::Loop && op.type == recurrent;
}

} // namespace shears
