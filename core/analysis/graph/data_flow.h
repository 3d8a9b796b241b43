#pragma once

#include "core/ops/catalogue.h"
#include "core/program/program.h"

namespace shears {

/// Who really reads what, whatever the slots of loops and branches list.
class DataFlow {
public:
    explicit DataFlow(const Program& program);

    /// What an op needs from outside itself, each value once: its operands, what it changes in place, and whatever
    /// its blocks take from outside.
    std::span<const ValueId> reads(OpId op) const { return m_reads[op]; }
    /// The ops, in any block, whose `reads` hold the value.
    std::span<const OpId> readers(ValueId value) const { return m_readers[value]; }
    /// The outer values that a block or its own blocks use.
    std::span<const ValueId> captures(BlockId block) const { return m_captures[block]; }

    /// The same on every run, whatever the inputs: weights, literals, and what is computed from those alone.
    bool isConstant(ValueId value) const { return m_isConstant[value]; }
    const OpDefinition& definition(OpId op) const { return *m_definitions[op]; }

private:
    void findConstants(const Program& program);

    Grouped<OpId, ValueId> m_reads;
    Grouped<ValueId, OpId> m_readers;
    Grouped<BlockId, ValueId> m_captures;
    Table<ValueId, bool> m_isConstant;
    Table<OpId, const OpDefinition*> m_definitions;
};

/// The values that an op makes, each once; not those that it lists and leaves as they are.
std::vector<ValueId> resultsOf(const Program& program, OpId op);

/// Whether two runs may give different results.
bool isRandom(const Op& op, const OpDefinition& entry);

} // namespace shears
