#pragma once

#include "core/picture/diagram/picture.h"

namespace shears::diagram {

/// The first two go along the flow, and the others across it.
enum class Move { Back, On, Before, After };

/// Tells where an arrow key leads: from an op to its result and on to a reader, or to what stands beside it.
/// The item is empty if there is nowhere to go.
Item stepFrom(const Picture& picture, const Item& item, Move move);

} // namespace shears::diagram
