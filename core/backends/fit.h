#pragma once

#include "core/backends/assessment.h"

namespace shears::backends {

struct Fit {
    /// There is no request if the format is refused, or if no op is left.
    std::optional<Request> request;
    /// This says why there is no request, or what else to heed.
    std::string text;
};

/// Finds the largest front part of a cut in which every op is supported, without a caveat.
Result<Fit> fit(const Document& document, Request request, const Backend& backend);

} // namespace shears::backends
