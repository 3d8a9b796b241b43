#include "core/analysis/graph/min_cut.h"

#include <algorithm>

namespace shears {
namespace {

/// Each arc lies beside its reverse, at the index that differs in the last bit.
class Network {
public:
    explicit Network(std::size_t nodeCount) : m_arcsFrom(nodeCount), m_distances(nodeCount), m_tried(nodeCount) {}

    void connect(std::size_t from, std::size_t to, std::int64_t capacity)
    {
        m_arcsFrom[from].push_back(m_arcs.size());
        m_arcs.push_back({to, capacity});
        m_arcsFrom[to].push_back(m_arcs.size());
        m_arcs.push_back({from, 0});
    }

    /// Sends what one shortest path with room can take, and returns how much that was. As in Dinic's algorithm, one
    /// search serves all paths of the same length, so thousands of parallel paths do not take a search each.
    std::int64_t augment(std::size_t source, std::size_t sink)
    {
        std::vector<std::size_t> path = nextPath(source, sink);
        if (path.empty()) {
            search(source);
            path = nextPath(source, sink);
        }
        std::int64_t sent = path.empty() ? 0 : CutProblem::uncuttable;
        for (const std::size_t arc : path) {
            sent = std::min(sent, m_arcs[arc].room);
        }
        for (const std::size_t arc : path) {
            m_arcs[arc].room -= sent;
            m_arcs[arc ^ 1U].room += sent;
        }
        return sent;
    }

    /// Tells whether the last search got to the node.
    bool isReached(std::size_t node) const { return m_distances[node] != unreached; }

private:
    static constexpr std::size_t unreached = SIZE_MAX;

    struct Arc {
        std::size_t to;
        std::int64_t room;
    };

    void search(std::size_t source)
    {
        std::ranges::fill(m_distances, unreached);
        std::ranges::fill(m_tried, 0);
        m_distances[source] = 0;
        std::vector<std::size_t> queue{source};
        for (std::size_t head = 0; head < queue.size(); ++head) {
            for (const std::size_t arc : m_arcsFrom[queue[head]]) {
                if (m_arcs[arc].room > 0 && !isReached(m_arcs[arc].to)) {
                    m_distances[m_arcs[arc].to] = m_distances[queue[head]] + 1;
                    queue.push_back(m_arcs[arc].to);
                }
            }
        }
    }

    /// Returns arcs with room that each lead one step further from the source, or none if no such path is left.
    std::vector<std::size_t> nextPath(std::size_t source, std::size_t sink)
    {
        std::vector<std::size_t> path;
        for (std::size_t node = source; node != sink && m_tried[source] < m_arcsFrom[source].size();) {
            if (m_tried[node] == m_arcsFrom[node].size()) {
                node = m_arcs[path.back() ^ 1U].to;
                path.pop_back();
                ++m_tried[node];
            } else if (const std::size_t arc = m_arcsFrom[node][m_tried[node]];
                       m_arcs[arc].room > 0 && m_distances[m_arcs[arc].to] == m_distances[node] + 1) {
                path.push_back(arc);
                node = m_arcs[arc].to;
            } else {
                ++m_tried[node];
            }
        }
        return path;
    }

    std::vector<Arc> m_arcs;
    std::vector<std::vector<std::size_t>> m_arcsFrom;
    std::vector<std::size_t> m_distances;
    /// Since the last search, this many of each node's arcs have turned out to lead nowhere.
    std::vector<std::size_t> m_tried;
};

} // namespace

std::optional<std::vector<std::size_t>> cheapestCut(const CutProblem& problem)
{
    // A node becomes an arc from its way in to its way out, so that the maximum flow fills the nodes to cut.
    const std::size_t count = problem.costs.size();
    const auto wayIn = [](std::size_t node) { return 2 * node; };
    const auto wayOut = [](std::size_t node) { return 2 * node + 1; };
    const std::size_t source = 2 * count;
    const std::size_t sink = source + 1;
    Network network(sink + 1);
    for (std::size_t node = 0; node < count; ++node) {
        network.connect(wayIn(node), wayOut(node), problem.costs[node]);
    }
    for (const auto& [from, to] : problem.edges) {
        network.connect(wayOut(from), wayIn(to), CutProblem::uncuttable);
    }
    for (const std::size_t node : problem.sources) {
        network.connect(source, wayIn(node), CutProblem::uncuttable);
    }
    for (const std::size_t node : problem.sinks) {
        network.connect(wayOut(node), sink, CutProblem::uncuttable);
    }

    std::int64_t total = 0;
    while (const std::int64_t sent = network.augment(source, sink)) {
        total += sent;
        if (total >= CutProblem::uncuttable) {
            return std::nullopt;
        }
    }
    std::vector<std::size_t> cut;
    for (std::size_t node = 0; node < count; ++node) {
        if (network.isReached(wayIn(node)) && !network.isReached(wayOut(node))) {
            cut.push_back(node);
        }
    }
    return cut;
}

} // namespace shears
