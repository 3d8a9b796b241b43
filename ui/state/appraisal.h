#pragma once

#include "core/document/best_shapes.h"
#include "core/jobs/export/product.h"
#include "ui/state/trial.h"

namespace shears::ui {

/// What takes longer to learn about a cut than a preview may: its share of the work, whether it converts, and whether
/// it is right.
class Appraisal : public QObject {
    Q_OBJECT

public:
    Appraisal(const Cut& cut, const Trial& trial);

    /// Of the shown cut, if it is to be saved as legacy. They arrive a moment after it.
    const std::vector<Obstacle>& obstacles() const { return m_obstacles; }
    /// At the sizes of the trial's inputs. None until a moment after the first cut.
    std::optional<KeptWork> keptWork() const;

    struct Outcome {
        enum class Kind { Passed, Failed, Unchecked };

        Kind kind = Kind::Unchecked;
        QString text;
    };

    void check();
    Job& checking() { return m_checking; }
    /// Of the shown cut alone.
    const std::optional<Outcome>& outcome() const { return m_outcome; }

signals:
    void changed();

private:
    void followCut();
    void countWork();

    std::shared_ptr<const Document> m_document;
    const Cut& m_cut;
    const Trial& m_trial;
    std::shared_ptr<const Plan> m_plan;
    std::vector<Obstacle> m_obstacles;
    std::shared_ptr<const Shapes> m_shapes;
    std::optional<Outcome> m_outcome;
    Job m_converting;
    Job m_counting;
    Job m_checking;
};

} // namespace shears::ui
