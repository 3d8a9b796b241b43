#include "core/engines/onnxruntime/onnx_engine.h"

#include "core/base/text.h"
#include "core/engines/onnxruntime/probes.h"
#include "core/engines/onnxruntime/worker.h"
#include "core/platform/temporary_folder.h"
#include "core/program/names.h"

namespace shears::engines {
namespace {

using protocol::Mode;

Datum withFailure(const std::string& failure)
{
    Datum datum;
    datum.failure = std::make_shared<const std::string>(failure);
    return datum;
}

class OnnxRunner final : public Runner {
public:
    OnnxRunner(const Document& document, Plan plan) : Runner(document), m_document(document), m_plan(std::move(plan)) {}

    Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options) override
    {
        if (inputs.size() != m_plan.inputs.size()) {
            return failInFile(
                say("the model needs {}, and was given {}", counted(m_plan.inputs.size(), "input"), inputs.size()));
        }
        bool isCancelled = false;
        const ChildProcess::Patience waits = [&] {
            return !(isCancelled = options.progress && !options.progress(0, 1));
        };
        m_failures.clear();
        // The runtime stops at the first node that fails, so it is asked again without that one.
        constexpr std::size_t mostTries = 8;
        for (std::size_t tries = 1; waits(); ++tries) {
            const auto answer = attempt(inputs, options, waits);
            SHEARS_TRY(answer);
            if (*answer) {
                return deliver(inputs, **answer, options);
            }
            m_worker.reset();
            const std::string& error = answer->error().message;
            const OpId op = opNamedIn(error);
            if (isCancelled) {
                break;
            }
            if (!m_program.ops.contains(op) || tries == mostTries) {
                return failInFile(
                    say("ONNX Runtime cannot run the model: {}", printable(translated(withoutNodeNames(error)))));
            }
            spoil(op, say("{} cannot run: {}", describe(m_program, op), printable(withoutNodeNames(error))));
        }
        return failInFile(say("the run was cancelled"));
    }

private:
    tl::unexpected<Error> failInFile(const std::string& clause) const
    {
        return tl::unexpected(m_document.inFile({clause}));
    }

    void spoil(OpId failed, const std::string& failure)
    {
        for (std::vector pending{m_program.enclosingOp(failed, topBlock)}; !pending.empty();) {
            const OpId op = pending.back();
            pending.pop_back();
            if (op && m_failures.emplace(op, failure).second) {
                for (const ValueId result : resultsOf(m_program, op)) {
                    for (const OpId reader :
                         m_plan.isFed[result] ? std::span<const OpId>() : m_document.flow().readers(result)) {
                        pending.push_back(m_program.enclosingOp(reader, topBlock));
                    }
                }
            }
        }
    }

    Probes probesFor(const RunOptions& options) const
    {
        Probes probes{.forced = options.forced};
        for (const ValueId value : m_program.values.ids()) {
            const OpId writer = m_program.values[value].writer;
            const bool isAskedFor = options.onValue && (!options.isWatched || options.isWatched(value));
            // The runtime runs no graph without outputs.
            const bool isLast = m_plan.outputs.empty() && m_program.values[value].block == topBlock &&
                                std::ranges::all_of(m_document.flow().readers(value), [this](OpId reader) {
                                    return m_program.ops[reader].kind == OpKind::Fetch || !m_plan.keeps(reader);
                                });
            if ((isAskedFor || isLast) && writer && m_plan.keeps(writer) && !m_plan.isFed[value]) {
                probes.watched.insert(value);
            }
        }
        std::ranges::copy(options.replacements | std::views::keys,
                          std::inserter(probes.replaced, probes.replaced.end()));
        std::ranges::copy(m_failures | std::views::keys, std::inserter(probes.spoiled, probes.spoiled.end()));
        return probes;
    }

    /// The inner error is the runtime's.
    Result<Result<OnnxWorker::Answer>> attempt(std::span<const Tensor> inputs, const RunOptions& options,
                                               const ChildProcess::Patience& waits)
    {
        const Mode timed = options.onValue || !options.warmsUp ? Mode::Timed : Mode::TimedWarm;
        const Mode mode = options.onOp ? timed : options.onValue ? Mode::Plain : Mode::Optimised;
        const std::tuple setting(probesFor(options), mode, options.threads);
        if (!m_worker || setting != m_setting || mode >= Mode::Timed) {
            m_worker.reset();
            auto folder = TemporaryFolder::create();
            SHEARS_TRY(folder);
            auto probed = writeProbed(m_document, m_plan, std::get<Probes>(m_setting = setting),
                                      m_folder.emplace(std::move(*folder)).path());
            SHEARS_TRY(probed);
            m_probed = std::move(*probed);
            if (wantedNames().empty() && !m_failures.empty()) {
                return OnnxWorker::Answer();
            }
            auto worker = OnnxWorker::load(m_probed.file, options.threads, mode, waits);
            if (!worker) {
                return Result<OnnxWorker::Answer>(fail(worker));
            }
            m_worker = std::move(*worker);
        }
        std::map<std::string, Tensor> fed;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            fed.emplace(m_probed.inputs[i], inputs[i]);
        }
        for (const auto& [value, name] : m_probed.replaced) {
            fed.emplace(name, options.replacements.at(value));
        }
        return m_worker->run(fed, wantedNames(), waits);
    }

