#include "core/analysis/graph/min_cut.h"

#include <algorithm>

namespace shears {
namespace {

/// Each arc lies beside its reverse, at the index that differs in the last bit.
class Network {
public:
    explicit Network(std::size_t nodeCount) : m_arcsFrom(nodeCount) {}

    void connect(std::size_t from, std::size_t to, std::int64_t capacity)
    {
        m_arcsFrom[from].push_back(m_arcs.size());
        m_arcs.push_back({to, capacity});
        m_arcsFrom[to].push_back(m_arcs.size());
        m_arcs.push_back({from, 0});
    }

    /// Sends what one shortest path with room can take, and returns how much that was.
    std::int64_t augment(std::size_t source, std::size_t sink)
    {
        m_arrivedBy.assign(m_arcsFrom.size(), unreached);
        m_arrivedBy[source] = 0;
        std::vector<std::size_t> queue{source};
        for (std::size_t head = 0; head < queue.size() && !isReached(sink); ++head) {
            for (const std::size_t arc : m_arcsFrom[queue[head]]) {
                if (m_arcs[arc].room > 0 && !isReached(m_arcs[arc].to)) {
                    m_arrivedBy[m_arcs[arc].to] = arc;
                    queue.push_back(m_arcs[arc].to);
                }
            }
        }
        if (!isReached(sink)) {
            return 0;
        }
        std::int64_t sent = CutProblem::uncuttable;
        for (std::size_t node = sink; node != source; node = m_arcs[m_arrivedBy[node] ^ 1U].to) {
            sent = std::min(sent, m_arcs[m_arrivedBy[node]].room);
        }
        for (std::size_t node = sink; node != source; node = m_arcs[m_arrivedBy[node] ^ 1U].to) {
            m_arcs[m_arrivedBy[node]].room -= sent;
            m_arcs[m_arrivedBy[node] ^ 1U].room += sent;
        }
        return sent;
    }

    /// By the last search.
    bool isReached(std::size_t node) const { return m_arrivedBy[node] != unreached; }

private:
    static constexpr std::size_t unreached = SIZE_MAX;

    struct Arc {
        std::size_t to;
        std::int64_t room;
    };

    std::vector<Arc> m_arcs;
    std::vector<std::vector<std::size_t>> m_arcsFrom;
    std::vector<std::size_t> m_arrivedBy;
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
