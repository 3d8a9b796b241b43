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

Result<CutEditor::Shown> CutEditor::shownFor(const Document& document, const Request& pinned,
                                             std::span<const ValueId> preview) const
{
    Shown shown{preview.empty() ? pinned : withPinned(document, pinned, preview, Purpose::Target)};
    // Folded shapes leave ops behind that only a plan drops.
    if (!shown.request.cuts() && !document.isFolded()) {
        return shown;
    }
    auto plan = document.planOrClause(shown.request);
    SHEARS_TRY(plan);
    shown.plan = std::make_shared<const Plan>(std::move(*plan));
    shown.marks = diagram::Marks(document, *m_loaded.folds, shown.plan, pinned, preview);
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
        rejection.block = program.blocks[program.values[value].block].owner ? program.values[value].block : BlockId();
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
        const QString what = allowed.size() == 1 ? shown(captionOf(m_document->program(), allowed.front()))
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
    toggle(std::vector(m_preview), Purpose::Target);
}

void CutEditor::previewAt(std::vector<ValueId> values)
{
    const Program& program = m_document->program();
    const ValueId first = values.front();
    std::erase_if(values, [&](ValueId value) {
        return !checkTarget(program, value) || isPinned(m_request, value, Purpose::Target);
    });
    auto shown = values.empty() ? m_pinned : shownFor(*m_document, m_request, values);
    if (!shown) {
        clearPreview();
        reject({asSentence(shown.error())});
        return;
    }
    m_preview = std::move(values);
    show(std::move(*shown));
    if (program.values[first].block != topBlock) {
        m_hoverMarks.emplace(*m_document, *m_loaded.folds, std::make_shared<const Plan>(needsOf(program, first)),
                             Request());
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
    if (!m_preview.empty() || m_hoverMarks || m_rejection || m_explanation) {
        m_preview = {};
        show(m_pinned);
    }
}

void CutEditor::dropRemarks()
{
    previewHovered({});
    if (std::exchange(m_rejection, std::nullopt)) {
        emit changed();
    }
}

void CutEditor::followLanguage()
{
    m_language = language();
    // The preview is never dropped on the way, since a proof may depend on it.
    m_pinned = shownFor(*m_document, m_request, {}).value();
    show(shownFor(*m_document, m_request, m_preview).value_or(m_pinned));
    emit revisionChanged();
    emit requestChanged();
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
