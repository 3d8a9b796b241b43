#include "core/prune/why.h"
#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "core/base/text.h"
#include "core/prune/advice.h"

namespace shears::app {
namespace {

constexpr const char* whyExamples = R"(Examples:
  shears-cli why detector/ scale_factor --before multiclass_nms3
  shears-cli why inference.json x --feed %1077 --json)";

std::string speltList(const Document& document, const std::vector<ValueId>& values, Purpose purpose)
{
    return listed(collect(values, [&](ValueId value) { return quote(document.names().spell(value, purpose)); }));
}

std::vector<Report::Row> pathRows(const Program& program, const Reason& reason)
{
    std::unordered_map<OpId, ValueId> written;
    for (const ValueId value : reason.values) {
        written[program.values[value].writer] = value;
    }
    std::vector<Report::Row> rows;
    for (const OpId op : reason.path) {
        rows.push_back({placeOf(program, op), std::string(program.ops[op].type)});
        if (const auto value = written.find(op); value != written.end()) {
            rows.back().push_back("writes " + labelOf(program, value->second));
        }
    }
    return rows;
}

Result<Answer> why(const Document& document, const CommandOptions& options)
{
    const Program& program = document.program();
    Diagnostics warnings;
    const auto value = document.names().findValue(options.variable, Purpose::Feed, warnings);
    if (!value) {
        return tl::unexpected(document.inFile(value.error()));
    }
    const auto request = resolveRequest(document, options.request, warnings);
    const auto plan = request.and_then([&](const Request& resolved) { return document.plan(resolved); });
    SHEARS_TRY(plan);
    const Reason reason = explain(program, *plan, *value);
    if (options.json) {
        Json result{{"needed", reason.isNeeded}, {"path", placesOf(program, reason.path)}};
        addDiagnostics(result, warnings, document.program());
        return Answer{dump(result)};
    }

    Report report;
    const std::string name = quote(options.variable);
    if (!reason.isNeeded) {
        report.add("Needed", fmt::format("no: no target depends on {}", name));
    } else if (reason.path.empty()) {
        report.add("Needed",
                   fmt::format("yes: {} {}", name, reason.values.empty() ? "is read by a kept op" : "is a target"));
    } else {
        report.add("Needed",
                   fmt::format("yes: {} reaches a target through {}", name, counted(reason.path.size(), "op")));
        report.add("Path", pathRows(program, reason), 200);
    }
    if (reason.isNeeded && program.values[*value].origin == Origin::Input && plan->rules == Rules::Safe) {
        if (const auto advice = retargetWithout(program, document.flow(), *request, *plan, *value)) {
            report.add("Fix",
                       fmt::format("target {} instead: drops {}", speltList(document, advice->added, Purpose::Target),
                                   speltList(document, advice->dropped, Purpose::Feed)));
        }
    }
    report.addWarnings(warnings);
    return Answer{report.text()};
}

} // namespace

void addWhyCommand(Commands& commands)
{
    CommandOptions& options = commands.options();
    CLI::App& command = commands.add("why", "Show why a cut still needs a variable", whyExamples, why);
    command.add_option("VAR", options.variable, "The variable to ask about")->required()->type_name("");
    addRequestOptions(command, options.request);
}

} // namespace shears::app
