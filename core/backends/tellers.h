#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/tables/op_table.h"

namespace shears::backends {

/// An op that a back end is asked to accept.
struct Candidate {
    const Program& program;
    const DataFlow& flow;
    OpId id;
    /// This is its type in the format that the back end would read.
    std::string_view type;
    /// Every op in its blocks is accepted, to any depth. That is true of an op without blocks.
    bool areBlocksAccepted = true;
    /// The cut puts it in test mode.
    bool forInference = false;

    const Op& op() const { return program.ops[id]; }
    const OpDefinition& definition() const { return flow.definition(id); }
};

/// One way in which a back end can accept an op.
using Teller = std::function<bool(const Candidate& candidate)>;

/// Accepts the ops that compute nothing.
Teller plumbingTeller();
/// Accepts an op of such a type that owns no blocks.
Teller typeTeller(std::shared_ptr<const TypeSet> types);
/// Accepts an op of such a type whose blocks are accepted.
Teller ownerTeller(std::shared_ptr<const TypeSet> types);
/// Accepts what Shears' own executor has a kernel for, and the loops and branches that it runs.
Teller executorTeller();

} // namespace shears::backends
