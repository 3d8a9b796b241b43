#include "core/jobs/check/decisions.h"

#include "core/ops/binding.h"
#include "core/tensor/refusal.h"

#include <ranges>

namespace shears::engines {
namespace {

struct Condition {
    ValueId value;
    bool isInverted = false;
};

/// Looks back through copies, casts and negations.
Condition rootOf(const Program& program, const Plan& plan, ValueId value)
{
    Condition root{plan.standIn(value)};
    while (program.values[root.value].writer && !plan.isFed[root.value]) {
        const OpId writer = program.values[root.value].writer;
        const OpDefinition& definition = *program.ops[writer].definition;
        const std::span<const ValueId> operands = program.operands[writer];
        const bool negates = definition.knownValues == KnownValues::Not;
        const bool copies = definition.knownValues == KnownValues::Copy || definition.behaviour == Behaviour::Copies;
        if ((!negates && !copies) || operands.size() != 1) {
            break;
        }
        root = {plan.standIn(operands.front()), root.isInverted != negates};
    }
    return root;
}

ValueId maskOf(const Program& program, OpId op)
{
    const OpDefinition& definition = *program.ops[op].definition;
    if (!definition.has(Trait::Selects)) {
        return {};
    }
    const auto binding = unlessRefused([&] { return Binding(program, op, definition, false); });
    return binding && binding->sources.size() == 3 ? binding->sources.front().value : ValueId();
}

} // namespace

Decisions::Decisions(const Program& program, const Plan& plan, const std::set<OpId>& ignored) : m_program(program)
{
    std::unordered_map<ValueId, Share> byRoot;
    const std::vector<OpId>& top = program.blocks[topBlock].ops;
    for (std::vector<OpId> stack(top.rbegin(), top.rend()); !stack.empty();) {
        const OpId id = stack.back();
        const Op& op = program.ops[id];
        stack.pop_back();
        if (!plan.keeps(id) || ignored.contains(id)) {
            continue;
        }
        const ValueId condition = op.takenArm ? ValueId() : conditionOfBranch(program, id);
        if (op.control == Control::Loop) {
            m_shares[id] = {m_areLoops.size()};
            m_areLoops.push_back(true);
        } else if (const ValueId decider = condition ? condition : maskOf(program, id)) {
            const Condition root = rootOf(program, plan, decider);
            if (condition && byRoot.try_emplace(root.value, Share{m_areLoops.size(), root.isInverted}).second) {
                m_areLoops.push_back(false);
            }
            if (const auto first = byRoot.find(root.value); first != byRoot.end()) {
                m_shares[id] = {first->second.decision, first->second.isInverted != root.isInverted};
            }
        }
        for (const BlockId block : op.blocks | std::views::reverse) {
            if (program.blocks[block].owner == id) {
                stack.insert(stack.end(), program.blocks[block].ops.rbegin(), program.blocks[block].ops.rend());
            }
        }
    }
}

bool Decisions::leadInto(BlockId block, const Table<BlockId, bool>& isEntered, Choices& choices) const
{
    Choices wanted = choices;
    while (block != topBlock && !isEntered[block]) {
        const OpId owner = m_program.blocks[block].owner;
        if (const auto share = m_shares.find(owner); share != m_shares.end()) {
            const bool isLoop = m_areLoops[share->second.decision];
            const bool choice = isLoop || (armFor(m_program, owner, true) == block) != share->second.isInverted;
            if (wanted.emplace(share->second.decision, choice).first->second != choice) {
                return false;
            }
        }
        block = m_program.ops[owner].block;
    }
    choices = std::move(wanted);
    return true;
}

std::map<OpId, bool> Decisions::forcedOps(const Choices& choices) const
{
    std::map<OpId, bool> forced;
    for (const auto& [op, share] : m_shares) {
        if (const auto choice = choices.find(share.decision); choice != choices.end()) {
            forced.emplace(op, choice->second != share.isInverted);
        }
    }
    return forced;
}

} // namespace shears::engines
