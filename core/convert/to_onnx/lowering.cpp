#include "core/convert/to_onnx/lowering.h"

#include "core/analysis/graph/data_flow.h"
#include "core/convert/to_onnx/forms.h"
#include "core/program/names.h"

namespace shears::to_onnx {
namespace {

/// What the variables hold that one block has written so far, by their storage.
using Frame = std::map<VariableId, Held>;

Outline declaredOutline(const Type& type)
{
    return {type.dtype, type.shape ? std::optional(dimsOf(*type.shape)) : std::nullopt, type.kind == TypeKind::Array};
}

Outline outlineOf(const Held& held)
{
    Outline outline = held.term ? held.term.outline() : Outline();
    for (const Term item : held.items.value_or(Terms())) {
        outline = eitherOf(outline, {item.dtype(), item.outline().dims, true});
    }
    return outline;
}

bool isSingle(const Outline& outline)
{
    return !outline.isSequence && outline.dims && product(*outline.dims) == 1;
}

class Lowering {
public:
    Lowering(const Program& program, Builder& builder) : m_program(program), m_builder(builder) {}

    Lowered run() &&
    {
        for (const Endpoint& input : m_program.inputs) {
            const Term term = m_builder.declare(declaredOutline(m_program.typeOf(input.value)));
            m_builder.net().graphs[topGraph].parameters.push_back(term.id());
            m_inputs.emplace(input.value, term);
            write(m_program.values[input.value].variable, term);
        }
        for (const Endpoint& output : m_program.outputs) {
            m_outputs.try_emplace(output.op);
        }
        runBlock(topBlock);
        for (const Endpoint& output : m_program.outputs) {
            attempt(m_program.values[output.value].writer, [&] {
                const Held held = output.op ? m_outputs[output.op] : read(m_program.values[output.value].variable);
                require(static_cast<bool>(held), "{} gets no value in this run", quote(output.name));
                const Term term = termOf(m_builder, held, m_program.typeOf(output.value).dtype);
                m_builder.net().graphs[topGraph].results.push_back(term.id());
            });
        }
        return std::move(m_lowered);
    }

private:
    /// A block after it has been lowered into a graph of its own.
    struct Arm {
        GraphId graph;
        Frame changes;
        std::vector<Held> yielded;
    };

    /// Where a result of an If comes from.
    struct Choice {
        Branch branch;
        Term condition;
        std::array<Term, 2> arms;
    };

    /// What is known of a state of a loop in all its iterations.
    struct State {
        Outline outline;
        bool wasReshaped = false;
    };

    Held read(VariableId named)
    {
        const VariableId variable = named ? m_program.variables[named].storage : named;
        for (const Frame& frame : m_frames | std::views::reverse) {
            if (const auto found = frame.find(variable); found != frame.end()) {
                return found->second;
            }
        }
        if (!variable || !m_program.variables[variable].isWeight) {
            return {};
        }
        const Variable& weight = m_program.variables[variable];
        Term& term = m_weights[variable];
        if (!term) {
            require(weight.type.kind == TypeKind::Tensor && weight.type.shape && isKnown(dimsOf(*weight.type.shape)),
                    "its weight {} cannot be read", quote(weight.name));
            term = m_builder.weight(weight, dimsOf(*weight.type.shape));
            term.slot().name = weight.name;
        }
        return term;
    }

    std::vector<Held> readAll(std::span<const Input> inputs)
    {
        return collect(inputs, [this](const Input& input) { return read(input.variable); });
    }

    void write(VariableId variable, const Held& held)
    {
        if (!variable || !held) {
            return;
        }
        const VariableId storage = m_program.variables[variable].storage;
        if (const auto stored = m_weights.find(storage); stored != m_weights.end()) {
            require(held.term == stored->second,
                    "it changes the weight {}, which an ONNX model cannot keep for its next run",
                    quote(m_program.variables[storage].name));
            return;
        }
        if (held.term && held.term.slot().name.empty()) {
            held.term.slot().name = exportedName(m_program.variables[variable]);
        }
        m_frames.back()[storage] = held;
    }

    bool attempt(OpId op, const std::function<void()>& work)
    {
        const GraphId graph = m_builder.graph();
        const std::size_t depth = m_frames.size();
        try {
            m_builder.setOrigin(op);
            work();
            return true;
        } catch (const Refusal& refusal) {
            m_lowered.obstacles.try_emplace(op, refusal.cause);
        } catch (const LaterOpset& later) {
            m_lowered.laterOpsets[op] = later.opset;
        }
        m_builder.reenter(graph);
        m_frames.resize(depth);
        return false;
    }

