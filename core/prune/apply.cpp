#include "core/prune/apply.h"

#include "core/analysis/shapes/records.h"
#include "core/base/text.h"
#include "core/program/names.h"
#include "core/program/step_block.h"
#include "core/program/value_numbering.h"
#include "core/prune/cut_rules.h"
#include "core/prune/inlining.h"
#include "core/prune/step_trimming.h"

#include <algorithm>
#include <unordered_set>

namespace shears {
namespace {

Table<BlockId, BlockId> newBlockIndices(const Program& program, const Plan& plan)
{
    Table<BlockId, BlockId> indices(program.blocks.size());
    std::size_t count = 0;
    for (const BlockId block : plan.blockMap) {
        indices[block] = indices[block] ? indices[block] : BlockId(count++);
    }
    return indices;
}

class Builder {
public:
    Builder(const Program& program, const Plan& plan)
        : m_original(program),
          m_plan(plan),
          m_blocks(newBlockIndices(program, plan)),
          m_pruned{program.format, program.version, program.source, program.buffers}
    {
    }

    Result<Program> build()
    {
        auto variables = m_original.format->cutRules().mapVariables(m_original, m_plan, m_blocks, m_pruned);
        SHEARS_TRY(variables);
        m_variables = std::move(*variables);
        m_pruned.ops.reserve(m_original.ops.size() + m_plan.inputs.size() + 2 * m_plan.outputs.size());
        m_pruned.isPruned = true;
        addBlocks();
        for (const CutEnd& input : m_plan.inputs) {
            m_inputs.push_back(m_variables->forInput(input));
        }
        addTopBlock();
        for (const BlockId block : m_original.blocks.ids()) {
            if (block != topBlock && m_blocks[block]) {
                addInnerBlock(block);
            }
        }
        for (const VariableId variable : m_original.blocks[topBlock].variables) {
            if (m_original.variables[variable].isHolder) {
                m_unnamed.push_back(m_variables->unchanged(variable));
            }
        }
        m_variables->declareUsed(m_unnamed);
        SHEARS_TRY(inlineTakenArms(m_pruned));
        SHEARS_TRY(numberValues(m_pruned));
        followFedShapes();
        correctSharedRecords();
        return std::move(m_pruned);
    }

private:
    /// Recorded types follow a feed that is given another shape, but an output keeps the type that the plan gave it.
    void followFedShapes()
    {
        const auto variableOf = [this](const Endpoint& end) -> Variable& {
            return m_pruned.variables[m_pruned.values[end.value].variable];
        };
        auto former = collect(m_plan.inputs, [&](const CutEnd& input) {
            const bool wasComputed =
                m_plan.rules == Rules::Safe && m_original.values[input.value].origin == Origin::Result;
            return FormerInput{m_original.typeOf(input.value), wasComputed};
        });
        std::vector<std::size_t> retyped;
        for (std::size_t i = 0; i < m_plan.outputs.size(); ++i) {
            const CutEnd& output = m_plan.outputs[i];
            if (output.type != m_original.typeOf(output.value) && output.type == variableOf(m_pruned.outputs[i]).type) {
                retyped.push_back(i);
            }
        }
        followInputTypes(m_pruned, std::move(former));
        for (const std::size_t i : retyped) {
            variableOf(m_pruned.outputs[i]).type = m_plan.outputs[i].type;
        }
    }

    /// A variable that was written several times may have the record of a write that the cut has dropped.
    void correctSharedRecords()
    {
        bool losesWrite = false;
        for (const ValueId id : m_original.values.ids()) {
            const ValueId before = m_original.values[id].previous;
            const Origin origin = before ? m_original.values[before].origin : Origin::Unset;
            const bool isRewritten = origin != Origin::Unset && origin != Origin::Weight;
            losesWrite = losesWrite || (isRewritten && m_plan.isNeeded[id] != m_plan.isNeeded[before]);
        }
        if (m_plan.rules != Rules::Safe || !losesWrite) {
            return;
        }
        Table<VariableId, int> writes(m_pruned.variables.size(), 0);
        for (const Value& value : m_pruned.values) {
            writes[value.variable] += value.origin == Origin::Unset ? 0 : 1;
        }
        const Shapes shapes = inferShapes(m_pruned);
        for (const ValueId id : m_pruned.values.ids()) {
            const Value& value = m_pruned.values[id];
            const Fact& fact = shapes.facts[id];
            std::optional<Shape>& recorded = m_pruned.variables[value.variable].type.shape;
            if (value.origin == Origin::Result && writes[value.variable] == 1 && fact.isDerived && fact.dims() &&
                onlyRank(fact.type.shape) == onlyRank(recorded) && !mayBeEqual(*fact.dims(), dimsOf(*recorded))) {
                recorded = withNamedSymbols(fact.type).shape;
            }
        }
    }

