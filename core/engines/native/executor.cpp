#include "core/engines/native/executor.h"

#include "core/base/text.h"
#include "core/engines/native/fusion.h"
#include "core/engines/native/paddle2_limits.h"
#include "core/engines/native/schedule.h"
#include "core/formats/weight_loader.h"
#include "core/platform/system.h"
#include "core/tensor/memory_limit.h"
#include "core/tensor/rearrange.h"

namespace shears::engines {
namespace {

using Failure = std::shared_ptr<const std::string>;

/// This is thrown to leave a run from inside any block.
struct Interruption {
    /// If the run is not cancelled, whoever watched the values has seen enough.
    bool isCancelled = false;
};

/// The limit is for all loops of one run together, so that even an endless one ends.
constexpr std::uint64_t mostIterations = 10'000'000;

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

/// A value that stands in its variable as an outline, until its one reader runs.
struct Deferred {
    ValueId value;
    FusedConvolution convolution;
};

class Machine final : public Executor {
public:
    Machine(const Document& document, Plan plan) : Executor(document), m_document(document), m_plan(std::move(plan)) {}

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

    Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options,
                                   const Hooks& hooks) override
    {
        if (inputs.size() != m_plan.inputs.size()) {
            return failInFile(
                say("the model needs {}, and was given {}", counted(m_plan.inputs.size(), "input"), inputs.size()));
        }
        const Threads threads(options.threads);
        m_options = &options;
        m_hooks = &hooks;
        // A fused convolution stores no values between its ops, and rounds in another way than they do.
        m_fuses = !options.keepsOrder && !options.onValue && !options.onOp && options.replacements.empty() &&
                  !hooks.before && !hooks.after;
        m_deferred.clear();
        m_iterations = 0;
        m_done = 0;
        m_failureRanks.clear();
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
            for (std::size_t i = 0; i < inputs.size(); ++i) {
                show(m_plan.inputs[i].value, inputs[i]);
            }
            runBlock(topBlock, scope);
        } catch (const Interruption& interruption) {
            if (interruption.isCancelled) {
                return failInFile(say("the run was cancelled"));
            }
            return std::vector<Datum>();
        }
        return collect(m_plan.outputs, [&](const CutEnd& output) { return handedOut(output); });
    }

    const Tensor* findTensor(std::string_view name) const override
    {
        Diagnostics warnings;
        const auto value = m_document.names().findValue(name, Purpose::Target, warnings);
        const Datum* datum = value ? (m_top ? *m_top : m_root).find(m_program.values[*value].variable) : nullptr;
        return datum != nullptr && datum->kind == Datum::Kind::Tensor ? &datum->tensor : nullptr;
    }

private:
    std::size_t rankOf(const std::string& failure) const override
    {
        const auto found = m_failureRanks.find(failure);
        return found != m_failureRanks.end() ? found->second : m_failureRanks.size();
    }

    /// Mending a later obstacle would not help while an earlier one spoils the op's operands.
    Failure firstFailureOf(const Op& op, const Scope& scope, Failure failure)
    {
        for (const Input& input : op.inputs) {
            const Datum* datum = input.variable ? scope.find(input.variable) : nullptr;
            if (datum != nullptr && datum->failure && rankOf(*datum->failure) < rankOf(*failure)) {
                failure = datum->failure;
            }
        }
        m_failureRanks.try_emplace(*failure, m_failureRanks.size());
        return failure;
    }

    tl::unexpected<Error> failInFile(const std::string& clause) const
    {
        return tl::unexpected(m_document.inFile({clause}));
    }

