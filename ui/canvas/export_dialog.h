#pragma once

#include "ui/base/dialogs.h"
#include "ui/canvas/viewport.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>

namespace shears::ui {

/// Writes a picture of the view, the block or the block graph.
class ExportDialog : public Dialog {
    Q_OBJECT

public:
    /// `stem` is the file that it proposes, without an extension.
    ExportDialog(Workspace& workspace, const Viewport& viewport, const QString& stem, QWidget* parent);

private:
    enum Subject { Block, VisiblePart, Blocks };

    void browse();
    void checkFile();
    void start();
    void showError(const QString& message);

    Workspace& m_workspace;
    const Viewport& m_viewport;
    QComboBox* m_subject = new QComboBox(this);
    QComboBox* m_format = new QComboBox(this);
    QLineEdit* m_file = new QLineEdit(this);
    QCheckBox* m_withCut = new QCheckBox(tr("With the &cut's colours"), this);
    QCheckBox* m_replace = new QCheckBox(tr("&Replace the file there"), this);
    QLabel* m_error = new QLabel(this);
    QProgressBar* m_progress = new QProgressBar(this);
    Job m_job{[this](const QString& message) { showError(message); }};
};

} // namespace shears::ui
