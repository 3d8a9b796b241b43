#include "core/program/value_numbering.h"

#include "core/base/text.h"
#include "core/program/limits.h"
#include "core/program/step_block.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace shears {
namespace {

/// Fails if a block runs itself, be it through others.
Status checkForCycles(const Program& program)
{
    enum class State : std::uint8_t { New, Entered, Left };
    Table<BlockId, State> states(program.blocks.size(), State::New);
    std::vector<BlockId> stack;
    for (const BlockId root : program.blocks.ids()) {
        // No op can run the top block, so no cycle passes through it.
        for (stack.assign(root == topBlock ? 0 : 1, root); !stack.empty();) {
            const BlockId block = stack.back();
            if (states[block] != State::New) {
                states[block] = State::Left;
                stack.pop_back();
                continue;
            }
            states[block] = State::Entered;
            for (const OpId op : program.blocks[block].ops) {
                for (const BlockId inner : program.ops[op].blocks) {
                    if (states[inner] == State::Entered) {
                        return fail("its block {} lies inside itself", inner.get());
                    }
                    stack.push_back(inner);
                }
            }
        }
    }
    return {};
}

tl::unexpected<Error> tooManyLinks()
{
    return fail("its ops have more than {} operands and results, which is the limit", withThousands(mostLinks));
}

/// Sets each block's owner, and returns the blocks with owners before what they own.
Result<std::vector<BlockId>> findOwners(Program& program)
{
    std::vector<BlockId> order;
    Table<BlockId, std::size_t> depths(program.blocks.size(), 0);
    std::size_t links = 0;
    for (const BlockId root : program.blocks.ids()) {
        if (depths[root] > 0) {
            continue;
        }
        depths[root] = 1;
        program.blocks[root].owner = OpId();
        order.push_back(root);
        for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
            const BlockId outer = order[next];
            if (depths[outer] > deepestNesting) {
                return fail("its blocks are nested more than {} deep", deepestNesting);
            }
            for (const OpId id : program.blocks[outer].ops) {
                links += (program.ops[id].inputs.size() + program.ops[id].outputs.size()) * depths[outer];
                for (const BlockId inner : program.ops[id].blocks) {
                    if (depths[inner] == 0) {
                        depths[inner] = depths[outer] + 1;
                        program.blocks[inner].owner = id;
                        order.push_back(inner);
                        continue;
                    }
                    // What one of two owners does not need, the other may.
                    program.ops[id].control = Control::Whole;
                    if (const OpId first = program.blocks[inner].owner) {
                        program.ops[first].control = Control::Whole;
                    }
                }
            }
        }
    }
    if (links > mostLinks) {
        return tooManyLinks();
    }
    return order;
}

/// For each block, the outer variables that it or its own blocks write, in ascending order.
Result<Table<BlockId, std::vector<VariableId>>> findOuterWrites(const Program& program,
                                                                const std::vector<BlockId>& order)
{
    Table<BlockId, std::vector<VariableId>> writes(program.blocks.size());
    // Each op that runs a block gets a result for each of these, and any number of ops may run one block.
    Table<BlockId, std::size_t> runners(program.blocks.size(), 0);
    for (const Op& op : program.ops) {
        for (const BlockId inner : op.blocks) {
            ++runners[inner];
        }
    }
    std::size_t links = 0;
    for (const BlockId block : order | std::views::reverse) {
        if (block == topBlock) {
            continue;
        }
        std::vector<VariableId> written;
        for (const OpId id : program.blocks[block].ops) {
            const Op& op = program.ops[id];
            for (const Output& output : op.outputs) {
                if (output.variable && output.write != Write::None) {
                    written.push_back(program.variables[output.variable].storage);
                }
            }
            for (const BlockId inner : op.blocks) {
                written.insert(written.end(), writes[inner].begin(), writes[inner].end());
            }
        }
        std::erase_if(written, [&](VariableId variable) { return program.variables[variable].block == block; });
        std::ranges::sort(written);
        written.erase(std::unique(written.begin(), written.end()), written.end());
        links += written.size() * runners[block];
        if (links > mostLinks) {
            return tooManyLinks();
        }
        writes[block] = std::move(written);
    }
    return writes;
}

