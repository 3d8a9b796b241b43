#pragma once

#include "core/ops/definition.h"

// What the readers conclude from an op's type, attributes and blocks.

namespace shears {

/// Goes by the op's role, or by its type where the file states no role.
inline bool isTrainingOp(const Op& op)
{
    if (op.role) {
        return (*op.role & role::training) != 0;
    }
    return op.definition->category == Category::Gradient || op.definition->category == Category::Optimizer;
}

/// Tells whether an op that keeps running statistics leaves them alone.
inline bool isInTestMode(std::span<const Attribute> attributes)
{
    return isSet(attributes, "use_global_stats") ||
           (isSet(attributes, "is_test") && !isSet(attributes, "trainable_statistics"));
}

/// Makes `op` a loop or a branch that hands values over by position, if each of its blocks takes that many parameters
/// and yields a value for each result. Results before `firstOptional` stay even if nothing needs them.
inline void markHandover(Program& program, Op& op, Handover handover, std::size_t parameters,
                         std::size_t firstOptional = 0)
{
    const auto fits = [&](BlockId block) {
        const OpId yield = program.yieldOf(block);
        return (yield ? program.ops[yield].inputs.size() : 0) == op.outputs.size() + handover.firstYielded &&
               program.blocks[block].parameters.size() == parameters;
    };
    if (!std::ranges::all_of(op.blocks, fits)) {
        return;
    }
    op.handover = handover;
    op.control = op.definition->behaviour == Behaviour::Loop ? Control::Loop : Control::Branch;
    for (std::size_t i = firstOptional; i < op.outputs.size(); ++i) {
        if (i < handover.states) {
            op.inputs[i + handover.firstInput].isPassedOn = true;
        }
        for (const BlockId block : op.blocks) {
            program.ops[program.yieldOf(block)].inputs[i + handover.firstYielded].isPassedOn = true;
        }
    }
}

} // namespace shears
