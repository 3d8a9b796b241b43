#pragma once

#include "core/document/recipe.h"
#include "core/prune/advice.h"
#include "core/prune/why.h"
#include "ui/base/job.h"
#include "ui/workspace/loading.h"
#include "ui/workspace/shown_cut.h"

#include <QUndoStack>

#include <deque>

namespace shears::ui {

/// A revision is one state of the model's edits, with the language in which it is described. The core's sentences are
/// finished strings, so a change of language outdates whatever was derived from the document, just as an edit does.
struct Revision {
    std::shared_ptr<const Document> document;
    QString language;

    bool operator==(const Revision&) const = default;
};

/// This is the key of whatever is derived from the shown cut.
using CutKey = std::pair<Revision, std::shared_ptr<const Plan>>;

/// Holds the cut and the edits of one model: what is pinned, with its history, and what is only being previewed.
/// Most changes take effect at once. One that would hold the window up is planned in a job, and takes effect later.
class CutEditor : public QObject {
    Q_OBJECT

public:
    /// Says why a change could not be made, and which values could be pinned instead.
    struct Rejection {
        QString text;
        Purpose purpose = Purpose::Target;
        std::vector<ValueId> alternatives;
        /// The value lies in this block, which can be saved as a model instead.
        BlockId block;
    };

    /// This is the answer to "Why?".
    struct Explanation {
        ValueId value;
        Reason reason;
        std::optional<Retargeting> fix;
    };

    explicit CutEditor(const Loaded& loaded);

    /// The document has the edits. Work on another thread must hold a copy of this pointer.
    const std::shared_ptr<const Document>& document() const { return m_document; }
    Revision revision() const { return {m_document, m_language}; }
    CutKey key() const { return {revision(), plan()}; }
    const Edits& edits() const { return m_document->edits(); }
    /// Returns what is pinned.
    const Request& request() const { return m_pinned->request; }
    /// Returns the request with the preview, which is what the canvas and the panel show.
    const Request& shownRequest() const { return m_shown->request; }
    const SharedCut& shownCut() const { return m_shown; }
    std::shared_ptr<const Plan> plan() const { return m_shown->plan; }
    std::span<const ValueId> preview() const { return m_preview; }
    /// These three are what is saved and proved: what is pinned, or the preview as long as nothing is.
    const SharedCut& savedCut() const { return request().cuts() ? m_pinned : m_shown; }
    const Request& savedRequest() const { return savedCut()->request; }
    std::shared_ptr<const Plan> savedPlan() const { return savedCut()->plan; }
    bool leavesPreviewOut() const { return request().cuts() && !m_preview.empty(); }
    /// The canvas shows these marks, which may be of an action under the pointer, or of what an inner value needs.
    const diagram::Marks& marks() const { return m_hoverMarks ? *m_hoverMarks : shownMarks(); }

    /// The panels show these marks, which are of the shown request whatever is under the pointer.
    const diagram::Marks& shownMarks() const { return m_simplifiedMarks ? *m_simplifiedMarks : m_shown->marks; }
    /// Fades the ops that simplifying does away with, which takes longer to find than a preview may.
    void showSimplified(const std::vector<OpId>& gone);

    const std::optional<Rejection>& rejection() const { return m_rejection; }
    const std::optional<Explanation>& explanation() const { return m_explanation; }

    QUndoStack& history() { return m_history; }
    /// Tells whether there is anything to save.
    bool changesModel() const { return savedPlan() || !edits().empty(); }
    bool isUnsaved() const;
    void markSaved() { m_saved = {request(), edits()}; }

    /// Makes a request of the pinned one. It may run on another thread, so it must own what it uses.
    using Revise = std::function<Request(const Document&, const Request&)>;
    using FindValues = std::function<std::vector<ValueId>(const Document&)>;

