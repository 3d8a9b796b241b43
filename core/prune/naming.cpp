#include "core/prune/naming.h"

#include <algorithm>
#include <set>

namespace shears {

OpId topOpOf(const Program& program, ValueId id)
{
    const Value& value = program.values[id];
    return program.enclosingOp(value.writer ? value.writer : program.blocks[value.block].owner, topBlock);
}

Table<ValueId, OpId> protectOutputs(const Program& program, Plan& plan)
{
    Table<ValueId, OpId> takeovers(program.values.size());
    const auto note = [&](ValueId value, OpId op) {
        op = program.enclosingOp(op, topBlock);
        if (op && program.values[value].block == topBlock) {
            takeovers[value] = std::min(takeovers[value], op);
        }
    };
    // A loop that takes its states by position works in the memory of its operands.
    const auto consumesOperands = [&](OpId op) {
        return op && program.ops[op].control == Control::Loop && !program.ops[op].inputs.empty() &&
               program.ops[op].inputs.front().slot.empty();
    };
    std::set<OpId> changers;
    for (const ValueId value : program.values.ids()) {
        if (program.sources[value].empty()) {
            continue;
        }
        const OpId writer = program.values[value].writer;
        if (writer && plan.keeps(writer)) {
            changers.insert(writer);
        }
        if (!plan.computes(value)) {
            continue;
        }
        const bool isArgument = program.values[value].origin == Origin::Argument;
        const bool isLoopState =
            consumesOperands(isArgument ? program.blocks[program.values[value].block].owner : writer);
        for (const ValueId source : program.sources[value]) {
            if (program.storageOf(source) == program.storageOf(value) || isLoopState) {
                note(plan.standIn(source), topOpOf(program, value));
            }
        }
    }
    for (const BlockId block : plan.blockMap) {
        if (const OpId owner = program.blocks[block].owner; owner && plan.keeps(owner)) {
            changers.insert(owner);
        }
    }
    for (const OpId id : changers) {
        const Op& op = program.ops[id];
        if (consumesOperands(id) && op.inputs.front().value) {
            note(plan.standIn(op.inputs.front().value), id);
        }
        for (const Output& output : op.outputs) {
            if (output.write == Write::Whole || output.write == Write::None || !output.value ||
                plan.standIn(output.value) != output.value) {
                continue;
            }
            const ValueId previous = program.values[output.value].previous;
            const auto readsPrevious = [&](const Input& input) { return input.value == previous && !input.isPassedOn; };
            if (previous && std::ranges::any_of(op.inputs, readsPrevious)) {
                note(plan.standIn(previous), id);
            }
        }
    }
    for (CutEnd& output : plan.outputs) {
        output.copyBefore = takeovers[output.value];
    }
    return takeovers;
}

} // namespace shears
