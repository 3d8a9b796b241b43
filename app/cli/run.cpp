#include "app/cli/commands.h"
#include "app/cli/given_inputs.h"
#include "app/cli/progress_line.h"
#include "app/cli/run_picture.h"
#include "core/base/text.h"
#include "core/document/draft.h"
#include "core/engines/engine.h"
#include "core/engines/remarks.h"
#include "core/jobs/export/save.h"
#include "core/platform/system.h"
#include "core/tensor/statistics.h"

namespace shears::app {
namespace {

constexpr const char* runExamples = R"(Examples:
  See what a model finds in a picture:
    shears-cli run detector/ --picture photo.jpg --draw boxes.png
  Save an inner tensor, for inputs written with numpy.savez("in.npz", image=array):
    shears-cli run detector/ --inputs in.npz --target relu_3.tmp_0 -o out.npz
  Time a model on made-up inputs:
    shears-cli run detector/ --shape image=1,3,640,640 --repeat 20 --threads 4)";

struct OwnOptions : PictureOptions {
    std::string savedInputs;
};

/// The tensors for a plan's inputs, with where they come from.
struct Fed {
    std::vector<Tensor> tensors;
    std::optional<GivenPicture> picture;
    std::vector<Report::Row> sources;
};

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

/// A name that no input has is a slip, which made-up data must not hide.
Status checkNamesOf(const GivenInputs& given, std::span<const CutEnd> inputs)
{
    for (const engines::InputFile& one : given.files()) {
        const auto isMeant = [&](const CutEnd& input) { return input.source == one.input || input.name == one.input; };
        if (!one.input.empty() && std::ranges::none_of(inputs, isMeant)) {
            return fail("This run has no input {}; it takes {}.", quote(one.input),
                        inputs.empty() ? "none"
                                       : listed(collect(inputs, [](const CutEnd& end) { return quote(end.source); })));
        }
    }
    return {};
}

/// Such a file was made from another picture, so its sizes and factors would put the boxes in the wrong place.
Status checkNoFileGives(const CutEnd& picture, const GivenInputs& given)
{
    for (const engines::InputFile& one : given.files()) {
        const auto arrays = one.input.empty() ? readArrays(one.file) : NamedTensors();
        const auto gives = [&](const std::string& name) {
            return one.input == name || (arrays && arrays->contains(name));
        };
        if (gives(picture.source) || gives(picture.name)) {
            return fail("Both --picture and {} give the input {}; leave one out, or take only another input from the "
                        "file with --inputs NAME=FILE.",
                        quotePath(one.file), quote(picture.source));
        }
    }
    return {};
}

/// Files come before what the picture tells, and with a picture the rest is made up.
Result<Fed> feedPicture(const Document& document, std::span<const CutEnd> inputs, GivenInputs& given,
                        const OwnOptions& own)
{
    auto picture = GivenPicture::read(document, inputs, own);
    SHEARS_TRY(picture);
    std::map<ValueId, Tensor> tensors = picture->tensors();
    const vision::Preparation& steps = picture->preparation();
    std::vector<Report::Row> sources{
        {fmt::format("{}, {}{}", own.picture, vision::describe(steps),
                     steps.source.empty() ? "" : "; from " + toUtf8(steps.source.filename()))}};
    std::vector<CutEnd> others(inputs.begin(), inputs.end());
    std::erase_if(others, [&](const CutEnd& input) { return input.value == picture->input(); });
    if (!given.empty()) {
        SHEARS_TRY(checkNoFileGives(*std::ranges::find(inputs, picture->input(), &CutEnd::value), given));
        SHEARS_TRY(checkNamesOf(given, others));
        const auto arrays = given.some(others, 1);
        SHEARS_TRY(arrays);
        for (const auto& [input, array] : *arrays) {
            tensors[input] = array.tensor;
        }
        sources.push_back({given.names()});
    }
    std::map<ValueId, engines::Supply> supplies;
    for (const CutEnd& input : inputs) {
        if (const auto tensor = tensors.find(input.value); tensor != tensors.end()) {
            supplies[input.value] = {.dims = tensor->second.dims, .tensor = tensor->second};
        } else {
            sources.push_back({fmt::format("made-up data for {}", quote(input.source))});
        }
    }
    const auto all = engines::supplyInputs(document, inputs, supplies);
    SHEARS_TRY(all);
    return Fed{*all, std::move(*picture), sources};
}

Result<Fed> feed(const Document& document, std::span<const CutEnd> inputs, GivenInputs& given, const OwnOptions& own)
{
    if (!own.picture.empty()) {
        return feedPicture(document, inputs, given, own);
    }
    const auto tensors = given.empty() ? engines::supplyInputs(document, inputs) : given.all(inputs);
    SHEARS_TRY(tensors);
    return Fed{*tensors,
               {},
               {{given.empty() ? "made up; add --picture FILE or --inputs IN.npz to give your own" : given.names()}}};
}

/// Saves the outputs, the inputs and the drawing, all or none.
Result<FileChanges> saveResults(const Document& document, const Plan& plan, const Fed& fed, const Outcome& outcome,
                                const std::optional<vision::Reading>& reading, const CommandOptions& options,
                                const OwnOptions& own)
{
    std::vector<OtherFile> files;
    if (const Path file = toPath(options.destination); !file.empty()) {
        files.push_back({file, encodeArraysFor(file, arraysOf(plan, outcome.outputs))});
    }
    if (const Path file = toPath(own.savedInputs); !file.empty()) {
        NamedTensors arrays;
        for (std::size_t i = 0; i < fed.tensors.size(); ++i) {
            arrays.emplace(plan.inputs[i].source, fed.tensors[i]);
        }
        files.push_back({file, encodeArraysFor(file, arrays)});
    }
    if (const Path file = toPath(own.drawing); !file.empty()) {
        if (!reading || !fed.picture) {
            return fail("Cannot draw {}: the outputs are not boxes, a mask, text or classes.", quotePath(file));
        }
        const auto bytes = fed.picture->drawn(*reading, file);
        SHEARS_TRY(bytes);
        files.push_back({file, *bytes});
    }
    return files.empty() ? FileChanges() : saveFiles(document, std::move(files), options.force);
}

Status checkDestinations(const Document& document, const CommandOptions& options, const OwnOptions& own)
{
    for (const std::string& file : {options.destination, own.savedInputs, own.drawing}) {
        SHEARS_TRY(file.empty() ? Status() : checkWritable(document, toPath(file), options.force));
    }
    return {};
}

Result<Answer> runModel(const Document& opened, const CommandOptions& options, const OwnOptions& own)
{
    SHEARS_TRY(engines::engineFor(opened));
    Diagnostics warnings;
    const auto draft = resolveDraft(opened, options.request, warnings);
    SHEARS_TRY(draft);
    const Document& document = *draft->document;
    const auto plan = document.plan(draft->request);
    SHEARS_TRY(plan);
    SHEARS_TRY(checkDestinations(document, options, own));
    GivenInputs given(options.inputs);
    const auto fed = feed(document, plan->inputs, given, own);
    SHEARS_TRY(fed);
    append(warnings, given.notes());
    const auto runner = engines::makeRunner(document, *plan);
    SHEARS_TRY(runner);
    const auto outcome = runRepeatedly(**runner, fed->tensors, options);
    SHEARS_TRY(outcome);
    append(warnings, engines::remarksOnRunning(document.program(), *plan));
    std::optional<vision::Reading> reading;
    if (const auto& picture = fed->picture) {
        reading = picture->readingOf(document, *plan, fed->tensors, outcome->outputs);
        append(warnings, picture->preparation().notes);
        append(warnings, reading ? reading->notes : Diagnostics());
    }
    const auto changes = saveResults(document, *plan, *fed, *outcome, reading, options, own);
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
        if (fed->picture) {
            result["result"] = reading ? readingJson(*reading) : Json();
        }
        addDiagnostics(result, warnings, document.program());
        return Answer{dump(result)};
    }
    Report report;
    report.add("Inputs", fed->sources);
    report.add("Outputs", rows);
    if (reading) {
        addReading(report, *reading);
    }
    report.add("Time", fmt::format("{}{}", durationText(outcome->seconds),
                                   options.repeats > 1 ? fmt::format(", the median of {} runs", options.repeats)
                                                       : " for a first run; add --repeat 20 to time warm ones"));
    report.addFiles(*changes);
    if (changes->toWrite.empty()) {
        report.add("Saved", "nothing; add -o OUT.npz to save the outputs");
    }
    report.addWarnings(warnings);
    return Answer{report.text()};
}

} // namespace

