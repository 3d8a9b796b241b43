#include "ui/backends/backend_panel.h"

#include "core/backends/report.h"
#include "ui/backends/backend_menu.h"
#include "ui/base/qt_text.h"

#include "core/program/format.h"
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace shears::ui {

using namespace backends;

BackendPanel::BackendPanel(Workspace& workspace, BackendCheck& check, QWidget* parent)
    : LineList(parent), m_workspace(workspace), m_check(check)
{
    setAccessibleName(tr("Back end"));
    connect(&m_check, &BackendCheck::changed, this, [this] {
        m_hasCopied = false;
        refill();
    });
    connect(&workspace.view, &View::selectionChanged, this, &BackendPanel::refill);
    connect(this, &LineList::expansionChanged, this, &BackendPanel::refill);
    connect(this, &LineList::outcomeHovered, &workspace.cut, &CutEditor::previewHovered);
    refill();
}

void BackendPanel::refill()
{
    Lines lines;
    addBackend(lines);
    if (m_check.ofCut() != nullptr) {
        addVerdict(lines);
    }
    if (m_check.ofCut() != nullptr && !m_check.ofCut()->isOfOtherFormat()) {
        addFaults(lines, Verdict::Unsupported);
        addFaults(lines, Verdict::Caveat);
        addPartitions(lines);
    }
    setLines(std::move(lines));
}

void BackendPanel::addBackend(Lines& lines)
{
    const auto popUp = [this] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillBackendMenu(*menu, m_check, *this);
        menu->popup(viewport()->mapToGlobal(rectOf(0).bottomLeft()));
    };
    lines.push_back({.text = m_check.backend() ? qt(m_check.backend()->title()) : tr("None chosen"),
                     .click = {.act = popUp},
                     .buttons = {{tr("Choose a back end"), popUp, "dropdown"}}});
    if (!m_check.backend()) {
        lines.push_back(note(tr("Choose a converter or a runtime, to see which ops it supports.")));
    }
    if (!m_check.error().isEmpty()) {
        lines.push_back(note(m_check.error(), Line::Tone::Warning));
    }
}

Line BackendPanel::verdictLine()
{
    const Assessment& assessment = *m_check.ofCut();
    const bool isCut = m_workspace.cut.plan() != nullptr;
    Line line{.kind = Line::Kind::Title, .tone = Line::Tone::Error};
    if (assessment.refusal || assessment.count(Verdict::Unsupported) > 0) {
        line.text = isCut ? tr("Refuses this cut") : tr("Refuses this model");
    } else if (assessment.count(Harm::Fails) > 0) {
        line.text = isCut ? tr("Fails on this cut") : tr("Fails on this model");
    } else if (assessment.count(Harm::Wrong) > 0) {
        line.text = tr("Gives wrong values");
    } else {
        line.text = isCut ? tr("Accepts this cut") : tr("Accepts this model");
        line.tone = assessment.count(Verdict::Caveat) > 0 ? Line::Tone::Warning : Line::Tone::Good;
    }
    // Any other refusal has its own remedy, which comes first.
    if (assessment.refusal ? assessment.refusal->cause == FormatRefusal::Cause::UnreadWeight
                           : assessment.countAdaptable() > 0) {
        const auto adapt = [&cut = m_workspace.cut, backend = *m_check.backend()] {
            Edits edits = cut.wantedEdits();
            edits.adaptsTo = backend.argument;
            cut.edit(edits, tr("Adapt to %1").arg(qt(backend.title())));
        };
        line.buttons = {{tr("Adapt"), adapt}};
    }
    return line;
}

