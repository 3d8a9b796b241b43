#include "ui/workspace/cut_editor.h"

#include "core/document/request_edits.h"
#include "core/prune/boundaries.h"
#include "ui/base/language.h"
#include "ui/base/qt_text.h"

namespace shears::ui {

class CutEditor::UndoCommand : public QUndoCommand {
public:
    UndoCommand(CutEditor& cut, Draft after, const QString& text)
        : QUndoCommand(text), m_cut(cut), m_before{cut.m_document, cut.m_request}, m_after(std::move(after))
    {
    }

    void undo() override { m_cut.setDraft(m_before); }
    void redo() override { m_cut.setDraft(m_after); }

private:
    CutEditor& m_cut;
    Draft m_before;
    Draft m_after;
};

CutEditor::CutEditor(const Loaded& loaded) : m_document(loaded.document), m_loaded(loaded)
{
    setDraft({loaded.document, loaded.request});
}

bool CutEditor::isUnsaved() const
{
    return (m_request.cuts() || !edits().empty()) && (m_request != m_saved.request || edits() != m_saved.edits);
}

Result<CutEditor::Shown> CutEditor::shownFor(const Document& document, const Request& pinned, ValueId preview) const
{
    Shown shown{preview ? withPinned(document, pinned, {&preview, 1}, Purpose::Target) : pinned};
    // Folded shapes leave ops behind that only a plan drops.
    if (!shown.request.cuts() && !document.isFolded()) {
        return shown;
    }
    auto plan = document.planOrClause(shown.request);
    SHEARS_TRY(plan);
    shown.plan = std::make_shared<const Plan>(std::move(*plan));
    shown.marks = diagram::Marks(document.program(), *m_loaded.folds, shown.plan, pinned, preview);
    return shown;
}

void CutEditor::show(Shown shown)
{
    m_shown = std::move(shown);
    m_hoverMarks.reset();
    m_rejection.reset();
    m_explanation.reset();
    emit marksChanged();
    emit changed();
}

void CutEditor::setDraft(const Draft& draft)
{
    const Revision before = revision();
    m_language = language();
    if (std::exchange(m_document, draft.document) != draft.document) {
        // An edit that is still being made began from edits that are no longer there.
        m_editing.cancel();
    }
    m_request = draft.request;
    m_preview = {};
    // Only requests that could be planned get into the history.
    m_pinned = m_prepared ? *std::exchange(m_prepared, std::nullopt) : shownFor(*m_document, m_request, {}).value();
    show(m_pinned);
    if (revision() != before) {
        emit revisionChanged();
    }
    emit requestChanged();
}

void CutEditor::change(const Draft& draft, const QString& text)
{
    if (draft.request == m_request && draft.document->edits() == edits()) {
        clearPreview();
        return;
    }
    const auto document = draft.document->forRequest(draft.request);
    auto shown = document.and_then([&](const auto& refolded) { return shownFor(*refolded, draft.request, {}); });
    if (!shown) {
        reject({asSentence(shown.error())});
        return;
    }
    m_prepared = std::move(*shown);
    m_history.push(new UndoCommand(*this, {*document, draft.request}, text));
}

void CutEditor::edit(const Edits& edits, const QString& text)
{
    m_wantedEdits = edits;
    const auto work = [edits, document = m_document, request = m_request](const Job::Context& context) {
        return draftWith(*document, edits, request, context.stop);
    };
    m_editing.start(work, [this, text](const Draft& edited) { change(Draft{edited.document, m_request}, text); });
}

CutEditor::Rejection CutEditor::rejectionOf(ValueId value, Purpose purpose, const Error& cause) const
{
    const Program& program = m_document->program();
    Rejection rejection{asSentence(cause), purpose};
    if (program.values[value].block != topBlock) {
        rejection.alternatives = outerResultsOf(program, m_document->flow(), value);
    } else if (program.typeOf(value).kind == TypeKind::List) {
        rejection.alternatives = throughLists(program, m_document->flow(), {&value, 1});
    }
    return rejection;
}

void CutEditor::reject(Rejection rejection)
{
    m_rejection = std::move(rejection);
    emit changed();
}

void CutEditor::toggle(std::span<const ValueId> values, Purpose purpose)
{
    const bool isFeed = purpose == Purpose::Feed;
    std::vector<ValueId> allowed;
    std::optional<Rejection> rejection;
    for (const ValueId value : values) {
        const Status check = (isFeed ? checkFeed : checkTarget)(m_document->program(), value);
        if (check) {
            allowed.push_back(value);
        } else if (!rejection) {
            rejection = rejectionOf(value, purpose, check.error());
        }
    }
    if (!allowed.empty()) {
        const QString what = allowed.size() == 1 ? shown(labelOf(m_document->program(), allowed.front()))
                                                 : tr("%1 variables").arg(number(allowed.size()));
        const Request pinned = withPinned(*m_document, m_request, allowed, purpose);
        if (pinned == m_request) {
            change(withoutPinned(m_request, allowed, purpose), tr("Unpin %1").arg(what));
        } else {
            change(pinned, (isFeed ? tr("Feed %1") : tr("Target %1")).arg(what));
        }
    }
    if (rejection) {
        reject(*rejection);
    }
}

void CutEditor::pinPreview()
{
    if (const ValueId value = m_preview) {
        toggle({&value, 1}, Purpose::Target);
    }
}

void CutEditor::previewAt(ValueId value)
{
    const Program& program = m_document->program();
    const bool isPreviewable = checkTarget(program, value) && !isPinned(m_request, value, Purpose::Target);
    auto shown = isPreviewable ? shownFor(*m_document, m_request, value) : m_pinned;
    if (!shown) {
        clearPreview();
        reject({asSentence(shown.error())});
        return;
    }
    m_preview = isPreviewable ? value : ValueId();
    show(std::move(*shown));
    if (program.values[value].block != topBlock) {
        m_hoverMarks.emplace(program, *m_loaded.folds, std::make_shared<const Plan>(needsOf(program, value)), Request(),
                             ValueId());
        emit marksChanged();
    }
}

void CutEditor::previewHovered(const std::optional<Request>& request)
{
    if (!request && !m_hoverMarks) {
        return;
    }
    m_hoverMarks.reset();
    if (request) {
        // Folding anew for other feeds would take too long for a hover.
        const bool isServed = request->feeds == m_request.feeds;
        shownFor(isServed ? *m_document : m_document->unfolded(), *request, {}).map([this](Shown&& shown) {
            m_hoverMarks = std::move(shown.marks);
        });
    }
    emit marksChanged();
}

void CutEditor::clearPreview()
{
    if (m_preview || m_hoverMarks || m_rejection || m_explanation) {
        m_preview = {};
        show(m_pinned);
    }
}

void CutEditor::followLanguage()
{
    const ValueId preview = m_preview;
    setDraft({m_document, m_request});
    if (preview) {
        previewAt(preview);
    }
}

void CutEditor::explain(ValueId value)
{
    if (!m_shown.plan || (m_explanation && m_explanation->value == value)) {
        m_explanation.reset();
    } else {
        const Program& program = m_document->program();
        m_explanation = {value, shears::explain(program, *m_shown.plan, value)};
        if (program.values[value].origin == Origin::Input && m_explanation->reason.isNeeded) {
            m_explanation->fix = retargetWithout(program, m_document->flow(), m_shown.request, *m_shown.plan, value);
        }
    }
    emit marksChanged();
    emit changed();
}

} // namespace shears::ui
