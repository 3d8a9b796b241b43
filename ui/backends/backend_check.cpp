#include "ui/backends/backend_check.h"

#include "core/backends/fit.h"
#include "core/backends/report.h"

namespace shears::ui {
namespace {

using namespace backends;

std::shared_ptr<const BackendCheck::ModelAssessment> assessModel(const Revision& revision, const Backend& backend)
{
    const Document& document = *revision.document;
    BackendCheck::ModelAssessment made{revision, assess(document, backend)};
    made.faults = faultsOf(document.program(), made.assessment);
    made.partitions = findPartitions(document, made.assessment, nullptr, 1);
    std::ranges::stable_sort(made.partitions, std::greater(), [](const Partition& part) { return part.ops.size(); });
    return std::make_shared<const BackendCheck::ModelAssessment>(std::move(made));
}

} // namespace

BackendCheck::BackendCheck(Workspace& workspace) : m_workspace(workspace)
{
    connect(&workspace.cut, &CutEditor::changed, this, &BackendCheck::followCut);
    followCut();
}

void BackendCheck::choose(std::optional<Backend> backend)
{
    m_backend = std::move(backend);
    m_assessments.reset();
    startAssessing();
    showAssessments();
    if (m_backend) {
        emit panelWanted();
    }
}

void BackendCheck::loadTable(const Path& file)
{
    const auto backend = backendFromFile(file);
    choose(backend ? std::optional(*backend) : m_backend);
    showNotice(backend ? QString() : qt(backend.error().message));
}

void BackendCheck::followCut()
{
    if (m_assessments.follow(m_workspace.cut.key())) {
        startAssessing();
    }
}

void BackendCheck::startAssessing()
{
    m_notice.clear();
    m_fitting.cancel();
    if (!m_backend) {
        return;
    }
    m_assessments.compute([key = m_workspace.cut.key(), backend = *m_backend,
                           old = latest() != nullptr ? m_ofModel : nullptr](const Job::Context&) {
        const auto& [revision, plan] = key;
        const auto ofModel = old && old->revision == revision ? old : assessModel(revision, backend);
        return Assessments{ofModel,
                           plan ? std::make_shared<const Assessment>(assess(*revision.document, backend, plan.get()))
                                : std::shared_ptr<const Assessment>(ofModel, &ofModel->assessment)};
    });
}

void BackendCheck::showAssessments()
{
    if (const auto next = latest() != nullptr ? latest()->ofModel : nullptr; std::exchange(m_ofModel, next) != next) {
        showBadges();
    }
    emit changed();
}

void BackendCheck::showNotice(const QString& notice)
{
    m_notice = notice;
    emit panelWanted();
    emit changed();
}

void BackendCheck::showBadges()
{
    if (!m_ofModel || m_ofModel->assessment.isOfOtherFormat()) {
        m_workspace.view.setBadges(this, nullptr);
        return;
    }
    diagram::Badges badges;
    for (const Fault& fault : m_ofModel->faults) {
        for (const OpId op : fault.ops) {
            badges.ops.emplace_back(op, fault.verdict == Verdict::Caveat ? diagram::Badge::Caveat
                                                                         : diagram::Badge::Unsupported);
        }
    }
    if (m_isTinting) {
        badges.tints = Table<OpId, std::uint32_t>(m_ofModel->revision.document->program().ops.size(), 0);
        for (std::uint32_t tint = 1; const Partition& partition : partitions()) {
            std::ranges::for_each(partition.ops, [&](OpId op) { badges.tints[op] = tint; });
            ++tint;
        }
    }
    m_workspace.view.setBadges(this, std::make_shared<const diagram::Badges>(std::move(badges)));
}

QString BackendCheck::reasonAt(OpId op) const
{
    return m_ofModel ? qt(reasonOf(m_ofModel->revision.document->program(), m_ofModel->assessment, op)) : QString();
}

QString BackendCheck::report() const
{
    return ofCut() != nullptr ? qt(reportOf(*m_ofModel->revision.document, *m_backend, *ofCut())) : QString();
}

void BackendCheck::cutToFit()
{
    if (!m_backend) {
        return;
    }
    CutEditor& cut = m_workspace.cut;
    const auto work = [draft = Draft{cut.document(), cut.shownRequest()}, backend = *m_backend](const Job::Context&) {
        return fit(*draft.document, draft.request, backend);
    };
    m_fitting.start(work, [this, &cut, title = qt(m_backend->title())](const auto& found) {
        if (found.request) {
            cut.change(*found.request, tr("Cut to fit %1").arg(title));
            const std::vector<Pick>& targets = found.request->targets;
            const auto last = std::find_if(targets.rbegin(), targets.rend(), [&cut](const Pick& target) {
                return !cut.document()->flow().isConstant(target.value);
            });
            m_workspace.view.reveal(last == targets.rend() ? Item() : last->value);
        }
        showNotice(qt(found.text));
    });
}

void BackendCheck::setLeastOps(std::size_t count)
{
    m_leastOps = count;
    showBadges();
    emit changed();
}

std::span<const Partition> BackendCheck::partitions() const
{
    const std::span<const Partition> all = m_ofModel ? std::span(m_ofModel->partitions) : std::span<const Partition>();
    return {all.begin(),
            std::ranges::partition_point(all, [this](const Partition& part) { return part.ops.size() >= m_leastOps; })};
}

void BackendCheck::setTinting(bool isTinting)
{
    m_isTinting = isTinting;
    showBadges();
    emit changed();
}

} // namespace shears::ui
