#include "app/cli/commands.h"
#include "app/cli/progress_line.h"
#include "app/cli/report.h"
#include "core/base/text.h"
#include "core/document/draft.h"
#include "core/engines/engine.h"
#include "core/engines/inputs.h"
#include "core/engines/remarks.h"
#include "core/jobs/export/save.h"
#include "core/platform/system.h"
#include "core/tensor/statistics.h"

namespace shears::app {
namespace {

constexpr const char* runExamples = R"(Examples:
  Save an inner tensor, for inputs written with numpy.savez("in.npz", image=array):
    shears-cli run detector/ --inputs in.npz --target relu_3.tmp_0 -o out.npz
  Time a model on made-up inputs:
    shears-cli run detector/ --shape image=1,3,640,640 --repeat 20 --threads 4)";

struct Outcome {
    std::vector<Datum> outputs;
    double seconds = 0;
};

/// The outputs are those of the first run, since a program may keep a state.
Result<Outcome> runRepeatedly(engines::Runner& runner, std::span<const Tensor> inputs, const CommandOptions& options)
{
    ProgressLine line("Running");
    const engines::RunOptions settings{.threads = options.threads, .progress = line.progress()};
    Outcome outcome;
    std::vector<double> times;
    for (int i = 0; i < options.repeats; ++i) {
        const double started = millisecondsSinceStart();
        auto outputs = runner.runWhole(inputs, settings);
        times.push_back(millisecondsSinceStart() - started);
        SHEARS_TRY(outputs);
        if (i == 0) {
            outcome.outputs = std::move(*outputs);
        }
    }
    std::ranges::sort(times);
    outcome.seconds = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2000;
    return outcome;
}

NamedTensors arraysOf(const Plan& plan, const std::vector<Datum>& outputs)
{
    NamedTensors arrays;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const std::string& source = plan.outputs[i].source;
        for (std::size_t item = 0; const Tensor& tensor : outputs[i].tensors()) {
            const std::string name =
                outputs[i].kind == Datum::Kind::List ? fmt::format("{}.item{}", source, item++) : source;
            if (tensor.hasData()) {
                arrays.emplace(name, tensor);
            }
        }
    }
    return arrays;
}

Type typeOf(const CutEnd& end, const Datum& datum)
{
    const Tensor& tensor = datum.tensor;
    return datum.kind == Datum::Kind::List ? end.type
                                           : Type{.dtype = tensor.dtype,
                                                  .lodLevel = static_cast<int>(tensor.lod.size()),
                                                  .shape = shapeOf(tensor.dims)};
}

std::string rangeText(const Datum& datum)
{
    if (datum.kind == Datum::Kind::List) {
        return counted(datum.items.size(), "tensor");
    }
    const auto found = unlessRefused([&] { return statisticsOf(datum.tensor); });
    if (!found) {
        return "";
    }
    std::string text =
        found->finite > 0 ? fmt::format("from {:.4g} to {:.4g}", found->least, found->most) : "no number";
    text += found->nans > 0 ? fmt::format(", {} NaN", found->nans) : "";
    return text + (found->infinities > 0 ? fmt::format(", {} infinite", found->infinities) : "");
}

Result<Answer> runModel(const Document& opened, const CommandOptions& options)
{
    SHEARS_TRY(engines::engineFor(opened));
    Diagnostics warnings;
    const auto draft = resolveDraft(opened, options.request, warnings);
    SHEARS_TRY(draft);
    const Document& document = *draft->document;
    const auto plan = document.plan(draft->request);
    SHEARS_TRY(plan);
    const bool saves = !options.destination.empty();
    SHEARS_TRY(saves ? checkWritable(document, toPath(options.destination), options.force) : Status());
    const auto inputs = inputsFor(document, plan->inputs, options);
    SHEARS_TRY(inputs);
    const auto runner = engines::makeRunner(document, *plan);
    SHEARS_TRY(runner);
    const auto outcome = runRepeatedly(**runner, *inputs, options);
    SHEARS_TRY(outcome);
    append(warnings, engines::remarksOnRunning(document.program(), *plan));
    const auto changes = saves ? saveFile(document, toPath(options.destination),
                                          encodeNpz(arraysOf(*plan, outcome->outputs)), options.force)
                               : FileChanges();
    SHEARS_TRY(changes);

    Json outputs = Json::array();
    std::vector<Report::Row> rows;
    for (std::size_t i = 0; const CutEnd& end : plan->outputs) {
        const Datum& datum = outcome->outputs[i++];
        outputs.push_back(tensorJson(end.name, typeOf(end, datum)));
        outputs.back()["source"] = end.source;
        rows.push_back({end.source, fullText(typeOf(end, datum)), options.json ? "" : rangeText(datum)});
    }
    if (options.json) {
        Json result{{"outputs", outputs}, {"seconds", outcome->seconds}, {"files", filesJson(*changes)}};
        addDiagnostics(result, warnings, document.program());
        return Answer{dump(result)};
    }
    Report report;
    report.add("Inputs", options.inputs.empty() ? "made up; add --inputs IN.npz to give your own" : options.inputs);
    report.add("Outputs", rows);
    report.add("Time", fmt::format("{}{}", durationText(outcome->seconds),
                                   options.repeats > 1 ? fmt::format(", the median of {} runs", options.repeats)
                                                       : " for a first run; add --repeat 20 to time warm ones"));
    report.addFiles(*changes);
    if (!saves) {
        report.add("Saved", "nothing; add -o OUT.npz to save the outputs");
    }
    report.addWarnings(warnings);
    return Answer{report.text()};
}

} // namespace

Result<std::vector<Tensor>> inputsFor(const Document& document, std::span<const CutEnd> inputs,
                                      const CommandOptions& options)
{
    return options.inputs.empty() ? engines::supplyInputs(document, inputs)
                                  : engines::inputsFromFile(inputs, toPath(options.inputs));
}

void addRunCommand(Commands& commands)
{
    constexpr int mostThreads = 256;
    constexpr int mostRepeats = 1'000'000;
    CommandOptions& options = commands.options();
    CLI::App& command =
        commands.add("run", "Compute a model's outputs, or any of its variables", runExamples, runModel);
    addPathOption(command, "--inputs", options.inputs, "IN.npz", "An array for each input; without it, seeded data");
    addPathOption(command, "-o,--output", options.destination, "OUT.npz", "Save the outputs");
    command.add_flag("--force", options.force, "Replace the file if it exists");
    command.add_option("--threads", options.threads, "By default, one for each core")
        ->type_name("N")
        ->check(CLI::Range(1, mostThreads).description(""));
    command.add_option("--repeat", options.repeats, "Run this often, and report the median time")
        ->type_name("N")
        ->check(CLI::Range(1, mostRepeats).description(""));
    addRequestOptions(command, options.request);
}

} // namespace shears::app
