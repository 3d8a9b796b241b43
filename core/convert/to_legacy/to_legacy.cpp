#include "core/convert/to_legacy/to_legacy.h"

#include "core/base/text.h"
#include "core/convert/to_legacy/cases/cases.h"
#include "core/formats/legacy/fusions.h"
#include "core/formats/legacy/legacy.h"
#include "core/program/names.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace shears::convert {
namespace {

using Kind = legacy::DraftVariable::Kind;

/// One piece of a loop's state.
struct Carried {
    ValueId initial;
    ValueId argument;
    ValueId next;
    ValueId result;
};

/// Walks a PIR program: its inputs and weights, its ops with their branches and loops, and its outputs.
///
/// It goes by values, not variables. So a change in place becomes a write of a new variable, and what a block changes
/// outside itself becomes one more result of the branch, or one more piece of the loop's state.
class Lowering {
public:
    explicit Lowering(const Program& program) : m_program(program), m_lowered(program), m_builder(m_lowered.builder) {}

    /// The model that this gives has no files yet. An error is a clause.
    Result<Conversion> run()
    {
        addInputs();
        addBlock(topBlock);
        if (m_obstacles.empty()) {
            addOutputs();
        }
        if (!m_obstacles.empty()) {
            std::ranges::stable_sort(m_obstacles, {}, &Obstacle::op);
            return Conversion{std::move(m_obstacles)};
        }
        const legacy::Draft& draft = m_builder.finish(m_ends);
        auto read = legacy::read(legacy::encode(draft));
        SHEARS_TRY(read);
        Table<OpId, OpId> origins(read->ops.size());
        Table<BlockId, std::size_t> positions(draft.parents.size());
        for (const DraftOp& op : draft.ops) {
            origins[read->blocks[op.block].ops[positions[op.block]++]] = op.origin;
        }
        if (const std::vector<legacy::FaultyFusion> fusions = legacy::findFaultyFusions(*read); !fusions.empty()) {
            auto separated = legacy::separate(*read, fusions);
            SHEARS_TRY(separated);
            for (OpId& origin : separated->origins) {
                origin = origins[origin];
            }
            origins = std::move(separated->origins);
            *read = std::move(separated->program);
        }
        return Conversion{{}, {.program = std::move(*read)}, std::move(origins), std::move(m_warnings)};
    }

private:
    void standFor(OpId id)
    {
        if (!id) {
            m_builder.standFor(id, {}, "output");
            return;
        }
        const Op& op = m_program.ops[id];
        const VariableId first = op.outputs.empty() ? VariableId() : op.outputs.front().variable;
        m_builder.standFor(id, op.scope, first ? exportedName(m_program.variables[first]) : std::string(op.type));
    }

    /// After a refusal the op's results get stand-ins, so that the ops after it are still judged by themselves.
    template <typename Work>
    void attempt(OpId id, const Work& work)
    {
        const BlockId block = m_builder.block();
        standFor(id);
        const Status done = unlessRefused(work);
        if (done) {
            return;
        }
        while (m_builder.block() != block) {
            m_builder.leaveBlock();
        }
        m_obstacles.push_back({id, done.error().message});
        if (!id) {
            return;
        }
        for (const Output& output : m_program.ops[id].outputs) {
            if (output.value && !m_lowered.values[output.value].variable) {
                m_lowered.values[output.value] = m_lowered.standIn(output.value);
            }
        }
    }

    /// Feed ops come first in a legacy program. The writer puts them in the order that paddle.jit.load goes by.
    void addInputs()
    {
        const DraftId list = m_builder.declare({}, "feed", Kind::FeedList);
        for (std::size_t column = 0; column < m_program.inputs.size(); ++column) {
            const Endpoint& input = m_program.inputs[column];
            attempt(input.op, [&] {
                const DraftValue drafted =
                    m_lowered.declare(m_program.typeOf(input.value), std::string(input.name), false);
                m_builder.draft().variables[drafted.variable].kind = Kind::Input;
                m_builder.add({"feed", {{"X", {list}}}, {one("col", column)}, {{"Out", {drafted.variable}}}});
                m_lowered.values[input.value] = drafted;
                require(m_named.emplace(input.name, drafted.variable).second, "another input has the name {} too",
                        quote(input.name));
                m_ends.push_back(drafted.variable);
            });
        }
    }

