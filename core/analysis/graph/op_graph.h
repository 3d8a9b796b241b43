#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"

namespace shears {

/// Knows which ops must run before which. Parallel edges count once.
class OpGraph {
public:
    /// An edge leads from the op that writes a value to one that reads it.
    using Edge = std::pair<OpId, OpId>;

    /// Fails if an op is listed twice, or an edge has an end that is not listed.
    static Result<OpGraph> build(std::vector<OpId> ops, std::vector<Edge> edges);
    /// Takes every op of a program. Edges join ops of one block, so an owner stands in for the ops in its blocks.
    static OpGraph of(const Program& program, const DataFlow& flow);

    std::span<const OpId> allOps() const { return m_ops; }
    bool hasOp(OpId op) const { return m_isMember.contains(op) && m_isMember[op]; }

    Result<std::span<const OpId>> precedingOps(OpId op) const;
    Result<std::span<const OpId>> pendingOps(OpId op) const;

    /// Visits each descendant once, breadth-first, until `visit` returns false. Tells whether it got to the end.
    Result<bool> visitAllPendingOps(OpId op, const std::function<bool(OpId)>& visit) const;
    /// Visits each ancestor once, in the same way.
    Result<bool> visitAllPrecedingOps(OpId op, const std::function<bool(OpId)>& visit) const;

    /// Visits each op after all that precede it. Fails on a cycle, before any visit.
    Status visitInTopologicalOrder(const std::function<void(OpId)>& visit) const;

private:
    Status require(OpId op) const;
    Result<bool> spread(const Grouped<OpId, OpId>& next, OpId start, const std::function<bool(OpId)>& visit) const;

    std::vector<OpId> m_ops;
    Table<OpId, bool> m_isMember;
    Grouped<OpId, OpId> m_preceding;
    Grouped<OpId, OpId> m_pending;
};

} // namespace shears
