#include "app/cli/commands.h"
#include "app/cli/progress_line.h"
#include "app/cli/report.h"
#include "app/cli/saving.h"
#include "app/cli/support.h"
#include "core/backends/fit.h"
#include "core/base/text.h"
#include "core/document/best_shapes.h"
#include "core/document/split.h"
#include "core/jobs/check/check.h"
#include "core/prune/advice.h"

#include <algorithm>
#include <cmath>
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
  Save one turn of a loop, for a device that has none:
    shears-cli prune decoder/ --block 1 -o step/
  Make a training program fit for inference:
    shears-cli prune main_program --for-inference --target ctr.tmp_0 -o inference.pdmodel)";

/// The window shows these in sections of their own.
std::vector<std::string> inputWarnings(const Document& document, const Request& request, const Plan& plan)
{
    std::vector<std::string> warnings;
    std::vector<std::string> names;
    for (const Pick& feed : plan.unusedFeeds) {
        names.push_back(quote(feed.source));
    }
    if (!names.empty()) {
        warnings.push_back(fmt::format("No target needs the {} {}, left out of the inputs.",
                                       names.size() > 1 ? "feeds" : "feed", listed(names)));
    }
    names.clear();
    for (const CutEnd& input : plan.inputs) {
        if (!input.isFeed && !request.feeds.empty()) {
            names.push_back(quote(input.source));
        }
    }
    if (names.empty()) {
        return warnings;
    }
    warnings.push_back(fmt::format("The original {} {} {} still needed; 'shears-cli why' shows by what.",
                                   names.size() > 1 ? "inputs" : "input", listed(names),
                                   names.size() > 1 ? "are" : "is"));
    names.clear();
    for (const ValueId value : feedsToComplete(document.program(), document.flow(), plan)) {
        names.push_back(quote(document.opened().names().spell(value, Purpose::Feed)));
    }
    if (!names.empty() && plan.rules == Rules::Safe) {
        warnings.back() += fmt::format(" Feeding {} too would complete the cut.", listed(names, 8));
    }
    return warnings;
}

Json asJson(const Program& program, const Plan& plan, const std::vector<std::string>& warnings)
{
    Json kept = Json::object();
    Json blockMap = Json::array();
    for (const BlockId block : plan.blockMap) {
        blockMap.push_back(block.get());
    }
    for (const BlockId block : std::set(plan.blockMap.begin(), plan.blockMap.end())) {
        Json& positions = kept[std::to_string(block.get())] = Json::array();
        for (const OpId id : listedOps(program, block)) {
            const Op& op = program.ops[id];
            if (plan.keeps(id) && op.kind != OpKind::Feed && op.kind != OpKind::Fetch) {
                positions.push_back(op.position);
            }
        }
    }
    Json unused = Json::array();
    for (const Pick& feed : plan.unusedFeeds) {
        unused.push_back(feed.source);
    }
    std::set<std::string_view> weights;
    for (const VariableId weight : plan.weights) {
        weights.insert(program.variables[weight].name);
    }
    Json result{{"kept", std::move(kept)},
                {"block_map", blockMap},
                {"inputs", endsJson(plan.inputs)},
                {"outputs", endsJson(plan.outputs)},
                {"unused_feeds", unused},
                {"weights", weights},
                {"warnings", warnings}};
    for (const auto& [block, names] : plan.variables) {
        result["variables"][std::to_string(block.get())] = names;
    }
    return result;
}

struct Checked {
    bool passed = false;
    /// Null if nothing was compared, or if the difference is not a number.
    Json largestDifference;
    std::string message;
};

