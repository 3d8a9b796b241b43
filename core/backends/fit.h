#pragma once

#include "core/backends/assessment.h"

namespace shears::backends {

struct Fit {
    /// None if the format is refused, or no op is left.
    std::optional<Request> request;
    /// Why there is none, or what else to heed.
    std::string text;
};

/// The largest front part of a cut in which every op is supported, without a caveat.
Result<Fit> fit(const Document& document, Request request, const Backend& backend);

} // namespace shears::backends
