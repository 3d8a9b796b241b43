#include "core/analysis/structure/sequencer.h"

#include "core/analysis/structure/hashing.h"
#include "core/analysis/structure/prefetch.h"
#include "core/analysis/structure/step_order.h"

#include <algorithm>
#include <numeric>

namespace shears::structure {
namespace {

/// The words of a signature that are not types or numbers.
enum Mark : std::uint32_t { ConstantOperand = 0xffff'ff00, LiveOperand, NextBlock, NextOp, Unique };

void markFinishes(Sequence& sequence)
{
    std::vector<std::uint32_t> readCounts(sequence.steps.size(), 0);
    for (const Operand& operand : sequence.operands) {
        if (operand.writer != nowhere) {
            ++readCounts[operand.writer];
        }
    }
    for (Position position = 1; position < sequence.steps.size(); ++position) {
        Step& step = sequence.steps[position];
        const bool isLight = step.category == Category::Activation || step.category == Category::Normalisation ||
                             step.category == Category::Arithmetic || step.category == Category::Quantisation;
        step.isFinish = isLight && step.operandCount == 1 && sequence.operandsOf(position)[0].writer == position - 1 &&
                        readCounts[position - 1] == 1;
    }
}

} // namespace

std::size_t Sequencer::SignatureHash::operator()(const Signature& signature) const
{
    return std::accumulate(signature.begin(), signature.end(), std::uint64_t{0}, extendHash);
}

Sequencer::Sequencer(const Program& program, const DataFlow& flow, const OpRoles& roles)
    : m_program(program),
      m_flow(flow),
      m_roles(roles),
      m_positions(program.ops.size(), nowhere),

      m_listedBy(program.values.size()),
      m_lastUses(program.values.size(), nowhere)
{
    Grouped<OpId, OpId>::Pairs guests;
    for (const OpId op : program.ops.ids()) {
        if (const OpId host = roles.host[op]) {
            guests.emplace_back(host, op);
        }
    }
    m_guests = {program.ops.size(), guests};
}

Sequence Sequencer::sequenceOf(BlockId block)
{
    const std::vector<OpId>& ops = m_program.blocks[block].ops;
    const auto stepCount = std::ranges::count_if(ops, [this](OpId op) { return m_roles.isStep(op); });
    Sequence sequence;
    sequence.steps.reserve(stepCount);
    sequence.operands.reserve(2 * stepCount);
    for (std::size_t i = 0; i < ops.size(); ++i) {
        if (i + 2 * prefetchDistance < ops.size()) {
            const Op& later = m_program.ops[ops[i + 2 * prefetchDistance]];
            prefetch(&later.type);
            prefetch(&later.inputs);
            prefetch(&later.blocks);
            const Op& soon = m_program.ops[ops[i + prefetchDistance]];
            prefetch(soon.type.data());
            prefetch(soon.inputs.data());
        }
        if (m_roles.isStep(ops[i])) {
            addStep(sequence, ops[i]);
        }
    }
    gatherBranches(sequence);
    traceUses(sequence);
    markFinishes(sequence);
    return sequence;
}

void Sequencer::addStep(Sequence& sequence, OpId id)
{
    const Op& op = m_program.ops[id];
    m_positions[id] = sequence.steps.size();
    Step& step = sequence.steps.emplace_back(Step{
        .op = id,
        .firstOperand = static_cast<std::uint32_t>(sequence.operands.size()),
        .type = op.type,
        .job = op.definition != nullptr ? op.definition->kin : op.type,
        .scope = op.scope,
        .category = m_flow.definition(id).category,
        .ownsBlocks = !op.blocks.empty(),
        .isPinned = m_roles.role[id] == Role::Pinned,
    });

    m_signature.assign(1, m_roles.digests[id].resultCount);
    signType(id);
    addOperands(sequence, id);
    for (const OpId guest : m_guests[id]) {
        signType(guest);
        if (m_roles.role[guest] == Role::List) {
            addOperands(sequence, guest);
        }
    }
    if (step.ownsBlocks) {
        signBlocksOf(id);
    }
    if (step.isPinned) {
        m_signature.assign({Unique, id.get()});
    }
    step.operandCount = static_cast<std::uint32_t>(sequence.operands.size()) - step.firstOperand;
    step.label = m_labels.try_emplace(m_signature, static_cast<std::uint32_t>(m_labels.size())).first->second;
}

void Sequencer::addOperands(Sequence& sequence, OpId op)
{
    // The inputs tell which value is read twice; the reads add what is changed in place or captured.
    if (m_program.ops[op].blocks.empty()) {
        for (const Input& input : m_program.ops[op].inputs) {
            if (input.value && !input.isPassedOn) {
                m_listedBy[input.value] = op;
                addOperand(sequence, op, input.value);
            }
        }
    }
    for (const ValueId value : m_flow.reads(op)) {
        if (m_listedBy[value] != op) {
            addOperand(sequence, op, value);
        }
    }
}

void Sequencer::addOperand(Sequence& sequence, OpId reader, ValueId value)
{
    const OpId writer = m_roles.localWriter(reader, value);
    if (writer && m_roles.role[writer] == Role::List) {
        return;
    }
    const Position position = writer ? m_positions[writer] : nowhere;
    if (position == nowhere && m_flow.isConstant(value)) {
        sequence.steps.back().readsConstant = true;
        m_signature.push_back(ConstantOperand);
        return;
    }
    m_signature.push_back(LiveOperand);
    sequence.operands.push_back({.value = value, .result = m_roles.resultNumbers[value], .writer = position});
}

void Sequencer::signBlocksOf(OpId owner)
{
    std::vector<BlockId> pending = m_program.ops[owner].blocks;
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        m_signature.push_back(NextBlock);
        for (const OpId id : m_program.blocks[block].ops) {
            signType(id);
            for (const ValueId value : m_flow.reads(id)) {
                const OpId writer = m_roles.localWriter(id, value);
                m_signature.push_back(writer ? m_program.ops[writer].position : LiveOperand);
            }
            const std::vector<BlockId>& inner = m_program.ops[id].blocks;
            pending.insert(pending.end(), inner.begin(), inner.end());
        }
    }
}

void Sequencer::signType(OpId op)
{
    const auto unused = static_cast<std::uint32_t>(m_typeNumbers.size());
    m_signature.push_back(NextOp);
    m_signature.push_back(m_typeNumbers.try_emplace(m_program.ops[op].type, unused).first->second);
}

void Sequencer::traceUses(Sequence& sequence)
{
    for (Position position = 0; position < sequence.steps.size(); ++position) {
        const Step& step = sequence.steps[position];
        for (Operand& operand : std::span(sequence.operands).subspan(step.firstOperand, step.operandCount)) {
            const Position lastRead = std::exchange(m_lastUses[operand.value], position);
            operand.lastUse = lastRead == nowhere ? operand.writer : lastRead;
        }
    }
    // Other blocks may read the same values.
    for (const Operand& operand : sequence.operands) {
        m_lastUses[operand.value] = nowhere;
    }
}

} // namespace shears::structure
