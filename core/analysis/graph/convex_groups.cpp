#include "core/analysis/graph/convex_groups.h"

#include "core/base/disjoint_sets.h"

#include <algorithm>
#include <array>

namespace shears {
namespace {

using Edge = std::pair<std::size_t, std::size_t>;

/// The graph with its groups collapsed. An entry of a list may be any member of a group, even of the list's own.
class Quotient {
public:
    explicit Quotient(const GroupingProblem& problem) : m_problem(problem), m_sets(problem.mayJoin.size())
    {
        joinLevels();
        for (Side& side : m_sides) {
            side.next.resize(problem.mayJoin.size());
            side.seenIn.resize(problem.mayJoin.size(), 0);
        }
        for (const auto& [from, to] : problem.edges) {
            if (m_sets.find(from) != m_sets.find(to)) {
                m_candidates.emplace_back(m_sets.find(from), m_sets.find(to));
            }
        }
        std::ranges::sort(m_candidates);
        m_candidates.erase(std::unique(m_candidates.begin(), m_candidates.end()), m_candidates.end());
        for (const auto& [from, to] : m_candidates) {
            m_sides[0].next[from].push_back(to);
            m_sides[1].next[to].push_back(from);
        }
        std::erase_if(m_candidates, [this](const Edge& edge) { return !mayJoin(edge); });
        m_stepsLeft = leastSteps + stepsPerEdge * problem.edges.size();
    }

    /// Joins the groups that no other path is found to connect within `mostSteps`. Tells whether there were any.
    bool joinNeighbours(std::size_t mostSteps)
    {
        return std::erase_if(m_candidates, [&](const Edge& edge) {
                   const std::size_t from = m_sets.find(edge.first);
                   const std::size_t to = m_sets.find(edge.second);
                   if (from != to && !mayHaveDetour(from, to, mostSteps)) {
                       join(from, to);
                   }
                   return m_sets.find(from) == m_sets.find(to);
               }) > 0;
    }

    std::size_t groupOf(std::size_t node) { return m_sets.find(node); }

private:
    static constexpr std::size_t leastSteps = 2'000'000;
    static constexpr std::size_t stepsPerEdge = 32;

    /// A search along the edges, or against them.
    struct Side {
        std::vector<std::vector<std::size_t>> next;
        std::vector<std::size_t> seenIn;
        /// Each group is listed with the number of its edges that have been followed.
        std::vector<std::pair<std::size_t, std::size_t>> stack;
    };

    bool mayJoin(const Edge& edge) const { return m_problem.mayJoin[edge.first] && m_problem.mayJoin[edge.second]; }

    /// A node's level rises wherever a path comes out of a node that stays alone. So a path that leaves a level's
    /// nodes never comes back, and most of the grouping needs no search.
    void joinLevels()
    {
        std::vector<Edge> edges = m_problem.edges;
        std::ranges::sort(edges, {}, &Edge::second);
        std::vector<std::size_t> levels(m_problem.mayJoin.size(), 0);
        for (const auto& [from, to] : edges) {
            levels[to] = std::max(levels[to], levels[from] + (m_problem.mayJoin[from] ? 0 : 1));
        }
        for (const Edge& edge : edges) {
            if (mayJoin(edge) && levels[edge.first] == levels[edge.second]) {
                m_sets.join(edge.first, edge.second);
            }
        }
    }

    void join(std::size_t a, std::size_t b)
    {
        m_sets.join(a, b);
        const std::size_t group = m_sets.find(a);
        for (Side& side : m_sides) {
            std::vector<std::size_t>& kept = side.next[group];
            std::vector<std::size_t> other = std::move(side.next[group == a ? b : a]);
            if (other.size() > kept.size()) {
                kept.swap(other);
            }
            kept.insert(kept.end(), other.begin(), other.end());
        }
    }

    /// Searches from both ends in turn, so that it takes only as long as the smaller search would.
    bool mayHaveDetour(std::size_t from, std::size_t to, std::size_t mostSteps)
    {
        const std::array ends{from, to};
        ++m_search;
        m_sides[0].stack.assign(1, {from, 0});
        m_sides[1].stack.assign(1, {to, 0});
        for (std::size_t step = 0; step < mostSteps && m_stepsLeft > 0; ++step, --m_stepsLeft) {
            Side& side = m_sides[step % 2];
            const std::size_t goal = ends[1 - step % 2];
            auto& [group, followed] = side.stack.back();
            std::vector<std::size_t>& next = side.next[group];
            if (followed == next.size()) {
                side.stack.pop_back();
                if (side.stack.empty()) {
                    return false;
                }
                continue;
            }
            const std::size_t reached = m_sets.find(next[followed]);
            if (reached == group) {
                next[followed] = next.back();
                next.pop_back();
                continue;
            }
            ++followed;
            if (reached == goal ? side.stack.size() > 1 : m_sides[1 - step % 2].seenIn[reached] == m_search) {
                return true;
            }
            if (reached != goal && std::exchange(side.seenIn[reached], m_search) != m_search) {
                side.stack.emplace_back(reached, 0);
            }
        }
        return true;
    }

    const GroupingProblem& m_problem;
    DisjointSets m_sets;
    std::array<Side, 2> m_sides;
    std::vector<Edge> m_candidates;
    std::size_t m_search = 0;
    std::size_t m_stepsLeft = 0;
};

} // namespace

std::vector<std::size_t> convexGroups(const GroupingProblem& problem)
{
    constexpr std::size_t fewSteps = 12;
    constexpr int mostRounds = 16;
    Quotient quotient(problem);
    // The quick cases go first, so that the slow ones cannot use up their time.
    quotient.joinNeighbours(fewSteps);
    for (int round = 0; round < mostRounds && quotient.joinNeighbours(SIZE_MAX); ++round) {
    }
    std::vector<std::size_t> groups(problem.mayJoin.size());
    for (std::size_t node = 0; node < groups.size(); ++node) {
        groups[node] = quotient.groupOf(node);
    }
    return groups;
}

} // namespace shears
