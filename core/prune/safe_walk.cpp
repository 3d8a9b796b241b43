#include "core/prune/rules.h"

namespace shears {
namespace {

/// Because every value lists what may flow into it, loops and branches need no pass of their own.
class SafeWalk {
public:
    SafeWalk(const Program& program, Plan& plan) : m_program(program), m_plan(plan) {}

    void need(ValueId value)
    {
        value = m_plan.standIn(value);
        if (!m_plan.isNeeded[value]) {
            m_plan.isNeeded[value] = true;
            m_values.push_back(value);
        }
    }

    void keep(OpId op, Fate fate)
    {
        if (m_plan.fates[op] == Fate::Training) {
            return;
        }
        if (!m_plan.keeps(op)) {
            m_plan.fates[op] = fate;
            m_ops.push_back(op);
        }
        m_plan.fates[op] = std::min(m_plan.fates[op], fate);
    }

    void finish()
    {
        while (!m_values.empty() || !m_ops.empty()) {
            if (m_ops.empty()) {
                followValue(pop(m_values));
            } else {
                followOp(pop(m_ops));
            }
        }
    }

private:
    template <typename Id>
    static Id pop(std::vector<Id>& stack)
    {
        const Id last = stack.back();
        stack.pop_back();
        return last;
    }

    void followValue(ValueId value)
    {
        const OpId writer = m_program.values[value].writer;
        if (m_plan.isFed[value]) {
            if (writer && m_plan.fates[writer] == Fate::Unneeded) {
                m_plan.fates[writer] = Fate::Replaced;
            }
            return;
        }
        if (writer) {
            keep(writer, Fate::Needed);
        }
        for (const ValueId source : m_program.sources[value]) {
            need(source);
        }
    }

    void followOp(OpId id)
    {
        const Op& op = m_program.ops[id];
        for (const Input& input : op.inputs) {
            if (input.value && !input.isPassedOn) {
                need(input.value);
            }
        }
        if (const OpId owner = m_program.blocks[op.block].owner) {
            keep(owner, Fate::Owner);
        }
        for (const BlockId inner : op.blocks) {
            const Block& block = m_program.blocks[inner];
            if (block.condition) {
                need(block.condition);
            }
            if (op.control == Control::Whole) {
                for (const OpId inside : block.ops) {
                    keep(inside, Fate::Structure);
                }
            } else if (const OpId yield = m_program.yieldOf(inner)) {
                keep(yield, Fate::Structure);
            }
        }
    }

    const Program& m_program;
    Plan& m_plan;
    std::vector<ValueId> m_values;
    std::vector<OpId> m_ops;
};

} // namespace

void walkSafely(const Program& program, std::span<const OpId> targetOps, Plan& plan)
{
    SafeWalk walk(program, plan);
    for (const OpId op : targetOps) {
        walk.keep(op, Fate::Target);
    }
    for (const CutEnd& output : plan.outputs) {
        walk.need(output.value);
    }
    walk.finish();

    Table<BlockId, bool> isKeptBlock(program.blocks.size(), false);
    for (const OpId op : program.ops.ids()) {
        for (const BlockId block : program.ops[op].blocks) {
            isKeptBlock[block] = isKeptBlock[block] || plan.keeps(op);
        }
    }
    for (const BlockId block : program.blocks.ids()) {
        if (block == topBlock || isKeptBlock[block]) {
            plan.blockMap.push_back(block);
        }
    }
}

} // namespace shears
