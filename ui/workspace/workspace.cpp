#include "ui/workspace/workspace.h"

#include "core/picture/diagram/labels.h"
#include "core/picture/diagram/op_summary.h"

namespace shears::ui {

Workspace::Workspace(Loaded model, layout::BandSolver bandSolver)
    : loaded(std::move(model)), solver(std::move(bandSolver)), cut(loaded), view(loaded, cut)
{
    m_retitledFolds.follow(cut.revision().language);
    if (loaded.summary) {
        m_summary.follow(cut.revision());
    }
    followRevision();
    QObject::connect(&cut, &CutEditor::revisionChanged, &m_retitledFolds, [this] {
        followRevision();
        if (m_retitledFolds.follow(cut.revision().language)) {
            // The same folds are found again, under the same ids.
            m_retitledFolds.compute([document = loaded.document](const Job::Context&) {
                return findFolds(document->opened().program(), document->opened().flow());
            });
        }
    });
}

void Workspace::followRevision()
{
    if (m_summary.follow(cut.revision())) {
        m_summary.compute([document = cut.document(), folds = loaded.folds](const Job::Context& context) {
            return summarise(*document, *folds, context.stop);
        });
    }
}

void Workspace::showSummary()
{
    m_summary.value() ? view.setSummary(m_summary.value()) : tell(m_summary.error(), Line::Tone::Error);
}

Job::ErrorHandler Workspace::errorHandler()
{
    return [this](const QString& message) { tell(message, Line::Tone::Error); };
}

void Workspace::showRetitledFolds()
{
    if (m_retitledFolds.value()) {
        loaded.folds = m_retitledFolds.value();
        emit view.framingChanged({});
        emit view.summaryChanged();
    } else {
        tell(m_retitledFolds.error(), Line::Tone::Error);
    }
}

Line lineOf(Workspace& workspace, const Item& item)
{
    const Program& program = workspace.program();
    const diagram::Marks& marks = workspace.cut.shownMarks();
    Line line{.click = {.act = [&workspace, item] { workspace.view.reveal(item); }}};
    if (const OpId op = item.op()) {
        line.text = shown(program.ops[op].type);
        line.detail = qt(diagram::shortened(diagram::summaryOf(program, op), 28));
        line.category = workspace.document().flow().definition(op).category;
        line.tone = marks.isRemoved(op) ? Line::Tone::Dim : Line::Tone::Plain;
        return line;
    }
    const ValueId value = item.value();
    // Where a name is written several times, the place tells its values apart.
    const Purpose purpose = program.values[value].origin == Origin::Input ? Purpose::Feed : Purpose::Target;
    line.text = shown(program.variableOf(value).name.empty() ? captionOf(program, value)
                                                             : workspace.document().names().spell(value, purpose));
    line.detail = shown(diagram::sizesText(program.typeOf(value)));
    line.role = marks.roleOf(value);
    line.tone = marks.isRemoved(value) ? Line::Tone::Dim : Line::Tone::Plain;
    return line;
}

} // namespace shears::ui
