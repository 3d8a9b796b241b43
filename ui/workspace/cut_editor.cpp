#include "ui/workspace/cut_editor.h"

#include "core/document/request_edits.h"
#include "core/prune/boundaries.h"
#include "ui/base/language.h"
#include "ui/base/qt_text.h"

namespace shears::ui {

class CutEditor::UndoCommand : public QUndoCommand {
public:
    UndoCommand(CutEditor& cut, SharedCut after, const QString& text)
        : QUndoCommand(text), m_cut(cut), m_before(cut.m_pinned), m_after(std::move(after))
    {
    }

    ~UndoCommand() override { releaseLater(std::move(m_after)); }

    void undo() override { goTo(m_before); }
    void redo() override { std::exchange(m_isNew, false) ? m_cut.setPinned(m_after) : goTo(m_after); }

private:
    void goTo(const SharedCut& cut)
    {
        m_cut.m_planning.cancel();
        m_cut.setPinned(cut);
    }

    CutEditor& m_cut;
    SharedCut m_before;
    SharedCut m_after;
    bool m_isNew = true;
};

CutEditor::CutEditor(const Loaded& loaded) : m_document(loaded.document), m_loaded(loaded)
{
    setPinned(planCut(loaded.document, *loaded.folds, language(), loaded.request).value());
    connect(&m_planning, &Job::runningChanged, this, [this] {
        if (!m_planning.isRunning()) {
            m_waiting.clear();
        }
    });
}

bool CutEditor::isUnsaved() const
{
    return (request().cuts() || !edits().empty()) && (request() != m_saved.request || edits() != m_saved.edits);
}

bool CutEditor::isBusy() const
{
    return m_editing.isRunning() || m_planning.isRunning() || m_previewing.isRunning() || m_hovering.isRunning();
}

bool CutEditor::isHeavy(std::size_t passes, std::size_t picks) const
{
    // A pass over this many ops takes about a frame.
    constexpr std::size_t mostOps = 300'000;
    constexpr std::size_t opsPerPick = 50;
    const std::size_t allPicks = picks + request().targets.size() + request().feeds.size();
    return passes * m_document->program().ops.size() + opsPerPick * allPicks > mostOps;
}

void CutEditor::show(SharedCut shown)
{
    m_previewing.cancel();
    m_hovering.cancel();
    m_shown = std::move(shown);
    markSimplified();
    m_hoverMarks.reset();
    m_rejection.reset();
    m_explanation.reset();
    emit marksChanged();
    emit changed();
}

/// Until the ops are known for a new cut, those of the last one stay faded, so that they do not flicker.
void CutEditor::markSimplified()
{
    m_simplifiedMarks.reset();
    if (!m_shown->document->edits().simplifies) {
        m_simplified.clear();
    } else if (!m_simplified.empty()) {
        m_simplifiedMarks = marksWithout(*m_shown, *m_loaded.folds, request(), m_preview, m_simplified);
    }
}

void CutEditor::showSimplified(const std::vector<OpId>& gone)
{
    if (std::exchange(m_simplified, gone) != gone) {
        markSimplified();
        emit marksChanged();
    }
}

void CutEditor::setPinned(SharedCut pinned)
{
    const Revision before = revision();
    m_language = language();
    if (std::exchange(m_document, pinned->document) != pinned->document) {
        // An edit that is still being made began from edits that are no longer there.
        m_editing.cancel();
    }
    m_preview = {};
    m_pinned = pinned->language == m_language
                   ? std::move(pinned)
                   : planCut(m_document, *m_loaded.folds, m_language, pinned->request).value();
    show(m_pinned);
    if (revision() != before) {
        emit revisionChanged();
    }
    emit requestChanged();
}

void CutEditor::change(const Draft& draft, const QString& text)
{
    submit([=](const ShownCut&) { return Change{draft, text}; },
           draft.request.targets.size() + draft.request.feeds.size());
}

void CutEditor::revise(Revise revise, const QString& text)
{
    const auto make = [revise = std::move(revise), text](const ShownCut& pinned) {
        return Change{{pinned.document, revise(*pinned.document, pinned.request)}, text};
    };
    submit(make, 0);
}

void CutEditor::submit(MakeChange make, std::size_t picks)
{
    m_waiting.push_back(std::move(make));
    if (m_waiting.size() == 1) {
        planNextChange(isHeavy(3, picks) || m_planning.isRunning());
    }
}

void CutEditor::planNextChange(bool isInJob)
{
    const auto work = [make = m_waiting.front(), pinned = m_pinned, folds = m_loaded.folds,
                       language = m_language](const std::stop_token& stop) {
        const auto [draft, text, rejection] = make(*pinned);
        if (draft.request == pinned->request && draft.document->edits() == pinned->document->edits()) {
            return PlannedChange{.rejection = rejection};
        }
        const auto document = draft.document->forRequest(draft.request, stop);
        const auto cut = document ? planCut(*document, *folds, language, draft.request) : fail(document);
        return cut ? PlannedChange{*cut, text, rejection}
                   : PlannedChange{.rejection = rejection.value_or(Rejection{asSentence(cut.error())})};
    };
    m_planning.perform(isInJob, work, [this](const PlannedChange& planned) {
        m_waiting.pop_front();
        const bool hasMore = !m_waiting.empty();
        commit(planned);
        if (hasMore && !m_waiting.empty()) {
            planNextChange(true);
        }
    });
}

void CutEditor::commit(const PlannedChange& planned)
{
    if (planned.cut) {
        m_history.push(new UndoCommand(*this, planned.cut, planned.text));
    } else if (!planned.rejection) {
        clearPreview();
    }
    if (planned.rejection) {
        reject(*planned.rejection);
    }
}

void CutEditor::convertTo(const std::string& format, int opset)
{
    Edits edits = wantedEdits();
    if (edits.format != format || edits.opset != opset) {
        edits.format = format;
        edits.opset = opset;
        edit(edits, format.empty()     ? tr("Keep the format")
                    : format == "onnx" ? tr("Convert to ONNX")
                                       : tr("Convert to legacy"));
    }
}

void CutEditor::edit(const Edits& edits, const QString& text, const std::optional<Request>& cut)
{
    m_wantedEdits = edits;
    const auto work = [edits, document = m_document, request = cut.value_or(request())](const Job::Context& context) {
        return draftWith(*document, edits, request, context.stop);
    };
    m_editing.start(work, [this, text, cut](const Draft& edited) {
        change(Draft{edited.document, cut.value_or(request())}, text);
    });
}

CutEditor::Rejection CutEditor::rejectionOf(const Document& document, ValueId value, Purpose purpose,
                                            const Error& cause)
{
    const Program& program = document.program();
    Rejection rejection{asSentence(cause), purpose};
    if (program.values[value].block != topBlock) {
        rejection.alternatives = outerResultsOf(program, document.flow(), value);
        rejection.block = program.blocks[program.values[value].block].owner ? program.values[value].block : BlockId();
    } else if (program.typeOf(value).kind == TypeKind::List) {
        rejection.alternatives = throughLists(program, document.flow(), {&value, 1});
    }
    return rejection;
}

void CutEditor::reject(Rejection rejection)
{
    m_rejection = std::move(rejection);
    emit changed();
}

CutEditor::Change CutEditor::toggled(const ShownCut& pinned, std::span<const ValueId> values, Purpose purpose)
{
    const Document& document = *pinned.document;
    const bool isFeed = purpose == Purpose::Feed;
    Change change{{pinned.document}};
    std::vector<ValueId> allowed;
    for (const ValueId value : values) {
        const Status check = (isFeed ? checkFeed : checkTarget)(document.program(), value);
        if (check) {
            allowed.push_back(value);
        } else if (!change.rejection) {
            change.rejection = rejectionOf(document, value, purpose, check.error());
        }
    }
    const QString what = allowed.size() == 1 ? shown(captionOf(document.program(), allowed.front()))
                                             : tr("%1 variables").arg(number(allowed.size()));
    change.draft.request = withPinned(document, pinned.request, allowed, purpose);
    change.text = (isFeed ? tr("Feed %1") : tr("Target %1")).arg(what);
    if (!allowed.empty() && change.draft.request == pinned.request) {
        change.draft.request = withoutPinned(pinned.request, allowed, purpose);
        change.text = tr("Unpin %1").arg(what);
    }
    return change;
}

void CutEditor::toggle(std::span<const ValueId> values, Purpose purpose)
{
    toggle([own = std::vector(values.begin(), values.end())](const Document&) { return own; }, values.size(), purpose);
}

void CutEditor::toggle(FindValues find, std::size_t count, Purpose purpose)
{
    if (count > 0) {
        submit([find = std::move(find),
                purpose](const ShownCut& pinned) { return toggled(pinned, find(*pinned.document), purpose); },
               count);
    }
}

void CutEditor::pinPreview()
{
    toggle(m_preview, Purpose::Target);
}

void CutEditor::previewAt(std::vector<ValueId> values)
{
    struct Previewed {
        Result<SharedCut> cut;
        std::shared_ptr<const diagram::Marks> lit;
    };
    const ValueId first = values.front();
    std::erase_if(values, [this](ValueId value) {
        return !checkTarget(m_document->program(), value) || isPinned(request(), value, Purpose::Target);
    });
    const auto work = [values, first, pinned = m_pinned, folds = m_loaded.folds](const std::stop_token&) {
        const Program& program = pinned->document->program();
        Previewed previewed{
            values.empty() ? pinned : planCut(pinned->document, *folds, pinned->language, pinned->request, values)};
        if (program.values[first].block != topBlock) {
            const auto needs = std::make_shared<const Plan>(needsOf(program, first));
            previewed.lit = std::make_shared<const diagram::Marks>(*pinned->document, *folds, needs, Request());
        }
        return previewed;
    };
    m_previewing.perform(isHeavy(1, values.size()), work, [this, values](const Previewed& previewed) {
        if (!previewed.cut) {
            clearPreview();
            reject({asSentence(previewed.cut.error())});
            return;
        }
        m_preview = values;
        show(*previewed.cut);
        if ((m_hoverMarks = previewed.lit)) {
            emit marksChanged();
        }
    });
}

void CutEditor::previewHovered(const std::optional<Request>& request)
{
    previewRevised(request ? Revise([request](const Document&, const Request&) { return *request; }) : Revise());
}

void CutEditor::previewRevised(Revise revise)
{
    using SharedMarks = std::shared_ptr<const diagram::Marks>;
    const auto light = [this](SharedMarks marks) {
        if (std::exchange(m_hoverMarks, marks) != marks) {
            emit marksChanged();
        }
    };
    if (!revise) {
        m_hovering.cancel();
        light({});
        return;
    }
    const auto work = [revise = std::move(revise), pinned = m_pinned, folds = m_loaded.folds](const std::stop_token&) {
        const Request request = revise(*pinned->document, pinned->request);
        // Folding anew for other feeds would take too long for a hover.
        const bool isServed = request.feeds == pinned->request.feeds;
        const auto document = isServed ? pinned->document : pinned->document->unfolded().shared_from_this();
        const auto cut = planCut(document, *folds, pinned->language, request);
        return cut ? SharedMarks(*cut, &(*cut)->marks) : SharedMarks();
    };
    m_hovering.perform(isHeavy(3, 0), work, light);
}

void CutEditor::clearPreview()
{
    m_previewing.cancel();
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
    m_pinned = planCut(m_document, *m_loaded.folds, m_language, request()).value();
    show(planCut(m_document, *m_loaded.folds, m_language, request(), m_preview).value_or(m_pinned));
    emit revisionChanged();
    emit requestChanged();
}

void CutEditor::explain(ValueId value)
{
    if (!m_shown->plan || (m_explanation && m_explanation->value == value)) {
        m_explanation.reset();
        emit marksChanged();
        emit changed();
        return;
    }
    const auto work = [value, cut = m_shown](const std::stop_token&) {
        const Program& program = cut->document->program();
        Explanation explanation{value, shears::explain(program, *cut->plan, value)};
        if (program.values[value].origin == Origin::Input && explanation.reason.isNeeded) {
            explanation.fix = retargetWithout(program, cut->document->flow(), cut->request, *cut->plan, value);
        }
        return explanation;
    };
    m_previewing.perform(isHeavy(5, 0), work, [this](const Explanation& explanation) {
        m_explanation = explanation;
        emit marksChanged();
        emit changed();
        emit explained();
    });
}

} // namespace shears::ui
