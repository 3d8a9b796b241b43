#include "core/prune/lone_block.h"

#include "core/analysis/shapes/records.h"
#include "core/base/text.h"
#include "core/program/names.h"
#include "core/program/step_block.h"
#include "core/program/value_numbering.h"
#include "core/prune/apply.h"
#include "core/prune/cut_rules.h"

#include <algorithm>
#include <set>

namespace shears {
namespace {

/// Puts the block in the place of block 0. All other blocks keep their numbers, and are empty unless it holds them.
class Lifter {
public:
    Lifter(const Program& program, const DataFlow& flow, BlockId block, Diagnostics& warnings)
        : m_original(program),
          m_flow(flow),
          m_id(block),
          m_block(program.blocks[block]),
          m_owner(program.ops[m_block.owner]),
          m_warnings(warnings),
          m_lifted{program.format, program.version, program.source, program.buffers}
    {
    }

    Result<Program> lift()
    {
        addBlocks();
        addVariables();
        openChangingSizes();
        findInputs();
        addConstants();
        std::ranges::for_each(m_inputs, [this](VariableId input) { addInput(input); });
        for (const OpId op : m_block.ops) {
            if (m_original.ops[op].kind != OpKind::Yield) {
                copyOp(op, topBlock);
            }
        }
        addOutputs();
        if (m_lifted.outputs.empty()) {
            return fail("block {} updates no tensor, so it would have no outputs", m_id.get());
        }
        for (const BlockId block : m_original.blocks.ids()) {
            if (block != m_id && isInside(block)) {
                std::ranges::for_each(m_original.blocks[block].ops, [&](OpId op) { copyOp(op, block); });
            }
        }
        SHEARS_TRY(numberValues(m_lifted));
        followInputTypes(m_lifted, collect(m_lifted.inputs, [this](const Endpoint& input) {
                             return FormerInput{m_original.variables[m_lifted.values[input.value].variable].type};
                         }));
        const auto plan = makePlan(m_lifted, DataFlow(m_lifted), {});
        SHEARS_TRY(plan);
        SHEARS_TRY(checkNeeds(*plan));
        const Table<OpId, OpId> originals = originalsOf(m_lifted, m_original);
        for (Diagnostic warning : plan->warnings) {
            warning.op = warning.op ? originals[warning.op] : OpId();
            m_warnings.push_back(std::move(warning));
        }
        return applyPlan(m_lifted, *plan);
    }

private:
    bool isInside(BlockId block) const
    {
        return block == m_id || m_original.enclosingOp(m_original.blocks[block].owner, m_id);
    }

    void addBlocks()
    {
        for (const BlockId id : m_original.blocks.ids()) {
            const Block& old = m_original.blocks[id];
            Block block{.original = old.original, .label = old.label, .source = old.source};
            if (id != m_id && isInside(id)) {
                block.parent = old.parent == m_id ? topBlock : old.parent;
                block.variables = old.variables;
                block.parameters = old.parameters;
            }
            m_lifted.blocks.add(std::move(block));
        }
    }

    void addVariables()
    {
        for (Variable variable : m_original.variables) {
            m_lifted.lastNumber = std::max(m_lifted.lastNumber, variable.number);
            m_names.emplace(variable.name);
            variable.block = variable.block != m_id && isInside(variable.block) ? variable.block : topBlock;
            m_lifted.variables.add(std::move(variable));
        }
        m_lifted.blocks[topBlock].variables = m_original.blocks[topBlock].variables;
        std::set<std::string_view> outerNames;
        for (BlockId block = m_id; m_original.blocks[block].owner;) {
            block = m_original.ops[m_original.blocks[block].owner].block;
            for (const VariableId id : m_original.blocks[block].variables) {
                outerNames.insert(m_original.variables[id].name);
            }
        }
        // Two blocks become one, so a name that hid an outer one has to go.
        for (const VariableId id : m_block.variables) {
            Variable& variable = m_lifted.variables[id];
            if (!variable.name.empty() && !variable.isWeight && outerNames.contains(variable.name)) {
                variable.name = freeName(fmt::format("{}_step", variable.name));
            }
        }
    }

