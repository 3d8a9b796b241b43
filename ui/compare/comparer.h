#pragma once

#include "core/jobs/compare/divergence.h"
#include "core/jobs/compare/marks.h"
#include "ui/state/trial.h"

namespace shears::ui {

/// Comparing the open model, with its edits, with a second one or with a dump.
class Comparer : public QObject {
    Q_OBJECT

public:
    Comparer(const Cut& cut, const Trial& trial, View& view);

    // These go to the first tensor that differs, or else to the first op.
    /// Runs both as well, if the user has chosen inputs.
    void compareWithModel(const Path& path);
    void compareWithDump(const Path& file);
    /// On the trial's inputs.
    void runBoth();
    /// Reads the files anew.
    void repeat();

    /// Compares again where the view stands, so that the differences are told in the present language.
    void restate();
    void stop();
    /// Goes to the next op that differs, or with -1 to the one before, in the order of the file.
    void step(int direction);

    /// What the model is compared with, or was last asked to be. Empty if nothing is.
    const Path& subject() const { return m_subject; }
    /// These are null until there is such a result.
    const Document* second() const { return m_findings.second.get(); }
    const compare::Comparison* comparison() const { return m_findings.comparison.get(); }
    const compare::RunComparison* run() const { return m_findings.run.get(); }
    const compare::DumpComparison* dump() const { return m_findings.dump.get(); }
    /// The first tensor that differs; none if there is none, or nothing has run.
    ValueId firstDivergence() const;
    /// Empty until there is a result.
    const compare::Marks& marks() const { return m_marks; }

    Job& job() { return m_job; }
    double progress() const { return m_progress; }
    /// Why the latest work came to nothing; else empty.
    const QString& error() const { return m_error; }

signals:
    void changed();
    /// The user has asked for something that the Compare panel shows.
    void attentionWanted();
    /// That is there now, and the view has gone to it.
    void answered();

private:
    struct Findings {
        std::shared_ptr<const Document> second;
        std::shared_ptr<const compare::Comparison> comparison;
        std::shared_ptr<const compare::RunComparison> run;
        std::shared_ptr<const compare::DumpComparison> dump;
    };

    struct Task;

    void begin(const Path& subject, bool isDump);
    /// Works out what `known` lacks. Unless the user has asked for it, the view stays where it is.
    void complete(Findings known, bool isAsked);
    void followInputs();
    void show(Findings findings, bool goesThere);
    void fail(const QString& message);

    const Cut& m_cut;
    const Trial& m_trial;
    View& m_view;
    /// That the findings are of.
    std::shared_ptr<const Document> m_document;
    Path m_subject;
    bool m_isDump = false;
    bool m_runsBoth = false;
    Findings m_findings;
    compare::Marks m_marks;
    QString m_error;
    double m_progress = 0;
    Job m_job;
};

} // namespace shears::ui