    /// After an obstacle, the file's records stand in for the results, so that the further obstacles are found too.
    void assumeResults(OpId id, bool isFollowUp)
    {
        if (isFollowUp) {
            m_lowered.obstacles.erase(id);
        }
        for (const Output& output : m_program.ops[id].outputs) {
            if (output.variable && output.write != Write::None && !m_program.variables[output.variable].isWeight) {
                const Variable& variable = m_program.variables[output.variable];
                m_frames.back()[variable.storage] = m_builder.declare(declaredOutline(variable.type));
                if (isFollowUp || variable.type.kind != TypeKind::Tensor || !variable.type.shape) {
                    m_vague.insert(variable.storage);
                }
            }
        }
    }

    // This and the functions for loops and branches call one another as deep as blocks are nested.
    void runBlock(BlockId block)
    {
        const std::vector<OpId>& ops = m_program.blocks[block].ops;
        for (std::size_t position = 0; position < ops.size(); ++position) {
            const OpId id = ops[position];
            const Op& op = m_program.ops[id];
            const auto isVague = [this](const Input& input) {
                return input.variable && m_vague.contains(m_program.variables[input.variable].storage);
            };
            if (!attempt(id, [&] { position = runOp(id); })) {
                assumeResults(id, std::ranges::any_of(op.inputs, isVague) && m_forms.find(*op.definition) != nullptr);
            }
        }
    }

    /// Gives the position of the last op that it has dealt with.
    std::size_t runOp(OpId id)
    {
        const Op& op = m_program.ops[id];
        if (op.kind == OpKind::Fetch) {
            m_outputs[id] = read(op.inputs.front().variable);
        } else if (op.kind == OpKind::Feed) {
            for (const Output& output : op.outputs) {
                write(output.variable, m_inputs[output.value]);
            }
        } else if (op.control == Control::Loop) {
            runLoop(id);
        } else if (!op.blocks.empty()) {
            return runBranch(id);
        } else if (op.kind == OpKind::Compute && op.type != "parameter") {
            // A parameter that is not stored holds the state of a recurrent layer's dropout, which no form reads.
            compute(id);
        }
        return op.position;
    }

    void compute(OpId id)
    {
        const Op& op = m_program.ops[id];
        const Form* form = m_forms.find(*op.definition);
        require(!isRandom(op, *op.definition) || form != nullptr, "its result is random");
        require(form != nullptr || op.definition->has(Trait::Selects), "Shears knows no ONNX form of it");
        const Binding binding(m_program, id, *op.definition, false);
        Step step(m_builder, binding,
                  collect(binding.sources, [this](const Binding::Source& source) { return read(source.variable); }));
        step.hasLod = std::ranges::any_of(binding.sources, [this](const Binding::Source& source) {
            return m_program.variables[source.variable].type.lodLevel > 0;
        });
        if (form == nullptr) {
            step.yield(selected(step.held("x"), step.term("mask")));
        } else {
            writeOp(*op.definition, *form, step);
        }
        for (std::size_t i = 0; i < binding.destinations.size(); ++i) {
            write(op.outputs[binding.destinations[i].output].variable, step.takeYield(i));
        }
    }

    /// Where the choices come from the two arms of one If, that If gives the result.
    Held selected(std::span<const Held> choices, Term mask, double first = 0)
    {
        require(!choices.empty(), "it has no input {}", first);
        if (choices.size() == 1) {
            return choices.front();
        }
        const Term condition = choices.size() == 2 && first == 0 ? asCondition(mask) : asCondition(mask > first);
        if (const auto decided = m_builder.elementsOf(condition)) {
            return decided->numbers().front() != 0 ? selected(choices.subspan(1), mask, first + 1) : choices[0];
        }
        const auto other = m_choices.find(choices[0].term.id());
        const auto taken = m_choices.find(choices[1].term.id());
        if (choices.size() == 2 && other != m_choices.end() && taken != m_choices.end() &&
            taken->second.condition == condition && choices[0].term.slot().node == choices[1].term.slot().node) {
            return taken->second.branch.add(taken->second.arms[0], other->second.arms[1]);
        }
        const DType dtype = eitherOf(outlineOf(choices[0]), outlineOf(choices[1])).dtype;
        const auto later = [&] {
            return Terms{termOf(m_builder, selected(choices.subspan(1), mask, first + 1), dtype)};
        };
        return branch(condition, later, [&] { return Terms{termOf(m_builder, choices[0], dtype)}; }).front();
    }

    std::vector<Held> yieldedBy(BlockId block)
    {
        const OpId yield = block ? m_program.yieldOf(block) : OpId();
        return yield ? readAll(m_program.ops[yield].inputs) : std::vector<Held>();
    }

    Frame leaveFrame(BlockId block)
    {
        Frame changes = std::move(m_frames.back());
        m_frames.pop_back();
        std::erase_if(changes, [&](const auto& entry) { return m_program.variables[entry.first].block == block; });
        return changes;
    }

