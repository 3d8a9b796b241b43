#pragma once

#include "core/jobs/check/verdict.h"
#include "core/jobs/export/export.h"
#include "ui/run/runner.h"

namespace shears::ui {

/// Finds the facts about the shown cut that take too long for a preview. Each fact arrives a moment after the plan.
class CutAnalysis : public QObject {
    Q_OBJECT

public:
    CutAnalysis(CutEditor& cut, const Runner& runner);

    /// Returns the further feeds that would close every path around the present ones.
    std::span<const ValueId> completion() const { return itemsOf(m_completion.value()); }
    /// Returns the ops that keep the cut from being saved in another format, if it is to be.
    std::span<const Obstacle> obstacles() const
    {
        return m_outlook.value() ? std::span(m_outlook.value()->obstacles) : std::span<const Obstacle>();
    }
    /// Returns how many ops are left once the cut is simplified, if it is to be.
    std::optional<std::size_t> simplifiedCount() const
    {
        return m_outlook.value() ? m_outlook.value()->opCount : std::nullopt;
    }
    /// Returns why one of those facts is missing, or else an empty text.
    QString error() const { return m_completion.error() + m_outlook.error(); }

    /// Runs the original and the saved cut, and compares their values.
    void check();
    /// Does so unless that is done or under way, or the model cannot run.
    void checkOnce();
    bool hasFailed() const;
    Job& checking() { return m_verdict; }
    /// Returns the line that tells how the check of the cut that would be saved went, if it has been checked.
    std::optional<Line> checkResult() const;

signals:
    void changed();

private:
    /// What only making the saved model can tell.
    struct Outlook {
        std::vector<Obstacle> obstacles;
        std::vector<OpId> simplified;
        std::optional<std::size_t> opCount;
    };

    template <typename T>
    static std::span<const T> itemsOf(const std::shared_ptr<const std::vector<T>>& items)
    {
        return items ? std::span(*items) : std::span<const T>();
    }

    void followCut();

    CutEditor& m_cut;
    const Runner& m_runner;
    const std::function<void()> m_announce = [this] { emit changed(); };
    Derived<CutKey, std::vector<ValueId>> m_completion{[this] {
        // Most cuts are complete, and then the panel need not be refilled under the pointer.
        if (!completion().empty() || !error().isEmpty()) {
            emit changed();
        }
    }};
    Derived<CutKey, Outlook> m_outlook{[this] {
        if (const auto outlook = m_outlook.value()) {
            m_cut.showSimplified(outlook->simplified);
        }
        emit changed();
    }};
    /// A proof outlives a change of language. The number is the version of the runner's inputs.
    Derived<std::pair<SameCut, int>, engines::Verdict> m_verdict{m_announce};
};

} // namespace shears::ui
