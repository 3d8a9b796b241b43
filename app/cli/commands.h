#pragma once

#include "app/options/cli11_versions.h"
#include "app/options/model_options.h"
#include "core/tensor/tensor.h"

// Each command returns what to print, so that nothing is printed if it fails.

namespace shears::app {

struct CommandOptions : ModelOptions {
    bool json = false;
    bool summarises = false;
    std::string destination;
    bool force = false;
    bool programOnly = false;
    std::string variable;
    std::vector<std::string> inputs;
    bool checks = false;
    int threads = 0;
    int repeats = 1;
    std::string backend;
    std::size_t leastOps = 1;
    bool wantsReport = false;
    std::string savedRecipe;
    std::string tail;
    std::optional<std::uint32_t> block;
};

struct Answer {
    std::string text;
    int exitCode = exitDone;
};

/// The subcommands, and the options that they share.
class Commands {
public:
    using Action = std::function<Result<Answer>(const Document& document, const CommandOptions& options)>;

    explicit Commands(CLI::App& program) : m_program(&program) {}

    /// The new command takes MODEL, `--weights` and `--json`.
    CLI::App& add(const char* name, const char* summary, const char* examples, Action action);
    CommandOptions& options() { return m_options; }

    /// Opens MODEL for the command that the parsed arguments name.
    Result<Answer> runChosen();

private:
    CLI::App* m_program;
    CommandOptions m_options;
    std::vector<std::pair<const CLI::App*, Action>> m_actions;
    /// Kept, since the process ends sooner than a large program is freed.
    std::shared_ptr<const Document> m_document;
};

void addInfoCommand(Commands& commands);
void addPruneCommand(Commands& commands);
void addWhyCommand(Commands& commands);
void addRunCommand(Commands& commands);
void addSupportCommand(Commands& commands);
void addEditCommand(Commands& commands);
void addConvertCommand(Commands& commands);
void addDiffCommand(Commands& commands);

/// Opens a model by the paths that were typed.
Result<std::shared_ptr<const Document>> openDocument(const std::string& model, const std::string& weights);

/// An option that refuses empty text.
CLI::Option* addPathOption(CLI::App& command, const char* name, std::string& path, const char* argument,
                           const char* help);
/// `-o DEST`, which it returns, `--force` and `--program-only`.
CLI::Option* addDestinationOptions(CLI::App& command, CommandOptions& options);

/// The edits, and `--save-recipe`.
void addEditAndRecipeOptions(CLI::App& command, CommandOptions& options);

} // namespace shears::app
