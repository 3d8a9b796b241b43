#pragma once

#include "core/analysis/matching/skeleton.h"

#include <array>

// Fingerprints resemble the landmarks of anchors, but cannot share their hashes. A landmark is stored in recipes, so it
// is fixed for good and rests on one file alone. A fingerprint lasts for one comparison: it describes the skeleton,
// uses the op definitions and the weights, and depends on which attributes and inputs the other model has.

namespace shears::compare {

/// A hash of each weight's payload, and of each tensor that an op holds but its attributes do not spell out. It is 0
/// for any other variable, and for a weight of a type that cannot be read.
using Digests = Table<VariableId, Hash>;

/// How much of a node a hash covers.
enum Depth : std::uint8_t {
    byKind,
    /// The hash also covers its attributes and literals, and the shapes of its weights.
    bySettings,
    /// The hash also covers what its weights hold.
    byContents,
    depthCount,
};

struct Fingerprint {
    std::array<Hash, depthCount> own{};
    /// These hash the node with all that leads to it, and with all that it leads to.
    std::array<Hash, depthCount> above{};
    std::array<Hash, depthCount> below{};
    /// This hashes the blocks that it lies in.
    Hash place = 0;
    /// These hash the kinds of node within one step, and within two.
    Hash adjacent = 0;
    Hash nearby = 0;
    bool hasContents = false;
};

struct Link {
    NodeId node;
    /// This hashes the port and the result that the link joins.
    Hash label = 0;

    bool operator==(const Link&) const = default;
};

/// One of the two skeletons, prepared for matching with the other.
struct Fingerprints {
    /// The digests are empty if weights are not compared.
    Fingerprints(const Skeleton& skeleton, const Digests& digests, const Skeleton& other);

    const Fingerprint& operator[](NodeId node) const { return prints[node]; }

    const Skeleton& skeleton;
    Grouped<NodeId, Link> producers;
    Grouped<NodeId, Link> readers;
    Table<NodeId, Fingerprint> prints;
    /// The nodes come depth first from the outputs, so that the order of the file has no part in it.
    std::vector<NodeId> order;
};

} // namespace shears::compare
