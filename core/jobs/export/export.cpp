#include "core/jobs/export/export.h"

#include "core/base/text.h"
#include "core/document/best_shapes.h"
#include "core/document/folded_constants.h"
#include "core/document/request_edits.h"
#include "core/jobs/export/adapted_part.h"
#include "core/jobs/export/settings.h"
#include "core/prune/advice.h"
#include "core/prune/apply.h"
#include "core/prune/cut_rules.h"
#include "core/prune/lone_block.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace shears {
namespace {

/// Drops what only served shapes that are now constants, and keeps what no output needed even before.
Result<Plan> planAfterFolding(const Document& document)
{
    const auto before = document.opened().plan({});
    SHEARS_TRY(before);
    Request request{.keepOutputs = true};
    const auto isIdleReader = [&](OpId reader) {
        return document.program().ops[reader].blocks.empty() && !before->keeps(reader);
    };
    const auto isRead = [&](ValueId value) {
        return std::ranges::any_of(document.opened().flow().readers(value), isIdleReader);
    };
    for (const OpId op : document.program().blocks[topBlock].ops) {
        if (before->keeps(op) || !isCounted(document.program().ops[op])) {
            continue;
        }
        // What only fed an idle op that is now a constant goes too. Paddle's predictor crashes on unread constants.
        const std::vector<ValueId> results = resultsOf(document.program(), op);
        const bool isConstant = !results.empty() && document.flow().isConstant(results.front());
        if (!isConstant && std::ranges::none_of(results, isRead)) {
            request.targetOps.push_back(op);
        }
    }
    return document.plan(request);
}

/// Fails if the ops that a plan keeps cannot take the shapes that its feeds are given. If they can at some of the sizes
/// that are left open, and fail openly at others, that is the user's to decide.
Result<Diagnostics> checkFedShapes(const Document& document, const Plan& plan)
{
    // Folding has recorded the fed shapes already.
    const Program& program = document.unfolded().program();
    ShapeQuery query;
    bool differs = false;
    for (const CutEnd& input : plan.inputs) {
        if (input.isFeed && input.type.shape) {
            query.given.emplace(input.value, input.type.shape);
            differs = differs || !upholds(input.type.shape, program.typeOf(input.value).shape);
        }
    }
    Diagnostics found;
    if (!differs || plan.rules != Rules::Safe) {
        return found;
    }
    for (const ShapeTrouble& conflict : findConflicts(program, program, document.unfolded().flow(), query)) {
        const Error error = document.inFile({conflict.text});
        if (plan.keeps(conflict.op) && conflict.isCertain) {
            return tl::unexpected(error);
        }
        if (plan.keeps(conflict.op) && found.empty()) {
            found.push_back(diagnostic({"shape-conflict", conflict.op}, "{}", error.message));
        }
    }
    return found;
}

/// Lists the ends of a program that has no plan. One that the opened file has too gets its name there as its source.
std::vector<CutEnd> endsOf(const Program& program, std::vector<Endpoint> Program::* list, const Document& document)
{
    std::map<std::pair<OpId, ValueId>, std::string_view> openedNames;
    for (const Endpoint& end : document.opened().program().*list) {
        openedNames.emplace(std::pair(end.op, end.value), end.name);
    }
    std::unordered_map<std::string_view, std::string_view> sources;
    for (const Endpoint& end : document.program().*list) {
        sources.emplace(end.name, openedNames[{end.op, end.value}]);
    }
    std::vector<CutEnd> ends;
    for (const Endpoint& end : program.*list) {
        const std::string_view source = sources.try_emplace(end.name, end.name).first->second;
        ends.push_back({end.value, std::string(end.name), std::string(source), program.typeOf(end.value)});
    }
    return ends;
}

Diagnostics diagnoseInputs(const Draft& draft, const Plan& plan)
{
    Diagnostics found;
    const auto unused = collect(plan.unusedFeeds, [&](const Pick& feed) { return quote(feed.source); });
    if (!unused.empty()) {
        found.push_back(diagnostic({code::unusedFeed}, "No target needs the {} {}, left out of the inputs.",
                                   unused.size() > 1 ? say("feeds") : say("feed"), listed(unused)));
    }
    std::vector<std::string> needed;
    for (const CutEnd& input : plan.inputs) {
        if (!input.isFeed && !draft.request.feeds.empty()) {
            needed.push_back(quote(input.source));
        }
    }
    if (needed.empty()) {
        return found;
    }
    const Document& document = *draft.document;
    std::vector<std::string> completing;
    if (plan.rules == Rules::Safe) {
        for (const ValueId value : feedsToComplete(document.program(), document.flow(), plan)) {
            completing.push_back(quote(document.opened().names().spell(value, Purpose::Feed)));
        }
    }
    found.push_back(
        diagnostic({code::inputStillNeeded}, "The cut still needs the original {} {}.{}",
                   needed.size() > 1 ? say("inputs") : say("input"), listed(needed),
                   completing.empty() ? "" : say(" Feeding {} too would complete the cut.", listed(completing, 8))));
    return found;
}

class Exporter {
public:
    Exporter(const Draft& draft, const ExportOptions& options)
        : m_export{draft}, m_document(*draft.document), m_options(options)
    {
    }

