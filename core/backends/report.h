#pragma once

#include "core/backends/assessment.h"

namespace shears::backends {

/// Gives "unsupported", or what a caveat does: "fails", "wrong" or "differs".
std::string_view labelOf(const Fault& fault);

/// Sums it up as "3 unsupported ops and 1 op known to fail", or as "Every op is supported".
std::string summaryOf(const Assessment& assessment);

/// Writes a bug report that names the model, the back end, and each fault with its places and one example in full.
std::string reportOf(const Document& document, const Backend& backend, const Assessment& assessment);

} // namespace shears::backends
