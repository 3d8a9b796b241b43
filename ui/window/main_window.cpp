#include "ui/window/main_window.h"

#include "core/formats/packed_models.h"
#include "ui/base/qt_text.h"
#include "ui/base/settings.h"
#include "ui/theme/icons.h"
#include "ui/window/focus_moves.h"
#include "ui/window/help.h"
#include "ui/window/model_page.h"
#include "ui/window/search_box.h"
#include "ui/window/source_watcher.h"
#include "ui/window/welcome_page.h"

#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>

namespace shears::ui {

MainWindow::MainWindow(layout::BandSolver solver) : m_solver(std::move(solver))
{
    setWindowTitle("Shears");
    setWindowIcon(icon("shears"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCentralWidget(m_pages);
    statusBar()->setSizeGripEnabled(false);
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->addWidget(m_summary, 1);
    statusBar()->addPermanentWidget(m_busy);
    if (!restoreGeometry(settings::windowGeometry.get())) {
        resize(QSize(1500, 940).boundedTo(screen()->availableSize()));
    }

    connectCommands();
    m_busy->watch(m_loading, tr("Opening"));

    // The welcome page is made only if it will be seen, which a model named at the start spares.
    const auto welcomeIfIdle = [this] {
        if (m_page == nullptr && !m_loading.isRunning()) {
            m_summary->clear();
            m_pages->setCurrentWidget(&welcome());
        }
    };
    connect(&m_loading, &Job::runningChanged, this, welcomeIfIdle);
    QMetaObject::invokeMethod(this, welcomeIfIdle, Qt::QueuedConnection);
}

MainWindow::~MainWindow()
{
    delete m_page;
}

void MainWindow::connectCommands()
{
    connect(m_commands.open, &QAction::triggered, this, [this] { browse(false); });
    connect(m_commands.openFolder, &QAction::triggered, this, [this] { browse(true); });
    connect(m_commands.openExample, &QAction::triggered, this, [this] { open({}); });
    connect(m_commands.recent, &QMenu::aboutToShow, this, &MainWindow::fillRecentMenu);
    connect(m_commands.reload, &QAction::triggered, this, &MainWindow::reload);
    connect(m_commands.close, &QAction::triggered, this, &QWidget::close);
    connect(m_commands.help, &QAction::triggered, this, [this] { showMouseAndKeys(this); });
    connect(m_commands.legend, &QAction::triggered, this, [this] { showLegend(this); });
    connect(m_commands.about, &QAction::triggered, this, [this] { showAbout(this); });
    connect(m_commands.nextPanel, &QAction::triggered, this, [this] { focusNextPanel(*this, true); });
    connect(m_commands.previousPanel, &QAction::triggered, this, [this] { focusNextPanel(*this, false); });
    connect(m_commands.contextMenu, &QAction::triggered, this, openMenuAtFocus);
}

bool MainWindow::focusNextPrevChild(bool isNext)
{
    return focusNextControl(*this, isNext);
}

void MainWindow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::LanguageChange) {
        QMetaObject::invokeMethod(this, &MainWindow::followLanguage, Qt::QueuedConnection);
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::followLanguage()
{
    if (m_language == language()) {
        return;
    }
    for (QDialog* dialog : findChildren<QDialog*>()) {
        if (dialog->isVisible() && dialog->isModal()) {
            // The language was chosen in another window. This dialog would end with its page, and it may be saving.
            connect(dialog, &QDialog::finished, this, &MainWindow::followLanguage, Qt::QueuedConnection);
            return;
        }
        dialog->close();
    }
    m_language = language();
    const std::shared_ptr<OpenModel> model = m_page != nullptr ? m_page->model() : nullptr;
    const QString query = m_commands.search->text();
    delete std::exchange(m_page, nullptr);
    delete std::exchange(m_welcome, nullptr);
    m_commands.removeFrom(*this);
    m_commands = Commands(*this);
    connectCommands();
    m_docks.label(*m_commands.panels);
    delete std::exchange(m_busy, new BusyIndicator(this));
    statusBar()->addPermanentWidget(m_busy);
    m_busy->watch(m_loading, tr("Opening"));
    if (model) {
        showPage(model);
        model->workspace.cut.followLanguage();
        m_commands.search->setText(query);
    } else if (!m_loading.isRunning()) {
        m_pages->setCurrentWidget(&welcome());
    }
}

WelcomePage& MainWindow::welcome()
{
    if (m_welcome == nullptr) {
        m_welcome = new WelcomePage(m_commands, this);
        m_pages->addWidget(m_welcome);
        connect(m_welcome, &WelcomePage::picked, this, [this](const Path& path) { open({path}); });
    }
    return *m_welcome;
}

void MainWindow::browse(bool forFolder)
{
    const std::vector<Path> recent = recentModels();
    const Path archive = recent.empty() ? Path() : archiveOnPath(recent.front());
    const QString start =
        recent.empty() ? QString() : pathText((archive.empty() ? recent.front().parent_path() : archive).parent_path());
    const QString filter = tr("Models (*.pdmodel *.onnx *.json *.pdiparams __model__ model *.pbtxt *.prototxt *.tar "
                              "*.tar.gz *.tgz *.zip);;All files (*)");
    const QString picked = forFolder ? QFileDialog::getExistingDirectory(this, tr("Open a model's folder"), start)
                                     : QFileDialog::getOpenFileName(this, tr("Open a model"), start, filter);
    if (!picked.isEmpty()) {
        open({pathOf(picked)});
    }
}

void MainWindow::fillRecentMenu()
{
    m_commands.recent->clear();
    for (const Path& path : recentModels()) {
        m_commands.recent->addAction(asLabel(shown(toUtf8(path))), this, [this, path] { open({path}); });
    }
    if (m_commands.recent->isEmpty()) {
        m_commands.recent->addAction(tr("None yet"))->setEnabled(false);
    }
}

void MainWindow::open(const Source& source)
{
    if (m_page == nullptr && !m_loading.isRunning()) {
        startLoading(source.model, [source] { return load(source); });
    } else {
        openInNewWindow(source);
    }
}

MainWindow& MainWindow::openInNewWindow(const Source& source)
{
    auto* window = new MainWindow(m_solver);
    window->setAttribute(Qt::WA_DeleteOnClose);
    const QRect room = screen()->availableGeometry();
    const QSize frame = frameGeometry().size() - size();
    window->resize(size().boundedTo(room.size() - frame));
    const QPoint last =
        room.bottomRight() + QPoint(1, 1) - QPoint(window->width() + frame.width(), window->height() + frame.height());
    const QPoint wanted = pos() + QPoint(36, 36);
    window->move(std::max(room.left(), std::min(wanted.x(), last.x())),
                 std::max(room.top(), std::min(wanted.y(), last.y())));
    window->open(source);
    window->show();
    return *window;
}

void MainWindow::open(const Path& path, const std::shared_future<Result<Loaded>>& loading)
{
    if (loading.wait_for(std::chrono::seconds(0)) == std::future_status::ready && loading.get()) {
        showModel(*loading.get());
    } else {
        startLoading(path, [loading] { return loading.get(); });
    }
}

void MainWindow::startLoading(const Path& path, std::function<Result<Loaded>()> loadModel)
{
    m_summary->setText(tr("Opening %1").arg(shown(toUtf8(path))));
    const auto undoIndex = [this] { return m_page != nullptr ? m_page->workspace().cut.history().index() : 0; };
    m_loading.start([this, path, undoIndex, startedAt = undoIndex(),
                     loadModel = std::move(loadModel)](const Job::Context& context) {
        const Result<Loaded> loaded = loadModel();
        const std::vector<Path> programs = !loaded && !path.empty() ? programsToChooseFrom(path) : std::vector<Path>();
        context.post([this, loaded, programs, undoIndex, startedAt] {
            // The page must not go from under a dialog, nor take with it what was done meanwhile.
            if (m_page != nullptr && (undoIndex() != startedAt || QApplication::activeModalWidget() != nullptr)) {
                showFailure(tr("Nothing was reloaded, because you went on working. Reload again when you are done."));
                return;
            }
            loaded ? showModel(*loaded)
                   : showFailure(qt(loaded.error().message), programs.size() > 1 ? programs : std::vector<Path>());
        });
        return Status();
    });
}

void MainWindow::reload()
{
    const Loaded& old = m_page->workspace().loaded;
    // A folder may hold a second program by now, but a picked weights file must stay the one that is used.
    const Path& picked = old.source.model;
    const Source source{isFolder(picked) ? old.document->model().programFile : picked, old.source.weights};
    const CutEditor& cut = m_page->workspace().cut;
    startLoading(source.model,
                 [source, draft = Draft{cut.document(), cut.request()}] { return ui::reload(source, draft); });
}

void MainWindow::showModel(Loaded loaded)
{
    if (!loaded.isExample()) {
        settings::addRecentFile(pathText(absolutePath(knownPath(loaded.document->model().programFile))));
    }
    const bool wasUnsaved = m_page != nullptr && m_page->workspace().cut.isUnsaved();
    const auto backend = m_page != nullptr ? m_page->model()->backend.backend() : std::nullopt;
    // A model is often reloaded to see what mended settings make of the same picture.
    const auto fileOf = [](const Loaded& one) { return knownPath(one.document->model().programFile); };
    const bool isReloaded = m_page != nullptr && fileOf(m_page->workspace().loaded) == fileOf(loaded);
    const InputChoice* choice = isReloaded ? pictureAmong(m_page->model()->runner.choices()) : nullptr;
    const Path picture = choice != nullptr ? choice->file : Path();
    delete m_page;
    showPage(std::make_shared<OpenModel>(std::move(loaded), m_solver));
    if (isFile(picture)) {
        m_page->model()->runner.takeFiles({picture});
    }
    if (!wasUnsaved) {
        m_page->workspace().cut.markSaved();
    }
    m_page->model()->backend.choose(backend);
}

void MainWindow::showPage(std::shared_ptr<OpenModel> model)
{
    const Loaded& loaded = model->workspace.loaded;
    const Path file = absolutePath(knownPath(loaded.document->model().programFile));
    const QString name = QDir::toNativeSeparators(shown(toUtf8(file.parent_path().filename() / file.filename())));
    setWindowTitle((loaded.isExample() ? tr("Example") : name) + " – Shears");
    m_page = new ModelPage(std::move(model), m_commands, this);
    m_pages->setCurrentIndex(m_pages->addWidget(m_page));
    delete std::exchange(m_welcome, nullptr);
    m_docks.fill(*m_page);
    m_summary->setText(m_page->summary());
    connect(&m_page->workspace().view, &View::summaryChanged, m_page,
            [this] { m_summary->setText(m_page->summary()); });
    m_busy->watch(m_page->viewport().layoutJob(), tr("Laying out"));
    m_busy->watch(m_page->model()->runner.job(), tr("Running"));
    m_busy->watch(m_page->model()->runner.reading(), tr("Running"));
    m_busy->watch(m_page->model()->analysis.checking(), tr("Checking"));
    m_busy->watch(m_page->workspace().cut.editing(), tr("Editing"));
    m_busy->watch(m_page->workspace().cut.planning(), tr("Cutting"));
    m_busy->watch(m_page->model()->backend.job(), tr("Judging"));
    m_busy->watch(m_page->model()->comparer.job(), tr("Comparing"));
    m_busy->watch(m_page->deploying().recipes().job(), tr("Working on the recipe"));
    if (!loaded.isExample()) {
        whenRewritten(m_page->workspace().document().model(), *m_page, [this] {
            m_page->cutPanel()->offer(tr("The model has changed on disk. Reload it, and keep the cut"),
                                      [this] { reload(); });
        });
    }
    m_page->setFocus();
}

void MainWindow::showFailure(const QString& message, const std::vector<Path>& choices)
{
    if (m_page != nullptr) {
        m_summary->setText(m_page->summary());
        m_page->cutPanel()->tell(message, Line::Tone::Error);
    } else {
        welcome().showError(message, choices);
    }
    emit openFailed(message);
}

void MainWindow::askAboutUnsavedCut(QCloseEvent* event)
{
    event->ignore();
    auto* question = new QMessageBox(QMessageBox::NoIcon, "Shears", tr("This cut is not saved."),
                                     QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setDefaultButton(QMessageBox::Save);
    connect(question, &QDialog::finished, this, [this](int answer) {
        m_mayDiscard = answer == QMessageBox::Discard;
        if (m_mayDiscard) {
            close();
        } else if (answer == QMessageBox::Save) {
            m_page->save();
        }
    });
    question->open();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_page != nullptr && m_page->workspace().cut.isUnsaved() && !m_mayDiscard) {
        askAboutUnsavedCut(event);
        return;
    }
    settings::windowGeometry.set(saveGeometry());
    m_docks.remember();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    event->setAccepted(!urls.isEmpty() && urls.front().isLocalFile());
    if (m_welcome != nullptr) {
        m_welcome->setArmed(event->isAccepted());
    }
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent* /*event*/)
{
    if (m_welcome != nullptr) {
        m_welcome->setArmed(false);
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    dragLeaveEvent(nullptr);
    // A program that is dropped with its weights and settings is one model.
    std::vector<Path> models;
    std::vector<Path> inputs;
    const QList<QUrl> urls = event->mimeData()->urls();
    for (const QUrl& url : urls) {
        const Path path = pathOf(url.toLocalFile());
        if (m_page != nullptr && lowerCase(toUtf8(path.extension())) == ".shears") {
            m_page->deploying().recipes().apply(path);
            event->acceptProposedAction();
            return;
        }
        if (m_page != nullptr && !isFolder(path) && isInputFile(path)) {
            inputs.push_back(path);
        } else if (isFolder(path) || isNamedLikeArchive(path) ||
                   (isFile(path) && isProgram(kindOfFile(path).value_or(FileKind::Unknown)))) {
            models.push_back(path);
        }
    }
    if (models.empty() && !inputs.empty()) {
        m_page->model()->runner.takeFiles(inputs);
    } else if (models.empty()) {
        models.push_back(pathOf(urls.front().toLocalFile()));
    }
    for (const Path& model : models) {
        open({model});
    }
    event->acceptProposedAction();
}

} // namespace shears::ui
