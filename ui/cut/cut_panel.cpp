#include "ui/cut/cut_panel.h"

#include "core/document/request_edits.h"
#include "core/document/side_inputs.h"
#include "core/picture/diagram/op_summary.h"
#include "ui/cut/feed_type_dialog.h"
#include "ui/edit/edit_lines.h"

namespace shears::ui {
namespace {

using diagram::Role;

constexpr int feedGroup = 1;
constexpr int targetGroup = 2;

} // namespace

void addKeptLines(Lines& lines, const Document& document, const Plan& plan, std::size_t opCount)
{
    const std::size_t kept = plan.opCount;
    lines.push_back({.kind = Line::Kind::Title,
                     .text = CutPanel::tr("Keeps %1 of %2").arg(number(kept), qt(counted(opCount, "op")))});
    lines.push_back({.kind = Line::Kind::Meter,
                     .fraction = static_cast<double>(kept) / static_cast<double>(std::max<std::size_t>(opCount, 1))});
    if (document.totalWeightSize() > 0) {
        lines.push_back(
            note(CutPanel::tr("%1 of %2 of weights")
                     .arg(qt(byteSize(document.weightSize(plan))), qt(byteSize(document.totalWeightSize())))));
    }
}

CutPanel::CutPanel(Workspace& workspace, CutAnalysis& analysis, QWidget* parent)
    : LineList(parent), m_workspace(workspace), m_analysis(analysis)
{
    setAccessibleName(tr("Cut"));
    CutEditor& cut = workspace.cut;
    connect(&cut, &CutEditor::requestChanged, this, [this] {
        if (std::exchange(m_message, std::nullopt)) {
            refill();
        }
    });
    connect(&cut, &CutEditor::changed, this, &CutPanel::refill);
    connect(&cut, &CutEditor::explained, this, &CutPanel::showExplanation);
    connect(&workspace.prompts, &Prompts::messageWanted, this, &CutPanel::tell);
    connect(this, &LineList::expansionChanged, this, &CutPanel::refill);
    connect(&analysis, &CutAnalysis::changed, this, &CutPanel::refill);
    connect(&workspace.view, &View::summaryChanged, this, &CutPanel::refill);
    connect(this, &LineList::outcomeHovered, &cut, &CutEditor::previewHovered);
    connect(this, &LineList::dragged, &cut, [&cut](int group, std::size_t from, std::size_t to) {
        cut.change(withReordered(cut.request(), group == feedGroup ? Purpose::Feed : Purpose::Target, from, to),
                   tr("Reorder"));
    });
    refill();
}

void CutPanel::tell(const QString& message, Line::Tone tone)
{
    m_message = note(message, tone);
    refill();
    scrollToTop();
}

void CutPanel::offer(const QString& text, std::function<void()> act)
{
    m_offer = action(text, std::move(act));
    refill();
    scrollToTop();
}

void CutPanel::refill()
{
    Lines lines;
    if (m_offer) {
        lines.push_back(*m_offer);
    }
    addSummary(lines);
    addRejection(lines);
    std::ranges::move(editTroubleLines(m_workspace, m_analysis.obstacles()), std::back_inserter(lines));
    if (m_workspace.cut.plan()) {
        addFeeds(lines);
        addInputs(lines);
        addStillNeeded(lines);
        addTargets(lines);
    }
    addEdits(lines);
    addCheck(lines);
    addAllWarnings(lines);
    setLines(std::move(lines));
    if (m_workspace.cut.rejection()) {
        scrollToTop();
    }
    emit refilled();
}

Line CutPanel::changing(const QString& text, const QString& undoText, const Request& request)
{
    return action(
        text, [this, undoText, request] { m_workspace.cut.change(request, undoText); }, [request] { return request; });
}

QString CutPanel::namesOf(std::span<const ValueId> values) const
{
    return qt(
        listed(collect(values, [&](ValueId value) { return printable(captionOf(m_workspace.program(), value)); })));
}

void CutPanel::addSummary(Lines& lines)
{
    CutEditor& cut = m_workspace.cut;
    if (const auto plan = cut.plan()) {
        addKeptLines(lines, m_workspace.document(), *plan, m_opCount);
        const auto& summary = m_workspace.view.summary();
        if (const auto work = summary ? keptWork(summary->figures, *plan) : std::nullopt) {
            lines.push_back(note(tr("%1 of the multiply-adds").arg(qt(percentText(*work)))));
        }
        // In Paddle a batch norm becomes an addition, so the count need not fall.
        if (const auto count = m_analysis.simplifiedCount(); count && *count < plan->opCount) {
            lines.push_back(note(tr("%1 once it is simplified").arg(qt(counted(*count, "op")))));
        }
        if (cut.leavesPreviewOut()) {
            lines.push_back(note(tr("That is with the preview, which is saved only if you pin it.")));
        }
    } else {
        addSuggestions(lines);
    }
    if (m_message) {
        lines.push_back(*m_message);
    }
    if (const QString error = m_analysis.error(); !error.isEmpty()) {
        lines.push_back(note(error, Line::Tone::Error));
    }
    if (cut.request().forInference) {
        const auto undo = [&cut] {
            Request request = cut.request();
            request.forInference = false;
            cut.change(request, tr("Keep the training ops"));
        };
        lines.push_back(
            {.text = tr("Without training ops"), .buttons = {{tr("Keep the training ops"), undo, "close"}}});
    } else if (m_isTraining && cut.plan()) {
        lines.push_back(changing(tr("This is a training program. Drop its backward and optimizer ops"),
                                 tr("Cut for inference"), forInference(m_workspace.document(), cut.request())));
    }
    if (cut.request().rules == Rules::Paddle) {
        Request request = cut.request();
        request.rules = Rules::Safe;
        lines.push_back(
            changing(tr("Paddle's own rules are in use. Use the safe ones"), tr("Use the safe rules"), request));
    }
}

void CutPanel::addSuggestions(Lines& lines)
{
    const auto& summary = m_workspace.view.summary();
    if (!summary || summary->suggestions.empty()) {
        lines.push_back({.kind = Line::Kind::Title, .text = tr("Nothing cut")});
        lines.push_back(note(tr("Click a variable to preview a cut there, or an op to cut before it.")));
        return;
    }
    lines.push_back({.kind = Line::Kind::Title, .text = tr("Suggested cuts")});
    for (const Suggestion& one : summary->suggestions) {
        const Request request = withSuggestion(m_workspace.document(), m_workspace.cut.request(), one);
        LineButton use = changing(qt(one.title), qt(one.title), request).click;
        use.text = tr("Use");
        if (one.freezesSideInputs) {
            use.act = [this, request, text = qt(one.title)] { freezeSideInputs(request, text); };
        }
        lines.push_back({.kind = Line::Kind::Offer,
                         .text = qt(one.title),
                         .detail = qt(one.outcome),
                         .click = use,
                         .buttons = {use}});
    }
    lines.push_back(note(tr("Or click any variable to preview a cut there.")));
}

void CutPanel::freezeSideInputs(const Request& request, const QString& undoText)
{
    Edits edits = m_workspace.cut.wantedEdits();
    const auto side = sideInputsOf(m_workspace.document().opened(), edits);
    if (!side) {
        m_workspace.tell(asSentence(side.error()), Line::Tone::Warning);
        emit m_workspace.prompts.shapesWanted({});
        return;
    }
    edits.constants.insert(side->begin(), side->end());
    m_workspace.cut.edit(edits, undoText, request);
}

void CutPanel::addRejection(Lines& lines)
{
    constexpr std::size_t mostOffered = 4;
    const auto& rejection = m_workspace.cut.rejection();
    if (!rejection) {
        return;
    }
    lines.push_back(note(rejection->text, Line::Tone::Warning));
    for (const ValueId& value :
         std::span(rejection->alternatives).first(std::min(mostOffered, rejection->alternatives.size()))) {
        const bool isFeed = rejection->purpose == Purpose::Feed;
        const QString text = (isFeed ? tr("Feed %1 instead") : tr("Target %1 instead")).arg(namesOf({&value, 1}));
        lines.push_back(
            changing(text, text,
                     withPinned(m_workspace.document(), m_workspace.cut.request(), {&value, 1}, rejection->purpose)));
    }
    if (const BlockId block = rejection->block) {
        lines.push_back(
            action(tr("Save this block as a model…"), [this, block] { emit m_workspace.prompts.saveWanted(block); }));
    }
}

Line CutPanel::pinnedLine(ValueId value, Purpose purpose, std::size_t index)
{
    Line line = lineOf(m_workspace, value);
    line.role = purpose == Purpose::Feed ? Role::Feed : Role::Target;
    line.tone = Line::Tone::Plain;
    line.buttons = {{tr("Unpin"), [=, this] { m_workspace.cut.toggle({&value, 1}, purpose); }, "close"}};
    line.dragGroup = purpose == Purpose::Feed ? feedGroup : targetGroup;
    line.dragIndex = index;
    return line;
}

void CutPanel::addFeeds(Lines& lines)
{
    CutEditor& cut = m_workspace.cut;
    const std::vector<Pick>& feeds = cut.request().feeds;
    lines.push_back(heading(tr("Inputs of the cut"), feeds.empty() ? QString() : qt(counted(feeds.size(), "feed"))));
    if (feeds.size() > 1) {
        lines.back().buttons = {{tr("Clear"), [&cut] {
                                     Request request = cut.request();
                                     request.feeds.clear();
                                     cut.change(request, tr("Clear the feeds"));
                                 }}};
    }
    const std::vector<CutEnd>& inputs = cut.plan()->inputs;
    const auto make = [&](std::size_t i) {
        Line line = pinnedLine(feeds[i].value, Purpose::Feed, i);
        const auto input = std::ranges::find(inputs, cut.plan()->standIn(feeds[i].value), &CutEnd::value);
        if (input == inputs.end()) {
            line.tone = Line::Tone::Dim;
            line.detail = tr("not needed");
            return line;
        }
        line.lead = number(static_cast<std::size_t>(input - inputs.begin()) + 1);
        line.detail = shown(diagram::sizesText(input->type));
        const Type& declared = m_workspace.program().typeOf(feeds[i].value);
        if (declared.dtype == DType::Unknown || !declared.shape) {
            const auto ask = [this, value = feeds[i].value] { (new FeedTypeDialog(m_workspace, value, this))->open(); };
            line.buttons.insert(line.buttons.begin(), {tr("Set type"), ask});
            line.tone = input->type.dtype == DType::Unknown ? Line::Tone::Error : Line::Tone::Plain;
        }
        return line;
    };
    addCollapsed(lines, "feeds", feeds.size(), make);
    if (!checkInputTypes(*cut.plan())) {
        lines.push_back(note(tr("The file gives no type for a feed. Set one before saving."), Line::Tone::Error));
    }
}

std::vector<std::size_t> CutPanel::ownInputs(bool areStillNeeded) const
{
    const std::vector<CutEnd>& all = m_workspace.cut.plan()->inputs;
    std::vector<std::size_t> inputs;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!all[i].isFeed &&
            (m_workspace.cut.shownMarks().roleOf(all[i].value) == Role::StillNeeded) == areStillNeeded) {
            inputs.push_back(i);
        }
    }
    return inputs;
}

