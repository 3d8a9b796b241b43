#pragma once

#include "core/analysis/matching/fingerprints.h"

namespace shears::compare {

/// Each node's counterpart in the other skeleton, or none.
struct Matching {
    Table<NodeId, NodeId> ofFirst;
    Table<NodeId, NodeId> ofSecond;
};

/// Pairs the nodes that some hash singles out in both, the most telling hash first, and spreads from each pair to its
/// neighbours, the likeliest first. What is left is aligned as two texts are. The time is near-linear.
Matching match(const Fingerprints& first, const Fingerprints& second);

} // namespace shears::compare
