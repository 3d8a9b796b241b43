#pragma once

#include <cstdint>
#include <functional>

namespace shears {

/// Told now and then how much of some long work is done. Returning false cancels the work.
using Progress = std::function<bool(std::uint64_t done, std::uint64_t total)>;

} // namespace shears
