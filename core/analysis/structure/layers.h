#pragma once

#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// Sets `isInLayer` for each step that continues the layer of the step before it. A layer is a convolution or a product
/// with a weight, together with its simulated quantisation, bias, normalisation and activation. Only its last result is
/// read from outside.
void markLayers(Sequence& sequence);

} // namespace shears::structure