/// A bad inputs file is an error, but a model that cannot run is an answer.
Result<Checked> check(const Document& document, const Plan& plan, const CommandOptions& options)
{
    const auto unchecked = [](const Error& cause) { return Checked{.message = "Could not check. " + cause.message}; };
    if (const Status runnable = checkRunnable(document.model()); !runnable) {
        return unchecked(runnable.error());
    }
    const auto proof = engines::CutCheck::create(document, plan);
    if (!proof) {
        return unchecked(proof.error());
    }
    const auto inputs = inputsFor(document, proof->inputs(), options);
    SHEARS_TRY(inputs);
    ProgressLine line("Checking");
    const auto verdict = proof->run(*inputs, line.progress());
    if (!verdict) {
        return ProgressLine::isInterrupted() ? Result<Checked>(fail(verdict)) : unchecked(verdict.error());
    }
    return Checked{verdict->passed, std::isinf(verdict->largestDifference) ? Json() : Json(verdict->largestDifference),
                   verdict->sentence()};
}

/// The tail is fed the original's values too, so both being right makes the chain right.
Result<Checked> checkBoth(const Document& document, const Plan& head, const std::optional<Tail>& tail,
                          const CommandOptions& options)
{
    auto checked = check(document, head, options);
    if (!checked || !checked->passed || !tail) {
        return checked;
    }
    return check(document, tail->plan, options).map([&](Checked&& rest) {
        return Checked{rest.passed,
                       rest.largestDifference.is_null() ? Json()
                                                        : std::max(rest.largestDifference, checked->largestDifference),
                       fmt::format("Head: {} Tail: {}", checked->message, rest.message)};
    });
}

std::string keptText(const Document& document, const Plan& plan)
{
    return fmt::format("{} of {}, and {} of {} of weights", withThousands(countKeptOps(document.program(), plan)),
                       counted(countedOps(document.program()), "op"), byteSize(document.weightSize(plan)),
                       byteSize(document.totalWeightSize()));
}

Answer nothingFits(const std::string& cause, const std::vector<std::string>& warnings, const CommandOptions& options)
{
    Report report;
    report.add("Fit", cause);
    report.add("Saved", "nothing");
    report.addWarnings(warnings);
    Json result = asJson({}, {}, warnings);
    result["fit"] = {{"found", false}, {"message", cause}};
    return {options.json ? dump(result) : report.text(), exitNo};
}

/// Narrows the draft's request. Gives the cause if nothing fits.
Result<std::optional<std::string>> fitDraft(Draft& draft, const CommandOptions& options,
                                            std::vector<std::string>& warnings)
{
    const Document& document = *draft.document;
    const auto backend = backends::findBackend(options.backend, document.savedFormat());
    const auto fit = backend.and_then([&](const auto& found) { return backends::fit(document, draft.request, found); });
    SHEARS_TRY(fit);
    if (!fit->request) {
        return fit->text + adviceOn(backends::assess(document, *backend).refusal);
    }
    draft.request = *fit->request;
    if (!fit->text.empty()) {
        warnings.push_back(fit->text);
    }
    return std::nullopt;
}

struct Cut {
    Plan plan;
    std::optional<Tail> tail;
};

Result<Cut> planCut(const Draft& draft, const CommandOptions& options, std::vector<std::string>& warnings)
{
    const Document& document = *draft.document;
    auto plan = planWithBestShapes(document, draft.request);
    SHEARS_TRY(plan);
    Cut cut{std::move(*plan)};
    // Paddle's rules answer whatever the types are; only saving needs them.
    if (const Status typed = checkInputTypes(cut.plan); !typed && cut.plan.rules == Rules::Safe) {
        return tl::unexpected(document.inFile(typed.error()));
    }
    SHEARS_TRY(checkOrder(document, &cut.plan));
    SHEARS_TRY(document.checkShapes(&cut.plan));
    for (const auto& more :
         {cut.plan.warnings, inputWarnings(document, draft.request, cut.plan), document.editWarnings(&cut.plan)}) {
        std::ranges::copy(more, std::back_inserter(warnings));
    }
    if (!options.tail.empty()) {
        auto tail = tailOf(document, cut.plan);
        SHEARS_TRY(tail);
        SHEARS_TRY(document.checkShapes(&tail->plan));
        std::ranges::copy(tail->warnings, std::back_inserter(warnings));
        cut.tail = std::move(*tail);
    }
    return cut;
}

