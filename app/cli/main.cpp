#include "app/cli/commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdlib>
#include <map>

namespace {

using namespace shears;
using namespace shears::app;

constexpr const char* programName = "shears-cli";

constexpr const char* overview = R"(Examples:
  shears-cli info detector/
  shears-cli prune detector/ --before multiclass_nms3 -o detector-cut/
  shears-cli why detector/ scale_factor --before multiclass_nms3

Each command has its own --help. Exit codes: 0 done, 2 something is wrong.)";

constexpr const char* infoExamples = R"(Examples:
  shears-cli info inference.pdmodel
  shears-cli info inference.json --json)";

constexpr const char* pruneExamples = R"(Examples:
  Cut the NMS off a detector:
    shears-cli prune detector/ --before multiclass_nms3 -o detector-cut/
  Keep the part between two variables:
    shears-cli prune model.pdmodel --feed relu_3.tmp_0 --target softmax_0.tmp_0 -o head.pdmodel
  Feed a Paddle 3 value by its id, and only look at what that would keep:
    shears-cli prune inference.json --feed %1077 --json
  Cut the embedding tables away:
    shears-cli prune ctr/ --feed-matching '^embedding_\d+\.tmp_0$' -o ctr-dense/
  Make a training program fit for inference:
    shears-cli prune main_program --for-inference --target ctr.tmp_0 -o inference.pdmodel)";

constexpr const char* whyExamples = R"(Examples:
  shears-cli why detector/ scale_factor --before multiclass_nms3
  shears-cli why inference.json x --feed %1077 --json)";

int run(int argc, char** argv)
{
    CLI::App program("Look into PaddlePaddle models, and cut them.", programName);
    program.set_version_flag("--version", fmt::format("{} {}", programName, SHEARS_VERSION));
    program.footer(overview);
    program.require_subcommand(0, 1);

    CommandOptions options;
    std::map<const CLI::App*, decltype(&info)> commands;
    const auto addCommand = [&](const char* name, decltype(&info) command, const char* summary, const char* examples) {
        CLI::App* added = program.add_subcommand(name, summary)->footer(examples);
        addModelOptions(*added, options)->required();
        added->add_flag("--json", options.json, "Print one JSON object instead of a report");
        commands[added] = command;
        return added;
    };
    addCommand("info", info, "Show a model's format, blocks, inputs, outputs and weights", infoExamples);

    CLI::App* pruning = addCommand("prune", prune, "Work out a cut, and with -o save it", pruneExamples);
    pruning->add_option("-o,--output", options.destination, "A folder, or a .pdmodel or .json file")
        ->type_name("DEST")
        ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
    pruning->add_flag("--force", options.force, "Replace files that exist");
    addRequestOptions(*pruning, options.request);

    CLI::App* asking = addCommand("why", why, "Show why a cut still needs a variable", whyExamples);
    asking->add_option("VAR", options.variable, "The variable to ask about")->required()->type_name("");
    addRequestOptions(*asking, options.request);

    if (const auto exitCode = parseArguments(program, argc, argv)) {
        return *exitCode;
    }
    if (program.get_subcommands().empty()) {
        return reportError(programName, {"Name a command: info, prune or why; see 'shears-cli --help'."});
    }
    const auto document = Document::open(toPath(options.model), toPath(options.weights));
    const auto text = document.and_then(
        [&](const auto& opened) { return commands[program.get_subcommands().front()](*opened, options); });
    if (!text) {
        return reportError(programName, text.error());
    }
    if (std::fwrite(text->data(), 1, text->size(), stdout) != text->size() || std::fflush(stdout) != 0) {
        return reportError(programName, {"Cannot write to the standard output."});
    }
    // Freeing a large program op by op takes a tenth as long as reading it did.
    std::_Exit(exitDone);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return run(argc, argv);
    } catch (const std::bad_alloc&) {
        return reportError(programName, {"There is not enough memory for this model."});
    }
}
