#include "core/formats/legacy/legacy_format.h"
#include "core/ops/definition.h"
#include "core/program/step_block.h"

#include <algorithm>
#include <map>
#include <set>

namespace shears::legacy {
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

/// For each block and variable, the position of the first op that sets the variable whichever way the branches go.
using FirstWrites = std::map<std::pair<BlockId, VariableId>, std::uint32_t>;

FirstWrites findFirstWrites(const Program& program)
{
    FirstWrites positions;
    for (const Op& op : program.ops) {
        for (const Output& output : op.outputs) {
            if (output.write == Write::Whole || op.blocks.empty() || op.control == Control::Whole) {
                positions.try_emplace({op.block, output.variable}, op.position);
            }
        }
    }
    return positions;
}

bool isSetBefore(const Program& program, const FirstWrites& firstWrites, OpId id, VariableId variable)
{
    const Variable& declared = program.variables[variable];
    const OpId setter = program.blocks[declared.block].owner;
    if (declared.isWeight || declared.type.kind != TypeKind::Tensor ||
        (setter && (program.ops[setter].control == Control::Whole || runsSteps(program.ops[setter])))) {
        return true;
    }
    for (; id; id = program.blocks[program.ops[id].block].owner) {
        const auto first = firstWrites.find({program.ops[id].block, variable});
        if (first != firstWrites.end() && first->second < program.ops[id].position) {
            return true;
        }
    }
    return false;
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
    if (program.blocks.size() == 1) {
        return;
    }
    std::map<OpId, OuterUse> uses = findOuterUses(program);
    const FirstWrites firstWrites = findFirstWrites(program);
    for (const OpId id : program.ops.ids()) {
        Op& op = program.ops[id];
        if (op.blocks.empty()) {
            continue;
        }
        const OpDefinition& entry = *op.definition;
        OuterUse& use = uses[id];
        if (op.control != Control::Whole) {
            // A loop fails on a listed tensor that has no value yet. What it writes is safe through its results.
            const auto startsUnset = [&](VariableId variable) {
                return use.writes.contains(variable) && !isSetBefore(program, firstWrites, id, variable);
            };
            std::erase_if(op.inputs, [&](const Input& input) {
                const bool isUsed = use.reads.contains(input.variable) || use.writes.contains(input.variable);
                return input.isPassedOn && (!isUsed || (op.control == Control::Loop && startsUnset(input.variable)));
            });
            std::erase_if(use.reads, startsUnset);
            std::erase_if(op.outputs, [&](const Output& output) {
                return output.write != Write::Whole && !use.writes.contains(output.variable);
            });
            if (!runsSteps(op)) {
                addMissing(op.outputs, use.writes, {.slot = entry.resultSlot, .write = Write::None});
            }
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

} // namespace shears::legacy
