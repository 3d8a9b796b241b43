#include "core/prune/why.h"

#include "core/prune/steps.h"

#include <deque>

namespace shears {
namespace {

/// Searches back from the targets along the steps of the safe walk. Its nodes are the values, then the ops.
class Search {
public:
    Search(const Program& program, const Plan& plan, ValueId goal)
        : m_program(program),
          m_plan(plan),
          m_goal(goal.get()),
          m_isShown(program.blocks.size(), false),
          m_distances(program.values.size() + program.ops.size(), unreached),
          m_next(m_distances.size(), none)
    {
        m_isShown[topBlock] = true;
        for (BlockId block = program.values[goal].block; program.blocks[block].owner;) {
            m_isShown[block] = true;
            block = program.ops[program.blocks[block].owner].block;
        }
    }

    Reason run()
    {
        for (const CutEnd& output : m_plan.outputs) {
            reach(output.value.get(), none);
        }
        for (const OpId op : m_program.ops.ids()) {
            if (m_plan.fates[op] == Fate::Target && isCounted(m_program.ops[op])) {
                reach(nodeOf(op), none);
            }
        }
        while (!m_queue.empty() && m_queue.front() != m_goal) {
            const std::size_t node = m_queue.front();
            m_queue.pop_front();
            isValue(node) ? followValue(node) : followOp(node);
        }

        Reason reason{.isNeeded = true};
        for (std::size_t node = m_queue.empty() ? none : m_goal; node != none; node = m_next[node]) {
            const OpId step = stepOf(node);
            if (step && !m_program.ops[step].isImplied && (reason.path.empty() || reason.path.back() != step)) {
                reason.path.push_back(step);
            }
            if (isValue(node)) {
                reason.values.emplace_back(node);
            }
        }
        return reason;
    }

private:
    static constexpr std::size_t none = SIZE_MAX;
    static constexpr std::size_t unreached = SIZE_MAX;

    bool isValue(std::size_t node) const { return node < m_program.values.size(); }
    std::size_t nodeOf(OpId op) const { return m_program.values.size() + op.get(); }

    /// The op of the path that a node belongs to.
    OpId stepOf(std::size_t node) const
    {
        if (node == m_goal) {
            return {};
        }
        OpId op(node - m_program.values.size());
        if (isValue(node)) {
            const Value& value = m_program.values[ValueId(node)];
            op = value.writer || m_isShown[value.block] ? value.writer : m_program.blocks[value.block].owner;
        }
        while (op && !m_isShown[m_program.ops[op].block]) {
            op = m_program.blocks[m_program.ops[op].block].owner;
        }
        return op;
    }

    void reach(std::size_t node, std::size_t from)
    {
        const OpId step = stepOf(node);
        const bool isNewStep = step && (from == none || step != stepOf(from));
        const std::size_t distance = (from == none ? 0 : m_distances[from]) + (isNewStep ? 1 : 0);
        if (distance < m_distances[node]) {
            m_distances[node] = distance;
            m_next[node] = from;
            isNewStep ? m_queue.push_back(node) : m_queue.push_front(node);
        }
    }

    void reach(ValueId value, std::size_t from)
    {
        if (value) {
            reach(std::size_t{m_plan.standIn(value).get()}, from);
        }
    }

    void reach(OpId op, std::size_t from)
    {
        if (op && m_plan.keeps(op)) {
            reach(nodeOf(op), from);
        }
    }

    void followValue(std::size_t node)
    {
        const ValueId value(node);
        if (m_plan.isFed[value]) {
            return;
        }
        reach(m_program.values[value].writer, node);
        for (const ValueId source : m_program.sources[value]) {
            reach(source, node);
        }
    }

    void followOp(std::size_t node)
    {
        const Op& op = m_program.ops[OpId(node - m_program.values.size())];
        for (const Input& input : op.inputs) {
            // Paddle's rules believe the slots.
            if ((!input.isPassedOn && !op.takenArm) || m_plan.rules == Rules::Paddle) {
                reach(input.value, node);
            }
        }
        reach(m_program.blocks[op.block].owner, node);
        for (const BlockId block : op.blocks) {
            reach(m_program.blocks[block].condition, node);
            reach(m_program.yieldOf(block), node);
            for (const OpId inside : m_program.blocks[block].ops) {
                reach(op.control == Control::Whole ? inside : OpId(), node);
            }
        }
    }

    const Program& m_program;
    const Plan& m_plan;
    std::size_t m_goal;
    Table<BlockId, bool> m_isShown;
    std::vector<std::size_t> m_distances;
    /// The next node on the way to a target.
    std::vector<std::size_t> m_next;
    std::deque<std::size_t> m_queue;
};

} // namespace

Reason explain(const Program& program, const Plan& plan, ValueId value)
{
    value = plan.standIn(value);
    return plan.isNeeded[value] ? Search(program, plan, value).run() : Reason();
}

Plan needsOf(const Program& program, ValueId value)
{
    Plan plan{.fates = Table<OpId, Fate>(program.ops.size(), Fate::Unneeded),
              .isNeeded = Table<ValueId, bool>(program.values.size(), false),
              .isFed = Table<ValueId, bool>(program.values.size(), false),
              .outputs = {{.value = value}}};
    walkSafely(program, {}, plan);
    return plan;
}

} // namespace shears
