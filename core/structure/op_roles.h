#pragma once

#include "core/graph/data_flow.h"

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

struct OpRoles {
    Table<OpId, Role> role;
    /// For a list or a constant, the step that alone needs it, if there is one.
    Table<OpId, OpId> host;
    /// The ops of its own block that read what it writes.
    Grouped<OpId, OpId> readers;

    bool isStep(OpId op) const { return role[op] == Role::Step || role[op] == Role::Pinned; }
};

OpRoles findRoles(const Program& program, const DataFlow& flow);

/// None unless an earlier op of the reader's own block wrote the value.
OpId localWriter(const Program& program, OpId reader, ValueId value);

} // namespace shears::structure