void BackendPanel::addVerdict(Lines& lines)
{
    const Assessment& assessment = *m_check.ofCut();
    lines.push_back(verdictLine());
    if (assessment.refusal) {
        lines.push_back(note(qt(assessment.refusal->text), Line::Tone::Plain));
        addRemedy(lines, *assessment.refusal);
        if (assessment.refusal->cause == FormatRefusal::Cause::NeedsConversion) {
            lines.push_back(note(tr("Once it is converted: %1.").arg(qt(lowerCase(summaryOf(assessment))))));
        }
    }
    if (!assessment.refusal || assessment.refusal->cause == FormatRefusal::Cause::OpenSize) {
        addSummary(lines);
    }
    if (assessment.hasOwnExport) {
        lines.push_back(note(tr("Shears can save this as ONNX itself, without Paddle2ONNX."), Line::Tone::Plain));
    }
    if (assessment.hasOwnExport || (assessment.needsExport && assessment.isAccepted())) {
        lines.push_back(action(tr("Save as ONNX…"), [this] {
            m_workspace.cut.convertTo("onnx");
            emit m_workspace.prompts.saveWanted({});
        }));
    }
}

void BackendPanel::addSummary(Lines& lines)
{
    const Assessment& assessment = *m_check.ofCut();
    QString summary = asSentence({summaryOf(assessment)});
    if (const std::size_t count = assessment.countAdaptable(); count > 0) {
        summary = tr("%1 Adapting mends %2, and changes no value.").arg(summary, qt(counted(count, "op")));
    } else if (m_workspace.cut.edits().adaptsTo == m_check.backend()->argument) {
        summary = tr("%1 The model is adapted as it is saved.").arg(summary);
    } else if (assessment.needsExport) {
        summary = tr("%1 It is judged as it would be in ONNX.").arg(summary);
    }
    lines.push_back(note(summary));
    if (assessment.needsCut()) {
        lines.push_back(action(tr("Cut to fit"), [this] { m_check.cutToFit(); }));
    }
}

void BackendPanel::addRemedy(Lines& lines, const FormatRefusal& refusal)
{
    CutEditor& cut = m_workspace.cut;
    if (refusal.conversion != nullptr) {
        const std::string format(refusal.conversion->name());
        const QString text = refusal.cause == FormatRefusal::Cause::Text ? tr("Convert to binary")
                             : format == "onnx"                          ? tr("Convert to ONNX")
                                                                         : tr("Convert to legacy");
        lines.push_back(action(text, [&cut, format] { cut.convertTo(format); }));
    } else if (refusal.cause == FormatRefusal::Cause::OpenSize) {
        lines.push_back(action(tr("Fix the input shapes…"), [this] { emit m_workspace.prompts.shapesWanted({}); }));
    } else if (refusal.cause == FormatRefusal::Cause::Training) {
        Request request = cut.request();
        request.forInference = true;
        lines.push_back(action(
            tr("Drop the training ops"), [&cut, request] { cut.change(request, tr("Cut for inference")); },
            [request] { return request; }));
    }
}

void BackendPanel::step(const std::vector<OpId>& ops, bool isForward)
{
    const auto count = std::ssize(ops);
    const auto now = std::ranges::find(ops, m_workspace.view.selection().op()) - ops.begin();
    const auto next = now == count ? (isForward ? 0 : count - 1) : (now + (isForward ? 1 : count - 1)) % count;
    m_workspace.view.reveal(ops[static_cast<std::size_t>(next)]);
}