    /// Lite cannot load an empty weight, so one that no op changes becomes a constant.
    bool isEmptyForGood(ValueId weight) const
    {
        const Type& type = m_program.typeOf(weight);
        const auto changesIt = [weight](const Value& value) { return value.previous == weight; };
        return isEmpty(type) && isKnown(declaredDims(type)) && std::ranges::none_of(m_program.values, changesIt);
    }

    void addWeight(const Op& op)
    {
        const ValueId value = op.outputs.front().value;
        const Variable& weight = m_program.variableOf(value);
        require(!weight.name.empty(), "its weight has no name");
        if (isEmptyForGood(value)) {
            m_lowered.values[value] = {m_builder.constant(weight.type.dtype, declaredDims(weight.type), {scalar(0)})};
            return;
        }
        DraftId& variable = m_named[std::string(weight.name)];
        if (!variable) {
            variable = m_lowered.declare(weight.type, std::string(weight.name), false).variable;
            legacy::DraftVariable& declared = m_builder.draft().variables[variable];
            declared.kind = Kind::Weight;
            // Paddle's predictor loads only the weights of the top block.
            declared.block = topBlock;
            m_ends.push_back(variable);
        }
        require(m_builder.draft().variables[variable].kind == Kind::Weight, "an input has the name {} too",
                quote(weight.name));
        m_lowered.values[value] = {variable};
    }

    // This and the functions for owners call one another as deep as `deepestNesting` at most.
    void addBlock(BlockId block)
    {
        for (const OpId id : m_program.blocks[block].ops) {
            attempt(id, [&] { addOp(id); });
        }
    }

    void addOp(OpId id)
    {
        const Op& op = m_program.ops[id];
        const bool isBranch = op.control == Control::Branch;
        const bool isUnconditional = op.definition->has(Trait::Unconditional);
        if (op.kind == OpKind::Parameter) {
            addWeight(op);
        } else if (op.kind == OpKind::Fetch && !op.outputs.empty() && op.outputs.front().value) {
            m_lowered.values[op.outputs.front().value] = m_lowered.of(op.inputs.front().value);
        } else if (op.kind != OpKind::Compute) {
            return;
        } else if (op.type == "parameter" && op.outputs.size() == 1 && op.outputs.front().value) {
            // This is memory that no file fills, such as the dropout state of an `rnn`.
            m_lowered.values[op.outputs.front().value] = declareFor(op.outputs.front().value, true);
        } else if (op.blocks.empty()) {
            rewriteOp(m_lowered, id);
        } else if (op.control == Control::Loop) {
            addLoop(id);
        } else if (isBranch && !isUnconditional && op.blocks.size() == 2 && op.inputs.size() == 1) {
            addBranch(id);
        } else if (isBranch && isUnconditional && op.blocks.size() == 1) {
            // Only its backward pass sets it apart from the ops of its block.
            addBlock(op.blocks.front());
            const std::vector<ValueId> results = handedOut(id, op.blocks.front());
            for (std::size_t i = 0; i < results.size(); ++i) {
                if (op.outputs[i].value) {
                    m_lowered.values[op.outputs[i].value] = m_lowered.of(results[i]);
                }
            }
        } else {
            refuse("Shears does not know how it runs its blocks");
        }
    }

    /// Returns for each output of an owner, implicit ones too, what it is once this block has run.
    std::vector<ValueId> handedOut(OpId owner, BlockId block) const
    {
        const Op& op = m_program.ops[owner];
        const OpId yield = m_program.yieldOf(block);
        const std::size_t conditions = op.control == Control::Loop ? 1 : 0;
        const auto leftBehind = byStorage(m_program.blocks[block].leftBehind);
        std::vector<ValueId> values;
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            const Output& output = op.outputs[i];
            if (!output.isImplicit) {
                values.push_back(m_program.ops[yield].inputs[i + conditions].value);
            } else if (const auto left = leftBehind.find(output.variable); left != leftBehind.end()) {
                values.push_back(left->second);
            } else {
                values.push_back(m_program.values[output.value].previous);
            }
        }
        return values;
    }

