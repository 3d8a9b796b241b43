#include "ui/cut/cut_analysis.h"

#include "core/base/text.h"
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

Result<Line> verdictOn(const Export& prepared, const InputChoices& choices, const Progress& progress)
{
    const auto supply = [&](std::span<const CutEnd> inputs, engines::Spread spread) {
        return tensorsFor(*prepared.draft.document, inputs, choices, spread);
    };
    const auto verdicts = engines::checkExport(prepared, {supply, nameOfData(choices)}, progress);
    SHEARS_TRY(verdicts);
    const engines::Verdict& verdict = verdicts->parts.front();
    if (verdict.outcome == engines::Verdict::Outcome::Differs) {
        return note(qt(verdict.text()), Line::Tone::Error);
    }
    return note(qt(verdict.text()),
                verdict.passed() && verdict.untested.empty() ? Line::Tone::Good : Line::Tone::Warning);
}

} // namespace

CutAnalysis::CutAnalysis(const CutEditor& cut, const Runner& runner) : m_cut(cut), m_runner(runner)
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
    const Request& request = m_cut.shownRequest();
    if (m_completion.follow(m_cut.key()) && !request.feeds.empty() && request.rules == Rules::Safe) {
        m_completion.compute(
            [=](const Job::Context&) { return feedsToComplete(document->program(), document->flow(), *plan); });
    }
    if (m_obstacles.follow(m_cut.key()) && !document->edits().format.empty()) {
        m_obstacles.compute([=](const Job::Context& context) {
            return prepareExport({document, request}, {.cuts = plan != nullptr}, context.stop)
                .value_or(Export())
                .obstacles;
        });
    }
    if (plan && m_shapes.follow({m_cut.revision(), m_runner.inputsVersion()})) {
        std::unordered_map<ValueId, Dims> given;
        for (const CutEnd& input : m_runner.inputs()) {
            given.emplace(input.value, m_runner.choiceOf(input.value).dimsFor(input.type));
        }
        m_shapes.compute([=](const Job::Context& context) {
            return inferShapes(document->program(), document->flow(), given, {}, context.stop);
        });
    }
    m_verdict.follow({m_cut.key(), m_runner.inputsVersion()});
}

std::optional<KeptWork> CutAnalysis::keptWork() const
{
    const auto& shapes = m_shapes.value();
    return shapes && m_cut.plan() ? shears::keptWork(m_cut.document()->program(), *shapes, *m_cut.plan())
                                  : std::nullopt;
}

void CutAnalysis::check()
{
    m_verdict.reset();
    m_verdict.compute([document = m_cut.document(), request = m_cut.shownRequest(),
                       choices = m_runner.choices()](const Job::Context& context) {
        return prepareExport({document, request}, {}, context.stop).and_then([&](const Export& prepared) {
            return verdictOn(prepared, choices, context.progress());
        });
    });
}

std::optional<Line> CutAnalysis::checkResult() const
{
    if (!m_verdict.error().isEmpty()) {
        return note(tr("Could not check. %1").arg(m_verdict.error()), Line::Tone::Warning);
    }
    return m_verdict.value() ? std::optional(*m_verdict.value()) : std::nullopt;
}

} // namespace shears::ui
