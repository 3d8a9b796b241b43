#pragma once

#include "core/picture/layout/band.h"

namespace shears::layout {

/// Puts the pinned nodes in their places, then removes what crossings it can. Unlike dot, it heeds ports.
BandOrder untangle(const Band& band, BandOrder order, const std::stop_token& stop);

/// Looks for a better order near a good one, by moving one node at a time and letting the rows around it follow.
BandOrder shake(const Band& band, BandOrder order, const std::stop_token& stop);

std::uint64_t countCrossings(const Band& band, const BandOrder& order);

} // namespace shears::layout