class Numbering {
public:
    Numbering(Program& program, Table<BlockId, std::vector<VariableId>> outerWrites)
        : m_program(program),
          m_outerWrites(std::move(outerWrites)),
          m_current(program.variables.size()),
          m_isEntered(program.blocks.size(), false)
    {
    }

    void numberTree(BlockId root)
    {
        // A block that no op runs must leave no trace in the others.
        const std::vector<ValueId> untouched = currentValues(m_outerWrites[root]);
        std::vector<Frame> stack{enter(root)};
        while (!stack.empty()) {
            Frame& frame = stack.back();
            const std::vector<OpId>& ops = m_program.blocks[frame.block].ops;
            if (frame.nextOp == ops.size()) {
                leave(frame);
                stack.pop_back();
                continue;
            }
            const OpId id = ops[frame.nextOp];
            const Op& op = m_program.ops[id];
            if (frame.nextBlock == 0) {
                for (Input& input : m_program.ops[id].inputs) {
                    input.value = input.variable ? current(input.variable) : ValueId();
                }
            }
            if (frame.nextBlock < op.blocks.size()) {
                const BlockId inner = op.blocks[frame.nextBlock++];
                if (m_program.blocks[inner].owner == id && !m_isEntered[inner]) {
                    m_isEntered[inner] = true;
                    stack.push_back(enter(inner));
                }
                continue;
            }
            numberOutputs(id);
            ++frame.nextOp;
            frame.nextBlock = 0;
        }
        restore(m_outerWrites[root], untouched);
    }

    void finish()
    {
        // Every variable gets a value, so that even a weight that nothing reads can be looked up by name.
        for (const VariableId variable : m_program.variables.ids()) {
            if (m_program.variables[variable].storage == variable) {
                current(variable);
            }
        }
        m_program.sources = {m_program.values.size(), m_sources};
    }

private:
    struct Frame {
        BlockId block;
        /// What the outer variables that the block writes held as it began.
        std::vector<ValueId> before;
        std::size_t nextOp = 0;
        std::size_t nextBlock = 0;
    };

    ValueId current(VariableId variable)
    {
        const VariableId storage = m_program.variables[variable].storage;
        if (!m_current[storage]) {
            const Variable& declared = m_program.variables[storage];
            const Origin origin = declared.isWeight ? Origin::Weight : Origin::Unset;
            m_current[storage] = m_program.values.add({.variable = storage, .block = declared.block, .origin = origin});
        }
        return m_current[storage];
    }

    std::vector<ValueId> currentValues(const std::vector<VariableId>& variables)
    {
        std::vector<ValueId> values(variables.size());
        std::ranges::transform(variables, values.begin(), [this](VariableId variable) { return current(variable); });
        return values;
    }

    void restore(const std::vector<VariableId>& variables, const std::vector<ValueId>& values)
    {
        for (std::size_t i = 0; i < variables.size(); ++i) {
            m_current[variables[i]] = values[i];
        }
    }

    ValueId define(VariableId variable, BlockId block, OpId writer, Origin origin)
    {
        // A weight has its stored value even if nothing reads it before it is overwritten.
        if (origin != Origin::Weight && m_program.variables[variable].isWeight) {
            current(variable);
        }
        ValueId& latest = m_current[m_program.variables[variable].storage];
        latest = m_program.values.add({variable, block, writer, latest, origin});
        return latest;
    }

    void flow(ValueId into, ValueId from)
    {
        if (into && from && into != from) {
            m_sources.emplace_back(into, from);
        }
    }

    /// The result is empty for any op but a `recurrent`.
    StepBlock stepsOf(OpId op) const
    {
        return op && runsSteps(m_program.ops[op]) ? stepBlockOf(m_program, op).value_or(StepBlock()) : StepBlock();
    }

