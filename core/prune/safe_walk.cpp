#include "core/prune/steps.h"

#include "core/prune/cut_rules.h"

#include <algorithm>

namespace shears {
namespace {

/// Because every value lists what may flow into it, loops and branches need no pass of their own.
class SafeWalk {
public:
    SafeWalk(const Program& program, Plan& plan)
        : m_program(program), m_plan(plan), m_isKeptBlock(program.blocks.size(), false)
    {
        m_isKeptBlock[topBlock] = true;
    }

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
        for (const BlockId block : m_program.blocks.ids()) {
            if (m_isKeptBlock[block]) {
                m_plan.blockMap.push_back(block);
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
        if (m_plan.forInference && m_program.ops[id].isTest == false) {
            for (const Input& input : m_program.ops[id].inputs) {
                if (input.value && !input.isPassedOn && !input.isForTraining) {
                    need(input.value);
                }
            }
        } else {
            for (const ValueId operand : m_program.operands[id]) {
                need(operand);
            }
        }
        if (m_program.blocks.size() > 1) {
            followBlocks(m_program.ops[id]);
        }
    }

    void followBlocks(const Op& op)
    {
        if (const OpId owner = m_program.blocks[op.block].owner) {
            keep(owner, Fate::Owner);
        }
        for (const BlockId inner : op.blocks) {
            if (inner != op.takenArm.value_or(inner)) {
                continue;
            }
            const Block& block = m_program.blocks[inner];
            m_isKeptBlock[inner] = true;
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
    Table<BlockId, bool> m_isKeptBlock;
    std::vector<ValueId> m_values;
    std::vector<OpId> m_ops;
};

} // namespace

void walkSafely(const Program& program, std::span<const OpId> targetOps, Plan& plan)
{
    SafeWalk walk(program, plan);
    for (const OpId op : targetOps) {
        // Feeds and weights stay or go with their values.
        if (isCounted(program.ops[op])) {
            walk.keep(op, Fate::Target);
        }
    }
    for (const CutEnd& output : plan.outputs) {
        walk.need(output.value);
    }
    for (const OpId op : targetOps) {
        for (const ValueId value : program.format->cutRules().requiredResults(program, plan, op)) {
            walk.need(value);
        }
    }
    walk.finish();
}

} // namespace shears
