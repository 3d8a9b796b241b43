#include "core/document/draft.h"
#include "core/jobs/check/check.h"
#include "tests/compare/stacks.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;
using engines::Verdict;
using Outcome = engines::Verdict::Outcome;

namespace {

/// The condition is false whatever the inputs are.
constexpr const char* neverTaken = R"(
    input x
    big:float32[1] = full() shape=[1] value=1000.0 dtype=5
    small:float32[1] = full() shape=[1] value=1.0 dtype=5
    c:bool[1] = less_than(big, Y=small)
    h = abs(x)
    if c {
        h = tanh(h)
    } else {
        h = relu(h)
    }
    y = exp(h)
    output y)";

Export exportOf(const TestModel& model, std::string_view flags = "")
{
    return must(prepareExport({model.document(), must(model.request(flags))}, ExportOptions()));
}

/// Holds what is saved of one model against another as its original, as if saving had gone wrong.
Verdict verdictOn(Form form, const std::string& saved, const std::string& original)
{
    Export prepared = exportOf(TestModel(form, original));
    prepared.parts = exportOf(TestModel(form, saved)).parts;
    return must(engines::checkExport(prepared)).parts.front();
}

Verdict verdictOn(Form form, const std::string& sketch)
{
    return verdictOn(form, sketch, sketch);
}

} // namespace

class TestChecking : public QObject {
    Q_OBJECT

private slots:
    void aCutPassesAndSaysHowItRan_data() { addBothForms(); }
    void aCutPassesAndSaysHowItRan()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x; weight w; a = relu(x); b = add(a, Y=w); y = tanh(b); output y");
        const auto verdicts = must(engines::checkExport(exportOf(model, "--feed $a --target $b")));
        QVERIFY(verdicts.passed() && verdicts.largestDifference() == 0);
        VERIFY_CONTAINS(verdicts.text(), "on made-up data in Shears' own executor");
    }

    void amplifiedRoundingIsAPassAndGivesItsSize()
    {
        Verdict verdict{.largestDifference = 0.25, .target = "y", .isAmplified = true};
        VERIFY_CONTAINS(verdict.text(), "The saved cut passes");
        VERIFY_CONTAINS(verdict.text(), "in 'y'; the largest difference is 0.25.");
        verdict.largestDifference = std::numeric_limits<double>::infinity();
        VERIFY_CONTAINS(verdict.text(), "adds or drops a few boxes in 'y'");
    }

    void aDifferenceNearZeroAsksForRealInputs()
    {
        const std::string tiny = "input x; a = tanh(x); y = scale(a) scale=0.000001; output y";
        const Verdict verdict = verdictOn(Form::Legacy, tiny, with(tiny, "tanh", "relu"));
        QCOMPARE(verdict.outcome, Outcome::Differs);
        VERIFY_CONTAINS(verdict.text(), "rounding cannot be told from a fault");
    }

    void anotherOpIsFound_data() { addBothForms(); }
    void anotherOpIsFound()
    {
        QFETCH(Form, form);
        const Verdict verdict = verdictOn(form, "input x; y = tanh(x); output y", "input x; y = relu(x); output y");
        QCOMPARE(verdict.outcome, Outcome::Differs);
        QVERIFY(verdict.largestDifference > 0.01 && verdict.forcedOp.empty());
    }

    void anOpWithoutAKernelIsNamed_data() { addBothForms(); }
    void anOpWithoutAKernelIsNamed()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x; y = mystery(x); output y");
        VERIFY_CONTAINS(errorOf(engines::checkExport(exportOf(model))), "mystery (0:1)");
    }

    void aFaultInAnArmThatNoInputTakesIsFound_data() { addBothForms(); }
    void aFaultInAnArmThatNoInputTakesIsFound()
    {
        QFETCH(Form, form);
        const Verdict right = verdictOn(form, neverTaken);
        QVERIFY(right.passed() && right.untested.empty());
        const Verdict wrong = verdictOn(form, with(neverTaken, "tanh", "sigmoid"), neverTaken);
        QCOMPARE(wrong.outcome, Outcome::Differs);
        VERIFY_CONTAINS(wrong.forcedOp, form == Form::Pir ? "if (" : "conditional_block (");
    }

    void aFaultInALoopThatNeverRunsIsFound_data() { addBothForms(); }
    void aFaultInALoopThatNeverRunsIsFound()
    {
        QFETCH(Form, form);
        const std::string loop = R"(
            input x
            one:float32[1] = full() shape=[1] value=1.0 dtype=5
            c:bool[1] = less_than(one, Y=one)
            h = abs(x)
            while c {
                h = tanh(h)
                c = less_than(one, Y=one)
            }
            output h)";
        QVERIFY(verdictOn(form, loop).passed());
        VERIFY_CONTAINS(verdictOn(form, with(loop, "tanh", "sigmoid"), loop).forcedOp, "while (");
    }

    void aBlockThatCannotRunIsListed_data() { addBothForms(); }
    void aBlockThatCannotRunIsListed()
    {
        QFETCH(Form, form);
        const Verdict verdict = verdictOn(
            form, with(with(neverTaken, "tanh(h)", "add(h, Y=v)"), "input x", "input x; weight v:float32[7]"));
        QVERIFY(verdict.passed());
        QCOMPARE(verdict.untested.size(), 1U);
        VERIFY_CONTAINS(verdict.text(), verdict.untested.front().second);
    }

    void noFiniteNumberIsNoVerdict_data() { addBothForms(); }
    void noFiniteNumberIsNoVerdict()
    {
        QFETCH(Form, form);
        const Verdict verdict = verdictOn(form, "input x; z = subtract(x, Y=x); y = divide(z, Y=z); output y");
        QCOMPARE(verdict.outcome, Outcome::Undecided);
        QVERIFY(!verdict.passed());
    }

    void otherDataIsTriedWhereATargetIsConstant_data() { addBothForms(); }
    void otherDataIsTriedWhereATargetIsConstant()
    {
        QFETCH(Form, form);
        // Numbers of the usual size never get past the threshold, so both models give zeros on those.
        const std::string sketch = R"(
            input x
            limit = full() shape=[2|3] value=8.0 dtype=5
            a = subtract(x, Y=limit); b = relu(a); y = tanh(b)
            output y)";
        QCOMPARE(verdictOn(form, with(sketch, "tanh", "sin"), sketch).outcome, Outcome::Differs);
        QVERIFY(verdictOn(form, sketch).constantTargets.empty());
        QCOMPARE(verdictOn(form, "input x; y = subtract(x, Y=x); output y").constantTargets.size(), 1U);
    }

    void aWholeModelIsCheckedWithItsEdits()
    {
        const TestModel model(Form::Pir, "input x:float32[-1x3]; y:float32[-1x3] = relu(x); output y");
        const auto edited =
            must(model.document()->withEdits({.shapes = {{model.value("x"), Shape{{4}, {3}}}}, .format = "legacy"}));
        const auto verdicts = must(engines::checkExport(must(exportWhole(*edited))));
        QVERIFY(verdicts.passed());
        VERIFY_CONTAINS(verdicts.text(), "The saved model");
    }

    void aCheckCanBeCancelled()
    {
        const TestModel model(Form::Legacy, neverTaken);
        VERIFY_CONTAINS(errorOf(engines::checkExport(exportOf(model), {}, [](auto, auto) { return false; })),
                        "cancelled");
    }
};

QTEST_GUILESS_MAIN(TestChecking)
#include "test_checking.moc"
