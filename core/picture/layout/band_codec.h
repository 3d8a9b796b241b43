#pragma once

#include "core/picture/layout/band.h"

namespace shears::layout {

// On the pipes to and from a worker, a message is a count and then that many words: 32 bits each, in the machine's
// byte order. A request is an encoded band. The answer is its order, or no words when the worker found none.

std::vector<std::uint32_t> encodeBand(const Band& band);
Result<Band> decodeBand(const std::vector<std::uint32_t>& words);

/// A count above this means that the stream is not one of ours.
inline constexpr std::uint32_t longestMessage = 1U << 24;

} // namespace shears::layout
