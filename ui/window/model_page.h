#pragma once

#include "ui/backends/backend_panel.h"
#include "ui/canvas/block_graph.h"
#include "ui/canvas/canvas.h"
#include "ui/compare/compare_panel.h"
#include "ui/contents/inspector.h"
#include "ui/contents/lists_panel.h"
#include "ui/cut/cut_panel.h"
#include "ui/run/values_panel.h"
#include "ui/window/deploy_commands.h"
#include "ui/window/example_steps.h"

#include <QAction>
#include <QPointer>

namespace shears::ui {

/// Fills the middle of the window while a model is open. It makes the panels too, and gives the commands their meaning.
class ModelPage : public QWidget {
    Q_OBJECT

public:
    ModelPage(std::shared_ptr<OpenModel> model, const Commands& commands, QWidget* parent = nullptr);
    ~ModelPage() override;

    const std::shared_ptr<OpenModel>& model() const { return m_model; }
    Workspace& workspace() { return m_workspace; }
    Viewport& viewport() { return m_model->viewport; }
    Canvas& canvas() { return *m_canvas; }
    // These go into the window's docks, but end with the page.
    BlockGraph* blockGraph() { return m_blockGraph; }
    ListsPanel* listsPanel() { return m_listsPanel; }
    CutPanel* cutPanel() { return m_cutPanel; }
    Inspector* inspector() { return m_inspector; }
    // These are made when they are first asked for, which spares the first picture their cost.
    ValuesPanel* valuesPanel() { return made(m_valuesPanel, m_model->runner, *m_canvas); }
    BackendPanel* backendPanel() { return made(m_backendPanel, m_model->backend); }
    ComparePanel* comparePanel() { return made(m_comparePanel, m_model->comparer); }
    DeployCommands& deploying() { return m_deploying; }

    /// Returns a text such as "PaddlePaddle 2.3.0 (.pdmodel) · 360 ops · 1.2 M parameters · 465 M multiply-adds".
    QString summary() const;
    /// Offers to save that block as a model, or without one the shown cut and the edits.
    void save(BlockId block = {});

private:
    template <typename Panel, typename... State>
    Panel* made(QPointer<Panel>& panel, State&... state)
    {
        return panel != nullptr ? panel : panel = new Panel(m_workspace, state...);
    }

    void connectEditing();
    void connectViewing();
    void connectSearch();
    void connectRunning();
    void connectComparing();
    void updateCommands();
    void copyCommand();

    const Commands& m_commands;
    std::shared_ptr<OpenModel> m_model;
    Workspace& m_workspace = m_model->workspace;
    DeployCommands m_deploying{m_workspace, m_model->backend, m_commands, *this};
    ExampleSteps* m_steps = nullptr;
    QAction* m_zoomLevel = new QAction(this);
    Canvas* m_canvas = new Canvas(m_workspace, m_model->viewport, m_model->backend, this);
    QPointer<BlockGraph> m_blockGraph = new BlockGraph(m_workspace);
    QPointer<ListsPanel> m_listsPanel = new ListsPanel(m_workspace, m_model->runner);
    QPointer<CutPanel> m_cutPanel = new CutPanel(m_workspace, m_model->analysis);
    QPointer<Inspector> m_inspector = new Inspector(m_workspace, m_model->runner, m_model->backend);
    QPointer<ValuesPanel> m_valuesPanel;
    QPointer<BackendPanel> m_backendPanel;
    QPointer<ComparePanel> m_comparePanel;
};

} // namespace shears::ui
