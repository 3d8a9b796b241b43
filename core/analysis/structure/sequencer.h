#pragma once

#include "core/analysis/structure/op_roles.h"
#include "core/analysis/structure/sequence.h"

#include <unordered_map>

namespace shears::structure {

/// Turns the blocks of one program into sequences.
class Sequencer {
public:
    Sequencer(const Program& program, const DataFlow& flow, const OpRoles& roles);

    Sequence sequenceOf(BlockId block);

private:
    /// A signature is a list of 32-bit words. As a string, it can be the key of a hash map.
    using Signature = std::u32string;

    void addStep(Sequence& sequence, OpId id);
    void addOperands(Sequence& sequence, OpId op);
    void addOperand(Sequence& sequence, OpId reader, ValueId value);
    void signBlocksOf(Step& owner);
    void signType(OpId op);
    void traceUses(Sequence& sequence);

    const Program& m_program;
    const DataFlow& m_flow;
    const OpRoles& m_roles;
    Grouped<OpId, OpId> m_guests;
    Table<OpId, Position> m_positions;
    Table<ValueId, OpId> m_listedBy;
    Table<ValueId, Position> m_lastUses;
    std::unordered_map<std::string_view, std::uint32_t> m_typeNumbers;
    std::unordered_map<Signature, std::uint32_t> m_labels;
    /// This describes the step that is being added.
    Signature m_signature;
};

} // namespace shears::structure
