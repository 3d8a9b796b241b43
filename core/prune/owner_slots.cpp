#include "core/prune/owner_slots.h"

#include "core/ops/catalogue.h"

#include <algorithm>
#include <map>
#include <set>

namespace shears {
namespace {

struct OuterUse {
    std::set<VariableId> reads;
    std::set<VariableId> writes;
};

std::map<OpId, OuterUse> findOuterUses(const Program& program)
{
    std::map<OpId, OuterUse> uses;
    const auto note = [&](BlockId block, VariableId variable, std::set<VariableId> OuterUse::* use) {
        while (variable && block != program.variables[variable].block && program.blocks[block].owner) {
            const OpId owner = program.blocks[block].owner;
            (uses[owner].*use).insert(variable);
            block = program.ops[owner].block;
        }
    };
    for (const Op& op : program.ops) {
        const bool isRebuilt = op.control == Control::Loop || op.control == Control::Branch;
        for (const Input& input : op.inputs) {
            if (!input.isPassedOn) {
                note(op.block, input.variable, &OuterUse::reads);
            }
        }
        for (const Output& output : op.outputs) {
            if (isRebuilt ? output.write == Write::Whole : output.write != Write::None) {
                note(op.block, output.variable, &OuterUse::writes);
            }
        }
    }
    return uses;
}

/// Adds, at the end of `slot`, the variables that no slot lists.
template <typename Port>
void addMissing(std::vector<Port>& ports, std::set<VariableId> wanted, Port added)
{
    for (const Port& port : ports) {
        wanted.erase(port.variable);
    }
    const auto last =
        std::find_if(ports.rbegin(), ports.rend(), [&](const Port& port) { return port.slot == added.slot; });
    auto position = last == ports.rend() ? ports.end() : last.base();
    for (const VariableId variable : wanted) {
        added.variable = variable;
        position = std::next(ports.insert(position, added));
    }
}

} // namespace

void rebuildOwnerSlots(Program& program)
{
    std::map<OpId, OuterUse> uses = findOuterUses(program);
    for (const OpId id : program.ops.ids()) {
        Op& op = program.ops[id];
        if (op.blocks.empty()) {
            continue;
        }
        const OpEntry& entry = lookUp(op.type);
        const OuterUse& use = uses[id];
        if (op.control != Control::Whole) {
            std::erase_if(op.inputs, [&](const Input& input) {
                return input.isPassedOn && !use.reads.contains(input.variable) && !use.writes.contains(input.variable);
            });
            std::erase_if(op.outputs, [&](const Output& output) {
                return output.write != Write::Whole && !use.writes.contains(output.variable);
            });
            addMissing(op.outputs, use.writes, {.slot = entry.resultSlot, .write = Write::None});
        }
        // A block that runs if all its inputs have elements must not get more inputs.
        const bool testsInputs =
            op.control == Control::Branch && std::ranges::any_of(op.inputs, [&](const Input& input) {
                return input.slot == entry.captureSlot && !input.isPassedOn;
            });
        if (!entry.captureSlot.empty() && !testsInputs) {
            addMissing(op.inputs, use.reads, {.slot = entry.captureSlot, .isPassedOn = op.control != Control::Whole});
        }
    }
}

} // namespace shears
