#pragma once

#include "ui/workspace/workspace.h"

#include <QCoreApplication>

namespace shears::ui {

/// Saves and applies recipes, each after a dialog for its file.
class RecipeFiles {
    Q_DECLARE_TR_FUNCTIONS(RecipeFiles)

public:
    explicit RecipeFiles(Workspace& workspace) : m_workspace(workspace), m_job(workspace.errorHandler()) {}

    void askToSave(QWidget& parent);
    void askToApply(QWidget& parent);
    /// Replaces the cut and the edits, as one step.
    void apply(const Path& file);
    Job& job() { return m_job; }

private:
    void save(const Path& file);

    Workspace& m_workspace;
    Job m_job;
};

} // namespace shears::ui