    void addBlocks()
    {
        const auto renumbered = [this](BlockId block) { return block ? m_blocks[block] : BlockId(); };
        for (const BlockId id : m_plan.blockMap) {
            const Block& old = m_original.blocks[id];
            if (m_blocks[id].get() == m_pruned.blocks.size()) {
                const BlockId parent = id == topBlock || renumbered(old.parent) ? renumbered(old.parent) : topBlock;
                m_pruned.blocks.add({.parent = parent,
                                     .forward = renumbered(old.forward),
                                     .original = old.original,
                                     .label = old.label,
                                     .source = old.source});
            }
        }
    }

    void addTopBlock()
    {
        std::multimap<OpId, const CutEnd*> copies;
        for (const CutEnd& output : m_plan.outputs) {
            if (output.copyBefore) {
                copies.emplace(output.copyBefore, &output);
            }
        }
        bool hasInputs = false;
        for (const OpId id : m_original.blocks[topBlock].ops) {
            const Op& op = m_original.ops[id];
            if (op.kind != OpKind::Parameter && !std::exchange(hasInputs, true)) {
                addInputs();
            }
            for (auto [copy, end] = copies.equal_range(id); copy != end; ++copy) {
                const CutEnd& output = *copy->second;
                if (!m_copies.contains(output.value)) {
                    m_copies[output.value] = addCopy(variableOf(output), output.name);
                }
            }
            if (m_plan.keeps(id) && op.kind != OpKind::Feed && op.kind != OpKind::Fetch) {
                addOp(id);
            }
        }
        if (!hasInputs) {
            addInputs();
        }
        addOutputs();
    }

    void addInnerBlock(BlockId id)
    {
        const Block& block = m_original.blocks[id];
        const bool isWhole = !block.owner || m_original.ops[block.owner].control == Control::Whole;
        for (std::size_t i = 0; i < block.parameters.size(); ++i) {
            if (isWhole || keepsState(block.owner, i, m_original.ops[block.owner].handover.firstParameter)) {
                m_pruned.blocks[m_blocks[id]].parameters.push_back(m_variables->unchanged(block.parameters[i]));
            }
        }
        for (const OpId op : block.ops) {
            if (m_plan.keeps(op)) {
                addOp(op);
            }
        }
        // Such an owner may reach variables of its block that no op names.
        for (const VariableId variable : block.variables) {
            if (isWhole && m_plan.rules == Rules::Safe && !m_original.variables[variable].isWeight) {
                m_unnamed.push_back(m_variables->unchanged(variable));
            }
        }
    }

    /// Where results go by position: whether a loop or a branch still hands on the one at `position`.
    bool keepsResult(OpId owner, std::size_t position) const
    {
        const Op& op = m_original.ops[owner];
        const ValueId result = op.outputs[position].value;
        if (result && m_plan.computes(result)) {
            return true;
        }
        const Handover& handover = op.handover;
        return position < handover.states &&
               (!op.inputs[position + handover.firstInput].isPassedOn ||
                m_plan.isNeeded[m_original.blocks[op.blocks.front()].arguments[position + handover.firstParameter]]);
    }

    /// For a list in which a loop's states begin at `first`. What else it holds always stays.
    bool keepsState(OpId owner, std::size_t position, std::size_t first) const
    {
        return position < first || position - first >= m_original.ops[owner].handover.states ||
               keepsResult(owner, position - first);
    }

    /// Paddle's rules keep a branch as it is.
    bool isDecided(const Op& op) const { return op.takenArm && m_plan.rules == Rules::Safe; }

    bool keepsInput(OpId id, std::size_t position) const
    {
        const Op& op = m_original.ops[id];
        if (isDecided(op) || (m_plan.forInference && op.inputs[position].isForTraining)) {
            return false;
        }
        if (!op.inputs[position].slot.empty() || !op.inputs[position].isPassedOn) {
            return true;
        }
        if (op.kind != OpKind::Yield) {
            return keepsState(id, position, op.handover.firstInput);
        }
        const OpId owner = m_original.blocks[op.block].owner;
        return keepsResult(owner, position - m_original.ops[owner].handover.firstYielded);
    }

