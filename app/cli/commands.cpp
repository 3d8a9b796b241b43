#include "app/cli/commands.h"

#include "core/base/text.h"
#include "core/formats/packed_models.h"
#include "core/platform/system.h"
#include "core/program/format.h"

#include <fmt/ranges.h>

namespace shears::app {

CLI::App& Commands::add(const char* name, const char* summary, const char* examples, Action action)
{
    CLI::App* command = m_program->add_subcommand(name, summary)->footer(examples);
    addModelOptions(*command, m_options)->required();
    command->add_flag("--json", m_options.json, "Print one JSON object instead of a report");
    m_actions.emplace_back(command, std::move(action));
    return *command;
}

Result<Answer> Commands::runChosen()
{
    std::vector<std::string> names;
    for (const auto& [command, action] : m_actions) {
        if (command->parsed()) {
            const auto opened = openDocument(m_options.model, m_options.weights);
            SHEARS_TRY(opened);
            m_document = *opened;
            const auto namesOnnx = [](const std::string& path) { return lowerCase(path).ends_with(".onnx"); };
            if (m_options.request.format.empty() && m_document->program().format->name() != "onnx" &&
                namesOnnx(m_options.destination) && command->get_option_no_throw("--to") != nullptr) {
                m_options.request.format = "onnx";
            }
            return action(*m_document, m_options);
        }
        names.push_back(command->get_name());
    }
    return fail("Name a command: {}; see 'shears-cli --help'.", fmt::join(names, ", "));
}

Result<std::shared_ptr<const Document>> openDocument(const std::string& model, const std::string& weights)
{
    if (!archiveOnPath(toPath(model)).empty()) {
        // What is unpacked must be removed again, even after Ctrl+C.
        deferInterruptions();
    }
    return Document::open(toPath(model), toPath(weights));
}

CLI::Option* addPathOption(CLI::App& command, const char* name, std::string& path, const char* argument,
                           const char* help)
{
    return command.add_option(name, path, help)
        ->type_name(argument)
        ->check(complaintIfEmpty)
        ->transform(withHomeFolder);
}

CLI::Option* addDestinationOptions(CLI::App& command, CommandOptions& options)
{
    CLI::Option* destination = addPathOption(command, "-o,--output", options.destination, "DEST",
                                             "A folder, or a program file such as cut.pdmodel or cut.onnx");
    command.add_flag("--force", options.force, "Replace the model that is there");
    command.add_flag("--program-only", options.programOnly, "Save no weights, for when they are damaged or incomplete");
    return destination;
}

void addEditAndRecipeOptions(CLI::App& command, CommandOptions& options)
{
    addEditOptions(command, options.request);
    addPathOption(command, "--save-recipe", options.savedRecipe, "FILE", "Save the cut and the edits, for --recipe")
        ->group("Edits");
}

} // namespace shears::app
