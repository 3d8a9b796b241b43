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
  shears-cli run detector/ --inputs in.npz --target relu_3.tmp_0 -o out.npz

Each command has its own --help. Exit codes: 0 done, 1 a check did not pass, 2 something is wrong.)";

constexpr const char* infoExamples = R"(Examples:
  shears-cli info inference.pdmodel
  shears-cli info inference.json --json)";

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
  Make a training program fit for inference:
    shears-cli prune main_program --for-inference --target ctr.tmp_0 -o inference.pdmodel)";

constexpr const char* whyExamples = R"(Examples:
  shears-cli why detector/ scale_factor --before multiclass_nms3
  shears-cli why inference.json x --feed %1077 --json)";

constexpr const char* runExamples = R"(Examples:
  Save an inner tensor, for inputs written with numpy.savez("in.npz", image=array):
    shears-cli run detector/ --inputs in.npz --target relu_3.tmp_0 -o out.npz
  Time a model on made-up inputs:
    shears-cli run detector/ --shape image=1,3,640,640 --feed image --repeat 20 --threads 4)";

std::string checkNotEmpty(const std::string& text)
{
    return text.empty() ? "it is empty" : "";
}

int dispatch(int argc, char** argv)
{
    CLI::App program("Look into PaddlePaddle models, cut them and run them.", programName);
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
        ->check(checkNotEmpty);
    pruning->add_flag("--force", options.force, "Replace files that exist");
    CLI::Option* checks =
        pruning->add_flag("--check", options.checks, "Run the original and the saved cut, and compare them first");
    pruning->add_option("--inputs", options.inputs, "The original's inputs for the check, instead of seeded data")
        ->type_name("IN.npz")
        ->check(checkNotEmpty)
        ->needs(checks);
    addRequestOptions(*pruning, options.request);

    CLI::App* asking = addCommand("why", why, "Show why a cut still needs a variable", whyExamples);
    asking->add_option("VAR", options.variable, "The variable to ask about")->required()->type_name("");
    addRequestOptions(*asking, options.request);

    constexpr int mostThreads = 256;
    constexpr int mostRepeats = 1'000'000;
    CLI::App* running = addCommand("run", runModel, "Compute a model's outputs, or any of its variables", runExamples);
    running->add_option("--inputs", options.inputs, "An array for each input; without it, seeded data")
        ->type_name("IN.npz")
        ->check(checkNotEmpty);
    running->add_option("-o,--output", options.destination, "Save the outputs")
        ->type_name("OUT.npz")
        ->check(checkNotEmpty);
    running->add_flag("--force", options.force, "Replace the file if it exists");
    running->add_option("--threads", options.threads, "By default, one for each core")
        ->type_name("N")
        ->check(CLI::Range(1, mostThreads).description(""));
    running->add_option("--repeat", options.repeats, "Run this often, and report the median time")
        ->type_name("N")
        ->check(CLI::Range(1, mostRepeats).description(""));
    addRequestOptions(*running, options.request);

    if (const auto exitCode = parseArguments(program, argc, argv)) {
        return *exitCode;
    }
    if (program.get_subcommands().empty()) {
        return reportError(programName, {"Name a command: info, prune, why or run; see 'shears-cli --help'."});
    }
    const auto document = Document::open(toPath(options.model), toPath(options.weights));
    const auto answer = document.and_then(
        [&](const auto& opened) { return commands[program.get_subcommands().front()](*opened, options); });
    if (!answer) {
        return reportError(programName, answer.error());
    }
    const std::string& text = answer->text;
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        return reportError(programName, {"Cannot write to the standard output."});
    }
    // Freeing a large program op by op takes a tenth as long as reading it did.
    std::_Exit(answer->exitCode);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return dispatch(argc, argv);
    } catch (const std::bad_alloc&) {
        return reportError(programName, {"There is not enough memory for this model."});
    } catch (const std::exception& error) {
        return reportError(programName, {fmt::format("Shears failed unexpectedly: {}.", error.what())});
    }
}
