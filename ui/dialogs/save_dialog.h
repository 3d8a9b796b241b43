#pragma once

#include "ui/state/workspace.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace shears::ui {

class LineList;

/// Shows what would be saved and where, and then saves exactly that. It deletes itself when it closes.
class SaveDialog : public QDialog {
    Q_OBJECT

public:
    /// The workspace must have a cut.
    SaveDialog(Workspace& workspace, const Path& destination, QWidget* parent);

signals:
    /// `destination` is as it was typed, and `program` the program's file there.
    void saved(const shears::Path& destination, const shears::Path& program);

private:
    void fillSummary();
    void browse();
    void checkDestination();
    void save();
    void showStatus(const QString& text, bool isError);
    Path destination() const;

    Workspace& m_workspace;
    std::shared_ptr<const Plan> m_plan;
    LineList* m_summary;
    QLineEdit* m_destination;
    QLabel* m_status;
    QCheckBox* m_replace;
    QProgressBar* m_progress;
    QPushButton* m_save;
    bool m_showsAllInputs = false;
    bool m_showsAllOutputs = false;
    /// Closing the dialog stops it, which leaves nothing written.
    Job m_job;
};

/// `<folder>-cut`, or for the example a folder among the user's documents.
Path defaultDestination(const Loaded& loaded);

} // namespace shears::ui
