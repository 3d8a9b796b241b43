#include "app/cli/saving.h"

#include "app/cli/checking.h"
#include "app/cli/progress_line.h"
#include "core/base/text.h"
#include "core/engines/engine.h"
#include "core/formats/model.h"
#include "core/jobs/export/save.h"

#include <fmt/ranges.h>

namespace shears::app {
namespace {

void addObstacles(const Export& prepared, bool canBeAvoided, Findings& findings)
{
    const Document& document = *prepared.draft.document;
    const Program& program = document.program();
    std::vector<Report::Row> rows;
    for (const auto& [op, reason] : prepared.obstacles) {
        findings.result["obstacles"].push_back(
            {{"op", placeOf(program, op)}, {"type", program.ops[op].type}, {"reason", reason}});
        rows.push_back({placeOf(program, op), std::string(program.ops[op].type), reason});
    }
    findings.report.add("Obstacles", std::move(rows), prepared.obstacles.size());
    std::vector<std::string> targets;
    if (canBeAvoided) {
        for (const ValueId target : targetsAvoidingObstacles(prepared)) {
            targets.push_back(document.opened().names().spell(target, Purpose::Target));
        }
    }
    findings.result["avoiding_targets"] = targets;
    if (!targets.empty()) {
        findings.report.add(
            "Fix", fmt::format("'shears-cli prune' avoids them with --target {}", fmt::join(targets, " --target ")));
    }
}

} // namespace

Result<Answer> saveAndAnswer(const Export& prepared, const CommandOptions& options, Findings findings)
{
    const Document& document = *prepared.draft.document;
    if (document.edits().simplifies && prepared.obstacles.empty()) {
        const std::size_t count = countedOps(*prepared.parts.front().program);
        findings.result["simplified_ops"] = count;
        findings.report.add("Simplified", fmt::format("to {}", counted(count, "op")));
    }
    const Result<bool> passed = options.checks ? addCheck(prepared, options, findings) : true;
    SHEARS_TRY(passed);
    std::string refusal = *passed ? "" : "the check did not pass";
    append(findings.diagnostics, prepared.diagnostics);
    if (const std::size_t count = prepared.obstacles.size(); count > 0) {
        addObstacles(prepared, !options.block, findings);
        refusal =
            fmt::format("{} {} no {} form", counted(count, "op"), count > 1 ? "have" : "has", document.edits().format);
    }
    FileChanges changes;
    if (refusal.empty()) {
        ProgressLine line("Saving");
        const auto save = Save::plan(prepared, {toPath(options.destination), toPath(options.tail),
                                                toPath(options.savedRecipe), options.programOnly});
        SHEARS_TRY(save);
        SHEARS_TRY(save->commit(options.force, line.progress()));
        changes = save->changes();
        append(findings.diagnostics, changes.diagnostics);
    }
    findings.result["files"] = filesJson(changes);
    addDiagnostics(findings.result, findings.diagnostics, document.program());
    findings.report.addFiles(changes);
    if (changes.toWrite.empty()) {
        findings.report.add("Saved",
                            refusal.empty() ? "nothing; add -o DEST to save this" : "nothing, because " + refusal);
    }
    findings.report.addWarnings(findings.diagnostics);
    return Answer{options.json ? dump(findings.result) : findings.report.text(), refusal.empty() ? exitDone : exitNo};
}

Result<Answer> saveWhole(const Draft& draft, const CommandOptions& options, Diagnostics diagnostics)
{
    const Document& document = *draft.document;
    const auto prepared = prepareExport(
        draft,
        {.cuts = false, .block = options.block ? BlockId(*options.block) : BlockId(), .evaluate = engines::evaluate});
    SHEARS_TRY(prepared);
    Findings findings{std::move(diagnostics)};
    const ExportPart& part = prepared->parts.front();
    findings.result = {
        {"inputs", endsJson(part.inputs)}, {"outputs", endsJson(part.outputs)}, {"obstacles", Json::array()}};
    if (prepared->obstacles.empty()) {
        findings.report.add("Model",
                            fmt::format("{}, {}", formatText(*part.model), counted(countedOps(*part.program), "op")));
        findings.report.add("Inputs", endRows(*part.program, part.inputs, false));
        findings.report.add("Outputs", endRows(*part.program, part.outputs, false));
    }
    if (const ShapeReport& shapes = document.shapeReport();
        !document.edits().shapes.empty() || document.edits().folds()) {
        findings.report.add("Shapes", fmt::format("{} changed, and {} folded", counted(shapes.changedCount, "variable"),
                                                  counted(shapes.foldedCount + shapes.decided.size(), "op")));
    }
    return saveAndAnswer(*prepared, options, std::move(findings));
}

} // namespace shears::app
