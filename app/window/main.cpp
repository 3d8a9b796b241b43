#include "app/manual/generate.h"
#include "app/window/export_command.h"
#include "core/platform/system.h"
#include "core/platform/temporary_folder.h"
#include "ui/base/language.h"
#include "ui/base/settings.h"
#include "ui/pictures/own_fonts.h"
#include "ui/pictures/windowless.h"
#include "ui/theme/theme.h"
#include "ui/window/main_window.h"
#include "ui/workers/graphviz_pool.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <QApplication>

#include <csignal>
#include <thread>

namespace {

using namespace shears;
using namespace shears::app;

constexpr const char* programName = "shears";

constexpr const char* examples = R"(Examples:
  shears detector/
  shears detector/ --suggest no-post-processing
  shears inference.json --export graph.svg --level ops
  shears inference.pdmodel --export loop.png --block 1)";

/// As it starts, Qt complains if there is no runtime folder, as under `sudo` or in a container. Shears needs none.
void hideRuntimeFolderWarning()
{
    static const QtMessageHandler print =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (!message.startsWith("QStandardPaths:")) {
                print(type, context, message);
            }
        });
}

/// Ctrl+C, or the end of a desktop session, would leave behind what was unpacked from an archive. A signal handler may
/// not remove files, so a thread does, which also works while the window is busy.
void tidyUpIfInterrupted()
{
    deferInterruptions();
    std::thread([] {
        while (!wasInterrupted()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(200));
        }
        TemporaryFolder::removeAll();
        std::signal(SIGTERM, SIG_DFL);
        std::raise(SIGTERM);
    }).detach();
}

int showWindows(const ModelOptions& options, std::span<const std::string> others,
                const std::shared_future<Result<ui::Loaded>>& loading, const layout::BandSolver& solver)
{
    auto* window = new ui::MainWindow(solver);
    window->setAttribute(Qt::WA_DeleteOnClose);
    if (loading.valid()) {
        QObject::connect(
            window, &ui::MainWindow::openFailed, window,
            [](const QString& message) { reportError(programName, {message.toStdString()}); },
            Qt::SingleShotConnection);
        window->open(toPath(options.model), loading);
    }
    window->show();
    for (const std::string& other : others) {
        window = &window->openInNewWindow({typedPath(other)});
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    makeArgumentsUtf8(argc, argv);
    allowLongPaths();
    attachToConsole();
    CLI::App program("See a PaddlePaddle model, cut it and run it.", programName);
    program.set_version_flag("--version", fmt::format("{} {}", programName, SHEARS_VERSION));
    program.footer(examples);
    addGenerateOption(program);
    ModelOptions options;
    PictureOptions picture;
    CLI::Option* model = addModelOptions(program, options);
    std::vector<std::string> others;
    program.add_option("OTHERS", others, "More models, each for a window of its own")->type_name("");
    addRequestOptions(program, options.request);
    addEditOptions(program, options.request);
    addPictureOptions(program, picture)->needs(model);
    if (const auto exitCode = parseArguments(program, argc, argv)) {
        return *exitCode;
    }
    const bool exports = program.count("--export") > 0;
    if (options.model.empty() && (exports || !options.request.flags.empty())) {
        return reportError(programName, {"Name the model to open; see 'shears --help'."});
    }
    if (!others.empty() && program.parse_order().size() > 1 + others.size()) {
        return reportError(programName, {"Flags apply to one model. Name only one, or leave the flags out."});
    }
    if (exports) {
        ui::drawWithoutDisplay();
    } else if (!hasDisplay() && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return reportError(programName, {"There is no display for a window; use --export, or shears-cli."});
    }

    // Input methods use D-Bus, which would abort where the machine has no id, as in many containers.
    qputenv("DBUS_FATAL_WARNINGS", "0");

    QApplication::setOrganizationName("Shears");
    QApplication::setApplicationName("Shears");
    ui::applyLanguage(exports ? "en" : ui::settings::language.get());

    tidyUpIfInterrupted();
    // The model is read while Qt starts.
    std::shared_future<Result<ui::Loaded>> loading;
    if (!options.model.empty()) {
        loading = std::async(std::launch::async, ui::load,
                             ui::Source{toPath(options.model), toPath(options.weights), options.request});
    }
    hideRuntimeFolderWarning();
    // Our own arguments are not for Qt to read: a variable could be called "-style".
    int qtArgc = 1;
    const QApplication application(qtArgc, argv);
    QApplication::setApplicationVersion(SHEARS_VERSION);
    ui::GraphvizPool pool;
    pool.warmUp();
    ui::loadOwnFonts();
    ui::applyTheme(exports ? "light" : ui::settings::theme.get());
    if (!exports) {
        return showWindows(options, others, std::exchange(loading, {}), pool.solver());
    }
    const Status written =
        loading.get().and_then([&](const ui::Loaded& loaded) { return exportCommand(loaded, picture, pool.solver()); });
    return written ? exitDone : reportError(programName, written.error());
}
