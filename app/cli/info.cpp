#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/cli/summary.h"
#include "core/base/text.h"
#include "core/document/draft.h"
#include "core/formats/file_format.h"
#include "core/program/format.h"

namespace shears::app {
namespace {

constexpr const char* infoExamples = R"(Examples:
  shears-cli info inference.pdmodel
  shears-cli info inference.json --summary --shape x=1,3,640,640
  shears-cli info inference.json --json)";

std::string endName(const Program& program, const Endpoint& end)
{
    return end.name.empty() ? labelOf(program, end.value) : std::string(end.name);
}

Json declaredEndsJson(const Program& program, const std::vector<Endpoint>& ends)
{
    return collect(ends,
                   [&](const Endpoint& end) { return tensorJson(endName(program, end), program.typeOf(end.value)); });
}

std::vector<Report::Row> declaredEndRows(const Program& program, const std::vector<Endpoint>& ends)
{
    return collect(ends, [&](const Endpoint& end) {
        return Report::Row{endName(program, end), fullText(program.typeOf(end.value))};
    });
}

struct Stored {
    std::size_t count = 0;
    std::uint64_t bytes = 0;
};

/// Some exporters put the weights into ops, as large constants.
Stored weightsInConstants(const Document& document)
{
    const Program& program = document.program();
    Stored stored;
    for (const ValueId value : program.values.ids()) {
        if (program.values[value].origin == Origin::Result && document.holdsWeight(value)) {
            ++stored.count;
            stored.bytes += document.weightSize(program.values[value].variable);
        }
    }
    return stored;
}

/// It is null if the model has no weights, or if their files are missing.
Json weightsJson(const Document& document)
{
    const Weights& weights = document.model().weights;
    if (weights.found()) {
        return {{"count", weights.count()}, {"bytes", weights.payloadSize()}};
    }
    const Stored constants = weightsInConstants(document);
    const bool hasAll = constants.count > 0 && weightWarnings(document.model()).empty();
    return hasAll ? Json{{"count", constants.count}, {"bytes", constants.bytes}} : Json();
}

std::string asJson(const Document& document, bool summarises)
{
    const Program& program = document.program();
    Json blocks = Json::array();
    for (const BlockId id : program.blocks.ids()) {
        const Block& block = program.blocks[id];
        blocks.push_back({{"index", id.get()},
                          {"parent", block.parent ? std::int64_t{block.parent.get()} : -1},
                          {"ops", listedOps(program, id).size()},
                          {"owner", block.owner ? Json(placeOf(program, block.owner)) : Json()}});
    }
    Json result{{"format", program.format->name()},
                {"program", toUtf8(knownPath(document.model().programFile))},
                {"training", isTrainingProgram(program)},
                {"blocks", blocks},
                {"inputs", declaredEndsJson(program, program.inputs)},
                {"outputs", declaredEndsJson(program, program.outputs)},
                {"weights", weightsJson(document)}};
    if (const auto metadata = formatOf(program).metadataOf(program)) {
        result["metadata"] = *metadata;
    }
    if (summarises) {
        addSummary(result, document);
    }
    addDiagnostics(result, document.warnings(), program);
    return dump(result);
}

Result<Answer> info(const Document& opened, const CommandOptions& options)
{
    Diagnostics ignored;
    const auto draft = resolveDraft(opened, options.request, ignored);
    SHEARS_TRY(draft);
    const Document& document = *draft->document;
    SHEARS_TRY(document.checkShapes(nullptr));
    if (options.json) {
        return Answer{asJson(document, options.summarises)};
    }
    const Program& program = document.program();
    const Weights& weights = document.model().weights;
    Report report;
    report.add("Program", toUtf8(knownPath(document.model().programFile)));
    report.add("Format", formatText(document.model()));
    if (isTrainingProgram(program)) {
        report.add("Training", "it has backward or optimizer ops, which 'prune --for-inference' drops");
    }
    report.add("Ops",
               fmt::format("{} in {}", withThousands(countedOps(program)), counted(program.blocks.size(), "block")));
    std::vector<Report::Row> blocks;
    for (const BlockId id : program.blocks.ids()) {
        const Block& block = program.blocks[id];
        if (id != topBlock) {
            blocks.push_back({std::to_string(id.get()), counted(listedOps(program, id).size(), "op"),
                              block.owner ? "run by " + describe(program, block.owner) : "run by no op"});
        }
    }
    report.addAny("Blocks", std::move(blocks));
    report.add("Inputs", declaredEndRows(program, program.inputs));
    report.add("Outputs", declaredEndRows(program, program.outputs));
    const std::string place = weightsPlace(weights).empty() ? "one file each" : "in " + weightsPlace(weights);
    const Stored constants = weightWarnings(document.model()).empty() ? weightsInConstants(document) : Stored();
    if (weights.found() || constants.count == 0) {
        report.add("Weights", weights.found() ? fmt::format("{}, {}, {}", counted(weights.count(), "tensor"),
                                                            byteSize(weights.payloadSize()), place)
                                              : "none");
    }
    if (constants.count > 0) {
        report.add(
            weights.found() ? "" : "Weights",
            fmt::format("{}, {}, in constant ops", counted(constants.count, "tensor"), byteSize(constants.bytes)));
    }
    std::vector<Report::Row> metadata;
    for (const auto& [key, text] :
         formatOf(program).metadataOf(program).value_or(std::map<std::string, std::string>())) {
        const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + (text.ends_with('\n') ? 0 : 1);
        metadata.push_back({key, lines > 1 ? counted(lines, "line") : quote(text)});
    }
    report.addAny("Metadata", std::move(metadata));
    if (options.summarises) {
        addSummary(report, document);
    }
    report.addWarnings(document.warnings());
    return Answer{report.text()};
}

} // namespace

void addInfoCommand(Commands& commands)
{
    CLI::App& command =
        commands.add("info", "Show a model's format, blocks, inputs, outputs and weights", infoExamples, info);
    CLI::Option* summary = command.add_flag("--summary", commands.options().summarises,
                                            "Add its parameters, work, parts and suggested cuts");
    const auto noteShape = [&flags = commands.options().request.flags](const std::string& text) {
        flags.emplace_back(RequestText::Flag::Shape, text);
    };
    command
        .add_option_function<std::string>("--shape", noteShape,
                                          "The shape of an input to count the work at, such as x=1,3,640,640")
        ->type_name("VAR=SIZES")
        ->trigger_on_parse()
        ->needs(summary);
}

} // namespace shears::app
