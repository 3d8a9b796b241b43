#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace shears {

/// A directed graph whose nodes can be removed at a price.
struct CutProblem {
    static constexpr std::int64_t uncuttable = std::int64_t{1} << 60;

    std::vector<std::int64_t> costs;
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    std::vector<std::size_t> sources;
    std::vector<std::size_t> sinks;
};

/// Finds the cheapest nodes without which no path leads from a source to a sink, and of equal choices the one nearest
/// the sources. Returns nothing if a path has only uncuttable nodes.
std::optional<std::vector<std::size_t>> cheapestCut(const CutProblem& problem);

} // namespace shears
