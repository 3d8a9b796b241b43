#include "ui/support/support_check.h"

#include "core/backends/fit.h"
#include "core/backends/report.h"
#include "ui/base/qt_text.h"

namespace shears::ui {
namespace {

using namespace backends;

std::shared_ptr<const SupportCheck::Survey> surveyOf(const std::shared_ptr<const Document>& document,
                                                     const Backend& backend)
{
    SupportCheck::Survey survey{document, assess(*document, backend)};
    survey.faults = faultsOf(document->program(), survey.assessment);
    survey.partitions = findPartitions(*document, survey.assessment, nullptr, 1);
    std::ranges::stable_sort(survey.partitions, std::greater(), [](const Partition& part) { return part.ops.size(); });
    return std::make_shared<const SupportCheck::Survey>(std::move(survey));
}

} // namespace

SupportCheck::SupportCheck(Cut& cut, View& view) : m_cut(cut), m_view(view)
{
    connect(&cut, &Cut::changed, this, &SupportCheck::followCut);
    for (const Job* job : {&m_judging, &m_fitting}) {
        connect(job, &Job::failed, this, [this](const QString& message) {
            m_error = message;
            emit changed();
        });
    }
}

void SupportCheck::choose(std::optional<Backend> backend)
{
    m_backend = std::move(backend);
    m_error.clear();
    m_survey.reset();
    m_ofCut.reset();
    m_judging.cancel();
    m_fitting.cancel();
    showBadges();
    if (m_backend) {
        judge();
        emit attentionWanted();
    }
    emit changed();
}

void SupportCheck::loadTable(const Path& file)
{
    const auto backend = backendFromFile(file);
    choose(backend ? std::optional(*backend) : m_backend);
    m_error = backend ? QString() : qt(backend.error().message);
    emit attentionWanted();
    emit changed();
}

void SupportCheck::restate()
{
    m_error.clear();
    m_survey.reset();
    m_ofCut.reset();
    if (m_backend) {
        judge();
    }
    emit changed();
}

void SupportCheck::followCut()
{
    if (m_backend && (m_plan != m_cut.plan() || m_document != m_cut.document())) {
        m_error.clear();
        m_fitting.cancel();
        judge();
    }
}

void SupportCheck::judge()
{
    m_document = m_cut.document();
    m_plan = m_cut.plan();
    m_judging.start([this, document = m_document, plan = m_plan, backend = *m_backend,
                     old = m_survey](const Job::Context& context) {
        const auto survey = old && old->document == document ? old : surveyOf(document, backend);
        const auto ofCut = plan ? std::make_shared<const Assessment>(assess(*document, backend, plan.get()))
                                : std::shared_ptr<const Assessment>(survey, &survey->assessment);
        context.post([this, survey, ofCut] {
            m_ofCut = ofCut;
            if (std::exchange(m_survey, survey) != survey) {
                showBadges();
            }
            emit changed();
        });
    });
}

void SupportCheck::showBadges()
{
    if (!m_survey || m_survey->assessment.isOfOtherFormat()) {
        m_view.setBadges(this, nullptr);
        return;
    }
    diagram::Badges badges;
    for (const Fault& fault : m_survey->faults) {
        for (const OpId op : fault.ops) {
            badges.ops.emplace_back(op, fault.verdict == Verdict::Caveat ? diagram::Badge::Caveat
                                                                         : diagram::Badge::Unsupported);
        }
    }
    if (m_isTinting) {
        badges.tints = Table<OpId, std::uint32_t>(m_survey->document->program().ops.size(), 0);
        for (std::uint32_t tint = 1; const Partition& partition : partitions()) {
            std::ranges::for_each(partition.ops, [&](OpId op) { badges.tints[op] = tint; });
            ++tint;
        }
    }
    m_view.setBadges(this, std::make_shared<const diagram::Badges>(std::move(badges)));
}

QString SupportCheck::reasonAt(OpId op) const
{
    return m_survey ? qt(reasonOf(m_survey->document->program(), m_survey->assessment, op)) : QString();
}

QString SupportCheck::report() const
{
    return m_ofCut ? qt(reportOf(*m_survey->document, *m_backend, *m_ofCut)) : QString();
}

void SupportCheck::cutToFit()
{
    if (!m_backend) {
        return;
    }
    m_fitting.start([this, document = m_cut.document(), request = m_cut.shownRequest(),
                     backend = *m_backend](const Job::Context& context) {
        context.post([this, found = fit(*document, request, backend), title = qt(backend.title())] {
            if (found && found->request) {
                m_cut.change(*found->request, tr("Cut to fit %1").arg(title));
                const std::vector<Pick>& targets = found->request->targets;
                const auto last = std::find_if(targets.rbegin(), targets.rend(), [this](const Pick& target) {
                    return !m_cut.document()->flow().isConstant(target.value);
                });
                m_view.reveal(last == targets.rend() ? Item() : last->value);
            }
            m_error = qt(found ? found->text : found.error().message);
            emit attentionWanted();
            emit changed();
        });
    });
}

void SupportCheck::setLeastOps(std::size_t count)
{
    m_leastOps = count;
    showBadges();
    emit changed();
}

std::span<const Partition> SupportCheck::partitions() const
{
    const std::span<const Partition> all = m_survey ? std::span(m_survey->partitions) : std::span<const Partition>();
    return {all.begin(),
            std::ranges::partition_point(all, [this](const Partition& part) { return part.ops.size() >= m_leastOps; })};
}

void SupportCheck::setTinting(bool isTinting)
{
    m_isTinting = isTinting;
    showBadges();
    emit changed();
}

} // namespace shears::ui
