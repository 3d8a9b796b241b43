#include "app/options/model_options.h"

#include "app/options/cli11_versions.h"
#include "core/base/text.h"
#include "core/convert/converter.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace shears::app {
namespace {

using Flag = RequestText::Flag;

struct FlagAdder {
    CLI::App& command;
    RequestText& request;
    std::string group;

    void operator()(const char* name, Flag flag, const char* argument, const char* help) const
    {
        // Called as each one is parsed, because the order across different flags counts.
        const auto note = [&flags = request.flags, flag](const std::string& text) { flags.emplace_back(flag, text); };
        command.add_option_function<std::string>(name, note, help)
            ->type_name(argument)
            ->trigger_on_parse()
            ->group(group);
    }
};

} // namespace

std::string complaintIfEmpty(const std::string& text)
{
    return text.empty() ? "it is empty" : "";
}

std::string withHomeFolder(const std::string& path)
{
    return toUtf8(typedPath(path));
}

CLI::Option* addModelOptions(CLI::App& command, ModelOptions& options)
{
    command
        .add_option("--weights", options.weights,
                    "A weights file, or a folder of them, instead of those beside the program")
        ->type_name("PATH")
        ->check(complaintIfEmpty)
        ->transform(withHomeFolder);
    return command.add_option("MODEL", options.model, "A program, a file beside it, its folder, or a .tar or .zip")
        ->type_name("")
        ->transform(withHomeFolder);
}

void addRequestOptions(CLI::App& command, RequestText& request)
{
    const std::string group = "The cut (with no target, the model's own outputs)";
    const FlagAdder add{command, request, group};
    add("--feed", Flag::Feed, "VAR", "Make a value an input. VAR is a name, NAME@B:I (what op B:I writes) or %ID");
    add("--target", Flag::Target, "VAR", "Make a value an output");
    add("--feed-matching", Flag::FeedMatching, "REGEX", "Feed every name of block 0 in which REGEX is found");
    add("--target-matching", Flag::TargetMatching, "REGEX", "Target every such name");
    add("--before", Flag::Before, "OP",
        "Target what an op reads. OP is B:I (block and position), or a type that one op has");
    add("--target-op", Flag::TargetOp, "OP", "Keep an op, and target its results");
    add("--start-at", Flag::StartAt, "OP", "Feed what an op reads");
    add("--split-after", Flag::SplitAfter, "OP", "Target every computed value that crosses the place after an op");
    add("--suggest", Flag::Suggest, "NAME",
        "Add a suggested cut: no-post-processing, boxes-from-image, backbone, features or forward");
    add("--dtype", Flag::DType, "VAR=TYPE", "The element type of a feed, such as float32");
    add("--shape", Flag::Shape, "VAR=SIZES", "The shape of a feed or of an input, such as 1,3,-1,-1");
    command.add_flag("--keep-outputs", request.keepOutputs, "Put the model's own outputs before the targets")
        ->group(group);
    command.add_flag("--for-inference", request.forInference, "First drop backward and optimizer ops, and set is_test")
        ->group(group);
    const auto setRules = [&request](const std::string& name) {
        request.rules = name == "paddle" ? Rules::Paddle : Rules::Safe;
    };
    command
        .add_option_function<std::string>("--rules", setRules, "safe (the default), or exactly as Paddle's own pruning")
        ->check(CLI::IsMember({"safe", "paddle"}).description(""))
        ->type_name("safe|paddle")
        ->group(group);
}