    /// The file may record a state as it is in one iteration, but the block's model has to take it in all.
    void openChangingSizes()
    {
        const Shapes shapes = m_block.arguments.empty() ? Shapes() : inferShapes(m_original);
        for (const ValueId argument : m_block.arguments) {
            const Fact& fact = shapes.facts[argument];
            std::optional<Shape>& recorded = m_lifted.variables[m_original.storageOf(argument)].type.shape;
            const bool changes = fact.staleness == Staleness::Iteration && fact.type.shape;
            if (changes && onlyRank(fact.type.shape) == onlyRank(recorded) && !upholds(fact.type.shape, recorded)) {
                recorded = withNamedSymbols(fact.type).shape;
            }
        }
    }

    std::string_view freeName(const std::string& wanted)
    {
        std::string name = wanted;
        for (int suffix = 1; m_names.contains(name); ++suffix) {
            name = fmt::format("{}_{}", wanted, suffix);
        }
        return *m_names.insert(m_lifted.keep(name)).first;
    }

    void findInputs()
    {
        std::set<VariableId> seen;
        for (const ValueId argument : m_block.arguments) {
            seen.insert(m_original.storageOf(argument));
            m_inputs.push_back(m_original.storageOf(argument));
        }
        for (std::vector<ValueId> waiting(m_flow.captures(m_id).rbegin(), m_flow.captures(m_id).rend());
             !waiting.empty();) {
            const ValueId value = waiting.back();
            const OpId writer = m_original.values[value].writer;
            waiting.pop_back();
            if (!seen.insert(m_original.storageOf(value)).second) {
                continue;
            }
            if (m_flow.isConstant(value)) {
                m_constants.push_back(value);
            } else if (writer && m_flow.definition(writer).behaviour == Behaviour::Packs) {
                m_outerOps.emplace(value, writer);
                waiting.insert(waiting.end(), m_flow.reads(writer).rbegin(), m_flow.reads(writer).rend());
            } else {
                m_inputs.push_back(m_original.storageOf(value));
            }
        }
    }

    void addConstants()
    {
        // Values are numbered in the order in which their ops run.
        std::map<ValueId, OpId> writers;
        while (!m_constants.empty()) {
            const OpId writer = m_original.values[m_constants.back()].writer;
            m_constants.pop_back();
            if (writer && writers.emplace(resultsOf(m_original, writer).front(), writer).second) {
                std::ranges::copy(m_flow.reads(writer), std::back_inserter(m_constants));
            }
        }
        for (const auto& entry : writers) {
            copyOp(entry.second, topBlock);
        }
    }

    void addInput(VariableId id)
    {
        Variable& variable = m_lifted.variables[id];
        if (m_original.format->canBeEnd(variable.type)) {
            const auto parameter = std::ranges::find(m_block.parameters, id);
            if (parameter != m_block.parameters.end() && variable.name.empty()) {
                variable.name = freeName(fmt::format("state_{}", parameter - m_block.parameters.begin()));
            }
            // Only results have ids above 0.
            variable.number = variable.number < 0 ? ++m_lifted.lastNumber : variable.number;
            variable.isWeight = variable.isPersistent = false;
            m_lifted.inputs.push_back({variable.name, m_lifted.format->addInput(m_lifted, id)});
        }
        if (id == m_inputs.back()) {
            std::ranges::for_each(m_outerOps, [this](const auto& entry) { copyOp(entry.second, topBlock); });
        }
    }

    void copyOp(OpId id, BlockId block)
    {
        Op op = m_original.ops[id];
        std::erase_if(op.outputs, [](const Output& output) { return output.isImplicit; });
        m_lifted.addOp(block, std::move(op));
    }

    void addOutputs()
    {
        const bool isLoop = m_owner.control == Control::Loop;
        if (m_block.condition) {
            addOutput(m_block.condition, "condition");
        }
        const OpId yield = m_original.yieldOf(m_id);
        for (std::size_t i = 0; yield && i < m_original.ops[yield].inputs.size(); ++i) {
            const Handover& handover = m_owner.handover;
            const std::size_t result = i - handover.firstYielded;
            std::string name = i < handover.firstYielded ? "condition" : fmt::format("result_{}", result);
            if (i >= handover.firstYielded && result < handover.states) {
                name = fmt::format("{}_next",
                                   m_lifted.variables[m_block.parameters[result + handover.firstParameter]].name);
            }
            addOutput(m_original.ops[yield].inputs[i].value, name);
        }
        for (const ValueId value : m_block.leftBehind) {
            if (value != m_block.condition && isUsedLater(m_original.storageOf(value))) {
                addOutput(value,
                          exportedName(m_lifted.variables[m_original.storageOf(value)]) + (isLoop ? "_next" : "_out"));
            }
        }
        const StepBlock steps =
            runsSteps(m_owner) ? stepBlockOf(m_original, m_block.owner).value_or(StepBlock()) : StepBlock();
        for (const StepBlock::Entry& entry : steps.entries) {
            if (entry.next && entry.variable) {
                fetch(entry.next, fmt::format("{}_next", m_lifted.variables[entry.variable].name));
            }
        }
        for (const VariableId collected : steps.collected) {
            if (collected) {
                fetch(collected, fmt::format("{}_out", m_lifted.variables[collected].name));
            }
        }
    }

