#pragma once

#include "core/document/recipe.h"
#include "core/picture/diagram/marks.h"
#include "core/prune/advice.h"
#include "core/prune/why.h"
#include "ui/base/job.h"
#include "ui/state/loading.h"

#include <QUndoStack>

namespace shears::ui {

/// The cut and the edits of one model: what is pinned, with its history, and what is only being looked at.
class Cut : public QObject {
    Q_OBJECT

public:
    /// Why something could not be pinned, with what could be instead.
    struct Refusal {
        QString text;
        Purpose purpose = Purpose::Target;
        std::vector<ValueId> instead;
    };

    /// The answer to "Why?".
    struct Explanation {
        ValueId value;
        Reason reason;
        std::optional<Retargeting> fix;
    };

    explicit Cut(const Loaded& loaded);

    /// With the edits. Work on another thread must hold a copy of this pointer.
    const std::shared_ptr<const Document>& document() const { return m_document; }
    const Edits& edits() const { return m_document->edits(); }
    /// What is pinned.
    const Request& request() const { return m_request; }
    /// With the preview: what the panel shows and Save writes.
    const Request& shownRequest() const { return m_shown.request; }
    std::shared_ptr<const Plan> plan() const { return m_shown.plan; }
    ValueId preview() const { return m_preview; }
    /// What the canvas shows, which may be a choice under the pointer, or what an inner value needs.
    const diagram::Marks& marks() const { return m_glimpse ? *m_glimpse : m_shown.marks; }

    /// Of the shown request alone, for the panels, which do not follow a glimpse.
    const diagram::Marks& shownMarks() const { return m_shown.marks; }

    const std::optional<Refusal>& refusal() const { return m_refusal; }
    const std::optional<Explanation>& explanation() const { return m_explanation; }
    /// Arrives a moment after the plan.
    const std::vector<ValueId>& completion() const { return m_completion; }

    QUndoStack& history() { return m_history; }
    /// Whether there is anything to save.
    bool changesModel() const { return m_shown.plan || !edits().empty(); }
    bool isUnsaved() const;
    void markSaved() { m_saved = {m_request, edits()}; }

    /// One step that can be undone.
    void change(const Request& request, const QString& text);
    void change(const Draft& draft, const QString& text);
    /// The same for other edits, a moment later.
    void edit(const Edits& edits, const QString& text);
    /// With those that are still being made, so that a second quick change does not undo the first.
    const Edits& wantedEdits() const { return m_editing.isRunning() ? m_wantedEdits : edits(); }
    Job& editing() { return m_editing; }
    /// Pins the values, or unpins them if all are pinned already.
    void toggle(std::span<const ValueId> values, Purpose purpose);
    void pinPreview();

    /// Previews a value of block 0 as a target. For an inner value, only lights what it needs.
    void look(ValueId value);
    /// Shows a request on the canvas while a choice is under the pointer; none ends that.
    void glimpse(const std::optional<Request>& request);
    /// Drops the preview and all else that is only being looked at.
    void stopLooking();
    void explain(ValueId value);
    /// Plans the same cut again, so that its warnings are in the present language.
    void restate();

signals:
    /// The panel's content has changed.
    void changed();
    void marksChanged();
    /// A request or an edit is made, undone or redone.
    void requestChanged();
    /// Sent before that, if the edits have changed.
    void documentChanged();

private:
    class Step;

    struct Shown {
        Request request;
        std::shared_ptr<const Plan> plan;
        diagram::Marks marks;
    };

    Result<Shown> shownFor(const Request& pinned, ValueId preview) const;
    Result<Shown> shownFor(const Document& document, const Request& pinned, ValueId preview) const;
    void show(Shown shown);
    void setDraft(const Draft& draft);
    void refuse(Refusal refusal);
    Refusal refusalOf(ValueId value, Purpose purpose, const Error& cause) const;

    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Folds> m_folds;
    Request m_request;
    Recipe m_saved;
    ValueId m_preview;
    Shown m_pinned;
    /// The same as what is pinned, unless there is a preview.
    Shown m_shown;
    /// Made by change(), for the step that it pushes.
    std::optional<Shown> m_prepared;
    std::optional<diagram::Marks> m_glimpse;
    std::optional<Refusal> m_refusal;
    std::optional<Explanation> m_explanation;
    std::vector<ValueId> m_completion;
    Edits m_wantedEdits;
    QUndoStack m_history;
    Job m_adviser;
    Job m_editing;
};

} // namespace shears::ui
