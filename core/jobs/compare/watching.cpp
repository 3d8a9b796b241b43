#include "core/jobs/compare/watching.h"

#include "core/base/text.h"
#include "core/engines/inputs.h"
#include "core/engines/native/executor.h"
#include "core/engines/recording.h"

namespace shears::compare {

Result<Plan> planToWatch(const Document& document)
{
    SHEARS_TRY(checkRunnable(document.model()));
    return engines::planForEverything(document, isTrainingProgram(document.program()));
}

Status watchRun(const Document& document, const Plan& plan, const Inputs& inputs, const Watcher& watcher,
                const Progress& progress)
{
    bool goesOn = true;
    std::vector<Tensor> fed;
    for (const CutEnd& input : plan.inputs) {
        const auto given = inputs.find(input.value);
        const auto tensor = given == inputs.end() ? fail("the input {} is not given", quote(input.source))
                                                  : engines::fitted(input, given->second);
        if (!tensor) {
            return tl::unexpected(document.inFile(tensor.error()));
        }
        goesOn = goesOn && watcher(input.value, fed.emplace_back(*tensor));
    }
    auto executor = engines::Executor::create(document, plan);
    SHEARS_TRY(executor);
    engines::RunOptions options;
    options.progress = [&](std::uint64_t done, std::uint64_t total) {
        return goesOn && (!progress || progress(done, total));
    };
    options.after = [&](OpId id, const engines::Scope& scope) {
        const Program& program = document.program();
        const Op& op = program.ops[id];
        for (const Output& output : op.kind == OpKind::Compute ? op.outputs : std::span<const Output>()) {
            const bool isNew = output.value && program.values[output.value].writer == id;
            const Datum* datum = isNew ? scope.find(output.variable) : nullptr;
            if (goesOn && datum != nullptr && (datum->kind != Datum::Kind::Unset || datum->failure)) {
                goesOn = watcher(output.value, *datum);
            }
        }
    };
    const auto outputs = executor->run(fed, options);
    return outputs || !goesOn ? Status() : fail(outputs);
}

} // namespace shears::compare