    std::unordered_map<VariableId, ValueId> byStorage(std::span<const ValueId> values) const
    {
        std::unordered_map<VariableId, ValueId> found;
        for (const ValueId value : values) {
            found.emplace(m_program.storageOf(value), value);
        }
        return found;
    }

    /// An array stays one variable, which blocks write as they do in the source.
    bool isOuterArray(const Output& output) const
    {
        return output.isImplicit && m_program.typeOf(output.value).kind == TypeKind::Array;
    }

    /// Returns the value in the shape that the variable of `target` has.
    DraftId shapedFor(ValueId value, const DraftValue& target)
    {
        const DraftValue& drafted = m_lowered.of(value);
        return target.isWidened ? m_builder.wide(drafted) : m_builder.exact(drafted);
    }

    DraftValue declareFor(ValueId value, bool isNamed)
    {
        const Variable& variable = m_program.variableOf(value);
        return m_lowered.declare(variable.type, isNamed ? exportedName(variable) : std::string(), true);
    }

    /// Ends the current block. Its last input and first output will list what the block reads and writes.
    void addOwner(OpId id, DraftOp spec, std::string_view scopeSlot)
    {
        spec.body = m_builder.block();
        m_builder.leaveBlock();
        standFor(id);
        spec.outputs = {{"Out"}, {scopeSlot, {m_builder.declare({}, {}, Kind::Scopes)}}};
        m_builder.add(std::move(spec));
    }