    Result<Export> prepareCut(Plan made)
    {
        Plan& plan = m_export.plan.emplace(std::move(made));
        const CutRules& rules = m_document.program().format->cutRules();
        // Paddle's rules answer whatever the types are; only saving needs them.
        if (const Status typed = checkInputTypes(plan); !typed && plan.rules == Rules::Safe) {
            return tl::unexpected(m_document.inFile(typed.error()));
        }
        SHEARS_TRY(m_document.checkShapes(&plan));
        SHEARS_TRY(m_document.checkNames(&plan));
        const auto fedShapes = checkFedShapes(m_document, plan);
        SHEARS_TRY(fedShapes);
        if (m_options.withTail) {
            auto tail = tailOf(m_document, plan);
            SHEARS_TRY(tail);
            m_export.tail = std::move(*tail);
        }
        for (const Diagnostics& more : {plan.warnings, *fedShapes, rules.checkEndTypes(plan),
                                        diagnoseInputs(m_export.draft, plan), m_document.editWarnings(&plan)}) {
            append(m_export.diagnostics, more);
        }
        SHEARS_TRY(addPart(m_document, plan));
        if (const std::optional<Tail>& tail = m_export.tail) {
            SHEARS_TRY(m_document.checkShapes(&tail->plan));
            SHEARS_TRY(m_document.checkNames(&tail->plan));
            SHEARS_TRY(checkFedShapes(m_document, tail->plan));
            addErrors(tail->plan.warnings);
            addErrors(rules.checkEndTypes(tail->plan));
            SHEARS_TRY(addPart(*tail->document, tail->plan));
        }
        return finish();
    }

    Result<Export> prepareWhole()
    {
        const Program& program = m_document.program();
        const auto plan = m_document.isFolded() ? planAfterFolding(m_document) : Plan();
        SHEARS_TRY(plan);
        SHEARS_TRY(m_document.checkShapes(m_document.isFolded() ? &*plan : nullptr));
        SHEARS_TRY(m_document.checkNames(nullptr));
        append(m_export.diagnostics, m_document.editWarnings(nullptr));
        const Edits& edits = m_document.edits();
        if (m_options.block && !program.frozen.empty()) {
            return fail("A block cannot be saved alone while values are frozen; save the frozen model first.");
        }
        if (m_options.block) {
            SHEARS_TRY(addMade(m_document, loneBlock(program, m_document.flow(), m_options.block, m_export.diagnostics),
                               {}, nullptr));
        } else if (const ShapeReport& shapes = m_document.shapeReport();
                   shapes.foldedCount > 0 || !shapes.decided.empty() || edits.simplifies || edits.changesValues()) {
            SHEARS_TRY(addFolded(*plan));
        } else {
            addErrors(checkReads(program, nullptr));
            SHEARS_TRY(addPart({{m_export.draft.document, &m_document.model()}, {m_export.draft.document, &program}},
                               nullptr));
        }
        return finish();
    }

private:
    void addErrors(const Diagnostics& found)
    {
        std::ranges::copy_if(found, std::back_inserter(m_export.diagnostics),
                             [](const Diagnostic& one) { return one.severity == Severity::Error; });
    }

