#include "core/formats/training_ops.h"

#include "core/analysis/graph/data_flow.h"

#include <algorithm>
#include <ranges>

namespace shears {
namespace {

bool canBeMarked(const Op& op)
{
    return op.kind == OpKind::Compute && !op.role && !op.isTraining;
}

/// The backward pass of a loop or a branch is another loop or branch, with gradients inside.
void markOwners(Program& program)
{
    for (const OpId id : program.ops.ids()) {
        const OpId top = program.ops[id].isTraining ? program.enclosingOp(id, topBlock) : OpId();
        if (top && canBeMarked(program.ops[top]) && program.ops[id].definition->category == Category::Gradient) {
            program.ops[top].isTraining = true;
        }
    }
}

/// A weight is left out, since inference reads it as it was before the optimizer changed it.
void markReadersOfGradients(Program& program, const DataFlow& flow)
{
    const auto isGradient = [&](ValueId value) {
        const OpId writer = program.values[value].writer;
        return writer && program.ops[writer].isTraining && !program.variables[program.storageOf(value)].isWeight;
    };
    for (const OpId id : program.blocks[topBlock].ops) {
        if (Op& op = program.ops[id]; canBeMarked(op)) {
            op.isTraining = std::ranges::any_of(flow.reads(id), isGradient);
        }
    }
}

/// The loss is read by training ops alone too, but it comes before them and depends on the inputs.
void markSuppliers(Program& program, const DataFlow& flow)
{
    const std::vector<OpId>& ops = program.blocks[topBlock].ops;
    const auto isTraining = [&](OpId op) { return program.ops[op].isTraining; };
    const auto first = static_cast<std::size_t>(std::ranges::find_if(ops, isTraining) - ops.begin());
    for (const OpId id : ops | std::views::reverse) {
        Op& op = program.ops[id];
        if (!canBeMarked(op)) {
            continue;
        }
        const std::vector<ValueId> results = resultsOf(program, id);
        bool isRead = false;
        bool isReadOtherwise = false;
        for (const ValueId result : results) {
            for (const OpId reader : flow.readers(result)) {
                const OpId top = program.enclosingOp(reader, topBlock);
                isRead = true;
                isReadOtherwise = isReadOtherwise || !top || !isTraining(top);
            }
        }
        // The gradient of the loss itself is a tensor of ones in its shape.
        const bool isSeed = op.definition->pir == "full_like";
        op.isTraining =
            isRead && !isReadOtherwise && (op.position > first || isSeed || flow.isConstant(results.front()));
    }
}

} // namespace

void markTrainingOps(Program& program)
{
    if (!isTrainingProgram(program) || std::ranges::none_of(program.ops, canBeMarked)) {
        return;
    }
    const DataFlow flow(program);
    markOwners(program);
    markReadersOfGradients(program, flow);
    markSuppliers(program, flow);
    for (const OpId id : program.ops.ids()) {
        const OpId top = program.enclosingOp(id, topBlock);
        program.ops[id].isTraining = program.ops[id].isTraining || (top && program.ops[top].isTraining);
    }
}

} // namespace shears