    Arm armOf(BlockId block)
    {
        Arm arm{m_builder.enter()};
        m_frames.emplace_back();
        if (block) {
            runBlock(block);
        }
        arm.yielded = yieldedBy(block);
        arm.changes = leaveFrame(block);
        m_builder.leave();
        return arm;
    }

    /// Legacy spells the second arm as a branch of its own, on the opposite condition.
    OpId oppositeOf(OpId id) const
    {
        const Op& op = m_program.ops[id];
        const auto mayGoFirst = [&](const Op& other) {
            const auto readsArm = [&](const Input& input) {
                return input.value && m_program.values[input.value].writer == id;
            };
            const auto overwrites = [&](const Output& output) {
                return output.value && m_program.values[output.value].previous;
            };
            return other.definition->knownValues != KnownValues::None && std::ranges::none_of(other.inputs, readsArm) &&
                   std::ranges::none_of(other.outputs, overwrites);
        };
        for (const OpId next : m_program.blocks[op.block].ops | std::views::drop(op.position + 1)) {
            if (mayGoFirst(m_program.ops[next])) {
                continue;
            }
            const ValueId condition = conditionOfBranch(m_program, next);
            const OpId negation = condition ? m_program.values[condition].writer : OpId();
            const bool isOpposite = negation && m_program.ops[negation].definition->knownValues == KnownValues::Not &&
                                    m_program.operands[negation].front() == conditionOfBranch(m_program, id);
            return isOpposite && op.blocks.size() == 1 && m_program.ops[next].blocks.size() == 1 ? next : OpId();
        }
        return {};
    }

    std::size_t runBranch(OpId id)
    {
        const Op& op = m_program.ops[id];
        const ValueId decider = conditionOfBranch(m_program, id);
        require(static_cast<bool>(decider), "Shears does not run blocks of this kind");
        const Term condition = asCondition(read(m_program.values[decider].variable).term);
        if (const auto decided = m_builder.elementsOf(condition)) {
            const BlockId block = armFor(m_program, id, decided->numbers().front() != 0);
            if (block) {
                runBlock(block);
            }
            handOn(yieldedBy(block), op);
            return op.position;
        }
        const OpId opposite = oppositeOf(id);
        const std::size_t last = m_program.ops[opposite ? opposite : id].position;
        for (std::size_t position = op.position + 1; position < last; ++position) {
            compute(m_program.blocks[op.block].ops[position]);
        }
        const std::array arms{armOf(armFor(m_program, id, true)),
                              armOf(armFor(m_program, opposite ? opposite : id, static_cast<bool>(opposite)))};
        m_builder.setOrigin(id);
        const Branch made(condition, arms[0].graph, arms[1].graph);
        const auto joined = [&](const Held& taken, const Held& other) -> Held {
            const DType dtype = eitherOf(outlineOf(taken), outlineOf(other)).dtype;
            if (dtype == DType::Unknown || taken == other) {
                return taken;
            }
            const std::array terms{termIn(arms[0].graph, taken, dtype), termIn(arms[1].graph, other, dtype)};
            const Term result = made.add(terms[0], terms[1]);
            m_choices.emplace(result.id(), Choice{made, condition, terms});
            return result;
        };
        std::vector<Held> results;
        for (std::size_t i = 0; i < std::min(arms[0].yielded.size(), arms[1].yielded.size()); ++i) {
            results.push_back(joined(arms[0].yielded[i], arms[1].yielded[i]));
        }
        Frame changed = arms[0].changes;
        changed.insert(arms[1].changes.begin(), arms[1].changes.end());
        for (const VariableId variable : changed | std::views::keys) {
            const auto after = [&](const Arm& arm) {
                return arm.changes.contains(variable) ? arm.changes.at(variable) : read(variable);
            };
            write(variable, joined(after(arms[0]), after(arms[1])));
        }
        handOn(results, op);
        return last;
    }

    Term termIn(GraphId graph, const Held& held, DType dtype)
    {
        const GraphId present = m_builder.graph();
        m_builder.reenter(graph);
        const Term term = termOf(m_builder, held, dtype);
        m_builder.reenter(present);
        return term;
    }

    void handOn(std::span<const Held> results, const Op& owner)
    {
        for (std::size_t i = 0; i < results.size(); ++i) {
            write(owner.outputs.at(i).variable, results[i]);
        }
    }

    /// Widens what is known of a state, and tells whether that has changed.
    static bool widen(State& state, const Outline& seen)
    {
        // Versions of Paddle differ in whether a counter has an axis, and the body has the last word.
        const bool reshapes =
            !state.wasReshaped && isSingle(state.outline) && isSingle(seen) && state.outline.dims != seen.dims;
        state.wasReshaped = state.wasReshaped || reshapes;
        const Outline before = std::exchange(state.outline, reshapes ? seen : eitherOf(state.outline, seen));
        return before != state.outline;
    }