    Status addFolded(const Plan& plan)
    {
        addErrors(plan.warnings);
        std::vector<std::string> dropped;
        for (const Endpoint& input : m_document.program().inputs) {
            if (!plan.isNeeded[input.value] && !plan.isFed[input.value]) {
                dropped.push_back(quote(input.name));
            }
        }
        if (!dropped.empty()) {
            m_export.diagnostics.push_back(
                diagnostic({"input-dropped"}, "With these edits the model does not read {}, left out of the inputs.",
                           listed(dropped)));
        }
        return addMade(m_document, applyPlan(m_document.program(), plan), plan.frozen, nullptr);
    }

    Status addPart(const Document& document, const Plan& plan)
    {
        const Edits& edits = m_document.edits();
        const bool isNeeded =
            !m_options.onlyReports || !edits.format.empty() || !edits.adaptsTo.empty() || edits.simplifies;
        return isNeeded ? addMade(document, applyPlan(document.program(), plan), plan.frozen, &plan) : Status();
    }

    Status addMade(const Document& document, Result<Program> pruned, std::span<const CutEnd> frozen, const Plan* plan)
    {
        if (!pruned) {
            return tl::unexpected(m_document.inFile(pruned.error()));
        }
        // Paddle's rules can drop the writer of a value that a kept op reads, which only the result shows.
        if (plan != nullptr && plan->rules == Rules::Paddle) {
            for (Diagnostic& error : checkReads(*pruned, nullptr)) {
                error.op = originalsOf(*pruned, m_document.program())[error.op];
                m_export.diagnostics.push_back(std::move(error));
            }
        }
        auto finished = finishCut(document, std::move(*pruned), frozen, m_options.evaluate);
        if (!finished) {
            return tl::unexpected(m_document.inFile(finished.error()));
        }
        append(m_export.diagnostics, finished->diagnostics);
        if (m_export.parts.empty()) {
            m_export.simplified = std::move(finished->simplified);
        }
        return addPart({finished->model, finished->program}, plan);
    }

    Status addPart(ExportPart part, const Plan* plan)
    {
        const bool adapts = !m_document.edits().adaptsTo.empty() && m_export.parts.empty();
        const bool widens = hasFoldedScalars(m_document);
        m_origins = adapts || widens ? originalsOf(*part.program, m_document.program()) : Table<OpId, OpId>();
        // An ONNX model is saved as one anyway.
        const bool isOnnx = m_document.savedFormat() == "onnx";
        if (!m_document.edits().format.empty() &&
            !(isOnnx && part.program->format->name() == m_document.edits().format)) {
            SHEARS_TRY(convert(part));
        } else if (m_document.edits().opset != 0) {
            return fail("An opset can be chosen only where a Paddle model is saved as ONNX.");
        }
        if (!isOnnx && !m_document.edits().metadata.empty()) {
            return fail("Only an ONNX model has metadata.");
        }
        if (widens && !isOnnx) {
            SHEARS_TRY(widenScalars(part));
        }
        // The tail runs somewhere else, so it stays as it is.
        if (adapts && m_export.obstacles.empty()) {
            SHEARS_TRY(adaptPart(m_document, m_origins, part, m_export.diagnostics));
        }
        const Program& opened = m_document.opened().program();
        if (part.program->format == opened.format && (plan == nullptr || plan->rules == Rules::Safe)) {
            auto guarded = opened.format->cutRules().guardAgainstPasses(*part.program, opened);
            SHEARS_TRY(guarded);
            part.program = *guarded ? std::make_shared<const Program>(std::move(**guarded)) : part.program;
        }
        part.inputs = plan != nullptr ? plan->inputs : endsOf(*part.program, &Program::inputs, m_document);
        part.outputs = plan != nullptr ? plan->outputs : endsOf(*part.program, &Program::outputs, m_document);
        part.origins = m_origins;
        m_export.parts.push_back(std::move(part));
        return {};
    }