Line CutPanel::inputLine(std::size_t position)
{
    const CutEditor& cut = m_workspace.cut;
    const ValueId input = cut.plan()->inputs[position].value;
    Line line = lineOf(m_workspace, input);
    const bool isExplained = cut.explanation() && cut.explanation()->value == input;
    line.lead = number(position + 1);
    if (cut.plan()->inputs.size() > 1) {
        line.buttons = {{isExplained ? tr("Hide") : tr("Why?"), [this, input] { m_workspace.cut.explain(input); }}};
    }
    return line;
}

void CutPanel::addInputs(Lines& lines)
{
    const std::vector<std::size_t> inputs = ownInputs(false);
    addCollapsed(lines, "own inputs", inputs.size(), [&](std::size_t i) { return inputLine(inputs[i]); });
}

void CutPanel::addTargets(Lines& lines)
{
    CutEditor& cut = m_workspace.cut;
    const Request& request = cut.request();
    lines.push_back(heading(tr("Outputs of the cut"),
                            request.targets.empty() ? QString() : qt(counted(request.targets.size(), "target"))));
    if (request.targets.size() > 1 || !request.targetOps.empty()) {
        lines.back().buttons = {{tr("Clear"), [&cut] {
                                     const Request& now = cut.request();
                                     cut.change(
                                         {.feeds = now.feeds, .forInference = now.forInference, .rules = now.rules},
                                         tr("Clear the targets"));
                                 }}};
    }
    std::vector<Pick> own;
    if (!cut.shownRequest().hasTargets() || request.keepOutputs) {
        own = effectiveTargets(m_workspace.program(), {.forInference = request.forInference});
        lines.back().detail = cut.shownRequest().hasTargets() ? lines.back().detail : tr("the model's own");
    }
    const auto makeOwn = [&](std::size_t i) {
        Line line = lineOf(m_workspace, own[i].value);
        line.text = shown(own[i].source);
        line.lead = number(i + 1);
        line.role = Role::None;
        line.tone = Line::Tone::Dim;
        return line;
    };
    addCollapsed(lines, "outputs", own.size(), makeOwn);

    const auto numberOf = [&cut](ValueId value) {
        const std::vector<CutEnd>& outputs = cut.plan()->outputs;
        const auto output = std::ranges::find(outputs, cut.plan()->standIn(value), &CutEnd::value);
        return number(static_cast<std::size_t>(output - outputs.begin()) + 1);
    };
    const auto makePinned = [&](std::size_t i) {
        Line line = pinnedLine(request.targets[i].value, Purpose::Target, i);
        line.lead = numberOf(request.targets[i].value);
        const auto rename = [this, value = request.targets[i].value] {
            emit m_workspace.prompts.nameWanted(value, std::nullopt);
        };
        line.buttons.insert(line.buttons.begin(), {tr("Rename…"), rename, "pencil"});
        return line;
    };
    addCollapsed(lines, "targets", request.targets.size(), makePinned);
    for (const OpId op : request.targetOps) {
        if (std::ranges::count(request.targets, op, &Pick::op) == 0) {
            lines.push_back(lineOf(m_workspace, op));
        }
    }
    addCollapsed(lines, "previewed", cut.preview().size(), [&](std::size_t i) {
        Line line = lineOf(m_workspace, cut.preview()[i]);
        line.lead = numberOf(cut.preview()[i]);
        if (i == 0) {
            line.buttons = {{cut.preview().size() > 1 ? tr("Pin all") : tr("Pin"), [&cut] { cut.pinPreview(); }}};
        }
        return line;
    });
}