    void addOp(OpId id)
    {
        if (m_plan.rules == Rules::Safe && runsSteps(m_original.ops[id])) {
            addOp(id, withNeededSteps(m_original, m_plan, id));
        } else {
            addOp(id, m_original.ops[id]);
        }
    }

    void addOp(OpId id, const Op& old)
    {
        Op op = old;
        op.inputs.clear();
        op.outputs.clear();
        op.blocks.clear();
        const bool isTrimmed =
            m_plan.rules == Rules::Safe && (old.control == Control::Loop || old.control == Control::Branch);
        for (std::size_t i = 0; i < old.inputs.size(); ++i) {
            if (keepsInput(id, i)) {
                op.inputs.push_back(old.inputs[i]);
                op.inputs.back().variable = m_variables->forReading(old.inputs[i].value, old.inputs[i].variable);
            }
        }
        for (std::size_t i = 0; i < old.outputs.size(); ++i) {
            const Output& output = old.outputs[i];
            if (m_plan.forInference && output.isForTraining) {
                continue;
            }
            if (output.isImplicit || (isTrimmed && output.slot.empty() && !keepsResult(id, i))) {
                op.handover.states -= i < old.handover.states ? 1 : 0;
                continue;
            }
            op.outputs.push_back(output);
            op.outputs.back().variable = m_variables->forWriting(output);
            shareMemory(old, output, op.outputs.back().variable);
        }
        for (const BlockId block : old.blocks) {
            if (m_blocks[block]) {
                op.blocks.push_back(m_blocks[block]);
            }
        }
        if (isTrimmed && op.outputs.size() < old.outputs.size() && old.type == "Scan") {
            trimScanAttributes(id, op);
        }
        op.takenArm = isDecided(old) ? std::optional(op.blocks.empty() ? BlockId() : op.blocks.front()) : std::nullopt;
        if (m_plan.forInference && (op.isTest == false || op.definition->behaviour == Behaviour::KeepsStatistics)) {
            m_pruned.format->enterTestMode(op);
            op.isTest = true;
        }
        if (op.isBypassed) {
            op.type = "assign";
            op.domain = op.source = {};
        }
        const std::vector<BlockId> blocks = op.blocks;
        const OpId added = m_pruned.addOp(m_blocks[old.block], std::move(op));
        for (const BlockId block : blocks) {
            const bool isFirstOwner = m_original.blocks[m_pruned.blocks[block].original].owner == id;
            m_pruned.blocks[block].owner = isFirstOwner ? added : m_pruned.blocks[block].owner;
        }
    }

    /// A Scan has an axis and a direction for each result that it gathers, so those of dropped ones must go too.
    void trimScanAttributes(OpId id, Op& trimmed) const
    {
        const std::size_t count = m_original.ops[id].outputs.size();
        for (Attribute attribute : m_original.attributes(id)) {
            if (!attribute.name.starts_with("scan_output_") || attribute.items.size() > count) {
                continue;
            }
            const std::vector<Scalar> items = std::exchange(attribute.items, {});
            for (std::size_t i = 0; i < items.size(); ++i) {
                if (keepsResult(id, count - items.size() + i)) {
                    attribute.items.push_back(items[i]);
                }
            }
            std::erase_if(trimmed.changes, [&](const Attribute& change) { return change.name == attribute.name; });
            trimmed.changes.push_back(std::move(attribute));
        }
    }

    /// A result with an id of its own that changes an operand in place does so in the cut too.
    void shareMemory(const Op& op, const Output& output, VariableId result)
    {
        if (!result || m_original.variables[output.variable].storage == output.variable ||
            (output.write == Write::Statistics && m_plan.forInference)) {
            return;
        }
        for (const Input& input : op.inputs) {
            if (input.value && m_original.storageOf(input.value) == m_original.variables[output.variable].storage) {
                const VariableId operand = m_variables->forReading(input.value, input.variable);
                m_pruned.variables[result].storage = m_pruned.variables[operand].storage;
            }
        }
    }

