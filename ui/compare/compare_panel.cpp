#include "ui/compare/compare_panel.h"

#include "core/engines/engine.h"
#include "ui/base/dialogs.h"
#include "ui/compare/tensor_dialog.h"

#include <QFileDialog>

namespace shears::ui {
namespace {

using namespace compare;
using diagram::Badge;

/// Other exports usually lie beside the model's folder.
QString folderAbove(const Workspace& workspace)
{
    const Model& model = workspace.document().model();
    const Path own = knownFolderOf(model.programFile);
    return workspace.loaded.isExample() ? QString() : pathText(model.unpacked ? own : own.parent_path());
}

/// Most programs have the same few names, and are known by their folders.
QString shortName(const Path& path, const Path& own)
{
    const Path file = absolutePath(knownPath(path));
    const bool isCommon = file.stem() == "model" || file.stem() == "inference" || file.stem() == "__model__" ||
                          file.filename() == own.filename();
    const bool isElsewhere = file.parent_path() != absolutePath(knownPath(own)).parent_path();
    return shown(toUtf8(isCommon && isElsewhere ? file.parent_path().filename() : file.filename()));
}

/// The badge takes the place of the line's other marks.
Line badged(Line line, Badge badge)
{
    line.role = diagram::Role::None;
    line.category.reset();
    line.badge = badge;
    return line;
}

/// Adds a note about the line before it. A click on either does the same.
void addRemark(Lines& lines, const QString& text)
{
    const LineButton click = lines.back().click;
    lines.push_back(note(text));
    lines.back().click = click;
}

} // namespace

void askForSecondModel(const Workspace& workspace, Comparer& comparer, QWidget& parent)
{
    const QString filter =
        ComparePanel::tr("Models (*.pdmodel *.json *.onnx __model__ model *.pbtxt *.prototxt);;All files (*)");
    askForFile(parent, {ComparePanel::tr("Compare with a model"), folderAbove(workspace), filter},
               [&comparer](const Path& file) { comparer.compareWithModel(file); });
}

void askForDump(const Workspace& workspace, Comparer& comparer, QWidget& parent)
{
    const QString filter = ComparePanel::tr("Arrays (*.npz *.npy);;All files (*)");
    askForFile(parent, {ComparePanel::tr("Compare with a dump"), folderAbove(workspace), filter},
               [&comparer](const Path& file) { comparer.compareWithDump(file); });
}

void askForDumpFolder(const Workspace& workspace, Comparer& comparer, QWidget& parent)
{
    const QString folder =
        QFileDialog::getExistingDirectory(&parent, ComparePanel::tr("Compare with a dump"), folderAbove(workspace));
    if (!folder.isEmpty()) {
        comparer.compareWithDump(pathOf(folder));
    }
}

ComparePanel::ComparePanel(Workspace& workspace, Comparer& comparer, QWidget* parent)
    : LineList(parent), m_workspace(workspace), m_comparer(comparer)
{
    setAccessibleName(tr("Compare"));
    connect(&m_comparer, &Comparer::changed, this, &ComparePanel::refill);
    connect(&workspace.view, &View::selectionChanged, this, &ComparePanel::followSelection);
    connect(&m_comparer, &Comparer::answered, this, &ComparePanel::scrollToTop);
    refill();
}

/// A click on a marked op brings up what differs there.
void ComparePanel::followSelection()
{
    // Lines must not move under the pointer, nor under the keyboard's ring.
    if (m_comparer.marks().empty() || viewport()->underMouse() || hasFocus()) {
        return;
    }
    refill();
    if (m_selectedLines && m_workspace.view.selection() != Item(m_comparer.firstDivergence())) {
        scrollTo(model()->index(m_selectedLines->second, 0));
        scrollTo(model()->index(m_selectedLines->first, 0));
    }
}

void ComparePanel::refill()
{
    m_selectedLines.reset();
    Lines lines;
    if (m_comparer.subject().empty()) {
        m_shownCounts.clear();
        lines.push_back(
            note(tr("See how another export differs, in any format, or where a device's tensors first go wrong.")));
    } else {
        addStatus(lines);
    }
    if (const Comparison* comparison = m_comparer.comparison()) {
        addComparison(lines, *comparison);
    } else if (const DumpComparison* dump = m_comparer.dump()) {
        addDump(lines, *dump);
    } else if (!m_comparer.job().isRunning()) {
        addActions(lines);
    }
    setLines(std::move(lines));
}

void ComparePanel::addActions(Lines& lines)
{
    lines.push_back(action(tr("Compare with a model…"), [this] { askForSecondModel(m_workspace, m_comparer, *this); }));
    if (engines::canRun(m_workspace.document())) {
        lines.push_back(action(tr("Compare with a dump…"), [this] { askForDump(m_workspace, m_comparer, *this); }));
    }
}

void ComparePanel::addStatus(Lines& lines)
{
    const Document* second = m_comparer.second();
    lines.push_back(
        {.text = shortName(second != nullptr ? second->model().programFile : m_comparer.subject(),
                           m_workspace.document().model().programFile),
         .buttons = {{tr("Reload"), [this] { m_comparer.repeat(); }}, {tr("Stop"), [this] { m_comparer.stop(); }}}});
    if (m_comparer.job().isRunning()) {
        lines.push_back({.text = second != nullptr ? tr("Running both") : tr("Comparing"),
                         .buttons = {{tr("Cancel"), [this] { m_comparer.job().cancel(); }}}});
        lines.push_back({.kind = Line::Kind::Meter, .fraction = m_comparer.job().progress()});
    } else if (!m_comparer.error().isEmpty()) {
        lines.push_back(note(m_comparer.error(), Line::Tone::Error));
    }
}

void ComparePanel::addRun(Lines& lines)
{
    const bool areRunnable = engines::canRun(m_workspace.document()) && engines::canRun(*m_comparer.second());
    const RunComparison* run = m_comparer.run();
    if (const DumpComparison* dump = m_comparer.dump()) {
        addDump(lines, *dump);
        return;
    }
    if (run == nullptr) {
        if (areRunnable && !m_comparer.job().isRunning()) {
            lines.push_back(action(tr("Run both to compare their tensors"), [this] { m_comparer.runBoth(); }));
        }
        return;
    }
    const QString data = m_comparer.hasUsersInputs() ? tr("On your inputs") : tr("On made-up data");
    if (run->first) {
        const QString gap = qt(run->first->gap.text());
        const QString iteration = number(run->first->iteration + 1);
        lines.push_back(heading(tr("First tensor that differs")));
        lines.push_back(badged(lineOf(m_workspace, m_comparer.firstDivergence()), Badge::Caveat));
        addRemark(lines, run->first->iteration > 0
                             ? tr("%1, in iteration %2 of its loop, it %3.").arg(data, iteration, gap)
                             : tr("%1 it %2.").arg(data, gap));
    } else {
        lines.push_back(
            note(tr("%1, no difference in %2.").arg(data, qt(counted(run->agreeing, "tensor"))), Line::Tone::Good));
    }
    addWarnings(lines, run->warnings);
    lines.push_back(action(tr("Table and plot…"), [this] {
        m_comparer.pairTensors();
        showTensors({});
    }));
}

void ComparePanel::addComparison(Lines& lines, const Comparison& comparison)
{
    Line summary{.text = qt(comparison.summary()), .tone = comparison.isSame() ? Line::Tone::Good : Line::Tone::Plain};
    if (comparison.isSame()) {
        summary.detail = qt(counted(comparison.matchedOps, "op"));
    } else {
        const std::size_t count = comparison.added.size() + comparison.removed.size() + comparison.changed.size();
        summary.text = qt(counted(count, "difference"));
        summary.buttons = {{tr("Previous difference"), [this] { m_comparer.step(-1); }, "up"},
                           {tr("Next difference"), [this] { m_comparer.step(1); }, "down"}};
    }
    lines.push_back(summary);
    addWarnings(lines, comparison.warnings);
    addRun(lines);

    const Document& second = *m_comparer.second();
    const auto places = collect(comparison.added, &Addition::beside);
    addSection(lines, tr("Added"), places, [&](std::size_t i) {
        const auto [op, beside] = comparison.added[i];
        lines.push_back(badged(beside ? lineOf(m_workspace, beside) : Line(), Badge::Added));
        const bool isReplacement = std::ranges::binary_search(comparison.removed, beside);
        Line& line = lines.back();
        line.text = shown(second.program().ops[op].type);
        line.detail =
            beside ? (isReplacement ? tr("for %1") : tr("near %1")).arg(qt(describe(m_workspace.program(), beside)))
                   : qt(placeOf(second.program(), op));
    });
    addSection(lines, tr("Removed"), comparison.removed, [&](std::size_t i) {
        lines.push_back(badged(lineOf(m_workspace, comparison.removed[i]), Badge::Removed));
    });
    addChanges(lines, tr("Inputs and outputs"), comparison.changed, Aspect::Interface);
    addChanges(lines, tr("Attributes"), comparison.changed, Aspect::Attribute);
    addChanges(lines, tr("Wiring"), comparison.changed, Aspect::Wiring);
    addChanges(lines, tr("Shapes"), comparison.changed, Aspect::Shape);
    addChanges(lines, tr("Weights"), comparison.changed, Aspect::Weight);
    addChanges(lines, tr("Shapes that follow"), comparison.consequences, Aspect::Shape, Badge::None);
    addSection(lines, tr("Notes"), std::vector<OpId>(comparison.notes.size()),
               [&](std::size_t i) { lines.push_back(note(qt(comparison.notes[i]))); });
}

void ComparePanel::addChanges(Lines& lines, const QString& title, std::span<const Change> changes, Aspect aspect,
                              Badge badge)
{
    std::vector<const Change*> chosen;
    std::vector<OpId> ops;
    for (const Change& change : changes) {
        if (std::ranges::count(change.details, aspect, &Detail::aspect) > 0) {
            chosen.push_back(&change);
            ops.push_back(opOf(m_workspace.document(), change));
        }
    }

    addSection(lines, title, ops, [&](std::size_t i) {
        const Change& change = *chosen[i];
        const Item item = change.a ? Item(change.a) : Item(change.value);
        const Line line = item ? lineOf(m_workspace, item) : Line{.text = tr("The model as a whole")};
        lines.push_back(badge == Badge::None ? line : badged(line, badge));
        for (const Detail& detail : change.details) {
            if (detail.aspect == aspect) {
                addRemark(lines, qt(detail.text));
            }
        }
    });
}

void ComparePanel::showTensors(ValueId value)
{
    if (m_tensors == nullptr) {
        m_tensors = new TensorDialog(m_workspace, m_comparer, this);
    }
    m_tensors->show();
    m_tensors->raise();
    m_tensors->select(value);
}

void ComparePanel::addDump(Lines& lines, const DumpComparison& dump)
{
    const DumpMatch* first = dump.firstDivergence();
    const Line::Tone tone = dump.isSame() ? Line::Tone::Good : Line::Tone::Warning;
    const QString summary = qt(dump.summary());
    const bool isMadeUp = m_comparer.second() != nullptr && !m_comparer.hasUsersInputs();
    lines.push_back(
        note(isMadeUp ? tr("%1, on made-up data").arg(summary) : summary, first != nullptr ? Line::Tone::Plain : tone));
    addWarnings(lines, dump.warnings);
    if (first != nullptr) {
        lines.push_back(heading(tr("At fault")));
        const OpId op = opOf(m_workspace.document(), dump.fault);
        lines.push_back(
            badged(lineOf(m_workspace, m_workspace.program().values[dump.fault].writer ? Item(op) : Item(dump.fault)),
                   Badge::Caveat));
        addRemark(lines,
                  tr("%1 %2.").arg(shown(captionOf(m_workspace.program(), first->value)), qt(first->ownGap.text())));
        lines.push_back(action(tr("Table and plot…"), [this, value = first->value] { showTensors(value); }));
    } else if (!dump.matches.empty()) {
        lines.push_back(action(tr("Table and plot…"), [this] { showTensors({}); }));
    }
    if (const std::vector<const DumpMatch*> worst = dump.worst(); worst.size() > 1) {
        const auto ops =
            collect(worst, [this](const DumpMatch* match) { return opOf(m_workspace.document(), match->value); });
        addSection(lines, tr("Error that each adds"), ops, [&](std::size_t i) {
            lines.push_back(badged(lineOf(m_workspace, worst[i]->value), Badge::Changed));
            lines.back().detail = brief(worst[i]->addedError);
        });
    }
    // A converter makes many tensors of its own, but whoever chose the arrays of a dump wants to hear of each.
    if (m_comparer.second() == nullptr) {
        addSection(lines, tr("Not matched"), std::vector<OpId>(dump.unmatched.size()), [&](std::size_t i) {
            lines.push_back({.text = shown(dump.unmatched[i]), .tone = Line::Tone::Dim});
        });
    }
}

void ComparePanel::addSection(Lines& lines, const QString& title, std::span<const OpId> ops,
                              const std::function<void(std::size_t)>& add)
{
    constexpr std::size_t shownAtFirst = 5;
    constexpr std::size_t shownPerClick = 200;
    const std::size_t count = ops.size();
    if (count == 0) {
        return;
    }
    lines.push_back(heading(title, number(count)));
    const std::size_t wanted = std::max(shownAtFirst, m_shownCounts[title]);
    // A line that counts one more would take the room of that one.
    const std::size_t shownCount = count <= wanted + 1 ? count : wanted;
    const Item& selection = m_workspace.view.selection();
    const OpId selected = selection.value() ? opOf(m_workspace.document(), selection.value()) : selection.op();
    const auto position = selected ? static_cast<std::size_t>(std::ranges::find(ops, selected) - ops.begin()) : count;
    std::size_t hidden = count;
    for (std::size_t i = 0; i < count; ++i) {
        if (i < shownCount || i == position) {
            const int first = static_cast<int>(lines.size());
            add(i);
            --hidden;
            if (i == position && !m_selectedLines) {
                m_selectedLines = {first, static_cast<int>(lines.size()) - 1};
            }
        }
    }
    if (hidden > 0) {
        const auto showMore = [this, title, shownCount] {
            m_shownCounts[title] = shownCount + shownPerClick;
            refill();
        };
        lines.push_back({.text = tr("and %1 more").arg(number(hidden)),
                         .tone = Line::Tone::Dim,
                         .buttons = {{tr("Show more"), showMore}}});
    }
}

} // namespace shears::ui
