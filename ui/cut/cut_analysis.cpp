#include "ui/cut/cut_analysis.h"

#include "core/base/text.h"
#include "core/engines/engine.h"
#include "core/jobs/check/check.h"

namespace shears::ui {
namespace {

/// Names the files that inputs come from. It is empty if all are made up.
std::string nameOfData(const InputChoices& choices)
{
    std::vector<std::string> files;
    for (const auto& [input, choice] : choices) {
        const std::string file = quotePath(choice.file.filename());
        if (choice.kind != InputChoice::Kind::MadeUp && std::ranges::count(files, file) == 0) {
            files.push_back(file);
        }
    }
    return listed(files, 3);
}

Result<engines::Verdict> verdictOn(const Export& prepared, const InputChoices& choices, const Progress& progress)
{
    const auto supply = [&](std::span<const CutEnd> inputs, engines::Spread spread) {
        return tensorsFor(*prepared.draft.document, inputs, choices, spread);
    };
    const auto verdicts = engines::checkExport(prepared, {supply, nameOfData(choices)}, progress);
    SHEARS_TRY(verdicts);
    return verdicts->parts.front();
}

} // namespace

CutAnalysis::CutAnalysis(CutEditor& cut, const Runner& runner) : m_cut(cut), m_runner(runner)
{
    // The marks change before the panels are refilled, which must not find the facts of another cut.
    connect(&cut, &CutEditor::marksChanged, this, &CutAnalysis::followCut);
    connect(&runner, &Runner::inputsChanged, this, &CutAnalysis::followCut);
    connect(&runner, &Runner::inputsChanged, this, &CutAnalysis::changed);
    connect(&m_verdict, &Job::runningChanged, this, &CutAnalysis::changed);
    followCut();
}

void CutAnalysis::followCut()
{
    const auto document = m_cut.document();
    const auto plan = m_cut.plan();
    const SharedCut& cut = m_cut.shownCut();
    if (m_completion.follow(m_cut.key()) && !m_cut.leavesPreviewOut() && !cut->request.feeds.empty() &&
        cut->request.rules == Rules::Safe) {
        m_completion.compute(
            [=](const Job::Context&) { return feedsToComplete(document->program(), document->flow(), *plan); });
    }
    if (m_outlook.follow(m_cut.key()) && (!document->edits().format.empty() || document->edits().simplifies)) {
        m_outlook.compute([=](const Job::Context& context) {
            const Export prepared =
                prepareExport({document, cut->request}, {.cuts = plan != nullptr, .evaluate = engines::evaluate},
                              context.stop)
                    .value_or(Export());
            const bool counts = document->edits().simplifies && !prepared.parts.empty();
            return Outlook{prepared.obstacles, prepared.simplified,
                           counts ? std::optional(countedOps(*prepared.parts.front().program)) : std::nullopt};
        });
    }
    m_verdict.follow({{m_cut.savedCut()}, m_runner.inputsVersion()});
}

void CutAnalysis::checkOnce()
{
    if (!m_verdict.isRunning() && !checkResult() && engines::canRun(*m_cut.document())) {
        check();
    }
}

bool CutAnalysis::hasFailed() const
{
    return m_verdict.value() && m_verdict.value()->outcome == engines::Verdict::Outcome::Differs;
}

void CutAnalysis::check()
{
    m_verdict.reset();
    m_verdict.compute([document = m_cut.document(), request = m_cut.savedRequest(),
                       choices = m_runner.choices()](const Job::Context& context) {
        return prepareExport({document, request}, {.evaluate = engines::evaluate}, context.stop)
            .and_then([&](const Export& prepared) { return verdictOn(prepared, choices, context.progress()); });
    });
}

std::optional<Line> CutAnalysis::checkResult() const
{
    if (!m_verdict.error().isEmpty()) {
        return note(tr("Could not check. %1").arg(m_verdict.error()), Line::Tone::Warning);
    }
    const auto& verdict = m_verdict.value();
    if (!verdict) {
        return std::nullopt;
    }
    const bool isProved = verdict->passed() && verdict->untested.empty();
    return note(qt(verdict->text()), hasFailed() ? Line::Tone::Error
                                     : isProved  ? Line::Tone::Good
                                                 : Line::Tone::Warning);
}

} // namespace shears::ui