void CutPanel::addStillNeeded(Lines& lines)
{
    CutEditor& cut = m_workspace.cut;
    const std::vector<std::size_t> inputs = ownInputs(true);
    if (!inputs.empty()) {
        lines.push_back(countedHeading(tr("Still needed"), inputs.size(), 1));
        addCollapsed(lines, "inputs", inputs.size(), [&](std::size_t i) { return inputLine(inputs[i]); });
    }
    addExplanation(lines);
    if (!m_analysis.completion().empty()) {
        const Request completed =
            withPinned(m_workspace.document(), cut.shownRequest(), m_analysis.completion(), Purpose::Feed);
        lines.push_back(changing(tr("Complete the cut: also feed %1").arg(namesOf(m_analysis.completion())),
                                 tr("Complete the cut"), completed));
    }
}

void CutPanel::addExplanation(Lines& lines)
{
    const auto& explanation = m_workspace.cut.explanation();
    if (!explanation) {
        return;
    }
    const Reason& reason = explanation->reason;
    const QString name = namesOf({&explanation->value, 1});
    const auto types = collect(reason.path, [&](OpId op) { return printable(m_workspace.program().ops[op].type); });
    if (reason.path.empty()) {
        lines.push_back(
            note(reason.values.empty() ? tr("A kept op reads %1.").arg(name) : tr("%1 is a target itself.").arg(name)));
    } else {
        lines.push_back(
            note(tr("%1 reaches %2 through %3.").arg(name, namesOf({&reason.values.back(), 1}), qt(listed(types, 6))),
                 Line::Tone::Plain));
    }
    if (const auto& fix = explanation->fix) {
        lines.push_back(changing(tr("Target %1 instead: drops %2").arg(namesOf(fix->added), namesOf(fix->dropped)),
                                 tr("Target %1").arg(namesOf(fix->added)), fix->request));
    }
    if (const ValueId value = explanation->value;
        m_workspace.program().values[value].origin == Origin::Input && reason.isNeeded) {
        lines.push_back(action(tr("Freeze %1 instead…").arg(name),
                               [this, value] { emit m_workspace.prompts.contentsWanted(value); }));
    }
}

