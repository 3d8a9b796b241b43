#pragma once

#include "core/analysis/shapes/shapes.h"

namespace shears {

/// Fails with a clause if an attribute of the op has been changed to a value that runtimes refuse, although its result
/// could be given a shape. What the file itself states is never questioned.
Status checkChangedAttributes(const Program& program, const Shapes& shapes, OpId op);

} // namespace shears
