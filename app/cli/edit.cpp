#include "app/cli/checking.h"
#include "app/cli/saving.h"

namespace shears::app {
namespace {

constexpr const char* editExamples = R"(Examples:
  Fix an input's shape, for a converter that cannot take shape arithmetic:
    shears-cli edit inference.json --shape x=1,3,640,640 --fold-shapes -o fixed/
  Rename an output, and change a threshold:
    shears-cli edit detector/ --rename multiclass_nms3_0.tmp_0=boxes --set multiclass_nms3.nms_threshold=0.4 -o new/)";

constexpr const char* convertExamples = R"(Examples:
  Save a model as ONNX, and prove it in ONNX Runtime:
    shears-cli convert detector/ --check -o detector.onnx
  Turn a Paddle 3 export into files that Lite and OpenVINO read:
    shears-cli convert inference.json --to legacy -o legacy/
  Join the scattered weights of an old model into one file:
    shears-cli convert fluid/ --to legacy -o model.pdmodel)";

Result<Answer> edit(const Document& opened, const CommandOptions& options)
{
    Diagnostics warnings = opened.warnings();
    auto draft = resolveDraft(opened, options.request, warnings);
    SHEARS_TRY(draft);
    if (draft->request.cuts()) {
        warnings.push_back(
            {.code = "cut-left-out",
             .sentence =
                 "The recipe's cut is left out, since this command prunes nothing; 'shears-cli prune' makes it."});
    }
    return saveWhole(*draft, options, std::move(warnings));
}

Result<Answer> convert(const Document& opened, const CommandOptions& options)
{
    if (options.request.format.empty()) {
        return fail("Name the format with --to onnx or --to legacy; see 'shears-cli convert --help'.");
    }
    return edit(opened, options);
}

} // namespace

void addEditCommand(Commands& commands)
{
    CLI::App& command =
        commands.add("edit", "Fix shapes, rename, reorder or change attributes, and prune nothing", editExamples, edit);
    addDestinationOptions(command, commands.options());
    addCheckOptions(command, commands.options());
    addEditAndRecipeOptions(command, commands.options());
}

void addConvertCommand(Commands& commands)
{
    CLI::App& command =
        commands.add("convert", "Save a Paddle model as ONNX, or a Paddle 3 model as legacy", convertExamples, convert);
    addDestinationOptions(command, commands.options())->required();
    addCheckOptions(command, commands.options());
    addEditAndRecipeOptions(command, commands.options());
}

} // namespace shears::app
