#include "core/backends/partitions.h"

#include "core/analysis/graph/convex_groups.h"
#include "core/document/request_edits.h"
#include "core/prune/boundaries.h"

#include "core/base/positions.h"
#include <algorithm>
#include <unordered_set>

namespace shears::backends {
namespace {

/// Block 0 as the cut computes it.
class Partitioner {
public:
    Partitioner(const Document& document, const Assessment& assessment, const Plan* plan)
        : m_program(document.program()),
          m_flow(document.flow()),
          m_assessment(assessment),
          m_plan(plan),
          m_isOutput(m_program.values.size(), false),
          m_isProvided(m_program.values.size(), false)
    {
        if (plan == nullptr) {
            std::ranges::for_each(m_program.outputs, [this](const Endpoint& end) { m_isOutput[end.value] = true; });
        } else {
            std::ranges::for_each(plan->outputs, [this](const CutEnd& end) { m_isOutput[end.value] = true; });
        }
        GroupingProblem problem;
        m_nodes = Table<OpId, std::size_t>(m_program.ops.size(), 0);
        for (const OpId op : m_program.blocks[topBlock].ops) {
            if (isComputed(op)) {
                add(op, problem);
            }
        }
        m_groups = convexGroups(problem);
    }

    std::vector<Partition> partitions(std::size_t leastOps) const
    {
        std::vector<Partition> all;
        std::unordered_map<std::size_t, std::size_t> indices;
        for (const OpId op : m_ops) {
            if (isSupported(op)) {
                const auto [index, isNew] = indices.try_emplace(groupOf(op), all.size());
                (isNew ? all.emplace_back() : all[index->second]).ops.push_back(op);
            }
        }
        std::erase_if(all, [leastOps](const Partition& partition) { return partition.ops.size() < leastOps; });
        std::ranges::for_each(all, [this](Partition& partition) { findEnds(partition); });
        return all;
    }

private:
    bool isComputed(OpId op) const
    {
        return op && m_assessment.isJudged[op] && m_program.ops[op].kind == OpKind::Compute &&
               m_program.ops[op].block == topBlock;
    }

    bool isSupported(OpId op) const { return m_assessment.support[op].works(); }
    std::size_t groupOf(OpId op) const { return m_groups[m_nodes[op]]; }

    std::vector<ValueId> readsOf(OpId op) const
    {
        return m_plan == nullptr ? std::vector(m_flow.reads(op).begin(), m_flow.reads(op).end())
                                 : keptReads(m_flow, *m_plan, op);
    }

    /// Returns no op for a value that arrives from outside the cut.
    OpId sourceOf(ValueId value) const
    {
        const OpId writer = m_program.values[value].writer;
        return isComputed(writer) && (m_plan == nullptr || !m_plan->isFed[value]) ? writer : OpId();
    }

    bool isProvided(ValueId value) const
    {
        const bool isFed = m_plan != nullptr && m_plan->isFed[value];
        return !isFed && (sourceOf(value) ? m_isProvided[value] : m_flow.isConstant(value));
    }

    void add(OpId op, GroupingProblem& problem)
    {
        m_nodes[op] = m_ops.size();
        m_ops.push_back(op);
        problem.mayJoin.push_back(isSupported(op));
        bool readsProvided = true;
        for (const ValueId value : readsOf(op)) {
            readsProvided = readsProvided && isProvided(value);
            if (const OpId source = sourceOf(value)) {
                problem.edges.emplace_back(m_nodes[source], m_nodes[op]);
            }
        }
        for (const ValueId value : resultsOf(m_program, op)) {
            m_isProvided[value] = readsProvided && isSupported(op) && m_flow.isConstant(value);
        }
    }

    void findEnds(Partition& partition) const
    {
        const std::size_t group = groupOf(partition.ops.front());
        const auto isOutside = [&](OpId op) { return isComputed(op) && groupOf(op) != group; };
        for (const OpId op : partition.ops) {
            std::ranges::copy_if(readsOf(op), std::back_inserter(partition.inputs),
                                 [&](ValueId value) { return !sourceOf(value) || isOutside(sourceOf(value)); });
            std::ranges::copy_if(resultsOf(m_program, op), std::back_inserter(partition.outputs), [&](ValueId value) {
                return sourceOf(value) && (m_isOutput[value] || std::ranges::any_of(m_flow.readers(value), isOutside));
            });
        }
        partition.inputs = throughLists(m_program, m_flow, partition.inputs);
        std::erase_if(partition.inputs, [&](ValueId value) {
            const bool isOwn = sourceOf(value) && !isOutside(sourceOf(value));
            return isOwn || isProvided(value) || m_program.values[value].origin == Origin::Unset;
        });
        partition.outputs = throughLists(m_program, m_flow, partition.outputs);
        std::erase_if(partition.outputs, [&](ValueId value) {
            return !sourceOf(value) || isOutside(sourceOf(value)) || !checkTarget(m_program, value);
        });
        // Every reader can have its own copy of a constant, so one is an output only if there is nothing else.
        if (!std::ranges::all_of(partition.outputs, [this](ValueId value) { return isProvided(value); })) {
            std::erase_if(partition.outputs, [this](ValueId value) { return isProvided(value) && !m_isOutput[value]; });
        }
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Assessment& m_assessment;
    const Plan* m_plan;
    Table<ValueId, bool> m_isOutput;
    /// These are the constants that supported ops compute.
    Table<ValueId, bool> m_isProvided;
    std::vector<OpId> m_ops;
    Table<OpId, std::size_t> m_nodes;
    std::vector<std::size_t> m_groups;
};

} // namespace

std::vector<Partition> findPartitions(const Document& document, const Assessment& assessment, const Plan* plan,
                                      std::size_t leastOps)
{
    return Partitioner(document, assessment, plan).partitions(leastOps);
}

Request requestFor(const Document& document, const Partition& partition, const Request& within)
{
    Request request{.forInference = within.forInference};
    std::vector<ValueId> feeds;
    const Positions<ValueId> positions = positionsBy(within.feeds, &Pick::value);
    for (const ValueId input : partition.inputs) {
        if (const auto fed = positions.find(input); fed != positions.end()) {
            request.feeds.push_back(within.feeds[fed->second]);
        } else if (document.program().values[input].origin != Origin::Input) {
            feeds.push_back(input);
        }
    }
    request = withPinned(document, std::move(request), feeds, Purpose::Feed);
    if (partition.outputs.empty()) {
        request.targetOps = partition.ops;
    }
    return withPinned(document, std::move(request), partition.outputs, Purpose::Target);
}

} // namespace shears::backends
