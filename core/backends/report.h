#pragma once

#include "core/backends/assessment.h"

namespace shears::backends {

/// "3 unsupported ops and 1 op with a caveat", "Every op is supported".
std::string summaryOf(const Assessment& assessment);

/// For a bug report: the model, the back end, and each fault with its places and one example in full.
std::string reportOf(const Document& document, const Backend& backend, const Assessment& assessment);

} // namespace shears::backends
