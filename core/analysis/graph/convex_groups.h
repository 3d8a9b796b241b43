#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace shears {

/// A graph whose edges all lead from a lower node to a higher one.
struct GroupingProblem {
    /// A node that may not join a group stays alone.
    std::vector<bool> mayJoin;
    std::vector<std::pair<std::size_t, std::size_t>> edges;
};

/// Returns for each node a node that stands for its group. Each group is connected, and the graph stays acyclic when
/// all are collapsed. Two groups with an edge between them stay apart only if another path joins them too, or if
/// finding that out would take more than linear time.
std::vector<std::size_t> convexGroups(const GroupingProblem& problem);

} // namespace shears
