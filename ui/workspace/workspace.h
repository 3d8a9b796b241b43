#pragma once

#include "core/picture/layout/band.h"
#include "ui/base/derived.h"
#include "ui/lines/line.h"
#include "ui/workspace/view.h"

namespace shears::ui {

/// Menus and panels ask through these signals for a dialog or a message, which the page that holds them shows.
class Prompts : public QObject {
    Q_OBJECT

signals:
    /// `output` is the position of a model's output, if that is what has the name.
    void nameWanted(shears::ValueId value, std::optional<std::size_t> output);
    void contentsWanted(shears::ValueId value);
    /// An empty key asks for a new entry.
    void metadataWanted(const std::string& key);
    /// An empty name asks for an attribute that the op lacks.
    void attributeWanted(shears::OpId op, const std::string& name);
    void shapesWanted(shears::ValueId first);
    /// The user wants to save that block, or without one the shown cut.
    void saveWanted(shears::BlockId block);
    /// The Cut panel shows this message until the cut next changes.
    void messageWanted(const QString& message, shears::ui::Line::Tone tone);
};

/// Holds what every feature of the window shares of one open model. A feature keeps its own state in its own folder.
class Workspace {
public:
    Workspace(Loaded model, layout::BandSolver bandSolver);

    /// The document has the edits, so it is good only until the next one. Another thread needs `cut.document()`.
    const Document& document() const { return *cut.document(); }
    const Program& program() const { return cut.document()->program(); }
    const Folds& folds() const { return *loaded.folds; }

    void tell(const QString& message, Line::Tone tone) { emit prompts.messageWanted(message, tone); }
    /// Returns the handler for a job whose errors have no panel of their own.
    Job::ErrorHandler errorHandler();
    Job& summarising() { return m_summary; }

    /// Nothing in it changes but the titles of the folds, which follow the language.
    Loaded loaded;
    const layout::BandSolver solver;
    CutEditor cut;
    View view;
    Prompts prompts;

private:
    void followRevision();
    void showSummary();
    void showRetitledFolds();

    Derived<Revision, Summary> m_summary{[this] { showSummary(); }};
    /// The key is the language.
    Derived<QString, Folds> m_retitledFolds{[this] { showRetitledFolds(); }};
};

/// Returns an op or a value as every list shows it: marked, or greyed, as the cut has it. A click goes to it.
Line lineOf(Workspace& workspace, const Item& item);

} // namespace shears::ui
