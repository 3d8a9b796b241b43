#pragma once

#include "core/picture/diagram/diagram.h"

namespace shears::diagram {

/// Completes a diagram of ops that has all its nodes and links: joins pills and rows where there are too many, ranks
/// the nodes, and adds the overlay.
void finish(Diagram& diagram);

} // namespace shears::diagram
