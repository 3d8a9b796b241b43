#pragma once

#include "core/document/command_text.h"
#include "core/jobs/export/save.h"
#include "ui/base/dialogs.h"
#include "ui/cut/cut_analysis.h"
#include "ui/lines/line.h"
#include "ui/workspace/workspace.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QProgressBar;

namespace shears::ui {

class LineList;

/// Shows what would be saved and where, and then saves exactly that.
class SaveDialog : public Dialog {
    Q_OBJECT

public:
    /// Saves the cut and the edits, or the block that `start` names. It starts the check of a cut, and does not wait.
    SaveDialog(Workspace& workspace, CutAnalysis& analysis, const SaveText& start, QWidget* parent);

    bool isPreparing() const { return m_preparing.isRunning() || m_planning.isRunning(); }

signals:
    /// `saving` is as it was typed, and `programs` are the programs' files.
    void saved(const shears::SaveText& saving, const std::vector<shears::Path>& programs);

private:
    void arrange();
    QWidget* pathRow(const QString& label, QLineEdit* field);
    void prepare();
    int wantedHeight() const;
    void grow();
    void fillSummary();
    void addEnds(Lines& lines, const std::vector<CutEnd>& ends, const QString& title, bool areInputs);
    void addTail(Lines& lines);
    void addProof(Lines& lines);
    void followHead();
    // These keep the format and the destination's suffix in step.
    void followSuffix();
    void followFormat();
    /// Enables Save if the files are known, and the user has agreed to whatever needs that.
    void updateConfirm();
    void addFiles(Lines& lines);
    void planFiles();
    void showFiles();
    void showFailure(const Error& error);
    void save();
    void setBusy(bool isBusy);
    void showStatus(const QString& text, bool isError);
    SaveText saving() const;

    Workspace& m_workspace;
    CutAnalysis& m_analysis;
    BlockId m_block;
    std::shared_ptr<const Export> m_prepared;
    /// What saving to the typed destination would do. It is null while that is being worked out, or is refused.
    std::shared_ptr<const Save> m_save;
    /// Save was pressed before the files were known, so it happens then, unless it would replace any.
    bool m_isSaveWanted = false;
    bool m_isRefused = false;
    /// Until the user edits where the tail goes, that follows the head.
    bool m_isTailOwn = false;
    LineList* m_summary;
    QLineEdit* m_destination;
    QCheckBox* m_withTail;
    QLineEdit* m_tailDestination;
    QLabel* m_status;
    QCheckBox* m_programOnly;
    QCheckBox* m_replace;
    QCheckBox* m_overrule;
    QProgressBar* m_progress;
    Job m_preparing{[this](const QString& message) { showStatus(message, true); }};
    Job m_planning{[this](const QString& message) { showStatus(message, true); }};
    /// Closing the dialog stops this job, which leaves nothing written.
    Job m_job{[this](const QString& message) {
        setBusy(false);
        showStatus(message, true);
        // The files may have changed, so they are looked at again before another try.
        m_save.reset();
        updateConfirm();
    }};
};

/// Returns `<folder>-cut`, or for the example a folder among the user's documents.
Path defaultDestination(const Loaded& loaded);

/// Returns a path beside a destination such as `<folder>-cut`, with this ending instead.
Path siblingDestination(const Path& destination, std::string_view ending);

} // namespace shears::ui