Result<Saved> saveCut(const Draft& draft, const Cut& cut, const CommandOptions& options,
                      std::vector<std::string>& warnings)
{
    std::vector<Product> products;
    for (const Plan* plan : {&cut.plan, cut.tail ? &cut.tail->plan : nullptr}) {
        if (plan != nullptr && (!options.destination.empty() || draft.document->edits().toLegacy)) {
            auto product = produce(*draft.document, plan);
            SHEARS_TRY(product);
            products.push_back(std::move(*product));
        }
    }
    return saveProducts(draft, &cut.plan, products, options, warnings);
}

Result<Answer> pruneBlock(const Draft& draft, const CommandOptions& options, std::vector<std::string> warnings)
{
    if (draft.request.cuts() || draft.request.rules != Rules::Safe) {
        return fail("--block saves the whole of one block, so it takes no feeds, targets or rules.");
    }
    if (!options.savedRecipe.empty()) {
        return fail("A recipe cannot hold --block; leave out --save-recipe.");
    }
    const auto product = produceBlock(*draft.document, BlockId(*options.block));
    SHEARS_TRY(product);
    return saveWhole(draft, *product, options, std::move(warnings));
}

Result<Answer> prune(const Document& opened, const CommandOptions& options)
{
    std::vector<std::string> warnings = opened.warnings();
    auto draft = resolveDraft(opened, options.request, warnings);
    SHEARS_TRY(draft);
    if (options.block) {
        return pruneBlock(*draft, options, std::move(warnings));
    }
    const auto misfit = options.backend.empty() ? std::optional<std::string>() : fitDraft(*draft, options, warnings);
    SHEARS_TRY(misfit);
    if (*misfit) {
        return nothingFits(**misfit, warnings, options);
    }
    const Document& document = *draft->document;
    const Program& program = document.program();
    const auto cut = planCut(*draft, options, warnings);
    SHEARS_TRY(cut);
    const auto checked = options.checks ? checkBoth(document, cut->plan, cut->tail, options) : Checked{true};
    SHEARS_TRY(checked);
    const auto saved = checked->passed ? saveCut(*draft, *cut, options, warnings)
                                       : Saved{.text = "nothing, because the check did not pass"};
    SHEARS_TRY(saved);

    Json result = options.json ? asJson(program, cut->plan, warnings) : Json();
    Report report;
    report.add("Keeps", keptText(document, cut->plan));
    report.add("Inputs", endRows(program, cut->plan.inputs, draft->request.cuts()));
    report.add("Outputs", endRows(program, cut->plan.outputs, false));
    if (!options.backend.empty()) {
        result["fit"] = {{"found", true}};
    }
    if (const std::optional<Tail>& tail = cut->tail) {
        Json missing = Json::array();
        for (const ValueId value : tail->missing) {
            missing.push_back(opened.names().spell(value, Purpose::Target));
        }
        result["tail"] = asJson(program, tail->plan, tail->warnings);
        result["tail"].update({{"shared_ops", tail->sharedOps}, {"missing_targets", missing}});
        report.add("Tail", keptText(document, tail->plan));
        report.add("Inputs", endRows(program, tail->plan.inputs, true));
        report.add("Outputs", endRows(program, tail->plan.outputs, false));
    }
    if (options.checks) {
        result["check"] = {{"passed", checked->passed},
                           {"largest_difference", checked->largestDifference},
                           {"message", checked->message}};
        report.add("Check", checked->message);
    }
    saved->addTo(result, report, program);
    report.addWarnings(warnings);
    return Answer{options.json ? dump(result) : report.text(),
                  checked->passed && saved->obstacles.empty() ? exitDone : exitNo};
}

} // namespace

void addPruneCommand(Commands& commands)
{
    CommandOptions& options = commands.options();
    CLI::App& command = commands.add("prune", "Work out a cut, and with -o save it", pruneExamples, prune);
    addDestinationOptions(command, options);
    CLI::Option* checks =
        command.add_flag("--check", options.checks, "Run the original and the saved cut, and compare them first");
    addPathOption(command, "--inputs", options.inputs, "IN.npz",
                  "The original's inputs for the check, instead of seeded data")
        ->needs(checks);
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