void addEditOptions(CLI::App& command, RequestText& request)
{
    const std::string group = "Edits";
    const FlagAdder add{command, request, group};
    if (command.get_option_no_throw("--shape") == nullptr) {
        add("--shape", Flag::Shape, "VAR=SIZES",
            "Fix or free the sizes of an input, such as 1,3,640,640 or -1,3,224,224");
    }
    add("--rename", Flag::Rename, "OLD=NEW", "Rename an input, an output, a weight or any other variable");
    add("--set", Flag::Set, "OP.ATTR=JSON", "Change an attribute, which keeps its type, or add one");
    add("--freeze", Flag::Freeze, "VAR=VALUE",
        "Make an input, or any other value, a constant. VALUE is JSON or an .npy");
    add("--set-weight", Flag::SetWeight, "NAME=VALUE", "Give a weight or a constant other contents");
    add("--bypass", Flag::Bypass, "OP", "Give the readers of an op's result its operand instead");
    add("--metadata", Flag::Metadata, "KEY=TEXT", "Set an entry of an ONNX model's metadata. KEY=@FILE reads the text");
    add("--input-order", Flag::InputOrder, "VAR", "Put an input first, or after those named so far");
    add("--output-order", Flag::OutputOrder, "VAR", "The same for an output");
    command.add_flag("--fold-shapes", request.foldsShapes, "Replace shape arithmetic by constants")->group(group);
    command
        .add_flag("--simplify", request.simplifies,
                  "Fold all constants, drop copies, and merge norms into convolutions")
        ->group(group);
    command
        .add_flag("--drop-quantisation,--drop-quantization", request.dropsQuantisation, "Remove simulated quantisation")
        ->group(group);
    command
        .add_option_function<std::string>(
            "--to", [&request](const std::string& format) { request.format = lowerCase(format); },
            "Save a Paddle model as ONNX, or a Paddle 3 model in the older format")
        ->check(CLI::IsMember({"legacy", "onnx"}, CLI::ignore_case).description(""))
        ->type_name("onnx|legacy")
        ->group(group);
    command.add_option("--opset", request.opset, "For ONNX; by default the lowest from 13 on that expresses the model")
        ->check(CLI::Range(firstOpset, lastOpset).description(""))
        ->type_name("N")
        ->group(group);
    command.add_option("--adapt", request.adaptsTo, "Rewrite the uses that a back end fails on, changing no value")
        ->type_name("BACKEND")
        ->check(complaintIfEmpty)
        ->group(group);
    command.add_option("--recipe", request.recipe, "Start from a saved cut and its edits, even of another export")
        ->type_name("FILE")
        ->check(complaintIfEmpty)
        ->group(group);
}

std::optional<int> parseArguments(CLI::App& program, int argc, char** argv)
{
    keepHelpAsWritten(program);
    // On Windows a leading slash would begin a flag, but many an ONNX variable begins so.
    program.allow_windows_style_options(false);
    for (CLI::App* command : program.get_subcommands(nullptr)) {
        command->allow_windows_style_options(false);
    }
    // CLI11 wants the last first. It would take the sign of -o=FILE for the start of the name.
    std::vector<std::string> arguments(std::reverse_iterator(argv + argc),
                                       std::reverse_iterator(argv + std::min(argc, 1)));
    for (std::string& argument : arguments) {
        if (argument.starts_with("-o=")) {
            argument.replace(0, 2, "--output");
        }
    }
    try {
        program.parse(arguments);
    } catch (const CLI::Success& answered) {
        return program.exit(answered);
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> commands = program.get_subcommands();
        const std::string command = program.get_name() + (commands.empty() ? "" : " " + commands.front()->get_name());
        return reportError(program.get_name(), {fmt::format("{}; see '{} --help'.", error.what(), command)});
    }
    return std::nullopt;
}

std::string withRemedy(const Error& error)
{
    static const std::map<std::string_view, std::string_view> remedies{
        {code::badWeight, "add --program-only to save the program without weights"},
        {code::bakedAttribute, "add --set '{0}'"},
        {code::bakedConstant, "add --set-weight '{0}'"},
        {code::notAWeight, "use --freeze for any other value"},
        {code::exists, "choose another destination, or replace it with --force"},
        {code::inputStillNeeded, "'shears-cli why' shows what needs an input"},
        {code::needsConversion, "add --to legacy"},
        {"no-dictionary", "give that with --labels FILE"},
        {code::noPaddleRules, "leave out --rules paddle"},
        {code::notAFeed, "add --feed {0}"},
        {code::unknownRank, "add --shape {0}=SIZES"},
        {code::unknownType, "add --dtype {0}=TYPE and --shape {0}=SIZES"},
        {code::weightsAreListed, "leave out --weights"}};
    const auto remedy = remedies.find(error.code);
    if (remedy == remedies.end()) {
        return error.message;
    }
    return fmt::format("{}; {}.", error.message.substr(0, error.message.size() - 1),
                       fmt::format(fmt::runtime(remedy->second), error.variable));
}

int reportError(std::string_view program, const Error& error)
{
    fmt::print(stderr, "{}: {}\n", program, printable(withRemedy(error)));
    return error.code == code::noSuggestion ? exitNo : exitError;
}

} // namespace shears::app
