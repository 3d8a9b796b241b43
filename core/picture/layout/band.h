#pragma once

#include "core/base/result.h"

#include <compare>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <vector>

namespace shears::layout {

struct BandEdge {
    std::uint32_t from = 0;
    /// Of two edges that leave one node, that with the lower port starts further left.
    std::uint32_t port = 0;
    std::uint32_t to = 0;

    auto operator<=>(const BandEdge&) const = default;
};

/// A few rows of nodes, to be ordered so that few edges cross. Nodes are numbered row by row, in reading order.
struct Band {
    std::vector<std::uint32_t> rowSizes;
    /// The edges are sorted, and each joins a row to the next.
    std::vector<BandEdge> edges;
    /// How many nodes keep their place: none, or all of the first row.
    std::uint32_t pinnedCount = 0;

    std::uint32_t nodeCount() const;
    auto operator<=>(const Band&) const = default;
};

/// The nodes of a band, row by row, from left to right.
using BandOrder = std::vector<std::uint32_t>;

/// A solver is called from several threads at once. It should return soon after a stop is requested.
using BandSolver = std::function<Result<BandOrder>(const Band&, std::stop_token)>;

BandOrder readingOrder(const Band& band);

/// Whether `order` has every node once, in its own row.
bool isOrderOf(const Band& band, const BandOrder& order);

} // namespace shears::layout
