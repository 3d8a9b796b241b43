#include "app/cli/checking.h"

#include "app/cli/given_inputs.h"
#include "app/cli/progress_line.h"
#include "core/base/text.h"
#include "core/jobs/check/check.h"

#include <cmath>
#include <set>

namespace shears::app {
namespace {

void addDetails(Json& check, const engines::Verdicts& verdicts, const Program& program)
{
    std::set<OpId> untested;
    for (const engines::Verdict& verdict : verdicts.parts) {
        for (const auto& [op, description] : verdict.untested) {
            untested.insert(op);
        }
    }
    const bool hasVerdict = verdicts.parts.back().outcome != engines::Verdict::Outcome::Undecided;
    if (const double largest = verdicts.largestDifference(); hasVerdict && !std::isinf(largest)) {
        check["largest_difference"] = largest;
    }
    check["engines"] = collect(verdicts.parts.front().engines, [](const auto& engine) { return engine.first; });
    check["untested"] = placesOf(program, std::vector(untested.begin(), untested.end()));
}

} // namespace

CLI::Option* addCheckOptions(CLI::App& command, CommandOptions& options)
{
    CLI::Option* checks =
        command.add_flag("--check", options.checks, "Run the original and what is to be saved, and compare them first");
    addInputsOption(command, options, "The original's inputs for the check, instead of seeded data")->needs(checks);
    return checks;
}

Result<bool> addCheck(const Export& prepared, const CommandOptions& options, Findings& findings)
{
    Status supplied;
    engines::CheckInputs inputs;
    GivenInputs given(options.inputs);
    if (!given.empty()) {
        inputs.name = listed(collect(given.files(), [](const engines::InputFile& one) { return quotePath(one.file); }));
        inputs.supply = [&](std::span<const CutEnd> ends, engines::Spread) {
            return given.all(ends).or_else([&](const Error& error) { supplied = tl::unexpected(error); });
        };
    }
    ProgressLine line("Checking");
    const auto verdicts = engines::checkExport(prepared, inputs, line.progress());
    SHEARS_TRY(supplied);
    append(findings.diagnostics, given.notes());
    if (!verdicts && ProgressLine::isInterrupted()) {
        return fail(verdicts);
    }
    const bool passed = verdicts && verdicts->passed();
    const std::string message = verdicts ? verdicts->text() : "Could not check. " + verdicts.error().message;
    Json check{{"passed", passed},
               {"largest_difference", nullptr},
               {"message", message},
               {"engines", Json::array()},
               {"inputs", given.empty() ? "made up" : given.names()},
               {"untested", Json::array()}};
    if (verdicts) {
        addDetails(check, *verdicts, prepared.draft.document->program());
    }
    findings.result["check"] = std::move(check);
    findings.report.add("Check", message);
    return passed;
}

} // namespace shears::app
