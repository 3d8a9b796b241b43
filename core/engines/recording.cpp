#include "core/engines/recording.h"

#include "core/engines/native/executor.h"
#include "core/platform/system.h"
#include "core/tensor/statistics.h"

#include <unordered_set>

namespace shears::engines {
namespace {

std::size_t bytesOf(const Datum& datum)
{
    std::size_t bytes = 0;
    for (const Tensor& tensor : datum.tensors()) {
        bytes += tensor.hasData() ? tensor.byteCount() : 0;
    }
    return bytes;
}

class Recorder {
public:
    Recorder(const Program& program, const RecordingOptions& options)
        : m_program(program),
          m_options(options),
          m_recording{Table<ValueId, Datum>(program.values.size()), Table<OpId, double>(program.ops.size(), 0),
                      Table<OpId, double>(program.ops.size(), 0)}
    {
    }

    Recording& recording() { return m_recording; }

    void keep(ValueId value, Datum datum)
    {
        m_bytes -= bytesOf(m_recording.data[value]);
        if (m_bytes + bytesOf(datum) > m_options.budgetBytes && value != m_options.wanted) {
            for (Tensor& tensor : datum.tensors()) {
                tensor.memory.reset();
            }
        }
        m_bytes += bytesOf(datum);
        m_recording.data[value] = std::move(datum);
    }

    /// What a turn of a loop begins with has no writer.
    void noteArguments(OpId op, const Scope& scope)
    {
        for (const Input& input : m_program.ops[op].inputs) {
            const bool isArgument = input.value && m_program.values[input.value].origin == Origin::Argument;
            if (const Datum* datum = isArgument ? scope.find(input.variable) : nullptr) {
                keep(input.value, *datum);
            }
        }
    }

    void noteResults(OpId id, const Scope& scope)
    {
        const Op& op = m_program.ops[id];
        std::size_t bytes = 0;
        for (const Output& output : op.kind == OpKind::Compute ? op.outputs : std::span<const Output>()) {
            const Datum* datum = output.value && output.write != Write::None ? scope.find(output.variable) : nullptr;
            if (datum == nullptr) {
                continue;
            }
            keep(output.value, *datum);
            bytes += bytesOf(*datum);
            if (datum->failure && m_failures.insert(*datum->failure).second) {
                m_recording.failures.emplace_back(id, *datum->failure);
            }
            if (!m_recording.firstNan && datum->kind == Datum::Kind::Tensor && holdsNan(datum->tensor)) {
                m_recording.firstNanOp = id;
                m_recording.firstNan = output.value;
            }
        }
        m_recording.bytes[id] = std::max(m_recording.bytes[id], static_cast<double>(bytes));
    }

    void startTiming()
    {
        std::ranges::fill(m_recording.seconds, 0);
        m_recording.totalSeconds = 0;
    }

    void begin() { m_began = millisecondsSinceStart(); }

    void end(OpId op)
    {
        const double seconds = m_program.ops[op].blocks.empty() ? (millisecondsSinceStart() - m_began) / 1000 : 0;
        m_recording.totalSeconds += seconds;
        for (; op; op = m_program.blocks[m_program.ops[op].block].owner) {
            m_recording.seconds[op] += seconds;
        }
    }

private:
    const Program& m_program;
    const RecordingOptions& m_options;
    Recording m_recording;
    std::size_t m_bytes = 0;
    double m_began = 0;
    std::unordered_set<std::string> m_failures;
};

} // namespace

Result<Plan> planForEverything(const Document& document, bool forInference)
{
    const Program& program = document.program();
    auto plan = document.plan({.forInference = forInference});
    SHEARS_TRY(plan);
    Request request{.forInference = forInference};
    for (const ValueId value : program.values.ids()) {
        const OpId writer = program.values[value].writer;
        const bool isComputed = writer && isCounted(program.ops[writer]) && plan->fates[writer] != Fate::Training;
        if (isComputed && plan->standIn(value) == value && checkTarget(program, value)) {
            request.targets.push_back({value});
        }
    }
    for (const Endpoint& output : program.outputs) {
        if (program.values[output.value].origin == Origin::Input) {
            request.targets.push_back({output.value});
        }
    }
    // The hooks see every value, and outputs would only keep them all from being freed.
    return document.plan(request).map([](Plan&& everything) {
        everything.outputs.clear();
        return std::move(everything);
    });
}

Result<Recording> record(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                         const RecordingOptions& options)
{
    auto executor = Executor::create(document, plan);
    SHEARS_TRY(executor);
    Recorder recorder(document.program(), options);
    for (std::size_t i = 0; i < std::min(inputs.size(), plan.inputs.size()); ++i) {
        recorder.keep(plan.inputs[i].value, inputs[i]);
    }
    RunOptions hooks{.progress = options.progress};
    hooks.before = [&](OpId op, const Scope& scope) {
        recorder.noteArguments(op, scope);
        recorder.begin();
    };
    hooks.after = [&](OpId op, const Scope& scope) {
        recorder.end(op);
        recorder.noteResults(op, scope);
    };
    SHEARS_TRY(executor->run(inputs, hooks));

    // A first run also compiles kernels and reorders weights, so a second one gives the times, unless it would be long.
    constexpr double mostSecondsToRepeat = 5;
    if (recorder.recording().totalSeconds < mostSecondsToRepeat) {
        recorder.startTiming();
        hooks.before = [&](OpId, const Scope&) { recorder.begin(); };
        hooks.after = [&](OpId op, const Scope&) { recorder.end(op); };
        SHEARS_TRY(executor->run(inputs, hooks));
    }
    return std::move(recorder.recording());
}

} // namespace shears::engines
