#pragma once

#include "core/jobs/compare/by_values.h"
#include "core/jobs/compare/divergence.h"
#include "core/jobs/compare/marks.h"
#include "ui/run/runner.h"

namespace shears::ui {

/// Compares the open model, with its edits, with a second one or with a dump.
class Comparer : public QObject {
    Q_OBJECT

public:
    Comparer(Workspace& workspace, const Runner& runner);

    // These go to the first tensor that differs, or else to the first op.
    /// Also runs both models, if the user has chosen inputs.
    void compareWithModel(const Path& path);
    void compareWithDump(const Path& file) { begin(file, true); }
    /// Runs both models on the runner's inputs.
    void runBoth();
    /// Pairs the tensors of both by their values, even where their ops could be matched.
    void pairTensors();
    /// Compares again, if anything has run.
    void setTolerance(double tolerance);
    double tolerance() const { return m_tolerance; }
    /// Reads the files anew.
    void repeat() { begin(m_subject, m_isDump); }

    void stop();
    /// Goes to the next op that differs, or with -1 to the one before, in the order of the file.
    void step(int direction);

    /// Returns the file that the model is compared with, or was last asked to be. The path is empty if there is none.
    const Path& subject() const { return m_subject; }
    /// These are null until there is such a result.
    const Document* second() const { return m_shown.second.get(); }
    const compare::Comparison* comparison() const { return m_shown.comparison.get(); }
    const compare::RunComparison* run() const { return m_shown.run.get(); }
    const std::shared_ptr<const compare::ValueComparison>& values() const { return m_shown.values; }
    const compare::DumpComparison* dump() const { return m_shown.values ? &m_shown.values->comparison : nullptr; }
    /// Returns the tensor whose op is at fault, or no value if none is or nothing has run.
    ValueId firstDivergence() const;
    /// The marks are empty until there is a result.
    const compare::Marks& marks() const { return m_marks; }

    /// Tells whether the user has given data for any input, as opposed to Shears making all of it up.
    bool hasUsersInputs() const;

    Job& job() { return m_results; }
    /// Returns why the latest work failed, or else an empty text.
    const QString& error() const { return m_results.error(); }

signals:
    void changed();
    /// The user has asked for something that the Compare panel shows.
    void panelWanted();
    /// What the user asked for has arrived, and the view has gone to it.
    void answered();

private:
    struct Results {
        std::shared_ptr<const Document> second;
        std::shared_ptr<const compare::Comparison> comparison;
        std::shared_ptr<const compare::RunComparison> run;
        std::shared_ptr<const compare::ValueComparison> values;
    };

    void begin(const Path& subject, bool isDump);
    /// Shows what is `known` already, and works out the rest. Unless the user has asked for it, the view stays put.
    void complete(const Results& known, bool isAsked);
    void followInputs();
    void show(const Results& results, bool goesThere);

    Workspace& m_workspace;
    const Runner& m_runner;
    Path m_subject;
    bool m_isDump = false;
    bool m_runsBoth = false;
    bool m_pairsTensors = false;
    bool m_isAsked = false;
    double m_tolerance = usualTolerance;
    /// The differences are shown while the models still run, so this may be ahead of `m_results`.
    Results m_shown;
    compare::Marks m_marks;
    Derived<Revision, Results> m_results{[this] { show(m_results.value() ? *m_results.value() : m_shown, m_isAsked); }};
};

} // namespace shears::ui
