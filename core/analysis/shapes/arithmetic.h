#pragma once

#include "core/analysis/shapes/facts.h"
#include "core/ops/definition.h"

// Arithmetic on single elements, of which a result is known only if every runtime would compute just that.

namespace shears {

/// Converts as a cast does. A number that the type cannot hold is not known afterwards.
Element castTo(DType dtype, const Element& element);

Element unary(KnownValues operation, const Element& x);
/// The result has still to be cast to its type, which rounds it.
Element binary(KnownValues operation, const Element& x, const Element& y);
/// x * factor + bias, in that type.
Element scaled(DType dtype, const Element& x, const Element& factor, const Element& bias);

} // namespace shears
