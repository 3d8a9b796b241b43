#pragma once

#include "core/backends/partitions.h"
#include "ui/state/view.h"

namespace shears::ui {

/// The chosen back end, and what it makes of the model and of the shown cut.
class SupportCheck : public QObject {
    Q_OBJECT

public:
    /// Of the whole model, whatever the cut.
    struct Survey {
        /// The faults refer to it.
        std::shared_ptr<const Document> document;
        backends::Assessment assessment;
        std::vector<backends::Fault> faults;
        /// The largest first.
        std::vector<backends::Partition> partitions;
    };

    SupportCheck(Cut& cut, View& view);

    const std::optional<backends::Backend>& backend() const { return m_backend; }
    void choose(std::optional<backends::Backend> backend);
    /// If it cannot be read, error() says why.
    void loadTable(const Path& file);
    const QString& error() const { return m_error; }

    /// Judges again, so that the reasons are in the present language.
    void restate();

    /// These are null until a moment after a back end is chosen. After a change, the old ones stay for that moment.
    const std::shared_ptr<const Survey>& survey() const { return m_survey; }
    const std::shared_ptr<const backends::Assessment>& ofCut() const { return m_ofCut; }
    /// Empty for an op that is supported.
    QString reasonAt(OpId op) const;
    QString report() const;

    /// Makes the largest supported front part the cut, a moment later.
    void cutToFit();

    std::size_t leastOps() const { return m_leastOps; }
    void setLeastOps(std::size_t count);
    /// Those of at least that size.
    std::span<const backends::Partition> partitions() const;
    bool isTinting() const { return m_isTinting; }
    void setTinting(bool isTinting);

    Job& job() { return m_judging; }
    bool isBusy() const { return m_judging.isRunning() || m_fitting.isRunning(); }

signals:
    void changed();
    /// The user has asked for something that the panel shows.
    void attentionWanted();

private:
    void followCut();
    void judge();
    void showBadges();

    Cut& m_cut;
    View& m_view;
    std::optional<backends::Backend> m_backend;
    QString m_error;
    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Plan> m_plan;
    std::shared_ptr<const Survey> m_survey;
    std::shared_ptr<const backends::Assessment> m_ofCut;
    std::size_t m_leastOps = 2;
    bool m_isTinting = false;
    Job m_judging;
    Job m_fitting;
};

} // namespace shears::ui
