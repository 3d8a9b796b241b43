#pragma once

#include "core/program/program.h"

namespace shears {

/// Where values go by name: makes the slots of each loop and branch list what its blocks now read and write outside
/// themselves. Paddle's executor frees a variable that a block reads if the owner does not list it.
void rebuildOwnerSlots(Program& program);

} // namespace shears
