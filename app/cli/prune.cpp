#include "app/cli/checking.h"
#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/cli/saving.h"
#include "app/cli/support.h"
#include "core/backends/fit.h"
#include "core/base/text.h"
#include "core/engines/engine.h"

#include <algorithm>
#include <set>

namespace shears::app {
namespace {

constexpr const char* pruneExamples = R"(Examples:
  Cut the NMS off a detector:
    shears-cli prune detector/ --before multiclass_nms3 -o detector-cut/
  The same, but only if the saved cut computes what the original does:
    shears-cli prune detector/ --before multiclass_nms3 --check -o detector-cut/
  Keep the part between two variables:
    shears-cli prune model.pdmodel --feed relu_3.tmp_0 --target softmax_0.tmp_0 -o head.pdmodel
  Feed a Paddle 3 value by its id, and only look at what that would keep:
    shears-cli prune inference.json --feed %1077 --json
  Cut the embedding tables away:
    shears-cli prune ctr/ --feed-matching '^embedding_\d+\.tmp_0$' -o ctr-dense/
  Split a model into what a device can run and the rest:
    shears-cli prune detector/ --fit paddle2onnx -o head/ --tail tail/
  Save one iteration of a loop, for a device that has none:
    shears-cli prune decoder/ --block 1 -o step/
  Make a training program fit for inference:
    shears-cli prune main_program --for-inference --target ctr.tmp_0 -o inference.pdmodel)";

Json asJson(const Program& program, const Plan& plan)
{
    Json kept = Json::object();
    for (const BlockId block : std::set(plan.blockMap.begin(), plan.blockMap.end())) {
        Json& positions = kept[std::to_string(block.get())] = Json::array();
        for (const OpId id : listedOps(program, block)) {
            const Op& op = program.ops[id];
            if (plan.keeps(id) && op.kind != OpKind::Feed && op.kind != OpKind::Fetch) {
                positions.push_back(op.position);
            }
        }
    }
    std::set<std::string_view> weights;
    for (const VariableId weight : plan.weights) {
        weights.insert(program.variables[weight].name);
    }
    Json result{{"kept", std::move(kept)},
                {"block_map", collect(plan.blockMap, &BlockId::get)},
                {"inputs", endsJson(plan.inputs)},
                {"outputs", endsJson(plan.outputs)},
                {"unused_feeds", collect(plan.unusedFeeds, &Pick::source)},
                {"weights", weights}};
    for (const auto& [block, names] : plan.variables) {
        result["variables"][std::to_string(block.get())] = names;
    }
    return result;
}

std::string keptText(const Document& document, const Plan& plan)
{
    return fmt::format("{} of {}, and {} of {} of weights", withThousands(plan.opCount),
                       counted(countedOps(document.program()), "op"), byteSize(document.weightSize(plan)),
                       byteSize(document.totalWeightSize()));
}

Answer nothingFits(const Program& program, const std::string& cause, const Diagnostics& warnings,
                   const CommandOptions& options)
{
    Report report;
    report.add("Fit", cause);
    report.add("Saved", "nothing");
    report.addWarnings(warnings);
    Json result = asJson({}, {});
    result["files"] = filesJson({});
    addDiagnostics(result, warnings, program);
    result["fit"] = {{"found", false}, {"message", cause}};
    return {options.json ? dump(result) : report.text(), exitNo};
}

/// Narrows the draft's request. Gives the cause if nothing fits.
Result<std::optional<std::string>> fitDraft(Draft& draft, const CommandOptions& options, Diagnostics& warnings)
{
    const Document& document = *draft.document;
    const auto backend = backends::findBackend(options.backend, document.savedFormat());
    const auto fit = backend.and_then([&](const auto& found) { return backends::fit(document, draft.request, found); });
    SHEARS_TRY(fit);
    const bool needsAdvice = !fit->request || backend->kind == backends::Backend::Kind::Tool;
    const auto whole = needsAdvice ? backends::assess(document, *backend) : backends::Assessment();
    if (const std::size_t count = whole.refusal ? 0 : whole.countAdaptable(); count > 0) {
        warnings.push_back(diagnostic({"fit"}, "With --adapt {}, {} more would be supported.", backend->argument,
                                      counted(count, "op")));
    }
    if (!fit->request) {
        return fit->text + adviceOn(whole.refusal);
    }
    draft.request = *fit->request;
    if (!fit->text.empty()) {
        warnings.push_back(diagnostic({"fit"}, "{}", fit->text));
    }
    return std::nullopt;
}

Result<Answer> pruneBlock(const Draft& draft, const CommandOptions& options, Diagnostics warnings)
{
    if (draft.request.cuts() || draft.request.rules != Rules::Safe) {
        return fail("--block saves the whole of one block, so it takes no feeds, targets or rules.");
    }
    if (!options.savedRecipe.empty()) {
        return fail("A recipe cannot hold --block; leave out --save-recipe.");
    }
    return saveWhole(draft, options, std::move(warnings));
}

Result<Answer> prune(const Document& opened, const CommandOptions& options)
{
    Diagnostics warnings = opened.warnings();
    auto draft = resolveDraft(opened, options.request, warnings);
    SHEARS_TRY(draft);
    if (options.block) {
        return pruneBlock(*draft, options, std::move(warnings));
    }
    const auto misfit = options.backend.empty() ? std::optional<std::string>() : fitDraft(*draft, options, warnings);
    SHEARS_TRY(misfit);
    if (*misfit) {
        return nothingFits(opened.program(), **misfit, warnings, options);
    }
    const Document& document = *draft->document;
    const Program& program = document.program();
    const auto cut = prepareExport(*draft, {.withTail = !options.tail.empty(),
                                            .onlyReports = options.destination.empty() && !options.checks,
                                            .evaluate = engines::evaluate});
    SHEARS_TRY(cut);
    const Plan& plan = *cut->plan;

    Findings findings{std::move(warnings), options.json ? asJson(program, plan) : Json()};
    auto& [diagnostics, result, report] = findings;
    report.add("Keeps", keptText(document, plan));
    report.add("Inputs", endRows(program, plan.inputs, draft->request.cuts()));
    report.add("Outputs", endRows(program, plan.outputs, false));
    if (!options.backend.empty()) {
        result["fit"] = {{"found", true}};
    }
    if (const std::optional<Tail>& tail = cut->tail) {
        const auto missing =
            collect(tail->missing, [&](ValueId value) { return opened.names().spell(value, Purpose::Target); });
        result["tail"] = asJson(program, tail->plan);
        append(diagnostics, tail->warnings);
        addDiagnostics(result["tail"], tail->warnings, program);
        result["tail"].update({{"shared_ops", tail->sharedOps}, {"missing_targets", missing}});
        report.add("Tail", keptText(*tail->document, tail->plan));
        report.add("Inputs", endRows(program, tail->plan.inputs, true));
        report.add("Outputs", endRows(program, tail->plan.outputs, false));
    }
    return saveAndAnswer(*cut, options, std::move(findings));
}

} // namespace

void addPruneCommand(Commands& commands)
{
    CommandOptions& options = commands.options();
    CLI::App& command = commands.add("prune", "Work out a cut, and with -o save it", pruneExamples, prune);
    addDestinationOptions(command, options);
    CLI::Option* checks = addCheckOptions(command, options);
    CLI::Option* fits = addPathOption(command, "--fit", options.backend, "BACKEND",
                                      "Keep the largest front part that a back end supports; see 'support --help'");
    CLI::Option* tail =
        addPathOption(command, "--tail", options.tail, "DEST", "Also save the rest, which takes this cut's outputs");
    command.add_option("--block", options.block, "Save one run of a loop's or a branch's block instead of a cut")
        ->type_name("B")
        ->excludes(fits, tail, checks);
    addRequestOptions(command, options.request);
    addEditAndRecipeOptions(command, options);
}

} // namespace shears::app
