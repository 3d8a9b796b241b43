#pragma once

#include "core/analysis/graph/data_flow.h"

namespace shears::structure {

/// The part that an op plays in folding.
enum class Role : std::uint8_t {
    /// Has a place of its own in the sequence.
    Step,
    /// A step that no fold may hold: an end of the model that sits in the middle of a path.
    Pinned,
    /// Makes a list for one step, and goes where that goes.
    List,
    /// Goes into the smallest fold that holds all its readers.
    Constant,
    /// A feed or a parameter, which comes before all steps.
    Source,
    /// A fetch or a yield, which comes after all steps.
    Sink,
};

/// What the passes over a whole program need of an op, which is itself too large to stay in the cache.
struct OpDigest {
    BlockId block;
    std::uint32_t position = 0;
    std::uint32_t resultCount = 0;
    OpKind kind = OpKind::Compute;
    bool isConstant = false;
};

struct OpRoles {
    Table<OpId, OpDigest> digests;
    Table<ValueId, OpId> writers;
    /// Which of its writer's results each value is.
    Table<ValueId, std::uint32_t> resultNumbers;
    Table<OpId, Role> role;
    /// For a list or a constant, the step that alone needs it, if there is one.
    Table<OpId, OpId> host;
    /// The ops of its own block that read what it writes.
    Grouped<OpId, OpId> readers;

    bool isStep(OpId op) const { return role[op] == Role::Step || role[op] == Role::Pinned; }

    /// None unless an earlier op of the reader's own block wrote the value.
    OpId localWriter(OpId reader, ValueId value) const
    {
        const OpId writer = writers[value];
        const OpDigest& read = digests[reader];
        return writer && digests[writer].block == read.block && digests[writer].position < read.position ? writer
                                                                                                         : OpId();
    }
};

OpRoles findRoles(const Program& program, const DataFlow& flow);

} // namespace shears::structure