void addRunCommand(Commands& commands)
{
    constexpr int mostThreads = 256;
    constexpr int mostRepeats = 1'000'000;
    CommandOptions& options = commands.options();
    const auto own = std::make_shared<OwnOptions>();
    CLI::App& command = commands.add(
        "run", "Compute a model's outputs, or any of its variables", runExamples,
        [own](const Document& document, const CommandOptions& given) { return runModel(document, given, *own); });
    addInputsOption(command, options, "An .npz, .npy or raw .bin, repeated if need be; without it, seeded data");
    CLI::Option* picture = addPathOption(command, "--picture", own->picture, "FILE",
                                         "Run on a picture, prepared as the model's settings say");
    addPathOption(command, "--draw", own->drawing, "OUT.png", "Save the picture with the result drawn on it")
        ->needs(picture);
    addPathOption(command, "--labels", own->labels, "FILE", "The classes' names or the dictionary, one on each line")
        ->needs(picture);
    command
        .add_option("--threshold", own->threshold, "The least score of a box; by default as the settings say, or 0.5")
        ->type_name("SCORE")
        ->check((CLI::Range(0.0, 1.0) & !CLI::IsMember({"nan"}, CLI::ignore_case)).description(""))
        ->needs(picture);
    addPathOption(command, "-o,--output", options.destination, "OUT.npz", "Save the outputs; an .npy holds just one");
    addPathOption(command, "--save-inputs", own->savedInputs, "IN.npz", "Save the tensors that were fed");
    command.add_flag("--force", options.force, "Replace the files if they exist");
    command.add_option("--threads", options.threads, "By default, one for each core")
        ->type_name("N")
        ->check(CLI::Range(1, mostThreads).description(""));
    command.add_option("--repeat", options.repeats, "Run this often, and report the median time")
        ->type_name("N")
        ->check(CLI::Range(1, mostRepeats).description(""));
    addRequestOptions(command, options.request);
}

} // namespace shears::app
