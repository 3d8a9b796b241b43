#pragma once

#include "ui/canvas/viewport.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace shears::ui {

/// Writes a picture of the view, the block or the block graph. It deletes itself when it closes.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Workspace& workspace, const Viewport& viewport, QWidget* parent);

signals:
    void exported(const QString& file);

private:
    enum Subject { Block, VisiblePart, Blocks };

    void browse();
    void checkFile();
    void start();

    Workspace& m_workspace;
    const Viewport& m_viewport;
    QComboBox* m_subject;
    QComboBox* m_format;
    QLineEdit* m_file;
    QCheckBox* m_withCut;
    QCheckBox* m_replace;
    QLabel* m_error;
    QProgressBar* m_progress;
    QPushButton* m_export;
    Job m_job;
};

} // namespace shears::ui
