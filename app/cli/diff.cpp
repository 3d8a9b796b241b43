#include "app/cli/commands.h"
#include "app/cli/diff_values.h"
#include "app/cli/given_inputs.h"
#include "app/cli/progress_line.h"
#include "app/cli/report.h"
#include "core/base/text.h"
#include "core/jobs/compare/by_values.h"
#include "core/jobs/compare/divergence.h"
#include "core/jobs/compare/dump.h"

#include <cmath>

namespace shears::app {
namespace {

using namespace compare;

constexpr const char* diffExamples = R"(Examples:
  List what differs between two exports, in any formats:
    shears-cli diff old/ new/
  Also run both, and name the first tensor that differs:
    shears-cli diff old/ new/ --inputs in.npz
  Find the op that a converter got wrong:
    shears-cli diff detector/ detector.onnx
  Find where a device goes wrong, from tensors that were dumped on it:
    shears-cli diff detector/ --against dump.npz --inputs in.npz --tolerance 0.01

Exit codes: 0 no difference, 1 a difference, 2 something is wrong.)";

struct DiffOptions {
    std::string second;
    std::string secondWeights;
    std::string dump;
    double tolerance = usualTolerance;
};

Json placeJson(const Program& program, OpId op)
{
    return op ? Json(placeOf(program, op)) : Json();
}

/// Without a file, the data is made up.
InputSource arraysIn(GivenInputs& files)
{
    return [&files](const Document& document, std::span<const CutEnd> inputs, Inputs& known) {
        std::vector<CutEnd> missing(inputs.begin(), inputs.end());
        std::erase_if(missing, [&](const CutEnd& input) { return known.contains(input.value); });
        const auto given = files.empty() ? engines::supplyInputs(document, missing) : files.all(missing);
        return given.map([&](const std::vector<Tensor>& tensors) {
            for (std::size_t i = 0; i < missing.size(); ++i) {
                known.emplace(missing[i].value, tensors[i]);
            }
        });
    };
}

/// Two models with how they differ.
struct ComparedPair {
    const Document& first;
    const Document& second;
    Comparison comparison;
    std::optional<RunComparison> run;
    std::optional<DumpComparison> values;
};

Json changesJson(const ComparedPair& pair, std::span<const Change> changes)
{
    return collect(changes, [&](const Change& change) {
        auto details = collect(change.details, [&](const Detail& detail) {
            return Json{{"kind", nameOf(detail.aspect)}, {"what", detail.text}};
        });
        return Json{{"a", placeJson(pair.first.program(), change.a)},
                    {"b", placeJson(pair.second.program(), change.b)},
                    {"what", change.what()},
                    {"details", std::move(details)}};
    });
}

std::string jsonOf(const ComparedPair& pair)
{
    const Comparison& comparison = pair.comparison;
    Json json{{"added", placesOf(pair.second.program(), collect(comparison.added, &Addition::op))},
              {"removed", placesOf(pair.first.program(), comparison.removed)}};
    json["changed"] = changesJson(pair, comparison.changed);
    json["consequences"] = changesJson(pair, comparison.consequences);
    json["matched"] = comparison.matchedOps;
    json["weights_compared"] = comparison.comparedWeights;
    if (pair.run) {
        const std::optional<Divergence>& found = pair.run->first;
        json["first_divergence"] = found ? Json(spelt(pair.first, found->values.a)) : Json();
        json["divergence"] = found ? gapJson(found->gap) : Json();
        if (found) {
            json["divergence"]["b"] = spelt(pair.second, found->values.b);
            json["divergence"]["turn"] = found->iteration;
        }
        json["agreeing"] = pair.run->agreeing;
    }
    if (pair.values) {
        addValues(json, pair.first, *pair.values);
    }
    json["notes"] = comparison.notes;
    addDiagnostics(json, comparison.warnings, pair.first.program());
    return dump(json);
}

void addOps(Report& report, std::string_view heading, const Program& program, std::span<const OpId> ops)
{
    std::vector<Report::Row> rows;
    for (const OpId op : ops) {
        const std::vector<ValueId> results = resultsOf(program, op);
        const bool isFetch = program.ops[op].kind == OpKind::Fetch;
        const std::span<const ValueId> shown = isFetch ? program.operands[op] : results;
        rows.push_back({placeOf(program, op), std::string(program.ops[op].type),
                        shown.empty() ? "" : labelOf(program, shown.front())});
    }
    report.addAny(heading, std::move(rows));
}

std::string runText(const ComparedPair& pair)
{
    const RunComparison& run = *pair.run;
    if (!run.first) {
        return fmt::format("no difference in {}", counted(run.agreeing, "tensor"));
    }
    const std::string iteration =
        run.first->iteration > 0 ? fmt::format(", in iteration {},", run.first->iteration + 1) : "";
    return fmt::format("after {} alike, {}{} {}", counted(run.agreeing, "tensor"),
                       valueText(pair.first, run.first->values.a), iteration, run.first->gap.text());
}

std::string reportOf(const ComparedPair& pair)
{
    const Comparison& comparison = pair.comparison;
    const Program& first = pair.first.program();
    const Program& second = pair.second.program();
    Report report;
    report.add("Result", fmt::format("{}; {} matched", comparison.summary(), counted(comparison.matchedOps, "op")));
    addOps(report, "Added", second, collect(comparison.added, &Addition::op));
    addOps(report, "Removed", first, comparison.removed);
    std::vector<Report::Row> rows;
    for (const Change& change : comparison.changed) {
        Report::Row row{change.a && change.b ? placeOf(first, change.a) + " → " + placeOf(second, change.b) : "",
                        change.a ? std::string(first.ops[change.a].type) : ""};
        for (const Detail& detail : change.details) {
            row.push_back(detail.text);
            rows.push_back(std::exchange(row, {"", ""}));
        }
    }
    report.addAny("Changed", std::move(rows));
    if (!comparison.consequences.empty()) {
        report.add("Shapes", fmt::format("differ as a consequence at {} (--json lists them)",
                                         counted(comparison.consequences.size(), "more op")));
    }
    if (pair.run) {
        report.add("Values", runText(pair));
    }
    if (pair.values) {
        report.add("Values", pair.values->summary());
        addValues(report, pair.first, *pair.values, false);
    }
    constexpr std::size_t mostNotes = 4;
    report.addAny("Note", collect(comparison.notes, [](const std::string& note) { return Report::Row{note}; }),
                  mostNotes);
    report.addWarnings(comparison.warnings);
    return report.text();
}

Answer answerOf(const Document& document, const DumpComparison& comparison, const CommandOptions& options, bool isDump)
{
    Json json{{"added", Json::array()}, {"removed", Json::array()}, {"changed", Json::array()}};
    addValues(json, document, comparison);
    addDiagnostics(json, comparison.warnings, document.program());
    Report report;
    report.add("Result", comparison.summary() + (isDump || !options.inputs.empty() ? "" : ", on made-up data"));
    addValues(report, document, comparison, isDump);
    report.addWarnings(comparison.warnings);
    return {options.json ? dump(json) : report.text(), comparison.isSame() ? exitDone : exitNo};
}

Result<Answer> diffModels(const Document& first, const CommandOptions& options, const DiffOptions& own)
{
    const auto second = openDocument(own.second, own.secondWeights);
    SHEARS_TRY(second);
    GivenInputs given(options.inputs);
    const auto runBoth = [&] {
        auto found = compareByValues(first, **second, arraysIn(given),
                                     {.tolerance = own.tolerance, .progress = ProgressLine("Running").progress()});
        if (found) {
            append(found->comparison.warnings, given.notes());
        }
        return found;
    };
    if (areForeign(first, **second)) {
        return runBoth().map(
            [&](const ValueComparison& found) { return answerOf(first, found.comparison, options, false); });
    }
    auto comparison = compareModels(first, **second, ProgressLine("Comparing").progress());
    SHEARS_TRY(comparison);
    ComparedPair pair{first, **second, std::move(*comparison)};
    if (!options.inputs.empty() && comparesByValues(first, **second)) {
        auto found = runBoth();
        SHEARS_TRY(found);
        append(pair.comparison.warnings, pair.values.emplace(std::move(found->comparison)).warnings);
    } else if (!options.inputs.empty()) {
        const auto run = compareRuns(first, **second, pair.comparison, arraysIn(given),
                                     {.tolerance = own.tolerance, .progress = ProgressLine("Running").progress()});
        SHEARS_TRY(run);
        pair.run = *run;
        append(pair.comparison.warnings, run->warnings);
        append(pair.comparison.warnings, given.notes());
    }
    const bool isSame =
        pair.comparison.isSame() && !(pair.run && pair.run->first) && !(pair.values && pair.values->fault);
    return Answer{options.json ? jsonOf(pair) : reportOf(pair), isSame ? exitDone : exitNo};
}

Result<Answer> diffWithDump(const Document& document, const CommandOptions& options, const DiffOptions& own)
{
    const auto arrays = readArrays(toPath(own.dump));
    SHEARS_TRY(arrays);
    GivenInputs given(options.inputs.empty() ? std::vector{own.dump} : options.inputs);
    auto inputs = completeInputs(document, arraysIn(given));
    if (!inputs && options.inputs.empty()) {
        return fail("{} Give the inputs with --inputs IN.npz.", inputs.error().message);
    }
    SHEARS_TRY(inputs);
    auto comparison = compareWithDump(document, *inputs, {*arrays},
                                      {.tolerance = own.tolerance, .progress = ProgressLine("Running").progress()});
    SHEARS_TRY(comparison);
    append(comparison->warnings, given.notes());
    return answerOf(document, *comparison, options, true);
}

} // namespace

