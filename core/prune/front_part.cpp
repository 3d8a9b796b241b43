#include "core/prune/front_part.h"

#include "core/analysis/graph/min_cut.h"
#include "core/prune/boundaries.h"
#include "core/prune/steps.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace shears {
namespace {

using OpSet = Table<OpId, bool>;

constexpr double assumedDimension = 32;

bool isStep(const Program& program, const Plan& plan, OpId op)
{
    return plan.keeps(op) && program.ops[op].kind == OpKind::Compute;
}

/// None for a value that the plan is given.
OpId sourceOf(const Program& program, const Plan& plan, ValueId value)
{
    const OpId writer = program.values[value].writer;
    return writer && !plan.isFed[value] && isStep(program, plan, writer) ? writer : OpId();
}

/// A list gives way to its elements, if it was made of any.
std::vector<ValueId> valuesLeaving(const Program& program, const DataFlow& flow, const Plan& plan,
                                   const Table<OpId, bool>& isInFront)
{
    const auto isFromFront = [&](ValueId value) {
        const OpId source = sourceOf(program, plan, value);
        return source && isInFront[source];
    };
    std::vector<ValueId> waiting;
    for (const OpId op : program.blocks[topBlock].ops) {
        if (isStep(program, plan, op) && !isInFront[op]) {
            std::ranges::copy(keptReads(flow, plan, op), std::back_inserter(waiting));
        }
    }
    std::vector<ValueId> leaving;
    while (!waiting.empty()) {
        const ValueId value = waiting.back();
        waiting.pop_back();
        if (!isFromFront(value) || flow.isConstant(value)) {
            continue;
        }
        if (const OpId writer = program.values[value].writer; flow.definition(writer).behaviour == Behaviour::Packs) {
            std::ranges::copy(keptReads(flow, plan, writer), std::back_inserter(waiting));
        } else {
            leaving.push_back(value);
        }
    }
    for (const CutEnd& output : plan.outputs) {
        if (isFromFront(output.value)) {
            leaving.push_back(output.value);
        }
    }
    std::ranges::sort(leaving);
    leaving.erase(std::unique(leaving.begin(), leaving.end()), leaving.end());
    return leaving;
}

class FrontFinder {
public:
    FrontFinder(const Program& program, const DataFlow& flow, const Plan& plan)
        : m_program(program), m_flow(flow), m_plan(plan)
    {
        for (const CutEnd& output : plan.outputs) {
            m_returned.insert(output.value);
        }
    }

    /// Only tensors that are sure to be set can be handed on, so the writer of anything else at the boundary is
    /// avoided.
    std::vector<ValueId> largest(OpSet isAvoided) const
    {
        while (true) {
            const std::vector<ValueId> boundary = valuesLeaving(m_program, m_flow, m_plan, opsClearOf(isAvoided));
            bool canPass = true;
            for (const ValueId value : boundary) {
                if (!canBeHandedOn(value)) {
                    isAvoided[m_program.values[value].writer] = true;
                    canPass = false;
                }
            }
            if (canPass) {
                return boundary;
            }
        }
    }

    std::vector<ValueId> narrowed(const std::vector<ValueId>& boundary) const
    {
        const std::vector<ValueId> other = valuesLeaving(m_program, m_flow, m_plan, opsBefore(narrowestCut(boundary)));
        const auto isMuchSmaller = [&](double unknown) {
            return 2 * bytesOf(other, unknown) <= bytesOf(boundary, unknown);
        };
        const bool isBetter = other.size() < boundary.size() ||
                              (other.size() == boundary.size() && isMuchSmaller(1) && isMuchSmaller(assumedDimension));
        const auto canPass = [this](ValueId value) { return costOf(value) < CutProblem::uncuttable; };
        return !other.empty() && isBetter && std::ranges::all_of(other, canPass) ? other : boundary;
    }

private:
    bool canBeHandedOn(ValueId value) const
    {
        return m_returned.contains(value) ||
               (m_program.typeOf(value).kind == TypeKind::Tensor && !mayBeLeftUnset(m_program, value));
    }