    void addInputs()
    {
        // Paddle writes feed ops last first; following the source keeps an uncut program as it was.
        const std::vector<Endpoint>& old = m_original.inputs;
        const bool isReversed = old.size() > 1 && old.front().op > old.back().op;
        const std::size_t count = m_plan.inputs.size();
        m_pruned.inputs.resize(count);
        for (std::size_t step = 0; step < count; ++step) {
            const std::size_t i = isReversed ? count - 1 - step : step;
            const CutEnd& input = m_plan.inputs[i];
            const OpId writer = m_original.values[input.value].writer;
            const bool isAsItWas =
                writer && m_original.ops[writer].kind == OpKind::Feed && input.type == m_original.typeOf(input.value);
            m_pruned.inputs[i].name = m_pruned.variables[m_inputs[i]].name;
            if (isAsItWas) {
                Op op = m_original.ops[writer];
                op.outputs.front().variable = m_inputs[i];
                m_pruned.inputs[i].op = m_pruned.addOp(topBlock, std::move(op));
            } else {
                m_pruned.inputs[i].op = m_pruned.format->addInput(m_pruned, m_inputs[i]);
            }
        }
    }

    VariableId variableOf(const CutEnd& output)
    {
        return m_variables->forReading(output.value, m_original.values[output.value].variable);
    }

    VariableId addCopy(VariableId from, const std::string& name)
    {
        const VariableId copy = m_variables->another(from, name);
        m_pruned.format->addCopy(m_pruned, from, copy);
        return copy;
    }

    /// The plan may know a target's shape better than the file did. A variable with other writes keeps its own.
    void declareOutputShapes()
    {
        Table<VariableId, int> writes;
        for (const CutEnd& output : m_plan.outputs) {
            if (m_plan.isFed[output.value] || output.type == m_original.typeOf(output.value)) {
                continue;
            }
            if (writes.empty()) {
                writes = Table<VariableId, int>(m_original.variables.size(), 0);
                for (const ValueId value : m_original.values.ids()) {
                    writes[m_original.storageOf(value)] += m_original.values[value].origin == Origin::Unset ? 0 : 1;
                }
            }
            if (writes[m_original.storageOf(output.value)] == 1) {
                m_pruned.variables[variableOf(output)].type = output.type;
            }
        }
    }

    void addOutputs()
    {
        declareOutputShapes();
        std::vector<VariableId> fetched;
        std::unordered_map<ValueId, VariableId> lastFetched;
        for (const CutEnd& output : m_plan.outputs) {
            const auto [last, isFirst] = lastFetched.try_emplace(output.value);
            if (isFirst) {
                last->second = output.copyBefore ? m_copies[output.value] : variableOf(output);
            }
            if (output.isCopied) {
                last->second = addCopy(last->second, output.name);
            }
            fetched.push_back(last->second);
        }

        std::map<std::pair<ValueId, std::string_view>, OpId> oldFetches;
        for (const Endpoint& output : m_original.outputs) {
            oldFetches.emplace(std::pair(output.value, output.name), output.op);
        }
        for (std::size_t i = 0; i < fetched.size(); ++i) {
            const CutEnd& output = m_plan.outputs[i];
            const auto old = oldFetches.extract({output.value, output.name});
            if (!old || !old.mapped() || output.type != m_original.typeOf(output.value)) {
                m_pruned.outputs.push_back(
                    {m_pruned.keep(output.name), m_pruned.format->addOutput(m_pruned, fetched[i])});
                continue;
            }
            Op op = m_original.ops[old.mapped()];
            op.inputs.front().variable = fetched[i];
            for (Output& result : op.outputs) {
                result.variable = m_variables->forWriting(result);
            }
            m_pruned.outputs.push_back({m_pruned.keep(output.name), m_pruned.addOp(topBlock, std::move(op))});
        }
    }

    const Program& m_original;
    const Plan& m_plan;
    Table<BlockId, BlockId> m_blocks;
    Program m_pruned;
    std::unique_ptr<VariableMap> m_variables;
    std::vector<VariableId> m_inputs;
    /// Variables to declare although no op may name them.
    std::vector<VariableId> m_unnamed;
    std::unordered_map<ValueId, VariableId> m_copies;
};

} // namespace

Result<Program> applyPlan(const Program& program, const Plan& plan)
{
    SHEARS_TRY(checkInputTypes(plan));
    return plan.frozen.empty() ? Builder(program, plan).build() : Builder(program, withFrozenAsInputs(plan)).build();
}

Table<OpId, OpId> originalsOf(const Program& made, const Program& original)
{
    std::unordered_map<const char*, OpId> byRecord;
    for (const OpId op : original.ops.ids()) {
        byRecord.emplace(original.ops[op].source.data(), op);
    }
    Table<OpId, OpId> originals;
    for (const Op& op : made.ops) {
        originals.add(op.source.empty() ? OpId() : byRecord[op.source.data()]);
    }
    return originals;
}

} // namespace shears
