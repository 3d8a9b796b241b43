#pragma once

#include "core/jobs/compare/dump.h"

// A device dumps a tensor as it lies in its buffers: flat, with extra axes, with its channels last, or padded.

namespace shears::compare {

/// Gives an array of a dump the sizes of a computed tensor, if it can be that tensor in another layout. The result may
/// have its channels last.
Tensor arrayLike(const Tensor& computed, const Dump& dump, std::string_view key);

/// Gives an array as rows of boxes, if its sizes allow that. A flat one must also hold classes and scores.
std::optional<Tensor> asTableOfBoxes(const Tensor& array);

} // namespace shears::compare
