#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shears::compare {

using PositionPair = std::pair<std::size_t, std::size_t>;

/// Finds the positions of a common subsequence, in ascending order: for ABC and BXC, (1, 0) and (2, 2). It is a longest
/// one if the two differ in no more than a few hundred items; beyond that it gives up being the longest to stay linear.
std::vector<PositionPair> commonSubsequence(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

} // namespace shears::compare
