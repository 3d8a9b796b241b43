#include "core/engines/native/executor.h"

#include "core/base/text.h"
#include "core/engines/native/schedule.h"
#include "core/formats/weight_loader.h"
#include "core/tensor/memory_limit.h"
#include "core/tensor/rearrange.h"

namespace shears::engines {
namespace {

using Failure = std::shared_ptr<const std::string>;

struct Cancelled {};

/// Of all loops in one run together, so that an endless one ends.
constexpr std::uint64_t mostTurns = 10'000'000;

Datum failed(Failure failure)
{
    Datum datum;
    datum.failure = std::move(failure);
    return datum;
}

bool passesLodOn(const OpDefinition& entry)
{
    const bool describesInput = entry.pir.starts_with("shape") || entry.pir == "full_batch_size_like";
    return entry.category != Category::Sequence && entry.category != Category::Detection &&
           entry.category != Category::Constant && !describesInput;
}

} // namespace

class Executor::Machine {
public:
    Machine(const Document& document, Plan plan)
        : m_document(document),
          m_program(document.program()),
          m_plan(std::move(plan)),
          m_homes(m_program),
          m_root(m_homes, {}, nullptr),
          m_schedule(scheduleOf(m_program, document.flow(), m_plan))
    {
    }

    Status loadWeights()
    {
        if (const std::uint64_t size = m_document.weightSize(m_plan);
            size > tensorMemoryLimit() && m_document.model().weights.found()) {
            return fail("The weights of {} take {}, more than the limit of {} that SHEARS_MEMORY_GB sets.",
                        quotePath(m_document.model().programFile), byteSize(size), byteSize(tensorMemoryLimit()));
        }
        WeightLoader loader(m_document.model());
        for (const ValueId id : m_program.values.ids()) {
            if (m_program.values[id].origin == Origin::Weight && m_plan.computes(id)) {
                auto weight = loader.load(m_program.variableOf(id));
                SHEARS_TRY(weight);
                m_root[m_program.values[id].variable] = std::move(*weight);
            }
        }
        return {};
    }

    Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options)
    {
        if (inputs.size() != m_plan.inputs.size()) {
            return fail("the model needs {}, and was given {}", counted(m_plan.inputs.size(), "input"), inputs.size());
        }
        useThreads(options.threads);
        m_options = &options;
        m_turns = 0;
        m_done = 0;
        m_fed.clear();
        m_fetched.clear();
        Scope& scope = m_top.emplace(m_homes, topBlock, &m_root);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            m_fed.emplace(m_plan.inputs[i].value, inputs[i]);
        }
        for (const CutEnd& output : m_plan.outputs) {
            m_fetched.try_emplace(output.value);
        }
        for (const std::vector<CutEnd>* ends : {&m_plan.inputs, &m_plan.outputs}) {
            for (const CutEnd& end : *ends) {
                if (!m_program.values[end.value].writer) {
                    exchangeEnd(end.value, scope);
                }
            }
        }
        try {
            runBlock(topBlock, scope);
        } catch (const Cancelled&) {
            return fail("the run was cancelled");
        }
        std::vector<Datum> outputs;
        for (const CutEnd& output : m_plan.outputs) {
            outputs.push_back(handedOut(output));
        }
        return outputs;
    }

    Error inFile(const Error& clause) const { return m_document.inFile(clause); }

    const Datum* find(std::string_view name) const
    {
        std::vector<std::string> warnings;
        const auto value = m_document.names().findValue(name, Purpose::Target, warnings);
        return value ? (m_top ? *m_top : m_root).find(m_program.values[*value].variable) : nullptr;
    }