    Status convert(ExportPart& part)
    {
        const std::string& format = m_document.edits().format;
        std::map<std::string, std::string> metadata = m_document.edits().metadataTexts();
        metadata.merge(metadataOf(*part.model));
        std::erase_if(metadata, [](const auto& entry) { return entry.second.empty(); });
        auto conversion = convertTo({format, m_document.edits().opset, metadata}, *part.model, *part.program);
        SHEARS_TRY(conversion);
        const Table<OpId, OpId> originals = originalsOf(*part.program, m_document.program());
        for (const auto& [converted, reason] : conversion->obstacles) {
            const OpId op = converted ? originals[converted] : OpId();
            if (!op) {
                return tl::unexpected(m_document.inFile({say("an end of the cut has no {} form: {}", format, reason)}));
            }
            m_export.obstacles.push_back({op, reason});
            m_export.diagnostics.push_back(diagnostic({code::obstacle, op, Severity::Error}, "{} has no {} form: {}.",
                                                      describe(m_document.program(), op), format, reason));
        }
        for (Diagnostic& warning : conversion->warnings) {
            warning.op = warning.op ? originals[warning.op] : OpId();
            m_export.diagnostics.push_back(std::move(warning));
        }
        if (conversion->obstacles.empty()) {
            m_origins = std::move(conversion->origins);
            for (OpId& origin : m_origins) {
                origin = origin ? originals[origin] : OpId();
            }
            part.model = std::make_shared<const Model>(std::move(conversion->model));
            part.program = {part.model, &part.model->program};
        }
        return {};
    }

    Status widenScalars(ExportPart& part)
    {
        auto widened = widenFoldedScalars(m_document, *part.model, *part.program, m_origins);
        SHEARS_TRY(widened);
        if (std::optional<MendedModel>& mended = *widened) {
            m_origins = std::move(mended->origins);
            part.model = std::make_shared<const Model>(std::move(mended->model));
            part.program = {part.model, &part.model->program};
        }
        return {};
    }

    Export finish()
    {
        if (!m_export.parts.empty()) {
            append(m_export.diagnostics, diagnoseSettings(m_document, m_export.parts.front()));
        }
        return std::move(m_export);
    }

    Export m_export;
    const Document& m_document;
    ExportOptions m_options;
    /// For each op of the part that is being made, the document's op that it stands for, or none.
    Table<OpId, OpId> m_origins;
};

} // namespace

Result<Export> prepareExport(const Draft& asked, const ExportOptions& options, const std::stop_token& stop)
{
    const auto refolded = asked.document->forRequest(options.block || !options.cuts ? Request() : asked.request, stop);
    SHEARS_TRY(refolded);
    const Draft draft{*refolded, asked.request};
    const Document& document = *draft.document;
    if (options.block || !options.cuts) {
        // The order may name the ends of a cut that is not made here.
        SHEARS_TRY(options.block || draft.request.cuts() ? Status() : checkOrder(document, nullptr));
        return Exporter(draft, options).prepareWhole();
    }
    auto plan = planWithBestShapes(document, draft.request, stop);
    SHEARS_TRY(plan);
    SHEARS_TRY(checkOrder(document, &*plan));
    return Exporter(draft, options).prepareCut(std::move(*plan));
}

Result<Export> prepareExport(const Document& document, Plan plan)
{
    return Exporter({document.shared_from_this()}, {}).prepareCut(std::move(plan));
}

std::vector<ValueId> targetsAvoidingObstacles(const Export& prepared)
{
    const auto& [document, request] = prepared.draft;
    const auto plan = document->plan(request);
    if (!plan) {
        return {};
    }
    std::vector<OpId> ops;
    for (const Obstacle& obstacle : prepared.obstacles) {
        if (plan->keeps(obstacle.op)) {
            ops.push_back(obstacle.op);
        }
    }
    std::vector<ValueId> targets;
    if (const auto avoiding = ops.empty() ? std::nullopt : withoutOps(*document, request, *plan, ops)) {
        std::ranges::transform(avoiding->targets, std::back_inserter(targets), &Pick::value);
    }
    return targets;
}

} // namespace shears
