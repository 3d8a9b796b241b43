#include "app/cli/support.h"

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "core/backends/partitions.h"
#include "core/backends/report.h"
#include "core/base/text.h"
#include "core/document/draft.h"
#include "core/program/format.h"
#include "core/tables/adapting.h"

namespace shears::app {
namespace {

using namespace backends;

constexpr const char* supportExamples =
    R"(BACKEND is lite:arm, lite:x86, lite:opencl, paddle2onnx, openvino, onnxruntime, rknn:rk3588, rknn:rk3568 or
shears, with an optional @VERSION, or a file that lists op types. The exit code is 1 if the format or an op is
unsupported, or if a use is known to fail or to be wrong.

Examples:
  shears-cli support detector/ --backend lite:arm@2.12
  shears-cli support detector/ --backend lite:arm@2.12 --adapt lite:arm@2.12
  shears-cli support detector/ --backend paddle2onnx --before multiclass_nms3
  shears-cli support detector/ --backend rknn:rk3588 --shape image=1,3,640,640
  shears-cli support inference.json --backend npu-ops.txt --min-size 10 --json)";

std::vector<std::string> spelt(const Document& document, std::span<const ValueId> values, Purpose purpose)
{
    return collect(values, [&](ValueId value) { return document.opened().names().spell(value, purpose); });
}

Json asJson(const Document& document, const Backend& backend, const Assessment& assessment,
            std::span<const Partition> partitions)
{
    const Program& program = document.program();
    // An ordered object copies its values when it grows, so every key is there before the long lists are.
    Json result{{"backend", backend.name()},
                {"version", backend.table.version},
                {"format_accepted", !assessment.refusal},
                {"format_reason", assessment.refusal ? assessment.refusal->text : ""},
                {"own_export", assessment.hasOwnExport},
                {"ops", Json::array()},
                {"partitions", Json::array()},
                {"partition_ends", Json::array()}};
    Json ops = Json::array();
    for (const BlockId block : program.blocks.ids()) {
        for (const OpId op : listedOps(program, block)) {
            if (const OpSupport& judged = assessment.support[op]; assessment.isJudged[op]) {
                ops.push_back({{"op", placeOf(program, op)},
                               {"type", program.ops[op].type},
                               {"verdict", nameOf(judged.verdict)},
                               {"reason", reasonOf(program, assessment, op)},
                               {"inherited", static_cast<bool>(judged.culprit)}});
                if (judged.verdict == Verdict::Caveat) {
                    ops.back()["severity"] = nameOf(judged.harm);
                    const OpSupport& cause = assessment.support[judged.culprit ? judged.culprit : op];
                    ops.back()["adaptable"] = cause.isAdaptable;
                    ops.back()["on_cpu"] = cause.isOnCpu;
                }
            }
        }
    }
    result["ops"] = std::move(ops);
    for (const Partition& partition : partitions) {
        result["partitions"].push_back(placesOf(program, partition.ops));
        result["partition_ends"].push_back({{"inputs", spelt(document, partition.inputs, Purpose::Feed)},
                                            {"outputs", spelt(document, partition.outputs, Purpose::Target)}});
    }
    return result;
}

void addFaults(Report& report, const Program& program, const Assessment& assessment)
{
    std::vector<Report::Row> rows;
    for (const Fault& fault : faultsOf(program, assessment)) {
        rows.push_back({std::string(labelOf(fault)), std::string(fault.type),
                        "at " + listed(placesOf(program, fault.ops), 3), fault.isMissingType ? "" : fault.reason});
    }
    report.add("Ops", summaryOf(assessment));
    report.addAny("", std::move(rows), SIZE_MAX / 2);
}

void addPartitions(Report& report, const Document& document, std::vector<Partition> partitions)
{
    constexpr std::size_t most = 6;
    std::ranges::stable_sort(partitions, std::greater(),
                             [](const Partition& partition) { return partition.ops.size(); });
    std::vector<Report::Row> rows;
    for (const Partition& partition : partitions) {
        const auto ends = [&](const std::vector<ValueId>& values, Purpose purpose) {
            return values.empty() ? "nothing" : listed(spelt(document, values, purpose), 2);
        };
        rows.push_back(
            {counted(partition.ops.size(), "op"), fmt::format("from {} to {}", ends(partition.inputs, Purpose::Feed),
                                                              ends(partition.outputs, Purpose::Target))});
    }
    report.add("Parts", std::move(rows), most);
}

void addRemedies(Report& report, const Document& document, const Backend& backend, const Assessment& assessment,
                 const std::vector<Partition>& partitions)
{
    std::vector<Report::Row> rows;
    if (const std::size_t count = assessment.countAdaptable(); count > 0) {
        rows.push_back({fmt::format("'shears-cli edit' with --adapt {} mends {}, and changes no value",
                                    backend.argument, counted(count, "op"))});
    }
    if (assessment.needsCut()) {
        addPartitions(report, document, partitions);
        rows.push_back({"'shears-cli prune' with --fit keeps the front part that is supported, and --tail the rest"});
    }
    report.add("Fix", std::move(rows));
}

Result<Answer> showSupport(const Document& opened, const CommandOptions& options)
{
    Diagnostics warnings;
    const auto draft = resolveDraft(opened, options.request, warnings);
    SHEARS_TRY(draft);
    const Document& document = *draft->document;
    const auto backend = findBackend(options.backend, document.savedFormat());
    SHEARS_TRY(backend);
    if (const std::string& tool = document.edits().adaptsTo; !tool.empty()) {
        SHEARS_TRY(toolToAdaptTo(tool, document.savedFormat()));
    }
    const bool cuts = draft->request.cuts() || document.isFolded();
    const auto plan = cuts ? document.plan(draft->request) : Plan();
    SHEARS_TRY(plan);
    SHEARS_TRY(document.checkShapes(cuts ? &*plan : nullptr));
    const Assessment assessment = assess(document, *backend, cuts ? &*plan : nullptr);
    const int exitCode = assessment.isAccepted() ? exitDone : exitNo;
    if (options.wantsReport) {
        return Answer{reportOf(document, *backend, assessment), exitCode};
    }
    const std::vector<Partition> partitions =
        findPartitions(document, assessment, cuts ? &*plan : nullptr, options.leastOps);
    if (options.json) {
        Json result = asJson(document, *backend, assessment, partitions);
        addDiagnostics(result, warnings, document.program());
        return Answer{dump(result), exitCode};
    }
    Report report;
    report.add("Back end", backend->title());
    if (assessment.refusal) {
        report.add("Format", assessment.refusal->text + adviceOn(assessment.refusal));
    }
    if (assessment.refusal && assessment.refusal->cause == FormatRefusal::Cause::NeedsConversion) {
        report.add("", "The ops below are judged as they would be then.");
    }
    if (assessment.needsExport) {
        report.add(assessment.refusal ? "" : "Format", "It is judged as it would be once saved with --to onnx.");
    }
    if (!assessment.isOfOtherFormat()) {
        addFaults(report, document.program(), assessment);
    }
    if (!assessment.refusal && !assessment.isAccepted()) {
        addRemedies(report, document, *backend, assessment, partitions);
    }
    if (assessment.hasOwnExport) {
        report.add("Instead", "Shears can save this as ONNX itself: 'shears-cli convert' or 'prune' with --to onnx.");
    }
    report.addWarnings(warnings);
    return Answer{report.text(), exitCode};
}

} // namespace

