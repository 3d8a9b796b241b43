#include "ui/window/model_page.h"

#include "core/convert/converter.h"
#include "core/engines/engine.h"
#include "core/platform/system.h"
#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"
#include "ui/base/timing.h"
#include "ui/canvas/breadcrumbs.h"
#include "ui/canvas/export_dialog.h"
#include "ui/canvas/minimap.h"
#include "ui/canvas/selection_bar.h"
#include "ui/window/search_box.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>

namespace shears::ui {
namespace {

bool assumesMoreThanBatch(const Program& program, const Figures& figures)
{
    return std::ranges::any_of(figures.assumed, [&](const auto& input) {
        const Dims declared = dimsOf(*program.typeOf(input.first).shape);
        return !isKnown(Dims(declared.begin() + 1, declared.end()));
    });
}

} // namespace

ModelPage::ModelPage(std::shared_ptr<OpenModel> model, const Commands& commands, QWidget* parent)
    : QWidget(parent), m_commands(commands), m_model(std::move(model))
{
    auto* minimap = new Minimap(m_workspace, m_model->viewport, *m_canvas);
    minimap->setWanted(commands.minimap->isChecked());
    connect(commands.minimap, &QAction::toggled, minimap, &Minimap::setWanted);
    new SelectionBar(m_workspace, m_model->viewport, *m_canvas);

    m_zoomLevel->setToolTip(commands.actualSize->toolTip());
    auto* breadcrumbs = new Breadcrumbs(
        m_workspace, {commands.back, commands.forward},
        {commands.legend, commands.leftToRight, commands.zoomOut, m_zoomLevel, commands.zoomIn, commands.zoomToFit},
        {commands.forward, commands.legend, commands.leftToRight, commands.zoomOut, commands.zoomIn}, this);
    QBoxLayout* column = vbox({breadcrumbs, {m_canvas, 1}}, this, {}, 0);
    if (m_model->showsSteps) {
        m_steps = new ExampleSteps(*m_model, this);
        column->insertWidget(0, m_steps);
    }
    setFocusProxy(m_canvas);
    // In a narrow window the panels give way first.
    setMinimumWidth(330);

    commands.setHasModel(true);
    connectEditing();
    connectViewing();
    connectSearch();
    connectRunning();
    connectComparing();
    updateCommands();
}

ModelPage::~ModelPage()
{
    // The widgets refer to the members, which would otherwise be destroyed before them.
    qDeleteAll(QWidgetList{m_blockGraph, m_listsPanel, m_cutPanel, m_inspector, m_valuesPanel, m_backendPanel,
                           m_comparePanel});
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    m_workspace.cut.history().disconnect(this);
}

QString ModelPage::summary() const
{
    const Model& model = m_workspace.document().model();
    QStringList facts{qt(plainFormatText(model))};
    const QString ops = qt(counted(countedOps(model.program), "op"));
    facts << (model.program.blocks.size() > 1
                  ? tr("%1 in %2").arg(ops, qt(counted(model.program.blocks.size(), "block")))
                  : ops);
    if (const auto& counts = m_workspace.view.summary()) {
        const Amount& total = counts->figures.total;
        facts << tr("%1 parameters").arg(qt(roundedCount(static_cast<double>(total.parameters))));
        if (total.multiplyAdds > 0) {
            const QString work = tr("%1 multiply-adds").arg(qt(workText(total)));
            facts << (!assumesMoreThanBatch(model.program, counts->figures)
                          ? work
                          : tr("%1, assuming %2").arg(work, qt(assumedText(model.program, counts->figures, 1))));
        }
    }
    if (!model.weights.found() && (m_workspace.document().totalWeightSize() == 0 || !weightWarnings(model).empty())) {
        facts << tr("no weights");
    }
    return facts.join("  ·  ");
}

void ModelPage::connectEditing()
{
    CutEditor* cut = &m_workspace.cut;
    connect(m_commands.undo, &QAction::triggered, &cut->history(), &QUndoStack::undo);
    connect(m_commands.redo, &QAction::triggered, &cut->history(), &QUndoStack::redo);
    connect(m_commands.clearCut, &QAction::triggered, cut, [cut] { cut->change(Request(), tr("Clear the cut")); });
    connect(m_commands.dropPreview, &QAction::triggered, this, [this] {
        m_workspace.cut.clearPreview();
        m_workspace.view.select({});
    });
    connect(m_commands.save, &QAction::triggered, this, [this] { save(); });
    connect(&m_workspace.prompts, &Prompts::saveWanted, this, &ModelPage::save);
    connect(m_commands.copyCommand, &QAction::triggered, this, &ModelPage::copyCommand);
    connect(m_commands.exportPicture, &QAction::triggered, this, [this] {
        QString stem = pathText(defaultDestination(m_workspace.loaded));
        stem.chop(stem.endsWith("-cut") ? 4 : 0);
        (new ExportDialog(m_workspace, m_model->viewport, stem, this))->open();
    });
    connect(cut, &CutEditor::changed, this, &ModelPage::updateCommands);
    connect(&cut->history(), &QUndoStack::indexChanged, this, &ModelPage::updateCommands);
}

void ModelPage::connectViewing()
{
    constexpr double zoomStep = 1.25;
    View* view = &m_workspace.view;
    Viewport* viewport = &m_model->viewport;
    connect(m_commands.highlight, &QAction::triggered, view, [view] { view->setRemoving(false); });
    connect(m_commands.remove, &QAction::triggered, view, [view] { view->setRemoving(true); });
    for (int level = 0; QAction * action : m_commands.levels) {
        connect(action, &QAction::triggered, view,
                [view, own = level++] { view->setLevel(static_cast<diagram::Level>(own)); });
    }
    connect(m_commands.leftToRight, &QAction::triggered, view, [view](bool isOn) {
        view->setDirection(isOn ? layout::Direction::LeftToRight : layout::Direction::TopDown);
    });
    connect(m_commands.zoomIn, &QAction::triggered, viewport, [viewport] { viewport->zoomBy(zoomStep); });
    connect(m_commands.zoomOut, &QAction::triggered, viewport, [viewport] { viewport->zoomBy(1 / zoomStep); });
    for (QAction* action : {m_commands.actualSize, m_zoomLevel}) {
        connect(action, &QAction::triggered, viewport, &Viewport::zoomToActualSize);
    }
    connect(m_commands.zoomToFit, &QAction::triggered, viewport, &Viewport::zoomToFit);
    connect(m_commands.zoomToSelection, &QAction::triggered, viewport, &Viewport::zoomToSelection);
    connect(m_commands.back, &QAction::triggered, viewport, &Viewport::goBack);
    connect(m_commands.forward, &QAction::triggered, viewport, &Viewport::goForward);
    connect(view, &View::modesChanged, this, &ModelPage::updateCommands);
    connect(viewport, &Viewport::changed, this, &ModelPage::updateCommands);
    connect(viewport, &Viewport::pictureGrown, this, [viewport, isLogged = false]() mutable {
        if (viewport->isSettled() && !std::exchange(isLogged, true)) {
            logTiming("layout-done", millisecondsSinceStart());
        }
    });
}

void ModelPage::connectSearch()
{
    SearchBox* search = m_commands.search;
    search->clear();
    connect(m_commands.find, &QAction::triggered, this, [search] {
        search->setFocus();
        search->selectAll();
    });
    connect(m_commands.findNext, &QAction::triggered, this, [this] { m_listsPanel->step(1); });
    connect(m_commands.findPrevious, &QAction::triggered, this, [this] { m_listsPanel->step(-1); });
    connect(search, &SearchBox::textChanged, m_listsPanel, &ListsPanel::search);
    connect(search, &SearchBox::stepRequested, m_listsPanel, &ListsPanel::step);
    connect(search, &SearchBox::listRequested, m_listsPanel, &ListsPanel::enterList);
    connect(search, &SearchBox::left, m_canvas, qOverload<>(&QWidget::setFocus));
    connect(m_listsPanel, &ListsPanel::countChanged, search, &SearchBox::setCount);
}

void ModelPage::connectRunning()
{
    Runner* runner = &m_model->runner;
    connect(m_commands.run, &QAction::triggered, runner, [runner] { runner->run(); });
    connect(m_commands.chooseInputs, &QAction::triggered, this, [this, runner] {
        const QStringList picked = QFileDialog::getOpenFileNames(this, tr("Choose inputs"), {}, inputFileFilter());
        const auto files = collect(picked, pathOf);
        if (!files.empty()) {
            runner->takeFiles(files);
        }
    });
    connect(m_commands.firstNan, &QAction::triggered, runner, &Runner::revealFirstNan);
    for (int overlay = 0; QAction * action : m_commands.overlays) {
        connect(action, &QAction::triggered, runner,
                [runner, own = overlay++] { runner->setOverlay(static_cast<diagram::Overlay>(own)); });
    }
    connect(m_commands.checkCut, &QAction::triggered, &m_model->analysis, &CutAnalysis::check);
    connect(runner, &Runner::changed, this, &ModelPage::updateCommands);
}

void ModelPage::connectComparing()
{
    Comparer* comparer = &m_model->comparer;
    connect(m_commands.compareWithModel, &QAction::triggered, this,
            [this, comparer] { askForSecondModel(m_workspace, *comparer, *this); });
    connect(m_commands.compareWithDump, &QAction::triggered, this,
            [this, comparer] { askForDump(m_workspace, *comparer, *this); });
    connect(m_commands.compareWithFolder, &QAction::triggered, this,
            [this, comparer] { askForDumpFolder(m_workspace, *comparer, *this); });
    connect(m_commands.nextDifference, &QAction::triggered, comparer, [comparer] { comparer->step(1); });
    connect(m_commands.previousDifference, &QAction::triggered, comparer, [comparer] { comparer->step(-1); });
    connect(m_commands.stopComparing, &QAction::triggered, comparer, &Comparer::stop);
    connect(comparer, &Comparer::changed, this, &ModelPage::updateCommands);
}

void ModelPage::updateCommands()
{
    const QUndoStack& history = m_workspace.cut.history();
    const View& view = m_workspace.view;
    m_commands.undo->setEnabled(history.canUndo());
    m_commands.undo->setText(history.canUndo() ? tr("&Undo: %1").arg(asLabel(history.undoText())) : tr("&Undo"));
    m_commands.redo->setEnabled(history.canRedo());
    m_commands.redo->setText(history.canRedo() ? tr("&Redo: %1").arg(asLabel(history.redoText())) : tr("&Redo"));
    m_commands.clearCut->setEnabled(m_workspace.cut.request().cuts());
    m_commands.copyCommand->setEnabled(m_workspace.cut.changesModel() && !m_workspace.loaded.isExample());
    (view.isRemoving() ? m_commands.remove : m_commands.highlight)->setChecked(true);
    m_commands.levels[static_cast<int>(view.level())]->setChecked(true);
    m_commands.leftToRight->setChecked(view.framing().direction == layout::Direction::LeftToRight);
    m_commands.back->setEnabled(m_model->viewport.canGoBack());
    m_commands.forward->setEnabled(m_model->viewport.canGoForward());
    const Runner& runner = m_model->runner;
    m_commands.firstNan->setEnabled(runner.recording() && runner.recording()->firstNan);
    m_commands.overlays[static_cast<int>(runner.overlay())]->setChecked(true);
    m_commands.checkCut->setEnabled(m_workspace.cut.changesModel());
    m_commands.compareWithDump->setEnabled(engines::canRun(m_workspace.document()));
    m_commands.compareWithFolder->setEnabled(m_commands.compareWithDump->isEnabled());
    for (QAction* action : {m_commands.nextDifference, m_commands.previousDifference, m_commands.stopComparing}) {
        action->setEnabled(!m_model->comparer.subject().empty());
    }
    m_deploying.update();
    const double percent = 100 * m_model->viewport.camera().zoom;
    m_zoomLevel->setText(percent < 1 ? "<1%" : QString::number(qRound(percent)) + '%');
}

void ModelPage::save(BlockId block)
{
    // The dialog is also where another format is chosen.
    if (!block && !m_workspace.cut.changesModel() &&
        findConverter(m_workspace.program().format->name(), "onnx") == nullptr) {
        m_cutPanel->tell(tr("Nothing is cut or edited, so there is nothing to save."), Line::Tone::Warning);
        return;
    }
    const Path forBlock =
        siblingDestination(defaultDestination(m_workspace.loaded), fmt::format("block-{}", block.get()));
    auto* dialog =
        new SaveDialog(m_workspace, m_model->analysis, block ? SaveText{forBlock, {}, block} : m_model->saving, this);
    connect(dialog, &SaveDialog::saved, this, [this](const SaveText& saving, const std::vector<Path>& programs) {
        m_model->saving = saving.block ? m_model->saving : saving;
        m_cutPanel->tell(tr("Saved %1").arg(shown(listed(collect(programs, toUtf8)))), Line::Tone::Good);
        if (m_steps != nullptr) {
            m_steps->refresh();
        }
    });
    dialog->open();
}

void ModelPage::copyCommand()
{
    const Shell shell = usesWindowsShell() ? Shell::PowerShell : Shell::Posix;
    QGuiApplication::clipboard()->setText(
        qt(commandFor(m_workspace.document(), m_workspace.cut.savedRequest(), m_model->saving, shell)));
    m_cutPanel->tell(tr("Copied the shears-cli command that makes this cut."), Line::Tone::Good);
}

} // namespace shears::ui
