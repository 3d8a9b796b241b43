#pragma once

#include "ui/base/dialogs.h"
#include "ui/lines/line_list.h"
#include "ui/workspace/workspace.h"

#include <QFormLayout>
#include <QLineEdit>

namespace shears::ui {

/// Asks for one edit, and shows what comes of it while it is typed.
class EditDialog : public Dialog {
    Q_OBJECT

public:
    /// `output` is the position of a model's output, if that is what has the name.
    static void openForName(Workspace& workspace, ValueId value, QWidget* parent,
                            std::optional<std::size_t> output = {});
    static void openForAttribute(Workspace& workspace, OpId op, const std::string& name, QWidget* parent);
    static void openForNewAttribute(Workspace& workspace, OpId op, QWidget* parent);
    /// Freezes a value, or sets a weight.
    static void openForContents(Workspace& workspace, ValueId value, QWidget* parent);
    /// With an empty key, it asks for one.
    static void openForMetadata(Workspace& workspace, const std::string& key, QWidget* parent);
    /// The field of the input `first` gets the focus.
    static void openForShapes(Workspace& workspace, ValueId first, QWidget* parent);

    /// Tells whether the outcome that is shown belongs to what is typed now.
    bool isSettled() const { return !m_job.isRunning(); }

    void accept() override;

private:
    /// Adds what is typed to the edits. An error is a clause.
    using Reader = std::function<Status(Edits& edits)>;

    EditDialog(Workspace& workspace, const QString& title, QWidget* parent);

    QLineEdit* addField(const QString& label, const QString& text);
    /// Adds a button that puts the path of a file into the field, after `lead`.
    void addBrowsing(QLineEdit* field, const QString& filter, const QString& lead);
    void start(Reader reader, const QString& hint, int outcomeHeight);
    void preview();
    void showError(const QString& message);
    void showOutcome(const std::shared_ptr<const Document>& edited);

    Workspace& m_workspace;
    QFormLayout* m_form = new QFormLayout;
    LineList* m_outcome = new LineList(this);
    Reader m_reader;
    QString m_hint;
    bool m_showsShapes = false;
    bool m_showsKeptOps = false;
    bool m_appliesWhenReady = false;
    std::shared_ptr<const Document> m_edited;
    Job m_job{[this](const QString& message) { showError(message); }};
};

} // namespace shears::ui