    /// An exporter also declares a block's temporaries outside it.
    bool isUsedLater(VariableId storage) const
    {
        const auto isRead = [&](ValueId value) {
            return value && m_original.storageOf(value) == storage && !m_flow.readers(value).empty();
        };
        // What an enclosing block leaves behind has no reader there.
        return m_owner.block != topBlock || std::ranges::any_of(m_block.arguments, isRead) ||
               std::ranges::any_of(m_owner.outputs, isRead, &Output::value);
    }

    void addOutput(ValueId value, const std::string& name)
    {
        if (!value) {
            return;
        }
        const VariableId variable = m_original.values[value].variable;
        if (m_original.format->canBeEnd(m_original.typeOf(value))) {
            fetch(variable, name);
            return;
        }
        // An array cannot be handed out, but what this run puts into it can.
        for (; value && m_original.values[value].writer; value = m_original.values[value].previous) {
            const OpId writer = m_original.values[value].writer;
            const Op& op = m_original.ops[writer];
            const auto element = std::ranges::find_if(op.inputs, [&](const Input& input) {
                return input.value && input.slot != "I" && m_original.typeOf(input.value).kind == TypeKind::Tensor;
            });
            if (op.block == m_id && m_flow.definition(writer).pir == "array_write" && element != op.inputs.end()) {
                const std::string_view given = fetch(element->variable, "element");
                m_warnings.push_back(diagnostic({"array-element"}, "The output {} is what {} writes into the array {}.",
                                                quote(given), describe(m_original, writer),
                                                quote(labelOf(m_original, value))));
            }
        }
    }

    std::string_view fetch(VariableId variable, const std::string& wanted)
    {
        m_lifted.outputs.push_back(m_lifted.format->cutRules().addBlockOutput(m_lifted, variable, freeName(wanted)));
        return m_lifted.outputs.back().name;
    }

    Status checkNeeds(const Plan& plan) const
    {
        for (const ValueId id : m_lifted.values.ids()) {
            const Value& value = m_lifted.values[id];
            if (plan.isNeeded[id] && value.origin == Origin::Unset &&
                std::ranges::count(m_inputs, value.variable) > 0) {
                return fail("block {} reads {} ({}) from outside, and only tensors can be inputs", m_id.get(),
                            quote(labelOf(m_original.variables[value.variable])), briefText(m_lifted.typeOf(id)));
            }
        }
        return {};
    }

    const Program& m_original;
    const DataFlow& m_flow;
    BlockId m_id;
    const Block& m_block;
    const Op& m_owner;
    Diagnostics& m_warnings;
    Program m_lifted;
    std::vector<VariableId> m_inputs;
    std::vector<ValueId> m_constants;
    /// The ops outside that make lists of inputs, by their results.
    std::map<ValueId, OpId> m_outerOps;
    std::set<std::string_view> m_names;
};

} // namespace

Result<Program> loneBlock(const Program& program, const DataFlow& flow, BlockId block, Diagnostics& warnings)
{
    if (!program.blocks.contains(block)) {
        return fail("there is no block {}: the program has {}", block.get(), counted(program.blocks.size(), "block"));
    }
    const OpId owner = program.blocks[block].owner;
    if (!owner) {
        return fail("block {} is not the block of a loop or a branch", block.get());
    }
    if (program.ops[owner].control == Control::Whole) {
        return fail("Shears does not know how {} hands values to and from its block {}", describe(program, owner),
                    block.get());
    }
    return Lifter(program, flow, block, warnings).lift();
}

} // namespace shears
