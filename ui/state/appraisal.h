#pragma once

#include "core/document/best_shapes.h"
#include "ui/state/trial.h"

namespace shears::ui {

/// What takes longer to learn about a cut than a preview may: its shapes, its share of the work, and whether it is
/// right.
class Appraisal : public QObject {
    Q_OBJECT

public:
    Appraisal(const Loaded& loaded, const Cut& cut, const Trial& trial);

    /// The shown plan with the best-known shapes at its ends. If those are not known yet, this works them out.
    std::shared_ptr<const Plan> planToSave() const;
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
    std::shared_ptr<const Plan> m_shapedPlan;
    std::shared_ptr<const Shapes> m_shapes;
    std::optional<Outcome> m_outcome;
    Job m_shaping;
    Job m_counting;
    Job m_checking;
};

} // namespace shears::ui
