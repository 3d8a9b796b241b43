#pragma once

#include "core/backends/assessment.h"

namespace shears::backends {

/// Connected, supported ops of block 0 that no path leaves and comes back to. A loop or a branch brings its blocks.
struct Partition {
    /// The ops are in program order.
    std::vector<OpId> ops;
    /// The inputs leave out the weights and constants that the back end can provide by itself.
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
};

/// Finds those of at least `leastOps` ops, in the order of their first ops. An op that fails or is wrong is in
/// none. The time is nearly linear in the program's size.
std::vector<Partition> findPartitions(const Document& document, const Assessment& assessment, const Plan* plan,
                                      std::size_t leastOps);

/// Returns the cut that keeps just that partition.
Request requestFor(const Document& document, const Partition& partition, const Request& within);

} // namespace shears::backends