    /// Returns the outer variables that it leaves its results in.
    std::vector<DraftValue> addArm(OpId id, BlockId block, DraftId condition)
    {
        const Op& op = m_program.ops[id];
        auto results = collect(op.outputs, [&](const Output& output) {
            return output.value && !isOuterArray(output) ? declareFor(output.value, false) : DraftValue();
        });
        m_builder.enterNewBlock();
        addBlock(block);
        standFor(m_program.yieldOf(block) ? m_program.yieldOf(block) : id);
        const std::vector<ValueId> values = handedOut(id, block);
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (results[i].variable) {
                m_builder.assign(shapedFor(values[i], results[i]), results[i].variable);
            }
        }
        addOwner(id, {"conditional_block", {{"Cond", {condition}}, {"Input"}}, {one("is_scalar_condition", true)}},
                 "Scope");
        return results;
    }

    void addBranch(OpId id)
    {
        const Op& op = m_program.ops[id];
        const DraftId condition = m_builder.wide(m_lowered.of(op.inputs.front().value));
        const std::vector<DraftValue> ifTrue = addArm(id, op.blocks[0], condition);
        const DraftId opposite = m_builder.compute({"logical_not", {{"X", {condition}}}}, m_builder.typeOf(condition));
        const std::vector<DraftValue> ifFalse = addArm(id, op.blocks[1], opposite);
        const DraftId mask = m_builder.cast(condition, DType::Int32);
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            const ValueId value = op.outputs[i].value;
            if (ifTrue[i].variable) {
                const DraftValue& result = m_lowered.values[value] = declareFor(value, true);
                m_builder.add({.type = "select_input",
                               .inputs = {{"X", {ifFalse[i].variable, ifTrue[i].variable}}, {"Mask", {mask}}},
                               .outputs = {{"Out", {result.variable}}}});
            } else if (value) {
                m_lowered.values[value] = m_lowered.of(m_program.values[value].previous);
            }
        }
    }

    /// Gives each piece of state a variable that holds its initial value.
    std::vector<Carried> beginState(OpId id)
    {
        const Op& op = m_program.ops[id];
        const Block& body = m_program.blocks[op.blocks.front()];
        const std::vector<ValueId> next = handedOut(id, op.blocks.front());
        const auto outerArguments = byStorage(std::span(body.arguments).subspan(body.parameters.size()));
        std::vector<Carried> state;
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            const Output& output = op.outputs[i];
            const Carried carried{output.isImplicit ? m_program.values[output.value].previous : op.inputs[i + 1].value,
                                  output.isImplicit ? outerArguments.at(output.variable) : body.arguments[i], next[i],
                                  output.value};
            DraftValue& drafted = m_lowered.values[carried.argument];
            if (isOuterArray(output)) {
                drafted = m_lowered.of(carried.initial);
            } else {
                drafted = declareFor(carried.result ? carried.result : carried.argument, true);
                m_builder.assign(shapedFor(carried.initial, drafted), drafted.variable);
            }
            state.push_back(carried);
        }
        return state;
    }

    /// Assigns as if all at once: one piece of state may be the next value of another.
    void moveTogether(std::vector<std::pair<DraftId, DraftId>> moves)
    {
        std::erase_if(moves, [](const auto& move) { return move.first == move.second; });
        std::unordered_set<DraftId> targets;
        for (const auto& move : moves) {
            targets.insert(move.second);
        }
        for (auto& move : moves) {
            move.first = targets.contains(move.first) ? m_builder.copy(move.first) : move.first;
        }
        for (const auto& [from, to] : moves) {
            m_builder.assign(from, to);
        }
    }

    void addLoop(OpId id)
    {
        const Op& op = m_program.ops[id];
        const OpId yield = m_program.yieldOf(op.blocks.front());
        const DraftId condition = m_builder.copy(m_builder.wide(m_lowered.of(op.inputs.front().value)));
        const std::vector<Carried> state = beginState(id);
        m_builder.enterNewBlock();
        addBlock(op.blocks.front());
        standFor(yield);
        std::vector<std::pair<DraftId, DraftId>> moves;
        for (const Carried& carried : state) {
            const DraftValue& drafted = m_lowered.values[carried.argument];
            moves.emplace_back(shapedFor(carried.next, drafted), drafted.variable);
            if (carried.result) {
                m_lowered.values[carried.result] = drafted;
            }
        }
        moves.emplace_back(m_builder.wide(m_lowered.of(m_program.ops[yield].inputs.front().value)), condition);
        moveTogether(std::move(moves));
        addOwner(id, {"while", {{"Condition", {condition}}, {"X"}}, {one("is_test", true)}}, "StepScopes");
    }

    /// A weight that the program changes in place is still changed on the next run.
    void storeChangedWeights(std::vector<DraftId>& outputs)
    {
        std::map<DraftId, ValueId> lastWrites;
        for (const OpId id : m_program.blocks[topBlock].ops) {
            for (const Output& output : m_program.ops[id].outputs) {
                if (output.value && m_lowered.values[output.value].variable) {
                    const Variable& storage = m_program.variables[m_program.storageOf(output.value)];
                    if (const auto weight = m_named.find(storage.name); storage.isWeight && weight != m_named.end()) {
                        lastWrites[weight->second] = output.value;
                    }
                }
            }
        }
        std::erase_if(lastWrites,
                      [&](const auto& write) { return m_lowered.of(write.second).variable == write.first; });
        standFor({});
        for (DraftId& output : outputs) {
            output = lastWrites.contains(output) ? m_builder.copy(output) : output;
        }
        std::unordered_map<DraftId, DraftId> weightsByLastWrite;
        for (const auto& [weight, value] : lastWrites) {
            const DraftId last = m_builder.exact(m_lowered.of(value));
            m_builder.assign(last, weight);
            weightsByLastWrite.emplace(last, weight);
        }
        for (DraftId& output : outputs) {
            const auto weight = weightsByLastWrite.find(output);
            output = weight != weightsByLastWrite.end() ? weight->second : output;
        }
    }

    /// A legacy output has the name of its variable, so one that has another name already is copied. One with a name of
    /// Paddle's exporter gets the op that paddle.jit.load expects there.
    DraftId named(DraftId variable, const std::string& wanted, std::unordered_set<DraftId>& settled)
    {
        std::string name = wanted;
        for (int suffix = 1; m_named.contains(name); ++suffix) {
            if (m_named[name] == variable && !name.starts_with(legacy::exportedOutputPrefix)) {
                return variable;
            }
            name = fmt::format("{}_{}", wanted, suffix);
        }
        if (name != wanted) {
            m_warnings.push_back(diagnostic({"renamed-end"},
                                            "The output {} is now named {}, because its name is taken.", quote(wanted),
                                            quote(name)));
        }
        if (name.starts_with(legacy::exportedOutputPrefix)) {
            variable = m_builder.compute({"scale", {{"X", {variable}}}}, m_builder.typeOf(variable));
        } else if (settled.contains(variable)) {
            variable = m_builder.copy(variable);
        }
        m_builder.draft().variables[variable].name = name;
        m_named.emplace(std::move(name), variable);
        settled.insert(variable);
        m_ends.push_back(variable);
        return variable;
    }

    void addOutputs()
    {
        std::vector<DraftId> outputs;
        for (const Endpoint& output : m_program.outputs) {
            attempt(output.op ? output.op : m_program.values[output.value].writer,
                    [&] { outputs.push_back(m_builder.exact(m_lowered.of(output.value))); });
        }
        if (!m_obstacles.empty()) {
            return;
        }
        storeChangedWeights(outputs);
        std::unordered_set<DraftId> settled(m_ends.begin(), m_ends.end());
        for (std::size_t column = 0; column < outputs.size(); ++column) {
            const Endpoint& output = m_program.outputs[column];
            standFor(output.op);
            const std::string name =
                output.name.empty() ? exportedName(m_program.variableOf(output.value)) : std::string(output.name);
            outputs[column] = named(outputs[column], name, settled);
        }
        const DraftId list = m_builder.declare({}, "fetch", Kind::FetchList);
        for (std::size_t column = 0; column < outputs.size(); ++column) {
            standFor(m_program.outputs[column].op);
            m_builder.add({"fetch", {{"X", {outputs[column]}}}, {one("col", column)}, {{"Out", {list}}}});
        }
    }

    const Program& m_program;
    Lowered m_lowered;
    Builder& m_builder;
    std::vector<Obstacle> m_obstacles;
    Diagnostics m_warnings;
    /// These are the inputs, weights and outputs, which keep their names whatever else wants them.
    std::vector<DraftId> m_ends;
    std::map<std::string, DraftId, std::less<>> m_named;
};

