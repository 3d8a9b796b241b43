#include "core/analysis/graph/op_graph.h"

#include "core/base/group_by.h"

#include <algorithm>

namespace shears {

Result<OpGraph> OpGraph::build(std::vector<OpId> ops, std::vector<Edge> edges)
{
    if (std::ranges::count(ops, OpId()) > 0) {
        return fail("The graph was given an op that does not exist.");
    }
    OpGraph graph;
    const std::size_t count = ops.empty() ? 0 : std::ranges::max(ops).get() + 1;
    graph.m_isMember = Table<OpId, bool>(count, false);
    for (const OpId op : ops) {
        if (graph.m_isMember[op]) {
            return fail("Op {} is listed twice.", op.get());
        }
        graph.m_isMember[op] = true;
    }
    graph.m_ops = std::move(ops);

    for (const auto& [from, to] : edges) {
        SHEARS_TRY(graph.require(from));
        SHEARS_TRY(graph.require(to));
    }
    const Grouped<OpId, OpId> repeated(count, edges);
    Table<OpId, OpId> lastSource(count);
    edges.clear();
    for (const OpId from : IndexRange<OpId>(count)) {
        for (const OpId to : repeated[from]) {
            if (std::exchange(lastSource[to], from) != from) {
                edges.emplace_back(from, to);
            }
        }
    }
    graph.m_pending = {count, edges};
    graph.m_preceding = groupBy(count, edges, &Edge::second, &Edge::first);
    return graph;
}

OpGraph OpGraph::of(const Program& program, const DataFlow& flow)
{
    std::vector<OpId> ops;
    std::vector<Edge> edges;
    for (const OpId op : program.ops.ids()) {
        ops.push_back(op);
        for (const ValueId value : flow.reads(op)) {
            const OpId writer = program.values[value].writer;
            if (writer && program.ops[writer].block == program.ops[op].block) {
                edges.emplace_back(writer, op);
            }
        }
    }
    return *build(std::move(ops), std::move(edges));
}

Status OpGraph::require(OpId op) const
{
    if (!hasOp(op)) {
        return fail("Op {} is not in the graph.", op.get());
    }
    return {};
}

Result<std::span<const OpId>> OpGraph::precedingOps(OpId op) const
{
    return require(op).map([&] { return m_preceding[op]; });
}

Result<std::span<const OpId>> OpGraph::pendingOps(OpId op) const
{
    return require(op).map([&] { return m_pending[op]; });
}

Result<bool> OpGraph::visitAllPendingOps(OpId op, const std::function<bool(OpId)>& visit) const
{
    return spread(m_pending, op, visit);
}

Result<bool> OpGraph::visitAllPrecedingOps(OpId op, const std::function<bool(OpId)>& visit) const
{
    return spread(m_preceding, op, visit);
}

Result<bool> OpGraph::spread(const Grouped<OpId, OpId>& next, OpId start, const std::function<bool(OpId)>& visit) const
{
    SHEARS_TRY(require(start));
    Table<OpId, bool> isSeen(m_isMember.size(), false);
    isSeen[start] = true;
    std::vector<OpId> queue{start};
    for (std::size_t head = 0; head < queue.size(); ++head) {
        for (const OpId op : next[queue[head]]) {
            if (isSeen[op]) {
                continue;
            }
            if (!visit(op)) {
                return false;
            }
            isSeen[op] = true;
            queue.push_back(op);
        }
    }
    return true;
}

Status OpGraph::visitInTopologicalOrder(const std::function<void(OpId)>& visit) const
{
    Table<OpId, std::size_t> waitingFor(m_isMember.size());
    std::vector<OpId> order;
    for (const OpId op : m_ops) {
        waitingFor[op] = m_preceding[op].size();
        if (waitingFor[op] == 0) {
            order.push_back(op);
        }
    }
    for (std::size_t head = 0; head < order.size(); ++head) {
        for (const OpId op : m_pending[order[head]]) {
            if (--waitingFor[op] == 0) {
                order.push_back(op);
            }
        }
    }
    if (order.size() < m_ops.size()) {
        return fail("The graph has a cycle, which {} of its ops lie on or behind.", m_ops.size() - order.size());
    }
    std::ranges::for_each(order, visit);
    return {};
}

} // namespace shears