void BackendPanel::addFaults(Lines& lines, Verdict verdict)
{
    const auto ofModel = m_check.ofModel();
    std::vector<const Fault*> faults;
    for (const Fault& fault : ofModel->faults) {
        if (fault.verdict == verdict) {
            faults.push_back(&fault);
        }
    }
    if (faults.empty()) {
        return;
    }
    const bool isCaveat = verdict == Verdict::Caveat;
    lines.push_back(heading(isCaveat ? tr("Caveats") : tr("Unsupported")));
    if (faults.front() == &ofModel->faults.front()) {
        const auto copy = [this] {
            QGuiApplication::clipboard()->setText(m_check.report());
            m_hasCopied = true;
            refill();
        };
        lines.back().buttons = {{m_hasCopied ? tr("Copied") : tr("Copy report"), copy}};
    }
    for (const Fault* fault : faults) {
        const std::vector<OpId>& ops = fault->ops;
        const auto kept = static_cast<std::size_t>(
            std::ranges::count_if(ops, [this](OpId op) { return m_check.ofCut()->isJudged[op]; }));
        const auto selected = std::ranges::find(ops, m_workspace.view.selection().op());
        const auto go = [this, ofModel, fault](bool isForward) {
            return [this, ofModel, fault, isForward] { step(fault->ops, isForward); };
        };
        Line line{.text = shown(fault->type),
                  .detail =
                      kept == ops.size() ? number(kept) : (kept == 0 ? tr("cut off") : tr("%1 kept").arg(number(kept))),
                  .tone = kept == 0 ? Line::Tone::Dim : Line::Tone::Plain,
                  .badge = isCaveat ? diagram::Badge::Caveat : diagram::Badge::Unsupported,
                  .click = {.act = go(true)}};
        if (ops.size() > 1) {
            line.buttons = {{tr("Previous"), go(false), "up"}, {tr("Next"), go(true), "down"}};
        }
        if (selected != ops.end()) {
            line.detail =
                tr("%1 of %2").arg(number(static_cast<std::size_t>(selected - ops.begin()) + 1), number(ops.size()));
        }
        lines.push_back(line);
        if (isCaveat || selected != ops.end() || !fault->isMissingType) {
            lines.push_back(note(qt(fault->reason)));
        }
    }
}

void BackendPanel::addPartitions(Lines& lines)
{
    const auto ofModel = m_check.ofModel();
    if (!ofModel->assessment.needsCut() || ofModel->partitions.empty()) {
        return;
    }
    const std::span<const Partition> partitions = m_check.partitions();
    lines.push_back(heading(tr("Partitions"), number(partitions.size())));
    lines.back().buttons = {
        {m_check.isTinting() ? tr("Untint") : tr("Tint"), [this] { m_check.setTinting(!m_check.isTinting()); }}};
    const auto make = [&](std::size_t i) {
        const Partition* partition = &partitions[i];
        const auto outcome = [this, ofModel, partition] {
            return requestFor(m_workspace.document(), *partition, m_workspace.cut.request());
        };
        const auto save = [this, outcome, i] {
            const Request request = outcome();
            m_workspace.cut.change(request, tr("Keep partition %1").arg(i + 1));
            if (m_workspace.cut.request() == request) {
                emit m_workspace.prompts.saveWanted({});
            }
        };
        return Line{
            .text = qt(counted(partition->ops.size(), "op")),
            .detail = tr("%1 in, %2 out").arg(number(partition->inputs.size()), number(partition->outputs.size())),
            .tint = static_cast<std::uint32_t>(i + 1),
            .lead = '#' + number(i + 1),
            .click = {.act = [this, op = partition->ops.back()] { m_workspace.view.reveal(op); }, .outcome = outcome},
            .buttons = {{.text = tr("Save…"), .act = save, .outcome = outcome}}};
    };
    addCollapsed(lines, "partitions", partitions.size(), make);

    static constexpr std::array<std::size_t, 8> sizes{1, 2, 3, 5, 10, 20, 50, 100};
    const auto resize = [this](int by) {
        return [this, by] {
            const auto next = std::ranges::lower_bound(sizes, m_check.leastOps()) - sizes.begin() + by;
            m_check.setLeastOps(sizes[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(next, 0, sizes.size() - 1))]);
        };
    };
    lines.push_back({.text = tr("Smallest part to hand over: %1").arg(qt(counted(m_check.leastOps(), "op"))),
                     .tone = Line::Tone::Dim,
                     .buttons = {{tr("Smaller"), resize(-1), "minus"}, {tr("Larger"), resize(1), "plus"}}});
}

} // namespace shears::ui
