#include "ui/cut/cut_analysis.h"

#include "core/jobs/check/check.h"

namespace shears::ui {
namespace {

Result<Line> verdictOn(const Document& document, const Plan& plan, const InputChoices& choices,
                       const Progress& progress)
{
    const auto check = engines::CutCheck::create(document, plan);
    SHEARS_TRY(check);
    const auto inputs = tensorsFor(document, check->inputs(), choices);
    SHEARS_TRY(inputs);
    const auto verdict = check->run(*inputs, progress);
    SHEARS_TRY(verdict);
    return note(qt(verdict->sentence()), verdict->passed ? Line::Tone::Good : Line::Tone::Error);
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
        return planWithBestShapes(*document, request, context.stop).and_then([&](const Plan& plan) {
            return verdictOn(*document, plan, choices, context.progress());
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