    Frame enter(BlockId id)
    {
        Block& block = m_program.blocks[id];
        const Frame frame{id, currentValues(m_outerWrites[id])};
        for (const VariableId parameter : block.parameters) {
            if (id == topBlock) {
                m_program.inputs.push_back(
                    {.name = m_program.variables[parameter].name, .value = define(parameter, id, {}, Origin::Input)});
            } else {
                block.arguments.push_back(define(parameter, id, OpId(), Origin::Argument));
            }
        }
        if (block.owner && m_program.ops[block.owner].control != Control::Branch) {
            for (const VariableId variable : m_outerWrites[id]) {
                block.arguments.push_back(define(variable, id, OpId(), Origin::Argument));
            }
        }
        for (const StepBlock::Entry& entry : stepsOf(block.owner).entries) {
            if (entry.variable) {
                block.arguments.push_back(define(entry.variable, id, OpId(), Origin::Argument));
                flow(block.arguments.back(), m_program.ops[block.owner].inputs[entry.input].value);
            }
        }
        return frame;
    }

    void leave(const Frame& frame)
    {
        Block& block = m_program.blocks[frame.block];
        block.leftBehind = currentValues(m_outerWrites[frame.block]);
        const bool mayRepeat = block.owner && m_program.ops[block.owner].control != Control::Branch;
        for (std::size_t i = 0; mayRepeat && i < frame.before.size(); ++i) {
            flow(block.arguments[block.parameters.size() + i], frame.before[i]);
            flow(block.arguments[block.parameters.size() + i], block.leftBehind[i]);
        }
        if (block.owner && m_program.ops[block.owner].control == Control::Loop && !m_program.yieldOf(frame.block)) {
            for (const Input& input : m_program.ops[block.owner].inputs) {
                if (input.variable && !input.isPassedOn) {
                    block.condition = current(input.variable);
                }
            }
        }
        restore(m_outerWrites[frame.block], frame.before);
    }

    void numberOutputs(OpId id)
    {
        Op& op = m_program.ops[id];
        if (!op.blocks.empty()) {
            listOuterWrites(op);
        }
        const Origin origin = op.kind == OpKind::Feed        ? Origin::Input
                              : op.kind == OpKind::Parameter ? Origin::Weight
                                                             : Origin::Result;
        const std::size_t firstNew = m_program.values.size();
        for (Output& output : op.outputs) {
            if (!output.variable) {
                continue;
            }
            const ValueId latest = m_current[m_program.variables[output.variable].storage];
            const bool isRepeated = latest && latest.get() >= firstNew && m_program.values[latest].writer == id;
            if (output.write == Write::None || isRepeated) {
                output.value = current(output.variable);
                continue;
            }
            const ValueId before = output.write == Write::Whole ? ValueId() : current(output.variable);
            output.value = define(output.variable, op.block, id, origin);
            flow(output.value, before);
        }
        if (!op.blocks.empty()) {
            linkOuterWrites(id);
            linkYields(op);
            linkSteps(id);
        }
    }

