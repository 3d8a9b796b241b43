#pragma once

#include "core/program/program.h"
#include "core/tensor/tensor.h"

namespace shears::engines {

/// Knows where each variable lies in its scope, which is the root if it is persistent, and else one of its block.
class Homes {
public:
    explicit Homes(const Program& program);

    struct Home {
        /// A variable of the root has no block.
        BlockId block;
        std::uint32_t slot = 0;
    };

    /// Variables that share memory have one home.
    Home of(VariableId variable) const { return m_homes[variable]; }
    std::size_t slotsIn(BlockId block) const { return block ? m_counts[block] : m_rootCount; }

private:
    Table<VariableId, Home> m_homes;
    Table<BlockId, std::uint32_t> m_counts;
    std::uint32_t m_rootCount = 0;
};

/// The variables of one run of a block, all unset at first. The root has no block, and holds the persistent ones.
class Scope {
public:
    Scope(const Homes& homes, BlockId block, Scope* parent);

    /// Looks outwards, and returns null for a variable of a block that is not running.
    Datum* find(VariableId variable);
    const Datum* find(VariableId variable) const { return const_cast<Scope*>(this)->find(variable); }
    /// Refuses a variable of a block that is not running.
    Datum& operator[](VariableId variable);

private:
    const Homes& m_homes;
    BlockId m_block;
    Scope* m_parent;
    std::vector<Datum> m_slots;
};

} // namespace shears::engines
