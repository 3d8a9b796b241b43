#pragma once

#include "core/program/program.h"

namespace shears {

/// How a legacy `recurrent` op hands values to and from its block, which only names and two attributes record.
struct StepBlock {
    /// An operand that the block sees under a variable of its own: a slice of a sequence, or a state.
    struct Entry {
        /// Its position among the op's inputs.
        std::size_t input = 0;
        /// None if the block does not declare it.
        VariableId variable;
        /// For a state: what `variable` is set from after each step.
        VariableId next;
    };

    /// The sequences, then the states. The first sequence gives the number of steps.
    std::vector<Entry> entries;
    /// For each of the op's outputs, the variable whose values it collects; none for its scopes.
    std::vector<VariableId> collected;
};

/// None if the op is of another type, or not of the form that Paddle writes.
std::optional<StepBlock> stepBlockOf(const Program& program, OpId op);

/// Whether the op was found to have a step block when it was read.
bool runsSteps(const Op& op);

} // namespace shears
