#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/backends/op_table.h"

namespace shears::backends {

/// One op as a teller sees it.
struct Hearing {
    const Program& program;
    const DataFlow& flow;
    OpId id;
    /// As the back end would see it.
    std::string_view type;
    /// Whether every op in its blocks is accepted, to any depth. True for an op without blocks.
    bool areBlocksAccepted = true;
    /// Whether the cut puts it in test mode.
    bool forInference = false;

    const Op& op() const { return program.ops[id]; }
};

/// One way in which a back end can accept an op.
using Teller = std::function<bool(const Hearing& hearing)>;

/// Accepts the ops that compute nothing: inputs, outputs, weights, yields, and those that make and open lists.
Teller plumbingTeller();
/// Accepts an op of such a type that owns no blocks.
Teller typeTeller(std::shared_ptr<const TypeSet> types);
/// Accepts an op of such a type whose blocks are accepted.
Teller ownerTeller(std::shared_ptr<const TypeSet> types);
/// Accepts what Shears' own executor has a kernel for, and the loops and branches that it runs.
Teller executorTeller();

} // namespace shears::backends
