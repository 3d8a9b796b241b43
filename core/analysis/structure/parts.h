#pragma once

#include "core/analysis/structure/part.h"
#include "core/analysis/structure/trunk.h"

namespace shears::structure {

/// Tells for each step which part it belongs to. No step is in an earlier part than one that it reads from, so sorting
/// the steps by their parts keeps them in order. All are in `Part::None` if there is neither a layer nor training.
std::vector<Part> findParts(const Program& program, const Network& network, std::span<const Scale> scales);

} // namespace shears::structure
