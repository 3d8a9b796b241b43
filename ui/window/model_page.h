#pragma once

#include "ui/canvas/canvas.h"
#include "ui/window/commands.h"

#include <QPointer>

namespace shears::ui {

class BlockGraph;
class CutPanel;
class Inspector;
class ListsPanel;
class ValuesPanel;

/// The middle of the window while a model is open. It makes the panels too, and gives the commands their meaning.
class ModelPage : public QWidget {
    Q_OBJECT

public:
    ModelPage(Loaded loaded, const layout::BandSolver& solver, const Commands& commands, QWidget* parent = nullptr);
    ~ModelPage() override;

    Workspace& workspace() { return m_workspace; }
    Viewport& viewport() { return m_viewport; }
    Canvas& canvas() { return *m_canvas; }
    // These go into the window's docks, but end with the page.
    BlockGraph* blockGraph();
    ListsPanel* listsPanel();
    CutPanel* cutPanel();
    Inspector* inspector();
    /// Made when it is first asked for.
    ValuesPanel* valuesPanel();

    /// "legacy 2.3.0 · 360 ops in 1 block · 4.6 MB of weights".
    QString summary() const;
    void save();

private:
    void connectEditing();
    void connectViewing();
    void connectSearch();
    void connectRunning();
    void updateCommands();
    void copyCommand();

    const Commands& m_commands;
    Workspace m_workspace;
    Viewport m_viewport;
    Path m_destination;
    QAction* m_zoomLevel;
    Canvas* m_canvas;
    QPointer<BlockGraph> m_blockGraph;
    QPointer<ListsPanel> m_listsPanel;
    QPointer<CutPanel> m_cutPanel;
    QPointer<Inspector> m_inspector;
    QPointer<ValuesPanel> m_valuesPanel;
};

} // namespace shears::ui
