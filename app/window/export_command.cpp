#include "app/window/export_command.h"

#include "app/options/cli11_versions.h"
#include "core/base/text.h"
#include "core/jobs/export/save.h"
#include "core/platform/system.h"
#include "ui/base/timing.h"
#include "ui/canvas/picture_export.h"

namespace shears::app {

CLI::Option* addPictureOptions(CLI::App& program, PictureOptions& options)
{
    const std::string group = "A picture instead of a window";
    CLI::Option* file = program.add_option("--export", options.file, "Write a .svg, .png, .pdf or .dot file, and exit");
    file->type_name("FILE")->group(group);
    const auto flag = [&](const char* name, bool& value, const char* help) {
        return program.add_flag(name, value, help)->needs(file)->group(group);
    };
    program.add_option("--block", options.block, "The block to draw (0 by default)")
        ->type_name("B")
        ->needs(file)
        ->group(group);
    flag("--block-graph", options.ofBlockGraph, "Draw the graph of blocks");
    const std::map<std::string, diagram::Level> levels{{"architecture", diagram::Level::Architecture},
                                                       {"layers", diagram::Level::Layers},
                                                       {"ops", diagram::Level::Ops}};
    CLI::Option* level = program.add_option_function<std::string>(
        "--level", [&options, levels](const std::string& name) { options.level = levels.at(name); },
        "What a card stands for. By default it is as the window opens");
    level->check(CLI::IsMember(levels).description(""))
        ->type_name("architecture|layers|ops")
        ->needs(file)
        ->group(group);
    const auto shorthand = [&](const char* name, diagram::Level meant, const char* help) {
        return program.add_flag_callback(
                          name, [&options, meant] { options.level = meant; }, help)
            ->needs(file)
            ->excludes(level)
            ->group(group);
    };
    CLI::Option* folded = shorthand("--fold", diagram::Level::Architecture, "The same as --level architecture");
    shorthand("--no-fold", diagram::Level::Ops, "The same as --level ops")->excludes(folded);
    flag("--left-to-right", options.isLeftToRight, "Instead of top-down");
    flag("--only-kept", options.onlyKept, "Leave out what the cut removes, instead of fading it");
    flag("--dark", options.isDark, "In the dark theme");
    flag("--force", options.force, "Replace the file if it exists");
    return file;
}

Status exportCommand(const ui::Loaded& loaded, const PictureOptions& options, const layout::BandSolver& solver)
{
    const Document& document = *loaded.document;
    const Program& program = document.program();
    const Path file = typedPath(options.file);
    SHEARS_TRY(ui::checkPictureFormat(file));
    // Nothing is lost with an empty file, such as a script's temporary one.
    const bool replace = options.force || stampOf(file).map(&FileStamp::size) == 0U;
    SHEARS_TRY(checkWritable(document, file, replace));
    diagram::Framing framing{.block = BlockId(options.block)};
    if (!program.blocks.contains(framing.block)) {
        return tl::unexpected(document.inFile({fmt::format("there is no block {}: the program has {}", options.block,
                                                           counted(program.blocks.size(), "block"))}));
    }
    framing.direction = options.isLeftToRight ? layout::Direction::LeftToRight : layout::Direction::TopDown;
    framing.unfolding = diagram::unfoldingAt(options.level.value_or(diagram::firstLevelOf(document, *loaded.folds)),
                                             program, *loaded.folds);
    if (framing.unfolding.level == diagram::Level::Architecture) {
        framing.figures = std::make_shared<const Figures>(countFigures(document, *loaded.folds));
    }
    diagram::Marks marks;
    if (loaded.request.cuts()) {
        // Loading has shown that the request can be planned.
        const auto plan = std::make_shared<const Plan>(document.plan(loaded.request).value());
        marks = diagram::Marks(document, *loaded.folds, plan, loaded.request);
        framing.onlyKept = options.onlyKept ? plan : nullptr;
    }
    const auto picture =
        ui::completePicture(options.ofBlockGraph ? diagram::diagramOfBlocks(loaded.document, framing.onlyKept.get())
                                                 : diagram::diagramOfOps(loaded.document, loaded.folds, framing),
                            solver);
    ui::logTiming("layout-done", millisecondsSinceStart());
    return ui::exportPicture(*picture, marks, options.isDark ? ui::darkTheme() : ui::lightTheme(), std::nullopt, file,
                             replace);
}

} // namespace shears::app
