#pragma once

#include "core/picture/diagram/picture.h"

namespace shears::diagram {

/// Along the flow, or across it.
enum class Step { Back, On, Before, After };

/// Where an arrow key leads: from an op to its result and on to a reader, or to what stands beside it.
/// Empty if there is nowhere to go.
Item stepFrom(const Picture& picture, const Item& item, Step step);

} // namespace shears::diagram
