#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

namespace shears {

/// Told now and then how much of some long work is done. Returning false cancels the work.
using Progress = std::function<bool(std::uint64_t done, std::uint64_t total)>;

/// Gives how much is done, from 0 to 1. Work that has no size has not begun.
inline double shareOf(std::uint64_t done, std::uint64_t total)
{
    return total == 0 ? 0 : static_cast<double>(std::min(done, total)) / static_cast<double>(total);
}

} // namespace shears