    /// Makes the owner's outputs say what its blocks really write.
    void listOuterWrites(Op& op)
    {
        std::unordered_multimap<VariableId, std::size_t> listed;
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            listed.emplace(op.outputs[i].variable, i);
        }
        for (const BlockId block : op.blocks) {
            for (const VariableId variable : m_outerWrites[block]) {
                if (!listed.contains(variable)) {
                    listed.emplace(variable, op.outputs.size());
                    op.outputs.push_back({.variable = variable, .isImplicit = true});
                }
                for (auto [entry, end] = listed.equal_range(variable); entry != end; ++entry) {
                    op.outputs[entry->second].write = Write::InPlace;
                }
            }
        }
    }

    void linkOuterWrites(OpId id)
    {
        for (const BlockId block : m_program.ops[id].blocks) {
            if (m_program.blocks[block].owner != id) {
                continue;
            }
            for (std::size_t i = 0; i < m_outerWrites[block].size(); ++i) {
                flow(current(m_outerWrites[block][i]), m_program.blocks[block].leftBehind[i]);
            }
        }
    }

    void linkYields(const Op& op)
    {
        if (op.control == Control::Whole) {
            return;
        }
        const std::size_t skipped = op.handover.firstYielded;
        for (const BlockId block : op.blocks) {
            const OpId yield = m_program.yieldOf(block);
            if (!yield) {
                continue;
            }
            const std::vector<Input>& yielded = m_program.ops[yield].inputs;
            for (std::size_t i = 0; i + skipped < yielded.size(); ++i) {
                flow(op.outputs[i].value, yielded[i + skipped].value);
                if (i < op.handover.states) {
                    const ValueId initial = op.inputs[i + op.handover.firstInput].value;
                    const ValueId argument = m_program.blocks[block].arguments[i + op.handover.firstParameter];
                    flow(op.outputs[i].value, initial);
                    flow(argument, initial);
                    flow(argument, yielded[i + skipped].value);
                }
            }
        }
    }

    /// The variables of a step block still hold what its last step left in them.
    void linkSteps(OpId id)
    {
        const Op& op = m_program.ops[id];
        const StepBlock steps = stepsOf(id);
        for (std::size_t i = 0; i < steps.collected.size(); ++i) {
            if (steps.collected[i]) {
                flow(op.outputs[i].value, current(steps.collected[i]));
            }
        }
        std::size_t argument = m_outerWrites[op.blocks.front()].size();
        for (const StepBlock::Entry& entry : steps.entries) {
            if (entry.variable && entry.next) {
                flow(m_program.blocks[op.blocks.front()].arguments[argument], current(entry.next));
            }
            argument += entry.variable ? 1 : 0;
        }
    }

    Program& m_program;
    Table<BlockId, std::vector<VariableId>> m_outerWrites;
    Table<VariableId, ValueId> m_current;
    Table<BlockId, bool> m_isEntered;
    Grouped<ValueId, ValueId>::Pairs m_sources;
};

/// Without feed ops, the inputs are the tensors that are read and never written.
void inferInputs(Program& program)
{
    Table<VariableId, bool> isWritten(program.variables.size(), false);
    for (const Value& value : program.values) {
        isWritten[value.variable] = isWritten[value.variable] || value.writer;
    }
    for (const Op& op : program.ops) {
        for (const Input& input : op.inputs) {
            if (!input.value || (input.isPassedOn && !runsSteps(op))) {
                continue;
            }
            Value& value = program.values[input.value];
            const Variable& variable = program.variables[value.variable];
            if (value.origin == Origin::Unset && value.block == topBlock && variable.type.kind == TypeKind::Tensor &&
                !variable.name.empty() && !isWritten[value.variable]) {
                value.origin = Origin::Input;
                program.inputs.push_back({.name = variable.name, .value = input.value});
            }
        }
    }
    std::ranges::sort(program.inputs, {}, &Endpoint::value);
}

void listOperands(Program& program)
{
    program.operands = Grouped<OpId, ValueId>::inOrder(program.ops.size(), [&](OpId op, std::vector<ValueId>& values) {
        for (const Input& input : program.ops[op].inputs) {
            if (input.value && !input.isPassedOn && !program.ops[op].takenArm) {
                values.push_back(input.value);
            }
        }
    });
}

void indexNames(Program& program)
{
    const auto rank = [&program](VariableId id) {
        return std::pair(program.variables[id].block == topBlock, program.variables[id].isWeight);
    };
    for (const VariableId id : program.variables.ids()) {
        if (const std::string_view name = program.variables[id].name; !name.empty()) {
            VariableId& known = program.variablesByName[name];
            known = known && rank(known) >= rank(id) ? known : id;
        }
    }
}

void findEnds(Program& program)
{
    for (Endpoint& input : program.inputs) {
        input.value = input.op ? program.ops[input.op].outputs.front().value : input.value;
    }
    for (Endpoint& output : program.outputs) {
        output.value = program.ops[output.op].inputs.front().value;
    }
    if (program.inputs.empty()) {
        inferInputs(program);
    }
    if (program.outputs.empty()) {
        for (const ValueId value : unreadResults(program, false)) {
            program.outputs.push_back({.name = program.variableOf(value).name, .value = value});
        }
    }
}

} // namespace

