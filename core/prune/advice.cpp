#include "core/prune/advice.h"

#include "core/analysis/graph/min_cut.h"
#include "core/program/names.h"
#include "core/prune/boundaries.h"

#include <algorithm>
#include <ranges>

namespace shears {
namespace {

using ValueSet = Table<ValueId, bool>;

/// The top block as the cut computes it.
class KeptFlow {
public:
    KeptFlow(const Program& program, const DataFlow& flow, const Plan& plan)
    {
        for (const OpId op : program.blocks[topBlock].ops) {
            if (!plan.keeps(op) || program.ops[op].kind != OpKind::Compute) {
                continue;
            }
            KeptOp& computed = m_ops.emplace_back();
            computed.reads = keptReads(flow, plan, op);
            computed.results = resultsOf(program, op);
            std::erase_if(computed.results, [&plan](ValueId value) { return !plan.computes(value); });
        }
    }

    struct KeptOp {
        std::vector<ValueId> reads;
        std::vector<ValueId> results;

        bool readsAny(const ValueSet& set) const
        {
            return std::ranges::any_of(reads, [&set](ValueId value) { return set[value]; });
        }
    };

    const std::vector<KeptOp>& ops() const { return m_ops; }

    /// Adds all that depends on the values in `set`.
    void spread(ValueSet& set) const
    {
        for (const KeptOp& computed : m_ops) {
            if (computed.readsAny(set)) {
                std::ranges::for_each(computed.results, [&set](ValueId value) { set[value] = true; });
            }
        }
    }

