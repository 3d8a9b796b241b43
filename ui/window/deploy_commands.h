#pragma once

#include "core/document/quantisation.h"
#include "ui/backends/backend_check.h"
#include "ui/edit/recipe_files.h"
#include "ui/window/commands.h"

namespace shears::ui {

/// Gives the Deploy menu its meaning for one model, and opens the dialogs of edits.
class DeployCommands : public QObject {
    Q_OBJECT

public:
    DeployCommands(Workspace& workspace, BackendCheck& backend, const Commands& commands, QWidget& page);

    /// Enables what can be done now.
    void update();
    RecipeFiles& recipes() { return m_recipes; }

private:
    void connectBackend();
    void connectEdits();
    /// The dialog starts at `wanted` if that is an input, and else at the first that the cut keeps.
    void editShapes(ValueId wanted);
    void rename(ValueId value, std::optional<std::size_t> output);

    Workspace& m_workspace;
    BackendCheck& m_backend;
    const Commands& m_commands;
    QWidget& m_page;
    RecipeFiles m_recipes;
    bool m_isQuantised = isQuantised(m_workspace.document().opened().program());
};

} // namespace shears::ui