    /// The states are the body's parameters and the outer variables that it changes. The body is lowered again until
    /// what is assumed of them holds for the next iteration too.
    void runLoop(OpId id)
    {
        const Op& op = m_program.ops[id];
        const BlockId body = op.blocks.front();
        const std::vector<VariableId>& parameters = m_program.blocks[body].parameters;
        const auto decider = std::ranges::find(op.inputs, false, &Input::isPassedOn);
        require(decider != op.inputs.end(), "it has no condition");
        const Term condition = asCondition(read(decider->variable).term);
        const auto firstOf = [&](VariableId variable) {
            const auto position =
                static_cast<std::size_t>(std::ranges::find(parameters, variable) - parameters.begin());
            return read(position < parameters.size() ? op.inputs.at(position + 1).variable : variable);
        };
        std::map<VariableId, State>& states = m_states[id];
        for (const VariableId parameter : parameters) {
            states.try_emplace(parameter);
        }
        for (const ValueId value : m_program.blocks[body].leftBehind) {
            if (!m_program.variableOf(value).isWeight) {
                states.try_emplace(m_program.storageOf(value));
            }
        }
        for (auto& [variable, state] : states) {
            const Outline first = outlineOf(firstOf(variable));
            state.outline = state.wasReshaped && isSingle(first) ? state.outline : eitherOf(state.outline, first);
        }
        for (const Lowered before = m_lowered;; m_lowered = before) {
            m_builder.setOrigin(id);
            Loop loop(m_builder);
            Frame start;
            for (const auto& [variable, state] : states) {
                start[variable] =
                    state.outline.dtype == DType::Unknown ? firstOf(variable) : loop.addState(state.outline);
            }
            m_frames.push_back(std::move(start));
            runBlock(body);
            m_builder.setOrigin(id);
            const std::vector<Held> yielded = yieldedBy(body);
            Turn turn{asCondition((yielded.empty() ? read(decider->variable) : yielded.front()).term)};
            Frame next = leaveFrame(body);
            for (std::size_t i = 0; i < parameters.size(); ++i) {
                next[parameters[i]] = yielded.at(i + 1);
            }
            bool hasChanged = false;
            for (const auto& [variable, held] : next) {
                hasChanged = widen(states[variable], outlineOf(held)) || hasChanged;
            }
            if (!hasChanged) {
                finishLoop(op, loop, condition, std::move(turn), next, firstOf);
                return;
            }
            m_builder.leave();
        }
    }

    void finishLoop(const Op& op, Loop& loop, Term condition, Turn turn, Frame& next,
                    const std::function<Held(VariableId)>& firstOf)
    {
        const GraphId outside = m_builder.net().graphs[m_builder.graph()].parent;
        std::vector<VariableId> carried;
        Terms firsts;
        for (const auto& [variable, state] : m_states[m_program.blocks[op.blocks.front()].owner]) {
            if (state.outline.dtype == DType::Unknown) {
                continue;
            }
            carried.push_back(variable);
            turn.states.push_back(termOf(m_builder, next[variable], state.outline.dtype));
            firsts.push_back(termIn(outside, firstOf(variable), state.outline.dtype));
            if (const GraphId inside = m_builder.graph();
                firsts.back() && state.wasReshaped && isSingle(state.outline)) {
                m_builder.reenter(outside);
                firsts.back() = reshape(firsts.back(), m_builder.list(*state.outline.dims));
                m_builder.reenter(inside);
            }
        }
        const Terms results = loop.finish({}, condition, firsts, std::move(turn));
        const std::vector<VariableId>& parameters = m_program.blocks[op.blocks.front()].parameters;
        for (std::size_t i = 0; i < carried.size(); ++i) {
            const auto position =
                static_cast<std::size_t>(std::ranges::find(parameters, carried[i]) - parameters.begin());
            write(position < parameters.size() ? op.outputs.at(position).variable : carried[i], results[i]);
        }
    }

    const Program& m_program;
    Builder& m_builder;
    const Forms& m_forms = Forms::all();
    Lowered m_lowered;
    std::vector<Frame> m_frames{1};
    std::unordered_map<VariableId, Term> m_weights;
    std::unordered_map<ValueId, Term> m_inputs;
    /// These are what the fetch ops have read.
    std::unordered_map<OpId, Held> m_outputs;
    std::unordered_map<SlotId, Choice> m_choices;
    /// What was learnt of a loop is kept, or nested loops would each be lowered anew for every try of those around
    /// them.
    std::map<OpId, std::map<VariableId, State>> m_states;
    /// Too little is known of these, after an obstacle, to blame their readers.
    std::set<VariableId> m_vague;
};

} // namespace

Lowered lower(const Program& program, Builder& builder)
{
    return Lowering(program, builder).run();
}

} // namespace shears::to_onnx