    /// Finds what the outputs would still need if these values were fed too.
    ValueSet neededWith(const Plan& plan, std::span<const ValueId> sortedFeeds) const
    {
        ValueSet isNeeded(plan.isNeeded.size(), false);
        for (const CutEnd& output : plan.outputs) {
            isNeeded[output.value] = true;
        }
        const auto isComputed = [&](ValueId value) {
            return isNeeded[value] && !std::ranges::binary_search(sortedFeeds, value);
        };
        for (const KeptOp& computed : m_ops | std::views::reverse) {
            if (std::ranges::any_of(computed.results, isComputed)) {
                std::ranges::for_each(computed.reads, [&isNeeded](ValueId value) { isNeeded[value] = true; });
            }
        }
        return isNeeded;
    }

private:
    std::vector<KeptOp> m_ops;
};

/// What the feeds were computed from in the original.
ValueSet aboveFeeds(const Program& program, const DataFlow& flow, const Plan& plan)
{
    ValueSet isAbove(program.values.size(), false);
    for (const OpId op : program.blocks[topBlock].ops | std::views::reverse) {
        const auto leadsToFeed = [&](ValueId value) {
            return isAbove[value] || (plan.isFed[value] && plan.isNeeded[value]);
        };
        if (std::ranges::any_of(resultsOf(program, op), leadsToFeed)) {
            std::ranges::for_each(flow.reads(op), [&isAbove](ValueId value) { isAbove[value] = true; });
        }
    }
    return isAbove;
}

std::int64_t costAsFeed(const Program& program, ValueId value)
{
    // One feed more outweighs any size.
    constexpr double each = 1e12;
    constexpr double largest = 1e9;
    constexpr double assumedDimension = 32;
    const Type& type = program.typeOf(value);
    if (type.kind != TypeKind::Tensor || type.dtype == DType::Unknown ||
        program.values[value].origin != Origin::Result) {
        return CutProblem::uncuttable;
    }
    return static_cast<std::int64_t>(each + std::min(estimatedBytes(type, assumedDimension), largest));
}

/// The deepest values that ops which depend on the input read, and that do not depend on it themselves.
std::vector<ValueId> mainFrontier(const Program& program, const DataFlow& flow, const KeptFlow& kept,
                                  const ValueSet& depends)
{
    Table<ValueId, std::size_t> depths(program.values.size(), 0);
    std::vector<ValueId> frontier;
    for (const KeptFlow::KeptOp& computed : kept.ops()) {
        std::size_t depth = 0;
        for (const ValueId value : computed.reads) {
            depth = std::max(depth, depths[value]);
        }
        for (const ValueId value : computed.results) {
            depths[value] = flow.isConstant(value) ? 0 : depth + 1;
        }
        if (computed.readsAny(depends)) {
            std::ranges::copy_if(computed.reads, std::back_inserter(frontier),
                                 [&](ValueId value) { return !depends[value]; });
        }
    }
    frontier = throughLists(program, flow, frontier);
    std::size_t deepest = 0;
    for (const ValueId value : frontier) {
        deepest = std::max(deepest, depths[value]);
    }
    std::erase_if(frontier, [&](ValueId value) { return 2 * depths[value] <= deepest; });
    return frontier;
}

} // namespace

std::optional<Retargeting> retargetWithout(const Program& program, const DataFlow& flow, const Request& request,
                                           const Plan& plan, ValueId input)
{
    constexpr std::size_t mostTargets = 4;
    const KeptFlow kept(program, flow, plan);
    ValueSet depends(program.values.size(), false);
    depends[input] = true;
    kept.spread(depends);

    Retargeting advice{request, mainFrontier(program, flow, kept, depends)};
    if (advice.added.empty() || advice.added.size() > mostTargets) {
        return std::nullopt;
    }
    const std::vector<Pick> old = effectiveTargets(program, request);
    advice.request.keepOutputs = false;
    advice.request.targets.clear();
    advice.request.targetOps.clear();
    bool hasAdded = false;
    for (const Pick& target : old) {
        if (!depends[plan.standIn(target.value)]) {
            advice.request.targets.push_back(target);
        } else if (!std::exchange(hasAdded, true)) {
            for (const ValueId value : advice.added) {
                if (std::ranges::count(old, value, &Pick::value) == 0) {
                    advice.request.targets.push_back({value, labelOf(program, value)});
                }
            }
        }
    }
    const auto other = makePlan(program, flow, advice.request);
    if (!other || other->isNeeded[input] || 2 * other->opCount < plan.opCount) {
        return std::nullopt;
    }
    for (const CutEnd& end : plan.inputs) {
        if (!other->isNeeded[end.value]) {
            advice.dropped.insert(end.value == input ? advice.dropped.begin() : advice.dropped.end(), end.value);
        }
    }
    return advice;
}

std::vector<ValueId> feedsToComplete(const Program& program, const DataFlow& flow, const Plan& plan)
{
    if (std::ranges::all_of(plan.inputs, &CutEnd::isFeed) || std::ranges::none_of(plan.inputs, &CutEnd::isFeed)) {
        return {};
    }
    const ValueSet isAbove = aboveFeeds(program, flow, plan);
    ValueSet leaks(program.values.size(), false);
    ValueSet isWanted(program.values.size(), false);
    for (const CutEnd& input : plan.inputs) {
        (!input.isFeed && isAbove[input.value] ? leaks : isWanted)[input.value] = true;
    }
    const KeptFlow kept(program, flow, plan);
    kept.spread(leaks);
    kept.spread(isWanted);

    // The side paths are what depends on the unwanted inputs alone; they end where they meet the wanted ones.
    CutProblem problem;
    std::vector<ValueId> values;
    std::unordered_map<ValueId, std::size_t> nodes;
    const auto nodeOf = [&](ValueId value) {
        const auto [node, isNew] = nodes.try_emplace(value, values.size());
        if (isNew) {
            values.push_back(value);
            problem.costs.push_back(costAsFeed(program, value));
            if (isAbove[value]) {
                problem.sources.push_back(node->second);
            }
        }
        return node->second;
    };
    for (const KeptFlow::KeptOp& computed : kept.ops()) {
        const bool joins = computed.readsAny(isWanted);
        for (const ValueId read : computed.reads) {
            if (!leaks[read] || isWanted[read]) {
                continue;
            }
            if (joins && program.values[read].origin == Origin::Result) {
                problem.sinks.push_back(nodeOf(read));
            }
            for (const ValueId result : joins ? std::vector<ValueId>() : computed.results) {
                problem.edges.emplace_back(nodeOf(read), nodeOf(result));
            }
        }
    }
    auto feeds = collect(cheapestCut(problem).value_or(std::vector<std::size_t>()),
                         [&](std::size_t node) { return values[node]; });
    std::ranges::sort(feeds);
    const ValueSet isNeeded = kept.neededWith(plan, feeds);
    const auto stillLeaks = [&](const CutEnd& input) { return leaks[input.value] && isNeeded[input.value]; };
    return std::ranges::any_of(plan.inputs, stillLeaks) ? std::vector<ValueId>() : feeds;
}

std::vector<ValueId> inputsAboveFeeds(const Program& program, const DataFlow& flow, const Plan& plan)
{
    std::vector<ValueId> inputs;
    if (std::ranges::all_of(plan.inputs, &CutEnd::isFeed) || std::ranges::none_of(plan.inputs, &CutEnd::isFeed)) {
        return inputs;
    }
    const ValueSet isAbove = aboveFeeds(program, flow, plan);
    for (const CutEnd& input : plan.inputs) {
        if (!input.isFeed && isAbove[input.value]) {
            inputs.push_back(input.value);
        }
    }
    return inputs;
}

} // namespace shears
