#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

namespace shears {

/// Copies a program op by op, so that others can be put between them. The copies keep their records, and all variables
/// and blocks their ids.
class Rebuilder {
public:
    explicit Rebuilder(const Program& original);

    /// Ops that are added to it stand after those that have been kept so far.
    Program& program() { return m_made; }

    /// Gives an op as its file lists it, to be changed and kept.
    Op copyOf(OpId id) const;
    /// The ops must come block by block, and in their order.
    void keep(OpId id, Op op);

    Result<Program> finish();

private:
    const Program& m_original;
    Program m_made;
    Table<OpId, OpId> m_moved;
};

} // namespace shears