private:
    /// Puts a value in if it is fed, and notes it if it is an output.
    void exchangeEnd(ValueId value, Scope& scope)
    {
        Datum* held = scope.find(m_program.values[value].variable);
        if (const auto fed = m_fed.find(value); held != nullptr && fed != m_fed.end()) {
            *held = fed->second;
        }
        if (const auto fetched = m_fetched.find(value); held != nullptr && fetched != m_fetched.end()) {
            fetched->second = *held;
        }
    }

    Datum handedOut(const CutEnd& output)
    {
        Datum datum = m_fetched[output.value];
        if (datum.kind == Datum::Kind::Unset && !datum.failure) {
            if (output.type.kind == TypeKind::Array) {
                return std::vector<Tensor>();
            }
            return failed(std::make_shared<std::string>(say("{} gets no value in this run", quote(output.source))));
        }
        for (Tensor& tensor : m_options->keepsOrder ? std::span<Tensor>() : datum.tensors()) {
            tensor = inUsualOrder(tensor);
        }
        return datum;
    }

    void reportProgress() const
    {
        if (m_options->progress && !m_options->progress(m_done, m_schedule[topBlock].size())) {
            throw Cancelled();
        }
    }

    // This, runLoop() and runBranch() call one another as deep as blocks are nested, which the readers limit.
    void runBlock(BlockId block, Scope& scope)
    {
        for (Step& step : m_schedule[block]) {
            reportProgress();
            const Op& op = m_program.ops[step.op];
            const bool isEnd = op.kind == OpKind::Feed || op.kind == OpKind::Fetch;
            const bool isWatched = step.runs && (m_options->withEndOps || !isEnd);
            if (isWatched && m_options->before) {
                m_options->before(step.op, scope);
            }
            if (step.runs && op.kind == OpKind::Compute) {
                runStep(step, scope);
            }
            for (const Output& output : step.touchesEnds ? op.outputs : std::span<const Output>()) {
                if (output.value && output.write != Write::None) {
                    exchangeEnd(output.value, scope);
                }
            }
            if (isWatched && m_options->after) {
                m_options->after(step.op, scope);
            }
            release(step, scope);
            m_done += block == topBlock ? 1 : 0;
        }
    }

    static void release(const Step& step, Scope& scope)
    {
        for (const VariableId variable : step.expiring) {
            scope[variable] = {};
        }
    }

    void runStep(Step& step, Scope& scope)
    {
        const Op& op = m_program.ops[step.op];
        Failure failure = step.failure;
        try {
            if (!failure && op.blocks.empty()) {
                failure = compute(step, scope);
            } else if (!failure) {
                failure = op.control == Control::Loop ? runLoop(op, scope) : runBranch(op, scope);
            }
        } catch (const Refusal& refusal) {
            failure = failureOf(m_program, step.op, refusal.cause);
        } catch (const std::bad_alloc&) {
            failure = failureOf(m_program, step.op, say("there is not enough memory"));
        } catch (const std::exception& error) {
            failure = failureOf(m_program, step.op, error.what());
        }
        for (const Output& output : failure ? op.outputs : std::span<const Output>()) {
            const bool writes =
                output.write != Write::None && (output.write != Write::Statistics || !m_plan.forInference);
            if (Datum* held = output.variable && writes ? scope.find(output.variable) : nullptr) {
                // A weight outlasts the run, and the next one may do better.
                *held = m_program.variables[output.variable].isWeight ? *held : failed(failure);
            }
        }
    }

    Failure compute(Step& step, Scope& scope)
    {
        const Op& op = m_program.ops[step.op];
        const Binding& binding = *step.binding;
        if (step.constant) {
            scope[op.outputs.front().variable] = *step.constant;
            return {};
        }
        std::vector<Datum> arguments;
        arguments.reserve(binding.sources.size());
        for (const Binding::Source& source : binding.sources) {
            if (const Failure& failure = arguments.emplace_back(scope[source.variable]).failure) {
                return failure;
            }
        }
        // Letting go of these first allows the kernel to reuse their memory.
        release(step, scope);
        for (const Output& output : op.outputs) {
            const bool isReplaced = output.write == Write::Whole || output.write == Write::InPlace;
            if (output.variable && isReplaced && m_homes.of(output.variable).block) {
                scope[output.variable] = {};
            }
        }

        Work work(binding, std::move(arguments), *m_pool, step.cache);
        work.reorderOperands(step.kernel->order == Order::Any);
        step.definition->shapeRule(work);
        step.kernel->compute(work);
        work.finish(passesLodOn(*step.definition));
        for (std::size_t i = 0; i < binding.destinations.size(); ++i) {
            const Output& output = op.outputs[binding.destinations[i].output];
            if (Datum result = work.takeResult(i); result.kind != Datum::Kind::Unset) {
                scope[output.variable] = std::move(result);
            }
        }
        if (binding.sources.empty() && op.outputs.size() == 1 && op.outputs.front().variable) {
            step.constant = scope[op.outputs.front().variable];
        }
        return {};
    }

    static VariableId conditionOf(const Op& op)
    {
        const auto input = std::ranges::find(op.inputs, false, &Input::isPassedOn);
        require(input != op.inputs.end() && input->variable, "it has no condition");
        return input->variable;
    }

    static bool isTrue(const Datum& condition)
    {
        require(condition.kind == Datum::Kind::Tensor && condition.tensor.count() == 1,
                "its condition is not one value");
        return condition.tensor.numbers().front() != 0;
    }

    /// Empty in a format without yields.
    std::vector<Datum> yielded(BlockId block, Scope& scope) const
    {
        const OpId yield = m_program.yieldOf(block);
        return yield ? read(m_program.ops[yield].inputs, scope) : std::vector<Datum>();
    }

    static std::vector<Datum> read(std::span<const Input> inputs, Scope& scope)
    {
        std::vector<Datum> data;
        for (const Input& input : inputs) {
            data.push_back(input.variable ? scope[input.variable] : Datum());
        }
        return data;
    }

    static void handOn(std::span<Datum> results, const Op& owner, Scope& scope)
    {
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (owner.outputs[i].variable) {
                scope[owner.outputs[i].variable] = std::move(results[i]);
            }
        }
    }

    Failure runBranch(const Op& op, Scope& scope)
    {
        const Datum& condition = scope[conditionOf(op)];
        if (condition.failure) {
            return condition.failure;
        }
        if (const std::size_t arm = isTrue(condition) ? 0 : 1; arm < op.blocks.size()) {
            Scope inner(m_homes, op.blocks[arm], &scope);
            runBlock(op.blocks[arm], inner);
            std::vector<Datum> results = yielded(op.blocks[arm], inner);
            handOn(results, op, scope);
        }
        return {};
    }

    /// With a yield, the condition and the state go round as a list. Without one, the body writes outer variables.
    Failure runLoop(const Op& op, Scope& scope)
    {
        const BlockId body = op.blocks.front();
        const bool yields = static_cast<bool>(m_program.yieldOf(body));
        std::vector<Datum> carried = yields ? read(op.inputs, scope) : std::vector{scope[conditionOf(op)]};
        while (!carried.front().failure && isTrue(carried.front())) {
            reportProgress();
            if (++m_turns > mostTurns) {
                refuse("the loops of this run have turned {} times, which is the limit", withThousands(mostTurns));
            }
            Scope inner(m_homes, body, &scope);
            const std::vector<VariableId>& parameters = m_program.blocks[body].parameters;
            for (std::size_t i = 0; i < parameters.size(); ++i) {
                inner[parameters[i]] = std::move(carried[i + 1]);
            }
            runBlock(body, inner);
            carried = yields ? yielded(body, inner) : std::vector{scope[conditionOf(op)]};
        }
        handOn(std::span(carried).subspan(1), op, scope);
        return carried.front().failure;
    }

    const Document& m_document;
    const Program& m_program;
    Plan m_plan;
    Homes m_homes;
    std::shared_ptr<BufferPool> m_pool = std::make_shared<BufferPool>();
    Scope m_root;
    std::optional<Scope> m_top;
    Schedule m_schedule;

    const RunOptions* m_options = nullptr;
    std::uint64_t m_done = 0;
    std::uint64_t m_turns = 0;
    std::unordered_map<ValueId, Tensor> m_fed;
    std::unordered_map<ValueId, Datum> m_fetched;
};

