#pragma once

#include "core/picture/diagram/diagram.h"

namespace shears::diagram {

/// What is noted on an op, beside the cut. Where several meet on one card, the last of these shows.
enum class Badge : std::uint8_t { None, Changed, Added, Removed, Caveat, Unsupported };

struct Badges {
    /// An owner shows the badges in its blocks by itself.
    std::vector<std::pair<OpId, Badge>> ops;
    /// Ops with the same number above 0 get the same background. It may be empty.
    Table<OpId, std::uint32_t> tints;
};

/// The key is whoever set the badges.
using BadgeLayers = std::map<const void*, std::shared_ptr<const Badges>>;

/// Both tables are empty if there is nothing to show.
struct NodeBadges {
    struct Mark {
        Badge badge = Badge::None;
        /// So many ops in the node have that badge.
        std::size_t count = 0;
    };

    Table<NodeId, Mark> marks;
    /// A fold has a tint only if all its tinted ops have the same.
    Table<NodeId, std::uint32_t> tints;
};

NodeBadges badgesOn(const Diagram& diagram, const BadgeLayers& layers);

} // namespace shears::diagram
