#pragma once

#include "core/analysis/structure/network.h"

namespace shears::structure {

/// How far a convolutional network has scaled its input down by the end of a step.
struct Scale {
    /// This is the product of the strides on the way, each along the axis that has the larger one.
    std::int64_t stride = 1;
    bool isSquare = true;
    /// Something on the way has enlarged the maps again, so the stride tells nothing any more.
    bool isUpsampled = false;
    /// A global pooling has left one value for each channel.
    bool isPooled = false;
    /// These count along the longest path.
    std::uint32_t layers = 0;
    std::uint32_t convolutions = 0;
};

std::vector<Scale> findScales(const Program& program, const Network& network);

/// The steps that make a convolutional network's features. Both sets are empty of a network that has no such trunk.
struct Trunk {
    StepSet backbone;
    /// A neck merges what the backbone gives at several scales, or adds further scales to it.
    StepSet neck;
};

Trunk findTrunk(const Program& program, const Network& network, std::span<const Scale> scales);

} // namespace shears::structure