std::string adviceOn(const std::optional<FormatRefusal>& refusal)
{
    using enum FormatRefusal::Cause;
    if (refusal && refusal->cause == NeedsConversion) {
        return fmt::format(" Add --to {}.", refusal->conversion->name());
    }
    static const std::map<FormatRefusal::Cause, std::string> advice{{Training, " Add --for-inference."},
                                                                    {Text, " Save it as a .pdmodel file."},
                                                                    {OpenSize, " Fix them with --shape."},
                                                                    {UnreadWeight, " Add --adapt with this back end."}};
    return refusal && advice.contains(refusal->cause) ? advice.at(refusal->cause) : "";
}

void addSupportCommand(Commands& commands)
{
    CommandOptions& options = commands.options();
    CLI::App& command = commands.add("support", "Show which ops a back end supports", supportExamples, showSupport);
    addPathOption(command, "--backend", options.backend, "BACKEND", "The converter, runtime or table to judge by")
        ->required();
    command.add_option("--min-size", options.leastOps, "Leave out partitions of fewer ops")
        ->type_name("N")
        ->check(CLI::Range(0, INT32_MAX).description(""));
    command.add_flag("--report", options.wantsReport, "Print text for a bug report")->excludes("--json");
    addRequestOptions(command, options.request);
    addEditOptions(command, options.request);
}

} // namespace shears::app
