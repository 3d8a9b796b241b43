#pragma once

#include "core/backends/tellers.h"

namespace shears::backends {

/// Says why a back end fails on, or is wrong about, this use of a type that it has, or else returns an empty text.
using Caveat = std::function<std::string(const Candidate& candidate)>;

/// Lists what is known of a built-in back end, such as "lite:arm@2.12".
std::vector<Caveat> caveatsOf(std::string_view backend);

} // namespace shears::backends
