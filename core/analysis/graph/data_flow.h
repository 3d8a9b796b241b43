#pragma once

#include "core/ops/definition.h"

namespace shears {

/// Knows who really reads what, whatever the slots of loops and branches list.
class DataFlow {
public:
    explicit DataFlow(const Program& program);

    /// Lists what an op needs from outside itself, each value once: its operands, what it changes in place, and
    /// whatever its blocks take from outside.
    std::span<const ValueId> reads(OpId op) const { return m_reads[op]; }
    /// Lists the ops, in any block, whose `reads` hold the value.
    std::span<const OpId> readers(ValueId value) const { return m_readers[value]; }
    /// Lists the outer values that a block or its own blocks use.
    std::span<const ValueId> captures(BlockId block) const { return m_captures[block]; }

    /// Weights, literals and what is computed from those alone are the same on every run, whatever the inputs.
    bool isConstant(ValueId value) const { return m_isConstant[value]; }

    /// These two repeat what the op says. A preview asks them of every op, and a small table is much quicker to read.
    const OpDefinition& definition(OpId op) const { return *m_definitions[op]; }
    bool isCounted(OpId op) const { return m_isCounted[op]; }

private:
    void findConstants(const Program& program);

    Grouped<OpId, ValueId> m_reads;
    Grouped<ValueId, OpId> m_readers;
    Grouped<BlockId, ValueId> m_captures;
    Table<ValueId, bool> m_isConstant;
    Table<OpId, const OpDefinition*> m_definitions;
    Table<OpId, bool> m_isCounted;
};

/// Lists the values that an op makes, each once, and not those that it lists and leaves as they are.
std::vector<ValueId> resultsOf(const Program& program, OpId op);

/// Gives the one value that chooses between the arms of a branch, and none for any other op.
ValueId conditionOfBranch(const Program& program, OpId op);
/// Gives the block that such a branch runs on that condition, which may be none.
BlockId armFor(const Program& program, OpId branch, bool condition);

/// Tells whether two runs may give different results.
bool isRandom(const Op& op, const OpDefinition& definition);

} // namespace shears
