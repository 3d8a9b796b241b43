#include "app/cli/commands.h"
#include "app/manual/generate.h"
#include "core/backends/backend.h"
#include "core/platform/system.h"
#include "core/platform/temporary_folder.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdlib>
#include <set>

namespace {

using namespace shears;
using namespace shears::app;

constexpr const char* programName = "shears-cli";

constexpr const char* overview = R"(Examples:
  shears-cli info detector/
  shears-cli prune detector/ --before multiclass_nms3 -o detector-cut/
  shears-cli why detector/ scale_factor --before multiclass_nms3
  shears-cli run detector.tar --picture photo.jpg --draw boxes.png
  shears-cli run detector/ --inputs in.npz --target relu_3.tmp_0 -o out.npz
  shears-cli support detector/ --backend lite:arm
  shears-cli edit inference.json --shape x=1,3,640,640 --to legacy -o fixed/

Each command has its own --help. Exit codes: 0 done, 1 the answer is no, 2 something is wrong.)";

std::vector<std::string> backendNames()
{
    std::set<std::string> names;
    for (const backends::Backend& backend : backends::builtInBackends()) {
        names.insert({backend.name(), backend.argument});
    }
    return {names.begin(), names.end()};
}

/// Unlike a plain write, fmt shows UTF-8 on a Windows console whatever its code page.
bool printAnswer(const std::string& text)
{
    try {
        fmt::print("{}", text);
    } catch (const std::system_error&) {
        return false;
    }
    return std::fflush(stdout) == 0;
}

int dispatch(int argc, char** argv)
{
    CLI::App program("Look into PaddlePaddle models, cut them and run them.", programName);
    program.set_version_flag("--version", fmt::format("{} {}", programName, SHEARS_VERSION));
    program.footer(overview);
    program.require_subcommand(0, 1);
    addGenerateOption(program, {{"BACKEND", backendNames}});

    Commands commands(program);
    addInfoCommand(commands);
    addPruneCommand(commands);
    addWhyCommand(commands);
    addRunCommand(commands);
    addSupportCommand(commands);
    addEditCommand(commands);
    addConvertCommand(commands);
    addDiffCommand(commands);

    if (const auto exitCode = parseArguments(program, argc, argv)) {
        return *exitCode;
    }
    const auto answer = commands.runChosen();
    if (!answer) {
        return reportError(programName, answer.error());
    }
    if (!printAnswer(answer->text)) {
        return reportError(programName, {"Cannot write to the standard output."});
    }
    // Freeing a large program op by op takes a tenth as long as reading it did.
    TemporaryFolder::removeAll();
    std::_Exit(answer->exitCode);
}

} // namespace

int main(int argc, char** argv)
{
    makeArgumentsUtf8(argc, argv);
    allowLongPaths();
    try {
        return dispatch(argc, argv);
    } catch (const std::bad_alloc&) {
        return reportError(programName, {"There is not enough memory for this model."});
    } catch (const std::exception& error) {
        return reportError(programName, {fmt::format("Shears failed unexpectedly: {}.", error.what())});
    }
}
