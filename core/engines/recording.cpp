#include "core/engines/recording.h"

#include "core/engines/engine.h"
#include "core/engines/remarks.h"
#include "core/tensor/statistics.h"

#include <unordered_set>

namespace shears::engines {
namespace {

class Recorder {
public:
    Recorder(const Program& program, const RecordingOptions& options) : m_program(program), m_options(options) {}

    Recording& recording() { return m_recording; }

    bool noteValue(ValueId value, Datum datum)
    {
        const std::size_t bytes = bytesOf(datum);
        if (const Value& written = m_program.values[value]; written.origin == Origin::Result) {
            m_resultBytes += bytes;
            noteTrouble(written.writer, value, datum);
        }
        m_keptBytes -= bytesOf(m_recording.data[value]);
        // The outputs come last, and are what a run is made for.
        if (m_keptBytes + bytes > m_options.budgetBytes && value != m_options.wanted &&
            std::ranges::count(m_program.outputs, value, &Endpoint::value) == 0) {
            for (Tensor& tensor : datum.tensors()) {
                tensor.memory.reset();
            }
        }
        m_keptBytes += bytesOf(datum);
        m_recording.data[value] = std::move(datum);
        return true;
    }

    void noteOp(OpId op, double seconds)
    {
        m_recording.bytes[op] = std::max(m_recording.bytes[op], static_cast<double>(std::exchange(m_resultBytes, 0)));
        m_recording.totalSeconds += seconds;
        for (; op; op = m_program.blocks[m_program.ops[op].block].owner) {
            m_recording.seconds[op] += seconds;
        }
    }

private:
    void noteTrouble(OpId op, ValueId value, const Datum& datum)
    {
        if (datum.failure && m_failures.insert(*datum.failure).second) {
            m_recording.failures.emplace_back(op, *datum.failure);
        }
        if (!m_recording.firstNan && datum.kind == Datum::Kind::Tensor && holdsNan(datum.tensor)) {
            m_recording.firstNanOp = op;
            m_recording.firstNan = value;
        }
    }

    const Program& m_program;
    const RecordingOptions& m_options;
    Recording m_recording{Table<ValueId, Datum>(m_program.values.size()), Table<OpId, double>(m_program.ops.size()),
                          Table<OpId, double>(m_program.ops.size())};
    std::size_t m_keptBytes = 0;
    /// The results of the op that is running have this size so far.
    std::size_t m_resultBytes = 0;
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
    // Whoever watches the run sees every value, and outputs would only keep them all from being freed.
    return document.plan(request).map([](Plan&& everything) {
        everything.outputs.clear();
        return std::move(everything);
    });
}

Result<Recording> record(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                         const RecordingOptions& options)
{
    const auto runner = makeRunner(document, plan);
    SHEARS_TRY(runner);
    Recorder recorder(document.program(), options);
    RunOptions watching{.onValue = std::bind_front(&Recorder::noteValue, &recorder),
                        .onOp = std::bind_front(&Recorder::noteOp, &recorder),
                        .progress = options.progress};
    SHEARS_TRY((*runner)->run(inputs, watching));

    // A first run also compiles kernels and reorders weights, so a second one gives the times, unless it would be long.
    constexpr double mostSecondsToRepeat = 5;
    Recording& recording = recorder.recording();
    if (recording.totalSeconds < mostSecondsToRepeat) {
        std::ranges::fill(recording.seconds, 0);
        recording.totalSeconds = 0;
        watching.onValue = nullptr;
        watching.warmsUp = true;
        SHEARS_TRY((*runner)->run(inputs, watching));
    }
    recording.remarks = remarksOnRunning(document.program(), plan);
    return std::move(recording);
}

} // namespace shears::engines
