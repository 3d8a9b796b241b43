#pragma once

#include <cstdint>

namespace shears::structure {

/// Gives the hash of a list from the hash of all but its last item. Start from 0.
constexpr std::uint64_t extendHash(std::uint64_t hash, std::uint64_t item)
{
    const std::uint64_t product = (hash + item + 1) * 0x9e3779b97f4a7c15;
    return product ^ (product >> 29);
}

} // namespace shears::structure