    /// They are sorted, and each is there once.
    std::vector<std::string> wantedNames() const
    {
        std::set<std::string> names(m_probed.outputs.begin(), m_probed.outputs.end());
        std::ranges::copy(m_probed.watched | std::views::values, std::inserter(names, names.end()));
        names.erase("");
        return {names.begin(), names.end()};
    }

    std::vector<Datum> deliver(std::span<const Tensor> inputs, const OnnxWorker::Answer& answer,
                               const RunOptions& options) const
    {
        const std::vector<std::string> names = wantedNames();
        const auto datumOf = [&](ValueId value, const std::string& name) {
            if (name.empty()) {
                return withFailure(m_failures.at(m_program.values[value].writer));
            }
            const Datum& datum =
                answer.outputs[static_cast<std::size_t>(std::ranges::lower_bound(names, name) - names.begin())];
            return datum.kind != Datum::Kind::Unset
                       ? datum
                       : withFailure(say("{} holds no numbers that Shears can show", quote(labelOf(m_program, value))));
        };
        const auto show = [&](ValueId value, const Datum& datum) {
            return !options.onValue || (options.isWatched && !options.isWatched(value)) || isPlaceholder(datum) ||
                   options.onValue(value, datum);
        };
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (!show(m_plan.inputs[i].value, inputs[i])) {
                return {};
            }
        }
        const std::map<OpId, double> seconds = secondsOf(answer, options);
        for (const OpId op : options.onValue || options.onOp ? opsInOrder() : std::vector<OpId>()) {
            for (const ValueId value : resultsOf(m_program, op)) {
                const auto name = m_probed.watched.find(value);
                const bool isKnown = name != m_probed.watched.end() || m_failures.contains(op);
                if (isKnown && !show(value, datumOf(value, m_failures.contains(op) ? "" : name->second))) {
                    return {};
                }
            }
            if (options.onOp && seconds.contains(op)) {
                options.onOp(op, m_program.ops[op].blocks.empty() ? seconds.at(op) : 0);
            }
        }
        std::vector<Datum> outputs;
        for (const CutEnd& output : m_plan.outputs) {
            outputs.push_back(datumOf(output.value, m_probed.outputs[outputs.size()]));
        }
        return outputs;
    }

    /// Holds the ops that ran. A constant is no node to the runtime, so it counts with its block.
    std::map<OpId, double> secondsOf(const OnnxWorker::Answer& answer, const RunOptions& options) const
    {
        std::map<OpId, double> seconds;
        std::set<BlockId> entered{topBlock};
        for (const auto& [node, time] : answer.times) {
            if (const OpId op = opNamedIn(node); m_program.ops.contains(op)) {
                seconds[op] += time;
                entered.insert(m_program.ops[op].block);
            }
        }
        for (const auto& [op, choice] : options.forced) {
            if (seconds.contains(op)) {
                entered.insert(m_program.ops[op].control == Control::Loop ? m_program.ops[op].blocks.front()
                                                                          : armFor(m_program, op, choice));
            }
        }
        for (const OpId op : m_program.ops.ids()) {
            if (m_plan.keeps(op) && entered.contains(m_program.ops[op].block)) {
                seconds.try_emplace(op, 0);
            }
        }
        return seconds;
    }

    /// An op comes after the ops of its blocks.
    std::vector<OpId> opsInOrder() const
    {
        std::vector<OpId> backwards;
        for (std::vector<OpId> pending = m_program.blocks[topBlock].ops; !pending.empty();) {
            const OpId op = pending.back();
            pending.pop_back();
            if (m_plan.keeps(op) && m_program.ops[op].kind == OpKind::Compute) {
                backwards.push_back(op);
                for (const BlockId block : m_program.ops[op].blocks) {
                    std::ranges::copy(m_program.blocks[block].ops, std::back_inserter(pending));
                }
            }
        }
        return {backwards.rbegin(), backwards.rend()};
    }

    const Document& m_document;
    const Program& m_program = m_document.program();
    Plan m_plan;
    /// These ops of the top block could not run, or depend on one that could not.
    std::map<OpId, std::string> m_failures;
    std::tuple<Probes, Mode, int> m_setting;
    std::optional<TemporaryFolder> m_folder;
    ProbedModel m_probed;
    std::unique_ptr<OnnxWorker> m_worker;
};

class OnnxRuntimeEngine : public Engine {
public:
    std::string_view name() const override { return "onnxruntime"; }
    std::string title() const override { return "ONNX Runtime"; }
    bool knows(Semantics semantics) const override { return semantics == Semantics::Onnx; }

    Status checkInstalled() const override
    {
        if (isFile(onnxRuntimeLibrary())) {
            return {};
        }
        return fail("Running an ONNX model needs ONNX Runtime, and {} is not there. Run scripts/setup and build again, "
                    "or name its library in SHEARS_ONNXRUNTIME.",
                    quotePath(onnxRuntimeLibrary()));
    }

    Result<std::unique_ptr<Runner>> prepare(const Document& document, const Plan& plan) const override
    {
        if (const Weights& weights = document.model().weights; !weights.absent.empty()) {
            return fail("The data file {} is missing.", quote(weights.absent.front()));
        }
        return std::make_unique<OnnxRunner>(document, plan);
    }
};

} // namespace

const Engine& onnxRuntimeEngine()
{
    static const OnnxRuntimeEngine engine;
    return engine;
}

} // namespace shears::engines
