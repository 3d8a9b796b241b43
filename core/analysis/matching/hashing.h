#pragma once

#include "core/analysis/structure/hashing.h"

#include <functional>
#include <string_view>

// These hashes may change from one build to the next, so they must never be stored.

namespace shears::compare {

using Hash = std::uint64_t;

inline Hash hashOf(std::string_view text)
{
    return std::hash<std::string_view>()(text);
}

template <typename... Parts>
Hash mixed(Parts... parts)
{
    Hash hash = 0;
    ((hash = structure::extendHash(hash, static_cast<Hash>(parts))), ...);
    // Once more, so that sums of these hashes are as good as the hashes themselves.
    return structure::extendHash(hash, 0);
}

} // namespace shears::compare
