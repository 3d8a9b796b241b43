#pragma once

#include "core/picture/layout/band.h"
#include "ui/base/job.h"
#include "ui/base/language.h"
#include "ui/window/busy_indicator.h"
#include "ui/window/commands.h"
#include "ui/window/docks.h"
#include "ui/workspace/loading.h"

#include <QLabel>
#include <QMainWindow>
#include <QStackedWidget>

#include <future>

namespace shears::ui {

class WelcomePage;
struct OpenModel;

/// Opens models, and holds the page of one. What happens to a model is up to that page.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(layout::BandSolver solver);
    ~MainWindow() override;

    /// If this window has a model already, the new one gets a window of its own.
    void open(const Source& source);
    /// The new window lies a little lower than this one, and deletes itself when it is closed.
    MainWindow& openInNewWindow(const Source& source);
    /// Opens a model that is being loaded already.
    void open(const Path& path, const std::shared_future<Result<Loaded>>& loading);

    bool isOpening() const { return m_loading.isRunning(); }
    /// The page is null until a model is open.
    ModelPage* page() const { return m_page; }
    const Commands& commands() const { return m_commands; }

signals:
    void openFailed(const QString& message);

protected:
    void changeEvent(QEvent* event) override;
    bool focusNextPrevChild(bool isNext) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectCommands();
    /// Makes all widgets anew, around the same open model.
    void followLanguage();
    void browse(bool forFolder);
    void fillRecentMenu();
    void startLoading(const Path& path, std::function<Result<Loaded>()> loadModel);
    void reload();
    void showModel(Loaded loaded);
    void showPage(std::shared_ptr<OpenModel> model);
    void showFailure(const QString& message, const std::vector<Path>& choices = {});
    WelcomePage& welcome();
    void askAboutUnsavedCut(QCloseEvent* event);

    layout::BandSolver m_solver;
    /// The widgets were made in this language.
    QString m_language = language();
    Commands m_commands{*this};
    Docks m_docks{*this, *m_commands.panels};
    QStackedWidget* m_pages = new QStackedWidget(this);
    QLabel* m_summary = new QLabel(this);
    BusyIndicator* m_busy = new BusyIndicator(this);
    WelcomePage* m_welcome = nullptr;
    ModelPage* m_page = nullptr;
    bool m_mayDiscard = false;
    Job m_loading{[this](const QString& message) { showFailure(message); }};
};

} // namespace shears::ui