    /// Makes one change that can be undone, and lists it in the history as `text`.
    void change(const Request& request, const QString& text) { change(Draft{m_document, request}, text); }
    void change(const Draft& draft, const QString& text);
    void revise(Revise revise, const QString& text);
    /// Applies the edits in a job, and then makes that one change. A cut can be a part of it.
    void edit(const Edits& edits, const QString& text, const std::optional<Request>& cut = {});
    /// Chooses the format to save in, or with an empty name the model's own. `opset` is as in the edits.
    void convertTo(const std::string& format, int opset = 0);
    /// Includes the edits that are still being applied, so that a second quick change does not undo the first.
    const Edits& wantedEdits() const { return m_editing.isRunning() ? m_wantedEdits : edits(); }
    Job& editing() { return m_editing; }
    Job& planning() { return m_planning; }
    bool isBusy() const;
    /// Pins the values, or unpins them if all are pinned already.
    void toggle(std::span<const ValueId> values, Purpose purpose);
    /// Does the same with about `count` values that are yet to be found.
    void toggle(FindValues find, std::size_t count, Purpose purpose);
    void pinPreview();

    /// Previews values of block 0 as targets. For an inner value, it only lights what that needs.
    void previewAt(std::vector<ValueId> values);
    void previewAt(ValueId value) { previewAt(std::vector{value}); }
    /// Shows a request on the canvas while an action is under the pointer. Passing none ends that.
    void previewHovered(const std::optional<Request>& request);
    void previewRevised(Revise revise);
    /// Drops both kinds of preview, the rejection and the explanation.
    void clearPreview();
    /// Drops what was said or lit about the earlier selection.
    void dropRemarks();
    void explain(ValueId value);
    /// Starts a revision in the present language, with the same cut, history and preview.
    void followLanguage();

signals:
    /// The panel's content has changed.
    void changed();
    void marksChanged();
    /// The answer to "Why?" has arrived.
    void explained();
    /// A request or an edit is made, undone or redone.
    void requestChanged();
    /// This is sent before `requestChanged` if the edits or the language have changed.
    void revisionChanged();

private:
    class UndoCommand;

    /// A change as it is asked for. Part of it may have been refused.
    struct Change {
        Draft draft;
        QString text;
        std::optional<Rejection> rejection;
    };
    /// A change after planning, which has no cut if there is nothing to do.
    struct PlannedChange {
        SharedCut cut;
        QString text;
        std::optional<Rejection> rejection;
    };
    using MakeChange = std::function<Change(const ShownCut& pinned)>;

    static Change toggled(const ShownCut& pinned, std::span<const ValueId> values, Purpose purpose);
    static Rejection rejectionOf(const Document& document, ValueId value, Purpose purpose, const Error& cause);

    /// Tells whether so many passes over the model, with so many more picks, would hold the window up.
    bool isHeavy(std::size_t passes, std::size_t picks) const;
    void submit(MakeChange make, std::size_t picks);
    void planNextChange(bool isInJob);
    void commit(const PlannedChange& planned);
    void show(SharedCut shown);
    void markSimplified();
    void setPinned(SharedCut pinned);
    void reject(Rejection rejection);

    std::shared_ptr<const Document> m_document;
    QString m_language;
    const Loaded& m_loaded;
    Recipe m_saved;
    std::vector<ValueId> m_preview;
    SharedCut m_pinned;
    /// This equals what is pinned, unless there is a preview.
    SharedCut m_shown;
    std::shared_ptr<const diagram::Marks> m_hoverMarks;
    std::vector<OpId> m_simplified;
    std::optional<diagram::Marks> m_simplifiedMarks;
    std::optional<Rejection> m_rejection;
    std::optional<Explanation> m_explanation;
    Edits m_wantedEdits;
    /// Each of these changes starts from the result of the one before, so that a quick second one loses nothing.
    std::deque<MakeChange> m_waiting;
    QUndoStack m_history;
    const Job::ErrorHandler m_showError = [this](const QString& message) { reject({message}); };
    Job m_editing{m_showError};
    Job m_planning{m_showError};
    Job m_previewing{m_showError};
    Job m_hovering{m_showError};
};

} // namespace shears::ui
