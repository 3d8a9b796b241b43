#include "ui/run/run_panel.h"

#include "core/engines/engine.h"
#include "ui/run/input_dialog.h"

namespace shears::ui {
namespace {

QString stepsText(const InputChoice& choice)
{
    const vision::Preparation& steps = choice.steps;
    const QString text =
        RunPanel::tr("%1: %2.").arg(shown(toUtf8(choice.file.filename())), qt(vision::describe(steps)));
    return steps.source.empty() ? text : RunPanel::tr("%1 From %2.").arg(text, shown(toUtf8(steps.source.filename())));
}

} // namespace

RunPanel::RunPanel(Workspace& workspace, Runner& runner, QWidget* parent)
    : LineList(parent), m_workspace(workspace), m_runner(runner)
{
    setAccessibleName(tr("Run"));
    connect(this, &LineList::expansionChanged, this, &RunPanel::refill);
    connect(&runner, &Runner::changed, this, &RunPanel::refill);
    refill();
}

void RunPanel::refill()
{
    if (const auto runnable = engines::engineFor(m_workspace.document()); !runnable) {
        setLines({note(qt(runnable.error().message))});
        return;
    }
    Lines lines;
    addStatus(lines);
    addInputs(lines);
    setLines(std::move(lines));
}

void RunPanel::addStatus(Lines& lines)
{
    if (m_runner.job().isRunning()) {
        lines.push_back({.text = tr("Running"), .buttons = {{tr("Cancel"), [this] { m_runner.job().cancel(); }}}});
        lines.push_back({.kind = Line::Kind::Meter, .fraction = m_runner.job().progress()});
        return;
    }
    const auto& recording = m_runner.recording();
    lines.push_back(
        {.text = recording ? tr("Ran in %1").arg(qt(durationText(recording->totalSeconds))) : tr("Not run yet"),
         .buttons = {{tr("Run"), [this] { m_runner.run(); }}}});
    if (!m_runner.error().isEmpty()) {
        lines.push_back(note(m_runner.error(), Line::Tone::Error));
    }
    if (recording) {
        addFindings(lines, *recording);
    }
}

void RunPanel::addFindings(Lines& lines, const engines::Recording& recording)
{
    constexpr std::size_t mostFailures = 3;
    if (recording.firstNan) {
        lines.push_back(action(tr("First NaN: %1").arg(shown(describe(m_workspace.program(), recording.firstNanOp))),
                               [this] { m_runner.revealFirstNan(); }));
    }
    for (const auto& [op, cause] :
         std::span(recording.failures).first(std::min(mostFailures, recording.failures.size()))) {
        lines.push_back(note(asSentence({cause}), Line::Tone::Warning));
        lines.back().click.act = [this, op = op] { m_workspace.view.reveal(op); };
    }
    if (recording.failures.size() > mostFailures) {
        lines.push_back(note(tr("%1 more cannot run.").arg(number(recording.failures.size() - mostFailures))));
    }
    for (const Diagnostic& remark : recording.remarks) {
        lines.push_back(
            note(qt(remark.message()), remark.severity == Severity::Note ? Line::Tone::Dim : Line::Tone::Warning));
    }
    Line colours{.tone = Line::Tone::Dim};
    using enum diagram::Overlay;
    for (const auto& [text, state, overlay] :
         {std::tuple(tr("Kind"), tr("Coloured by kind"), None), std::tuple(tr("Time"), tr("Coloured by time"), Time),
          std::tuple(tr("Size"), tr("Coloured by size"), Size)}) {
        if (overlay == m_runner.overlay()) {
            colours.text = state;
        } else {
            colours.buttons.push_back({text, [this, overlay = overlay] { m_runner.setOverlay(overlay); }});
        }
    }
    lines.push_back(colours);
}

void RunPanel::addInputs(Lines& lines)
{
    const std::vector<CutEnd>& inputs = m_runner.inputs();
    if (inputs.empty()) {
        return;
    }
    lines.push_back(countedHeading(tr("Inputs"), inputs.size(), 3));
    const auto make = [&](std::size_t i) {
        const CutEnd& input = inputs[i];
        const auto edit = [this, input] { (new InputDialog(m_workspace, m_runner, input, this))->open(); };
        return Line{.text = shown(input.name),
                    .detail = qt(dimsText(m_runner.choiceOf(input.value).dimsFor(input.type))),
                    .click = {.act = [this, value = input.value] { m_workspace.view.reveal(value); }},
                    .buttons = {{tr("Edit"), edit}}};
    };
    addCollapsed(lines, "inputs", inputs.size(), make);

    const InputChoice* picture = pictureAmong(m_runner.choices());
    const auto told = picture != nullptr ? vision::sideInputsFor(picture->steps, inputs) : std::map<ValueId, Tensor>();
    QStringList sources;
    std::size_t given = 0;
    for (const CutEnd& input : inputs) {
        const InputChoice choice = m_runner.choiceOf(input.value);
        given += choice.kind != InputChoice::Kind::MadeUp || told.contains(input.value) ? 1 : 0;
        addWarnings(lines, choice.steps.notes);
        addWarnings(lines, choice.notes);
        if (choice.kind == InputChoice::Kind::Picture) {
            sources.append(stepsText(choice));
        } else if (choice.kind == InputChoice::Kind::Array) {
            sources.append(tr("From %1.").arg(shown(toUtf8(choice.file.filename()))));
        }
    }
    sources.removeDuplicates();
    if (given < inputs.size()) {
        sources.append(given == 0 ? tr("Made-up data. Drop a picture, an .npy or an .npz on the window to use that.")
                                  : tr("The other inputs are made up."));
    }
    for (const QString& source : sources) {
        lines.push_back(note(source));
    }
}

} // namespace shears::ui