    OpSet opsClearOf(const OpSet& isAvoided) const
    {
        OpSet isClear(m_program.ops.size(), false);
        for (const OpId op : m_program.blocks[topBlock].ops) {
            isClear[op] = isStep(m_program, m_plan, op) && !isAvoided[op] &&
                          std::ranges::all_of(keptReads(m_flow, m_plan, op), [&](ValueId value) {
                              const OpId source = sourceOf(m_program, m_plan, value);
                              return !source || isClear[source];
                          });
        }
        return isClear;
    }

    OpSet opsBefore(std::vector<ValueId> waiting) const
    {
        OpSet isBefore(m_program.ops.size(), false);
        while (!waiting.empty()) {
            const OpId source = sourceOf(m_program, m_plan, waiting.back());
            waiting.pop_back();
            if (source && !isBefore[source]) {
                isBefore[source] = true;
                std::ranges::copy(keptReads(m_flow, m_plan, source), std::back_inserter(waiting));
            }
        }
        return isBefore;
    }

    double bytesOf(const std::vector<ValueId>& values, double unknownSize) const
    {
        double total = 0;
        for (const ValueId value : values) {
            total += estimatedBytes(m_program.typeOf(value), unknownSize);
        }
        return total;
    }

    /// One tensor more outweighs any size, and sizes within a factor of about four count as equal.
    std::int64_t costOf(ValueId value) const
    {
        constexpr std::int64_t each = 1'000'000;
        constexpr double largest = 1e15;
        const Type& type = m_program.typeOf(value);
        if (!canBeHandedOn(value)) {
            return CutProblem::uncuttable;
        }
        return each + std::ilogb(std::clamp(estimatedBytes(type, assumedDimension), 1.0, largest)) / 2;
    }

    /// Searches back from the boundary through the ops that only move data. Of equal cuts, the latest wins.
    std::vector<ValueId> narrowestCut(const std::vector<ValueId>& boundary) const
    {
        CutProblem problem;
        std::vector<ValueId> values;
        std::unordered_map<ValueId, std::size_t> nodes;
        const auto nodeOf = [&](ValueId value) {
            const auto [node, isNew] = nodes.try_emplace(value, values.size());
            if (isNew) {
                values.push_back(value);
                problem.costs.push_back(costOf(value));
            }
            return node->second;
        };
        std::ranges::transform(boundary, std::back_inserter(problem.sources), nodeOf);
        for (std::size_t node = 0; node < values.size(); ++node) {
            const OpId writer = m_program.values[values[node]].writer;
            const Category category = m_flow.definition(writer).category;
            const bool onlyMoves =
                category == Category::Shape || category == Category::Tensor || category == Category::Constant;
            if (!onlyMoves || isRandom(m_program.ops[writer], m_flow.definition(writer)) ||
                m_returned.contains(values[node])) {
                problem.sinks.push_back(node);
                continue;
            }
            for (const ValueId read : keptReads(m_flow, m_plan, writer)) {
                if (sourceOf(m_program, m_plan, read) && !m_flow.isConstant(read)) {
                    const std::size_t next = nodeOf(read);
                    problem.edges.emplace_back(node, next);
                }
            }
        }
        return collect(cheapestCut(problem).value_or(problem.sources), [&](std::size_t node) { return values[node]; });
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Plan& m_plan;
    std::unordered_set<ValueId> m_returned;
};

} // namespace

std::vector<ValueId> tensorsLeaving(const Program& program, const DataFlow& flow, const Plan& plan,
                                    Table<OpId, bool> isInFront)
{
    while (true) {
        std::vector<ValueId> leaving = valuesLeaving(program, flow, plan, isInFront);
        bool canPass = true;
        for (const ValueId value : leaving) {
            if (!checkFeed(program, value) || mayBeLeftUnset(program, value)) {
                isInFront[program.values[value].writer] = false;
                canPass = false;
            }
        }
        if (canPass) {
            return leaving;
        }
    }
}

std::vector<ValueId> frontBoundary(const Program& program, const DataFlow& flow, const Plan& plan,
                                   std::span<const OpId> avoided)
{
    OpSet isAvoided(program.ops.size(), false);
    for (const OpId op : avoided) {
        if (const OpId outermost = program.enclosingOp(op, topBlock); outermost && plan.keeps(op)) {
            isAvoided[outermost] = true;
        }
    }
    const FrontFinder finder(program, flow, plan);
    return finder.narrowed(finder.largest(std::move(isAvoided)));
}

} // namespace shears
