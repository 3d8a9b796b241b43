#pragma once

#include "core/document/command_text.h"
#include "core/document/split.h"
#include "core/jobs/export/product.h"
#include "ui/panels/line.h"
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
    /// Saves the shown cut and the edits, or the block that `start` names.
    SaveDialog(Workspace& workspace, const SaveText& start, QWidget* parent);

    bool isPreparing() const { return m_preparing.isRunning(); }

signals:
    /// `saving` is as it was typed, and `programs` are the programs' files.
    void saved(const shears::SaveText& saving, const std::vector<shears::Path>& programs);

private:
    struct Prepared {
        /// The products refer to it.
        std::shared_ptr<const Document> document;
        std::optional<Plan> plan;
        std::optional<Tail> tail;
        std::vector<Product> products;
        /// Why it cannot be saved; else empty.
        QString error;
    };

    static Prepared prepared(const Draft& draft, bool hasPlan, bool withTail, BlockId block,
                             const std::stop_token& stop);
    void arrange();
    QWidget* pathRow(const QString& label, QLineEdit* field);
    void prepare();
    void fillSummary();
    void addEnds(Lines& lines, const std::vector<CutEnd>& ends, const QString& title, bool areInputs);
    void addTail(Lines& lines);
    void checkDestination();
    void save();
    void showStatus(const QString& text, bool isError);
    SaveText saving() const;
    std::vector<Delivery> deliveries() const;

    Workspace& m_workspace;
    BlockId m_block;
    std::shared_ptr<const Prepared> m_prepared;
    LineList* m_summary;
    QLineEdit* m_destination;
    QCheckBox* m_withTail;
    QLineEdit* m_tailDestination;
    QLabel* m_status;
    QCheckBox* m_replace;
    QProgressBar* m_progress;
    QPushButton* m_save;
    /// By a section's title. The lines refer to these flags, which a map never moves.
    std::map<QString, bool> m_isExpanded;
    Job m_preparing;
    /// Closing the dialog stops it, which leaves nothing written.
    Job m_job;
};

/// `<folder>-cut`, or for the example a folder among the user's documents.
Path defaultDestination(const Loaded& loaded);

/// Beside a destination such as `<folder>-cut`, with this ending instead.
Path siblingDestination(const Path& destination, std::string_view ending);

} // namespace shears::ui
