#pragma once

#include "core/backends/partitions.h"
#include "ui/workspace/workspace.h"

namespace shears::ui {

/// Holds the chosen back end, and finds out what it makes of the model and of the shown cut.
class BackendCheck : public QObject {
    Q_OBJECT

public:
    /// This assessment covers the whole model, whatever the cut.
    struct ModelAssessment {
        /// The faults refer to this revision's document.
        Revision revision;
        backends::Assessment assessment;
        std::vector<backends::Fault> faults;
        /// The partitions are sorted with the largest first.
        std::vector<backends::Partition> partitions;
    };

    explicit BackendCheck(Workspace& workspace);

    const std::optional<backends::Backend>& backend() const { return m_backend; }
    void choose(std::optional<backends::Backend> backend);
    /// Chooses the user's table of op types. If the file cannot be read, error() says why.
    void loadTable(const Path& file);
    const QString& error() const { return m_assessments.error().isEmpty() ? m_notice : m_assessments.error(); }

    /// These are null until a moment after a back end is chosen. After a change, the old ones stay for that moment.
    const std::shared_ptr<const ModelAssessment>& ofModel() const { return m_ofModel; }
    const backends::Assessment* ofCut() const { return latest() != nullptr ? latest()->ofCut.get() : nullptr; }
    /// Returns why the back end refuses the op or warns of it, or else an empty text.
    QString reasonAt(OpId op) const;
    QString report() const;

    /// Makes the largest supported front part the cut, a moment later.
    void cutToFit();

    std::size_t leastOps() const { return m_leastOps; }
    void setLeastOps(std::size_t count);
    /// Returns the partitions that have at least `leastOps()` ops.
    std::span<const backends::Partition> partitions() const;
    bool isTinting() const { return m_isTinting; }
    void setTinting(bool isTinting);

    Job& job() { return m_assessments; }
    bool isBusy() const { return m_assessments.isRunning() || m_fitting.isRunning(); }

signals:
    void changed();
    /// The user has asked for something that the panel shows.
    void panelWanted();

private:
    struct Assessments {
        std::shared_ptr<const ModelAssessment> ofModel;
        std::shared_ptr<const backends::Assessment> ofCut;
    };

    const Assessments* latest() const { return m_assessments.value().get(); }
    void followCut();
    void startAssessing();
    void showAssessments();
    void showNotice(const QString& notice);
    void showBadges();

    Workspace& m_workspace;
    std::optional<backends::Backend> m_backend;
    QString m_notice;
    /// The badges on the canvas are of this one, which a change of the cut alone leaves as it is.
    std::shared_ptr<const ModelAssessment> m_ofModel;
    std::size_t m_leastOps = 2;
    bool m_isTinting = false;
    Derived<CutKey, Assessments> m_assessments{[this] { showAssessments(); }, WhenStale::Keep};
    Job m_fitting{[this](const QString& message) { showNotice(message); }};
};

} // namespace shears::ui