    /// Puts a value in if it is fed, and notes it if it is an output.
    void exchangeEnd(ValueId value, Scope& scope)
    {
        Datum* slot = scope.find(m_program.values[value].variable);
        if (const auto fed = m_fed.find(value); slot != nullptr && fed != m_fed.end()) {
            *slot = fed->second;
        }
        if (const auto fetched = m_fetched.find(value); slot != nullptr && fetched != m_fetched.end()) {
            fetched->second = *slot;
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
        if (!m_options->keepsOrder) {
            for (Tensor& tensor : datum.tensors()) {
                tensor = inUsualOrder(tensor);
            }
        }
        return datum;
    }

    void reportProgress() const
    {
        if (m_options->progress && !m_options->progress(m_done, m_schedule[topBlock].size())) {
            throw Interruption{.isCancelled = true};
        }
    }

    void show(ValueId value, const Datum& datum) const
    {
        const bool isShown = m_options->onValue && (!m_options->isWatched || m_options->isWatched(value));
        if (isShown && !m_options->onValue(value, datum)) {
            throw Interruption();
        }
    }

    /// What an iteration begins with has no writer, so its readers show it.
    void showArguments(const Op& op, const Scope& scope) const
    {
        for (const Input& input : op.inputs) {
            const bool isArgument = input.value && m_program.values[input.value].origin == Origin::Argument;
            if (const Datum* datum = isArgument ? scope.find(input.variable) : nullptr) {
                show(input.value, *datum);
            }
        }
    }

    void showResults(OpId id, const Scope& scope) const
    {
        for (const Output& output : m_program.ops[id].outputs) {
            const bool isNew = output.value && m_program.values[output.value].writer == id;
            if (const Datum* datum = isNew ? scope.find(output.variable) : nullptr) {
                show(output.value, *datum);
            }
        }
    }

    // This, runLoop() and runBranch() call one another as deep as blocks are nested, which the readers limit.
    void runBlock(BlockId block, Scope& scope)
    {
        for (ScheduledOp& scheduled : m_schedule[block]) {
            reportProgress();
            if (scheduled.runs) {
                runWatched(scheduled, scope);
            } else {
                exchangeEnds(scheduled, scope);
            }
            release(scheduled, scope);
            m_done += block == topBlock ? 1 : 0;
        }
    }

    void exchangeEnds(const ScheduledOp& scheduled, Scope& scope)
    {
        for (const Output& output : m_program.ops[scheduled.op].outputs) {
            if (scheduled.touchesEnds && output.value && output.write != Write::None) {
                exchangeEnd(output.value, scope);
            }
        }
    }

    void runWatched(ScheduledOp& scheduled, Scope& scope)
    {
        const Op& op = m_program.ops[scheduled.op];
        const bool isHooked = m_hooks->withEndOps || (op.kind != OpKind::Feed && op.kind != OpKind::Fetch);
        if (isHooked && m_hooks->before) {
            m_hooks->before(scheduled.op, scope);
        }
        if (m_options->onValue) {
            showArguments(op, scope);
        }
        const bool isTimed = m_options->onOp && op.blocks.empty();
        const double began = isTimed ? millisecondsSinceStart() : 0;
        if (op.kind == OpKind::Compute) {
            runOp(scheduled, scope);
        }
        const double seconds = isTimed ? (millisecondsSinceStart() - began) / 1000 : 0;
        exchangeEnds(scheduled, scope);
        if (m_options->onValue && op.kind == OpKind::Compute) {
            showResults(scheduled.op, scope);
        }
        replaceResults(op, scope);
        if (isHooked && m_options->onOp) {
            m_options->onOp(scheduled.op, seconds);
        }
        if (isHooked && m_hooks->after) {
            m_hooks->after(scheduled.op, scope);
        }
    }

    void replaceResults(const Op& op, Scope& scope) const
    {
        for (const Output& output : op.outputs) {
            if (const auto other = m_options->replacements.find(output.value); other != m_options->replacements.end()) {
                Datum& own = scope[output.variable];
                Tensor tensor = other->second;
                tensor.lod = tensor.dims == own.tensor.dims ? own.tensor.lod : tensor.lod;
                own = std::move(tensor);
            }
        }
    }

    static void release(const ScheduledOp& scheduled, Scope& scope)
    {
        for (const VariableId variable : scheduled.expiring) {
            scope[variable] = {};
        }
    }

    void runOp(ScheduledOp& scheduled, Scope& scope)
    {
        const Op& op = m_program.ops[scheduled.op];
        Failure failure = scheduled.failure;
        try {
            if (!failure && op.blocks.empty()) {
                failure = compute(scheduled, scope);
            } else if (!failure) {
                failure = op.control == Control::Loop ? runLoop(scheduled.op, scope) : runBranch(scheduled.op, scope);
            }
        } catch (const Refusal& refusal) {
            failure = failureOf(m_program, scheduled.op, refusal.cause);
        } catch (const std::bad_alloc&) {
            failure = failureOf(m_program, scheduled.op, say("there is not enough memory"));
        } catch (const std::exception& error) {
            failure = failureOf(m_program, scheduled.op, error.what());
        }
        if (!failure) {
            return;
        }
        failure = firstFailureOf(op, scope, failure);
        for (const Output& output : op.outputs) {
            const bool writes =
                output.write != Write::None && (output.write != Write::Statistics || !m_plan.forInference);
            if (Datum* slot = output.variable && writes ? scope.find(output.variable) : nullptr) {
                // A weight outlasts the run, and the next one may do better.
                *slot = m_program.variables[output.variable].isWeight ? *slot : failed(failure);
            }
        }
    }

    Failure compute(ScheduledOp& scheduled, Scope& scope)
    {
        const Op& op = m_program.ops[scheduled.op];
        const Binding& binding = *scheduled.binding;
        if (scheduled.constant) {
            scope[op.outputs.front().variable] = *scheduled.constant;
            return {};
        }
        auto deferred = m_deferred.extract(scheduled.op);
        std::vector<Datum> arguments;
        arguments.reserve(binding.sources.size());
        for (const Binding::Source& source : binding.sources) {
            if (const Failure& failure = arguments.emplace_back(scope[source.variable]).failure) {
                return failure;
            }
        }
        if (const auto forced = m_options->forced.find(scheduled.op); forced != m_options->forced.end()) {
            arguments.front() = Tensor::of({1}, std::vector<std::int32_t>{forced->second ? 1 : 0});
        }
        // Letting go of these first allows the kernel to reuse their memory.
        release(scheduled, scope);
        for (const Output& output : op.outputs) {
            const bool isReplaced = output.write == Write::Whole || output.write == Write::InPlace;
            if (output.variable && isReplaced && m_homes.of(output.variable).block) {
                scope[output.variable] = {};
            }
        }

        Work work(binding, std::move(arguments), *m_pool, scheduled.cache);
        work.reorderOperands(scheduled.kernel->order == Order::Any);
        scheduled.definition->shapeRule(work);
        if (work.semantics() == Semantics::Paddle2) {
            checkPaddle2Limits(*scheduled.definition, work);
        }
        if (auto fused = fuse(scheduled, work, deferred ? &deferred.mapped() : nullptr)) {
            const Output& result = *firstResultOf(m_program, scheduled);
            if (scheduled.fusesWith) {
                scope[result.variable] = fused->outline();
                m_deferred.insert_or_assign(scheduled.fusesWith, Deferred{result.value, std::move(*fused)});
            } else {
                scope[result.variable] = std::move(*fused).compute();
            }
            return {};
        }
        scheduled.kernel->run(work);
        work.finish(passesLodOn(*scheduled.definition));
        for (std::size_t i = 0; i < binding.destinations.size(); ++i) {
            const Output& output = op.outputs[binding.destinations[i].output];
            if (Datum result = work.takeResult(i); result.kind != Datum::Kind::Unset) {
                scope[output.variable] = std::move(result);
            }
        }
        if (binding.sources.empty() && op.outputs.size() == 1 && op.outputs.front().variable) {
            scheduled.constant = scope[op.outputs.front().variable];
        }
        return {};
    }

    /// Gives the convolution that does this op's work too. Without one, the work is left ready for its own kernel.
    std::optional<FusedConvolution> fuse(const ScheduledOp& scheduled, Work& work, Deferred* deferred) const
    {
        if (deferred == nullptr) {
            const bool begins =
                m_fuses && scheduled.fusesWith && fusionRoleOf(*scheduled.definition) == FusionRole::Convolution;
            return begins ? FusedConvolution::begin(work) : std::nullopt;
        }
        if (deferred->convolution.absorb(*scheduled.definition, work)) {
            return std::move(deferred->convolution);
        }
        const std::vector<Binding::Source>& sources = scheduled.binding->sources;
        const auto source = std::ranges::find(sources, deferred->value, &Binding::Source::value);
        work.fillOperand(static_cast<std::size_t>(source - sources.begin()),
                         std::move(deferred->convolution).compute());
        work.reorderOperands(scheduled.kernel->order == Order::Any);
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

    /// A block without a yield hands on nothing.
    std::vector<Datum> yielded(BlockId block, Scope& scope) const
    {
        const OpId yield = m_program.yieldOf(block);
        return yield ? read(m_program.ops[yield].inputs, scope) : std::vector<Datum>();
    }

    static std::vector<Datum> read(std::span<const Input> inputs, Scope& scope)
    {
        return collect(inputs, [&](const Input& input) { return input.variable ? scope[input.variable] : Datum(); });
    }

    static void handOn(std::span<Datum> results, const Op& owner, Scope& scope)
    {
        for (std::size_t i = 0; i < results.size(); ++i) {
            if (owner.outputs[i].variable) {
                scope[owner.outputs[i].variable] = std::move(results[i]);
            }
        }
    }

    Failure runBranch(OpId id, Scope& scope)
    {
        const Op& op = m_program.ops[id];
        std::optional<BlockId> arm = op.takenArm;
        if (const auto forced = m_options->forced.find(id); !arm && forced != m_options->forced.end()) {
            arm = armFor(m_program, id, forced->second);
        }
        if (!arm) {
            const Datum& condition = scope[conditionOf(op)];
            if (condition.failure) {
                return condition.failure;
            }
            arm = armFor(m_program, id, isTrue(condition));
        }
        if (*arm) {
            Scope inner(m_homes, *arm, &scope);
            runBlock(*arm, inner);
            std::vector<Datum> results = yielded(*arm, inner);
            handOn(results, op, scope);
        }
        return {};
    }

    /// With a yield, the condition and the state go round as a list. Without one, the body writes outer variables.
    Failure runLoop(OpId id, Scope& scope)
    {
        const Op& op = m_program.ops[id];
        const bool isForced = m_options->forced.contains(id);
        const BlockId body = op.blocks.front();
        const bool yields = static_cast<bool>(m_program.yieldOf(body));
        std::vector<Datum> carried = yields ? read(op.inputs, scope) : std::vector{scope[conditionOf(op)]};
        for (bool isFirst = true; !carried.front().failure && (isForced ? isFirst : isTrue(carried.front()));
             isFirst = false) {
            reportProgress();
            if (++m_iterations > mostIterations) {
                refuse("the loops of this run have turned {} times, which is the limit", withThousands(mostIterations));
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
    const Program& m_program = m_document.program();
    Plan m_plan;
    Homes m_homes{m_program};
    std::shared_ptr<BufferPool> m_pool = std::make_shared<BufferPool>();
    Scope m_root{m_homes, {}, nullptr};
    std::optional<Scope> m_top;
    Schedule m_schedule = scheduleOf(m_program, m_document.flow(), m_plan);

    const RunOptions* m_options = nullptr;
    const Hooks* m_hooks = nullptr;
    bool m_fuses = false;
    std::unordered_map<OpId, Deferred> m_deferred;
    std::uint64_t m_done = 0;
    std::uint64_t m_iterations = 0;
    std::unordered_map<std::string, std::size_t> m_failureRanks;
    std::unordered_map<ValueId, Tensor> m_fed;
    std::unordered_map<ValueId, Datum> m_fetched;
};

} // namespace

Result<std::unique_ptr<Executor>> Executor::create(const Document& document, Plan plan)
{
    if (plan.rules != Rules::Safe) {
        return fail("Only a cut by the safe rules can be run.");
    }
    auto machine = std::make_unique<Machine>(document, std::move(plan));
    SHEARS_TRY(machine->loadWeights());
    return machine;
}

} // namespace shears::engines
