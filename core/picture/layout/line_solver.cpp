#include "core/picture/layout/line_solver.h"

#include "core/base/group_by.h"

#include <algorithm>
#include <cmath>
#include <queue>

// Two boxes that must stand 100 apart, each pulled with equal weight to a parent at 0, cost the same anywhere from
// (-100, 0) to (0, 100). The solver finds one optimum and then takes the middle of all: (-50, 50).
//
// The problem is the dual of a cheapest circulation. A gap is an arc of unlimited capacity, a pull is two opposite
// arcs whose capacity is its weight, and the places are the potentials that the network simplex method ends with.

namespace shears::layout {
namespace {

using PointId = Index<struct PointTag>;

constexpr double tolerance = 1e-6;
constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max() / 2;
/// The effort is counted in steps and not in time, so that a picture is the same on every machine.
constexpr std::size_t mostSteps = 60'000'000;

struct Arc {
    PointId tail;
    PointId head;
    double cost = 0;
    std::int64_t capacity = 0;
    std::int64_t flow = 0;
};

/// Moves points to the right until every gap holds.
void enforceGaps(const LineProblem& problem, std::vector<double>& places)
{
    std::vector<std::uint32_t> waitingFor(problem.pointCount, 0);
    for (const LineProblem::Gap& gap : problem.gaps) {
        ++waitingFor[gap.right];
    }
    const auto gapsByLeft = groupBy(problem.pointCount, problem.gaps, [](auto& gap) { return PointId(gap.left); });
    std::vector<std::uint32_t> ready;
    for (std::uint32_t point = 0; point < problem.pointCount; ++point) {
        if (waitingFor[point] == 0) {
            ready.push_back(point);
        }
    }
    while (!ready.empty()) {
        const PointId point(ready.back());
        ready.pop_back();
        for (const LineProblem::Gap& gap : gapsByLeft[point]) {
            places[gap.right] = std::max(places[gap.right], places[gap.left] + gap.distance);
            if (--waitingFor[gap.right] == 0) {
                ready.push_back(gap.right);
            }
        }
    }
}

class NetworkSimplex {
public:
    NetworkSimplex(const LineProblem& problem, const std::vector<double>& start) : m_tree(start.size() + 1)
    {
        for (const LineProblem::Gap& gap : problem.gaps) {
            m_arcs.push_back({PointId(gap.right), PointId(gap.left), -gap.distance, unlimited});
        }
        for (const LineProblem::Pull& pull : problem.pulls) {
            m_arcs.push_back({PointId(pull.from), PointId(pull.to), pull.distance, pull.weight});
            m_arcs.push_back({PointId(pull.to), PointId(pull.from), -pull.distance, pull.weight});
        }
        m_realArcCount = m_arcs.size();

        // No arc leaves the root, so these arcs never carry flow and only give the first tree its shape.
        const PointId root(start.size());
        for (const PointId point : IndexRange<PointId>(start.size())) {
            m_tree[point].place = start[point.get()];
            m_tree[point].depth = 1;
            attach(point, root, m_arcs.size());
            m_arcs.push_back({point, root, -start[point.get()], unlimited});
        }
    }

    /// Returns whether the optimum was reached.
    bool run(const std::stop_token& stop)
    {
        while (m_steps < mostSteps && !stop.stop_requested()) {
            const std::size_t entering = findEnteringArc();
            if (entering == m_realArcCount) {
                return true;
            }
            pivot(entering);
        }
        return false;
    }

    /// Gives the mean of the leftmost and the rightmost optimum, which is an optimum too, and a symmetrical one.
    std::vector<double> middlePlaces() const
    {
        const std::vector<double> toRight = freedom(true);
        const std::vector<double> toLeft = freedom(false);
        std::vector<double> places(toRight.size());
        for (std::size_t point = 0; point < places.size(); ++point) {
            places[point] = m_tree[PointId(point)].place - m_tree[PointId(0)].place;
            if (std::isfinite(toRight[point]) && std::isfinite(toLeft[point])) {
                places[point] += (toRight[point] - toLeft[point]) / 2;
            }
        }
        return places;
    }

private:
    struct TreeNode {
        PointId parent;
        PointId firstChild;
        PointId next;
        PointId previous;
        std::size_t parentArc = 0;
        std::uint32_t depth = 0;
        double place = 0;
    };

    double slackOf(const Arc& arc) const { return arc.cost + m_tree[arc.tail].place - m_tree[arc.head].place; }

    /// Takes the best arc of the next block that has any.
    std::size_t findEnteringArc()
    {
        constexpr std::size_t blockSize = 48;
        std::size_t best = m_realArcCount;
        double bestGain = tolerance;
        for (std::size_t seen = 1; seen <= m_realArcCount; ++seen, ++m_steps) {
            m_cursor = m_cursor + 1 < m_realArcCount ? m_cursor + 1 : 0;
            const Arc& arc = m_arcs[m_cursor];
            const double gain = arc.flow == 0 ? -slackOf(arc) : slackOf(arc);
            if (gain > bestGain) {
                best = m_cursor;
                bestGain = gain;
            }
            if (seen % blockSize == 0 && best != m_realArcCount) {
                break;
            }
        }
        return best;
    }

    /// Tells how much more can flow between a point and its parent.
    std::int64_t room(PointId point, bool upwards) const
    {
        const Arc& arc = m_arcs[m_tree[point].parentArc];
        return (arc.tail == point) == upwards ? arc.capacity - arc.flow : arc.flow;
    }

