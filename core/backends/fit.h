#pragma once

#include "core/backends/assessment.h"

namespace shears::backends {

struct Fit {
    /// There is no request if the format is refused, or if no op is left.
    std::optional<Request> request;
    /// This says why there is no request, or what else to heed.
    std::string text;
};

/// Finds the largest front part of a cut in which no op is unsupported, or known to fail or to be wrong.
Result<Fit> fit(const Document& document, Request request, const Backend& backend);

} // namespace shears::backends
