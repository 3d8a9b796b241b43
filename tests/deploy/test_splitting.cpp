#include "core/document/split.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* residual =
    "input x size; weight w; a = relu(x); b = f(a, w); c = g(a, b); y = h(c, size); output y";

} // namespace

class TestSplitting : public QObject {
    Q_OBJECT

private slots:
    void aTailSaysWhatItSharesWithItsHead_data() { addBothForms(); }
    void aTailSaysWhatItSharesWithItsHead()
    {
        QFETCH(Form, form);
        const TestModel model(form, residual);
        const Document& document = *model.document();
        Plan narrow = must(model.plan("--target $b"));
        const Tail leaky = must(tailOf(document, narrow));
        QCOMPARE(leaky.sharedOps, 1U);
        QVERIFY(leaky.missing == std::vector{model.value("a")});

        Plan head = must(model.plan("--target $b --target $a"));
        const Tail tail = must(tailOf(document, head));
        QCOMPARE(tail.sharedOps, 0U);
        COMPARE_TEXT(keptTypes(document.program(), tail.plan), "g h");
        COMPARE_TEXT(namesOf(tail.plan.inputs), namesOf(head.outputs) + " size");
    }

    void aTailTakesTheHeadsNameForARewrittenVariable()
    {
        const TestModel model(Form::Legacy, "input x; k = f(x); x = relu(x); y = g(x, k); output y");
        Plan head = must(model.plan("--target x"));
        const Tail tail = must(tailOf(*model.document(), head));
        // The tail takes both the head's output and the model's input, so they cannot share a name.
        COMPARE_TEXT(namesOf(head.outputs), "x_2");
        COMPARE_TEXT(namesOf(tail.plan.inputs), "x_2 x");
        COMPARE_TEXT(listing(reopenedCut(*model.document(), tail.plan)->program()), "k = f(x); y = g(x_2, k)");
    }

    void headAndTailAreSavedTogetherOrNotAtAll()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, residual);
        const auto document = must(Document::open(model.writeTo(scratch / "source")));
        const auto parts = prepareExport({document, must(model.request("--target b"))}, {.withTail = true});
        const auto save = [&](const char* first, const char* second) {
            return saveExport(parts, {scratch / first, scratch / second}, {.replace = true});
        };
        writeFile(scratch / "blocked/model.pdmodel/notes", "mine");
        const std::string before = filesIn(scratch.path());
        VERIFY_CONTAINS(errorOf(save("head", "blocked")), "a folder has that name");
        VERIFY_CONTAINS(errorOf(save("head", "head/../head/MODEL.pdmodel")), "Cannot save both parts");
        COMPARE_TEXT(filesIn(scratch.path()), before);
        QVERIFY(save("parts/head.pdmodel", "parts/tail.pdmodel"));
        COMPARE_TEXT(filesIn(scratch / "parts"), "head.pdiparams head.pdmodel tail.pdmodel");
    }

    void aBlockBecomesOneStep_data() { addBothForms(); }
    void aBlockBecomesOneStep()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x; weight w
            h = tanh(x); seed = exp(x); k = sqrt(w); go = f(h)
            while go {; step = g(seed, k); h = add(h, Y=step); go = f(h); }
            y = relu(h)
            output y)");
        const Scratch scratch;
        must(saveExport(exportWhole(*model.document(), BlockId(1)), {scratch.path()}));
        const auto step = must(Document::open(scratch.path()));
        QCOMPARE(step->program().blocks.size(), 1U);
        QCOMPARE(step->program().inputs.size(), 2U);
        QCOMPARE(step->model().weights.records.size(), 1U);
        VERIFY_CONTAINS(namesOf(step->program().outputs), form == Form::Pir ? "condition state_" : "condition h_next");
        VERIFY_CONTAINS(listing(step->program()), "sqrt(w)");
        VERIFY_CONTAINS(errorOf(exportWhole(*model.document(), topBlock)), "not the block of a loop or a branch");
        VERIFY_CONTAINS(errorOf(exportWhole(*model.document(), BlockId(7))), "there is no block 7");
    }

    void aBlockThatReadsAnArrayIsRefused()
    {
        const TestModel model(Form::Legacy, R"(
            input x go; t:array = f(x); h = relu(x)
            while go {; h = g(t, h); }
            output h)");
        VERIFY_CONTAINS(errorOf(exportWhole(*model.document(), BlockId(1))), "reads 't'");
    }
};

QTEST_GUILESS_MAIN(TestSplitting)
#include "test_splitting.moc"