/// Weights' records are the same in both formats, and saving puts them in the order that Paddle reads.
void adoptFiles(const Model& source, Model& model)
{
    // OpenVINO finds a model only as NAME.pdmodel beside NAME.pdiparams.
    const std::string stem = source.programFile.filename() == "__model__" ? "model" : stemOf(source.programFile);
    model.programFile = source.programFile.parent_path() / toPath(stem + ".pdmodel");
    model.weights = source.weights;
    model.unpacked = source.unpacked;
    if (model.weights.found()) {
        model.weights.layout = Weights::Layout::Combined;
        model.weights.location = Path(model.programFile).replace_extension(".pdiparams");
    }
}

} // namespace
} // namespace shears::convert

namespace shears {

Result<Conversion> pirToLegacy(const Model& source, const Program& program, const ConversionGoal& /*goal*/)
{
    auto conversion = convert::Lowering(program).run();
    if (!conversion) {
        return fail("Cannot convert {}: {}.", quotePath(source.programFile), conversion.error().message);
    }
    if (conversion->obstacles.empty()) {
        convert::adoptFiles(source, conversion->model);
    }
    return conversion;
}

Result<Conversion> normaliseLegacy(const Model& source, const Program& program, const ConversionGoal& /*goal*/)
{
    Conversion conversion{.model = {.program = program}};
    for (const OpId op : program.ops.ids()) {
        conversion.origins.add(op);
    }
    conversion.warnings.push_back(
        diagnostic({"already-converted"}, "The program is legacy already, so its ops stay as they are."));
    convert::adoptFiles(source, conversion.model);
    return conversion;
}

} // namespace shears