Executor::Executor(std::unique_ptr<Machine> machine) : m_machine(std::move(machine)) {}
Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

Result<Executor> Executor::create(const Document& document, Plan plan)
{
    SHEARS_TRY(checkRunnable(document.model()));
    if (plan.rules != Rules::Safe) {
        return fail("Only a cut by the safe rules can be run.");
    }
    auto machine = std::make_unique<Machine>(document, std::move(plan));
    SHEARS_TRY(machine->loadWeights());
    return Executor(std::move(machine));
}

Result<std::vector<Datum>> Executor::run(std::span<const Tensor> inputs, const RunOptions& options)
{
    return m_machine->run(inputs, options).map_error([this](const Error& clause) { return m_machine->inFile(clause); });
}

Result<std::vector<Datum>> Executor::runWhole(std::span<const Tensor> inputs, const RunOptions& options)
{
    auto outputs = run(inputs, options);
    for (const Datum& output : outputs ? *outputs : std::span<Datum>()) {
        if (output.failure) {
            return tl::unexpected(m_machine->inFile({*output.failure}));
        }
    }
    return outputs;
}

const Tensor* Executor::findTensor(std::string_view name) const
{
    const Datum* datum = m_machine->find(name);
    return datum != nullptr && datum->kind == Datum::Kind::Tensor ? &datum->tensor : nullptr;
}

} // namespace shears::engines
