#include "core/analysis/graph/data_flow.h"

#include <algorithm>

namespace shears {
namespace {

/// Drops the later of equal items in each list.
template <typename Id>
Grouped<Id, ValueId> groupOnce(std::size_t count, std::size_t valueCount,
                               const typename Grouped<Id, ValueId>::Pairs& pairs)
{
    const Grouped<Id, ValueId> repeated(count, pairs);
    Table<ValueId, Id> lastSeenIn(valueCount);
    return Grouped<Id, ValueId>::inOrder(count, [&](Id id, std::vector<ValueId>& values) {
        for (const ValueId value : repeated[id]) {
            if (std::exchange(lastSeenIn[value], id) != id) {
                values.push_back(value);
            }
        }
    });
}

bool isWithin(const Program& program, BlockId block, OpId owner)
{
    return block != topBlock && program.enclosingOp(program.blocks[block].owner, program.ops[owner].block) == owner;
}

} // namespace

DataFlow::DataFlow(const Program& program)
{
    Grouped<OpId, ValueId>::Pairs reads;
    Grouped<BlockId, ValueId>::Pairs captures;
    const auto capture = [&](BlockId block, ValueId value) {
        while (block != program.values[value].block) {
            captures.emplace_back(block, value);
            const OpId owner = program.blocks[block].owner;
            if (!owner) {
                break;
            }
            reads.emplace_back(owner, value);
            block = program.ops[owner].block;
        }
    };
    const auto read = [&](OpId op, ValueId value) {
        reads.emplace_back(op, value);
        capture(program.ops[op].block, value);
    };

    m_definitions.reserve(program.ops.size());
    for (const OpId id : program.ops.ids()) {
        const Op& op = program.ops[id];
        m_definitions.add(op.definition);
        m_isCounted.add(shears::isCounted(op));
        for (const Input& input : op.inputs) {
            // What an owner lists in a slot for its blocks is only a claim.
            const bool isClaim = input.isPassedOn && !input.slot.empty() && input.slot == definition(id).captureSlot;
            if (input.value && !isClaim) {
                read(id, input.value);
            }
        }
    }
    for (const ValueId id : program.values.ids()) {
        const Value& value = program.values[id];
        for (const ValueId source : program.sources[id]) {
            if (value.writer && !isWithin(program, program.values[source].block, value.writer)) {
                read(value.writer, source);
            }
        }
    }
    for (const BlockId id : program.blocks.ids()) {
        if (const ValueId condition = program.blocks[id].condition) {
            capture(id, condition);
        }
    }
    m_reads = groupOnce<OpId>(program.ops.size(), program.values.size(), reads);
    m_captures = groupOnce<BlockId>(program.blocks.size(), program.values.size(), captures);

    Grouped<ValueId, OpId>::Pairs readers;
    for (const OpId op : program.ops.ids()) {
        for (const ValueId value : m_reads[op]) {
            readers.emplace_back(value, op);
        }
    }
    m_readers = {program.values.size(), readers};
    findConstants(program);
}

void DataFlow::findConstants(const Program& program)
{
    m_isConstant = Table<ValueId, bool>(program.values.size(), false);
    for (const ValueId id : program.values.ids()) {
        const Value& value = program.values[id];
        if (value.origin != Origin::Result) {
            const bool isEmptyArray = value.origin == Origin::Unset && program.typeOf(id).kind == TypeKind::Array;
            m_isConstant[id] = value.origin == Origin::Weight || isEmptyArray;
            continue;
        }
        if (id.get() > 0 && program.values[ValueId(id.get() - 1)].writer == value.writer) {
            m_isConstant[id] = static_cast<bool>(m_isConstant[ValueId(id.get() - 1)]);
            continue;
        }
        const Op& op = program.ops[value.writer];
        const OpDefinition& known = definition(value.writer);
        const std::span<const ValueId> operands = m_reads[value.writer];
        const bool isPure = op.blocks.empty() && !isRandom(op, known) && known.behaviour != Behaviour::SideEffect;
        m_isConstant[id] = isPure && (!operands.empty() || known.behaviour == Behaviour::Constant) &&
                           std::ranges::all_of(operands, [this](ValueId operand) { return isConstant(operand); });
    }
}

std::vector<ValueId> resultsOf(const Program& program, OpId op)
{
    std::vector<ValueId> results;
    for (const Output& output : program.ops[op].outputs) {
        // An op's values are numbered in the order of its outputs, so a repeated one is not above the last.
        if (output.value && program.values[output.value].writer == op &&
            (results.empty() || results.back() < output.value)) {
            results.push_back(output.value);
        }
    }
    return results;
}

ValueId conditionOfBranch(const Program& program, OpId id)
{
    const Op& op = program.ops[id];
    if (op.control != Control::Branch || op.definition->has(Trait::Unconditional) || op.blocks.size() > 2) {
        return {};
    }
    // A branch of Paddle 2 may ask instead whether its inputs have any elements.
    const bool isScalar = op.semantics != Semantics::Paddle2 || isSet(program.attributes(id), "is_scalar_condition");
    return isScalar && std::ranges::count(op.inputs, false, &Input::isPassedOn) == 1
               ? std::ranges::find(op.inputs, false, &Input::isPassedOn)->value
               : ValueId();
}

BlockId armFor(const Program& program, OpId branch, bool condition)
{
    const std::vector<BlockId>& arms = program.ops[branch].blocks;
    // A file that labels the arms may list them in either order.
    const bool isSwapped = program.blocks[arms.front()].label == "else";
    const std::size_t position = condition == isSwapped ? 1 : 0;
    return position < arms.size() ? arms[position] : BlockId();
}

bool isRandom(const Op& op, const OpDefinition& definition)
{
    return definition.behaviour == Behaviour::Random ||
           (definition.behaviour == Behaviour::RandomInTraining && !op.isTest.value_or(false));
}

} // namespace shears