Status numberValues(Program& program)
{
    SHEARS_TRY(checkForCycles(program));
    const auto order = findOwners(program);
    SHEARS_TRY(order);
    auto outerWrites = findOuterWrites(program, *order);
    SHEARS_TRY(outerWrites);
    program.values.reserve(program.variables.size());
    Numbering numbering(program, std::move(*outerWrites));
    for (const BlockId block : *order) {
        if (!program.blocks[block].owner) {
            numbering.numberTree(block);
        }
    }
    numbering.finish();
    relink(program);
    if (program.variablesByName.empty()) {
        indexNames(program);
    }
    findEnds(program);
    return {};
}

ValueId resultOfArm(const Program& program, OpId branch, std::size_t position, BlockId arm)
{
    const Output& output = program.ops[branch].outputs[position];
    if (const OpId yield = arm ? program.yieldOf(arm) : OpId(); yield && !output.isImplicit) {
        return program.ops[yield].inputs[position].value;
    }
    if (!output.value || output.write == Write::Whole) {
        return {};
    }
    if (program.values[output.value].writer != branch) {
        return output.value;
    }
    // A block lists what it leaves behind in the order of the variables.
    const VariableId storage = program.storageOf(output.value);
    const std::span<const ValueId> left = arm ? program.blocks[arm].leftBehind : std::span<const ValueId>();
    const auto own = std::ranges::lower_bound(left, storage, {}, [&](ValueId one) { return program.storageOf(one); });
    return own != left.end() && program.storageOf(*own) == storage ? *own : program.values[output.value].previous;
}

void relink(Program& program)
{
    listOperands(program);
    std::unordered_map<ValueId, ValueId> decided;
    for (const Block& block : program.blocks) {
        const Op* owner = block.owner ? &program.ops[block.owner] : nullptr;
        for (std::size_t i = 0; owner != nullptr && owner->takenArm && i < owner->outputs.size(); ++i) {
            if (const ValueId value = owner->outputs[i].value; value && program.values[value].writer == block.owner) {
                decided.emplace(value, resultOfArm(program, block.owner, i, *owner->takenArm));
            }
        }
    }
    if (decided.empty()) {
        return;
    }
    const auto append = [&](ValueId value, std::vector<ValueId>& sources) {
        if (const auto only = decided.find(value); only == decided.end()) {
            std::ranges::copy(program.sources[value], std::back_inserter(sources));
        } else if (only->second) {
            sources.push_back(only->second);
        }
    };
    program.sources = Grouped<ValueId, ValueId>::inOrder(program.values.size(), append);
}

std::vector<ValueId> unreadResults(const Program& program, bool leaveOutTraining)
{
    const auto counts = [leaveOutTraining](const Op& op) {
        return op.kind != OpKind::Label && op.kind != OpKind::Fetch && !(leaveOutTraining && op.isTraining);
    };
    Table<ValueId, bool> isRead(program.values.size(), false);
    for (const Op& op : program.ops) {
        for (const Input& input : op.inputs) {
            if (input.value && counts(op)) {
                isRead[input.value] = true;
            }
        }
    }
    for (const ValueId value : program.values.ids()) {
        const OpId writer = program.values[value].writer;
        for (const ValueId source : program.sources[value]) {
            isRead[source] = isRead[source] || !writer || counts(program.ops[writer]);
        }
    }

    std::vector<ValueId> unread;
    for (const OpId id : program.blocks[topBlock].ops) {
        const Op& op = program.ops[id];
        const auto isResult = [&](const Output& output) {
            return output.value && program.values[output.value].writer == id;
        };
        const auto isReadResult = [&](const Output& output) { return isResult(output) && isRead[output.value]; };
        if (op.kind != OpKind::Compute || !counts(op) || std::ranges::any_of(op.outputs, isReadResult)) {
            continue;
        }
        for (const Output& output : op.outputs) {
            if (isResult(output) && program.typeOf(output.value).kind != TypeKind::Opaque &&
                (unread.empty() || unread.back() < output.value)) {
                unread.push_back(output.value);
            }
        }
    }
    return unread;
}

} // namespace shears