void CutPanel::showExplanation()
{
    // A long path, opened whole, would bury the architecture that the folds show.
    constexpr std::size_t mostUnfolded = 24;
    if (const auto& explanation = m_workspace.cut.explanation()) {
        const std::span<const OpId> path = explanation->reason.path;
        m_workspace.view.showPath(explanation->value, path.size() <= mostUnfolded ? path : path.last(1));
        executeDelayedItemsLayout();
        scrollTo(model()->index(
            static_cast<int>(std::ranges::find(lines(), Line::Kind::Action, &Line::kind) - lines().begin()), 0));
    }
}

void CutPanel::addEdits(Lines& lines)
{
    const Lines edits = editLines(m_workspace);
    if (!edits.empty()) {
        lines.push_back(countedHeading(tr("Edits"), edits.size(), 3));
        addCollapsed(lines, "edits", edits.size(), [&edits](std::size_t i) { return edits[i]; });
    }
}

void CutPanel::addCheck(Lines& lines)
{
    if (!m_workspace.cut.changesModel()) {
        return;
    }
    Line& title = lines.emplace_back(heading(tr("Proof")));
    if (m_analysis.checking().isRunning()) {
        title.buttons = {{tr("Cancel"), [this] { m_analysis.checking().cancel(); }}};
        lines.push_back(note(tr("Running the original and the saved cut…")));
        return;
    }
    title.buttons = {{tr("Check cut"), [this] { m_analysis.check(); }}};
    if (const std::optional<Line> result = m_analysis.checkResult()) {
        lines.push_back(*result);
    }
}

void CutPanel::addAllWarnings(Lines& lines)
{
    Diagnostics warnings = m_fileWarnings;
    if (const auto plan = m_workspace.cut.plan()) {
        warnings.insert(warnings.begin(), plan->warnings.begin(), plan->warnings.end());
    }
    std::ranges::copy(m_workspace.document().editWarnings(m_workspace.cut.plan().get()), std::back_inserter(warnings));
    if (m_workspace.cut.request() == m_workspace.loaded.request) {
        warnings.insert(warnings.begin(), m_workspace.loaded.warnings.begin(), m_workspace.loaded.warnings.end());
    }
    if (!warnings.empty()) {
        lines.push_back(heading(tr("Warnings")));
    }
    addWarnings(lines, warnings);
}

} // namespace shears::ui