void addDiffCommand(Commands& commands)
{
    const auto own = std::make_shared<DiffOptions>();
    const auto action = [own](const Document& document, const CommandOptions& options) -> Result<Answer> {
        if (own->second.empty() && own->dump.empty()) {
            return fail("Name a second model, or a dump with --against; see 'shears-cli diff --help'.");
        }
        if (!(own->tolerance >= 0 && std::isfinite(own->tolerance))) {
            return fail("--tolerance takes a number that is not negative, such as 0.01.");
        }
        return (own->dump.empty() ? diffModels : diffWithDump)(document, options, *own);
    };
    CLI::App& command =
        commands.add("diff", "Compare a model with another, or with dumped tensors", diffExamples, action);
    CLI::Option* second = addPathOption(command, "SECOND", own->second, "", "The model to compare it with");
    addPathOption(command, "--second-weights", own->secondWeights, "PATH", "As --weights, for SECOND")->needs(second);
    addPathOption(command, "--against", own->dump, "DUMP",
                  "Compare with these tensors instead: an .npz, or a folder of .npy files")
        ->excludes(second);
    addInputsOption(command, commands.options(), "Run on these, and name the first tensor that differs");
    command.add_option("--tolerance", own->tolerance, "As a share of a tensor's largest magnitude; by default 0.0001")
        ->type_name("SHARE");
}

} // namespace shears::app