    void push(PointId point, PointId ancestor, std::int64_t upwards)
    {
        for (; point != ancestor; point = m_tree[point].parent) {
            Arc& arc = m_arcs[m_tree[point].parentArc];
            arc.flow += arc.tail == point ? upwards : -upwards;
        }
    }

    PointId commonAncestor(PointId a, PointId b)
    {
        for (; a != b; ++m_steps) {
            PointId& deeper = m_tree[a].depth > m_tree[b].depth ? a : b;
            deeper = m_tree[deeper].parent;
        }
        return a;
    }

    void pivot(std::size_t entering)
    {
        Arc& arc = m_arcs[entering];
        const bool fills = arc.flow == 0;
        const PointId source = fills ? arc.tail : arc.head;
        const PointId target = fills ? arc.head : arc.tail;
        const PointId apex = commonAncestor(source, target);

        // Of equally tight arcs, the last on the way round from the apex leaves. That rules out cycling.
        std::int64_t amount = arc.capacity;
        PointId leaving;
        bool leavesAboveSource = false;
        for (PointId point = source; point != apex; point = m_tree[point].parent) {
            if (room(point, false) < amount) {
                amount = room(point, false);
                leaving = point;
                leavesAboveSource = true;
            }
        }
        for (PointId point = target; point != apex; point = m_tree[point].parent) {
            if (room(point, true) <= amount) {
                amount = room(point, true);
                leaving = point;
                leavesAboveSource = false;
            }
        }

        arc.flow += fills ? amount : -amount;
        push(source, apex, -amount);
        push(target, apex, amount);
        if (leaving) {
            const PointId inner = leavesAboveSource ? source : target;
            const double shift = inner == arc.head ? slackOf(arc) : -slackOf(arc);
            rehang(leaving, inner, leavesAboveSource ? target : source, entering);
            moveSubtree(inner, shift);
        }
    }

    /// Cuts off the subtree of `top`, and hangs it from `parent` by its member `point`.
    void rehang(PointId top, PointId point, PointId parent, std::size_t arc)
    {
        while (parent != top) {
            const TreeNode before = m_tree[point];
            detach(point);
            attach(point, parent, arc);
            parent = std::exchange(point, before.parent);
            arc = before.parentArc;
        }
    }

    void moveSubtree(PointId top, double shift)
    {
        m_stack.assign(1, top);
        for (; !m_stack.empty(); ++m_steps) {
            TreeNode& node = m_tree[m_stack.back()];
            m_stack.pop_back();
            node.place += shift;
            node.depth = m_tree[node.parent].depth + 1;
            for (PointId child = node.firstChild; child; child = m_tree[child].next) {
                m_stack.push_back(child);
            }
        }
    }

    void attach(PointId point, PointId parent, std::size_t arc)
    {
        TreeNode& node = m_tree[point];
        node.parent = parent;
        node.parentArc = arc;
        node.previous = {};
        node.next = std::exchange(m_tree[parent].firstChild, point);
        if (node.next) {
            m_tree[node.next].previous = point;
        }
    }

    void detach(PointId point)
    {
        const TreeNode& node = m_tree[point];
        (node.previous ? m_tree[node.previous].next : m_tree[node.parent].firstChild) = node.next;
        if (node.next) {
            m_tree[node.next].previous = node.previous;
        }
    }

    /// Tells how far each point can move one way at no cost while the origin stays, by shortest paths over the slacks.
    std::vector<double> freedom(bool toRight) const
    {
        using Hop = std::pair<double, PointId>;
        Grouped<PointId, Hop>::Pairs pairs;
        for (const Arc& arc : std::span(m_arcs).first(m_realArcCount)) {
            const PointId from = toRight ? arc.tail : arc.head;
            const PointId to = toRight ? arc.head : arc.tail;
            if (arc.flow < arc.capacity) {
                pairs.emplace_back(from, Hop(std::max(0.0, slackOf(arc)), to));
            }
            if (arc.flow > 0) {
                pairs.emplace_back(to, Hop(std::max(0.0, -slackOf(arc)), from));
            }
        }
        const Grouped<PointId, Hop> hops(m_tree.size(), pairs);

        std::vector<double> distances(m_tree.size() - 1, std::numeric_limits<double>::infinity());
        std::priority_queue<Hop, std::vector<Hop>, std::greater<>> queue;
        queue.emplace(0, PointId(0));
        while (!queue.empty()) {
            const auto [distance, point] = queue.top();
            queue.pop();
            if (distance < distances[point.get()]) {
                distances[point.get()] = distance;
                for (const auto& [length, next] : hops[point]) {
                    queue.emplace(distance + length, next);
                }
            }
        }
        return distances;
    }

    std::vector<Arc> m_arcs;
    std::size_t m_realArcCount = 0;
    Table<PointId, TreeNode> m_tree;
    std::vector<PointId> m_stack;
    std::size_t m_cursor = 0;
    std::size_t m_steps = 0;
};

} // namespace

std::vector<double> solveLine(const LineProblem& problem, const std::stop_token& stop)
{
    std::vector<double> places(problem.pointCount, 0);
    enforceGaps(problem, places);
    if (NetworkSimplex simplex(problem, places); simplex.run(stop)) {
        places = simplex.middlePlaces();
        enforceGaps(problem, places);
    }
    return places;
}

} // namespace shears::layout
