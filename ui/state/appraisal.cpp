#include "ui/state/appraisal.h"

#include "core/jobs/check/check.h"
#include "ui/base/qt_text.h"

namespace shears::ui {

Appraisal::Appraisal(const Cut& cut, const Trial& trial) : m_cut(cut), m_trial(trial)
{
    connect(&cut, &Cut::marksChanged, this, &Appraisal::followCut);
    connect(&trial, &Trial::inputsChanged, this, [this] {
        m_shapes.reset();
        m_counting.cancel();
        countWork();
        // A proof holds for the inputs that it was made with.
        m_checking.cancel();
        m_outcome.reset();
        emit changed();
    });
    connect(&m_checking, &Job::runningChanged, this, &Appraisal::changed);
    connect(&m_checking, &Job::failed, this,
            [this](const QString& message) { m_outcome = {Outcome::Kind::Unchecked, message}; });
    followCut();
}

void Appraisal::followCut()
{
    if (m_plan == m_cut.plan() && m_document == m_cut.document()) {
        return;
    }
    m_plan = m_cut.plan();
    m_document = m_cut.document();
    m_obstacles.clear();
    m_outcome.reset();
    m_converting.cancel();
    m_checking.cancel();
    countWork();
    if (m_document->edits().toLegacy) {
        m_converting.start([this, document = m_document, plan = m_plan](const Job::Context& context) {
            context.post([this, obstacles = produce(*document, plan.get()).value_or(Product()).obstacles] {
                m_obstacles = obstacles;
                emit changed();
            });
        });
    }
}

void Appraisal::countWork()
{
    if (!m_plan || m_shapes || m_counting.isRunning()) {
        return;
    }
    std::unordered_map<ValueId, Dims> given;
    for (const CutEnd& input : m_trial.inputs()) {
        given.emplace(input.value, m_trial.choiceOf(input.value).dimsFor(input.type));
    }
    m_counting.start([this, given, document = m_document](const Job::Context& context) {
        const auto shapes = std::make_shared<const Shapes>(
            inferShapes(document->program(), document->flow(), given, {}, context.stop()));
        context.post([this, shapes] {
            m_shapes = shapes;
            emit changed();
        });
    });
}

std::optional<KeptWork> Appraisal::keptWork() const
{
    return m_shapes && m_plan ? shears::keptWork(m_document->program(), *m_shapes, *m_plan) : std::nullopt;
}

void Appraisal::check()
{
    m_outcome.reset();
    if (const Status runnable = checkRunnable(m_document->model()); !runnable) {
        m_outcome = {Outcome::Kind::Unchecked, tr("Could not check. %1").arg(qt(runnable.error().message))};
        emit changed();
        return;
    }
    m_checking.start([this, document = m_document, request = m_cut.shownRequest(),
                      choices = m_trial.choices()](const Job::Context& context) {
        const auto shaped = planWithBestShapes(*document, request, context.stop());
        const auto verdict =
            shaped.and_then([&](const Plan& plan) { return engines::CutCheck::create(*document, plan); })
                .and_then([&](const engines::CutCheck& check) {
                    return Trial::tensorsFor(*document, check.inputs(), choices)
                        .and_then([&](const std::vector<Tensor>& inputs) {
                            return check.run(inputs, [&](auto, auto) { return !context.stop().stop_requested(); });
                        });
                });
        context.post([this, verdict] {
            m_outcome =
                verdict
                    ? Outcome{verdict->passed ? Outcome::Kind::Passed : Outcome::Kind::Failed, qt(verdict->sentence())}
                    : Outcome{Outcome::Kind::Unchecked, tr("Could not check. %1").arg(qt(verdict.error().message))};
        });
    });
}

} // namespace shears::ui
