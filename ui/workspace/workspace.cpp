#include "ui/workspace/workspace.h"

namespace shears::ui {

Workspace::Workspace(Loaded model, layout::BandSolver bandSolver)
    : loaded(std::move(model)), solver(std::move(bandSolver)), cut(loaded), view(loaded, cut)
{
    m_retitledFolds.follow(cut.revision().language);
    QObject::connect(&cut, &CutEditor::revisionChanged, &m_retitledFolds, [this] {
        if (m_retitledFolds.follow(cut.revision().language)) {
            // The same folds are found again, under the same ids.
            m_retitledFolds.compute([document = loaded.document](const Job::Context&) {
                return findFolds(document->opened().program(), document->opened().flow());
            });
        }
    });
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
        line.detail = qt(placeOf(program, op));
        line.category = workspace.document().flow().definition(op).category;
        line.tone = marks.isRemoved(op) ? Line::Tone::Dim : Line::Tone::Plain;
        return line;
    }
    const ValueId value = item.value();
    // Where a name is written several times, the place tells its values apart.
    line.text = shown(workspace.document().names().spell(
        value, program.values[value].origin == Origin::Input ? Purpose::Feed : Purpose::Target));
    line.detail = shown(briefText(program.typeOf(value)));
    line.role = marks.roleOf(value);
    line.tone = marks.isRemoved(value) ? Line::Tone::Dim : Line::Tone::Plain;
    return line;
}

} // namespace shears::ui
