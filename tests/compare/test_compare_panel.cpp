#include "tests/compare/stacks.h"
#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "ui/base/qt_text.h"
#include "ui/compare/compare_panel.h"
#include "ui/compare/tensor_dialog.h"

#include <QFileDialog>
#include <QHeaderView>

using namespace shears;
using namespace shears::test;
using diagram::Badge;

namespace {

constexpr const char* original = R"(
    input x
    weight w
    a = multiply(x, Y=w)
    b = relu(a)
    c = softmax(b) axis=1
    d = exp(c)
    output d)";

Tensor sixFloats(float first = -1)
{
    return Tensor::of<float>({2, 3}, {first, 0, 1, 2, 3, 4});
}

/// A model in a window, and the means to compare it.
struct Bench {
    explicit Bench(const std::string& sketch = original)
        : model(Form::Legacy, sketch), user(model.writeTo(scratch / "模型"))
    {
    }

    ui::Comparer& comparer() { return user.model().comparer; }
    ui::LineList& panel() { return *user.window().findChild<ui::ComparePanel*>(); }
    std::string text() { return textOf(panel()); }
    /// As the canvas gets it.
    Badge markOf(const char* type)
    {
        const auto marks = diagram::badgesOn(user.drawn(), user.view().badges()).marks;
        return marks.empty() ? Badge::None : marks[user.drawn().nodeOf(user.op(type))].badge;
    }

    void finish()
    {
        Driver::waitUntil([this] { return !comparer().job().isRunning() && !user.model().runner.job().isRunning(); },
                          "the comparison");
        user.settle();
    }

    /// In the open file dialog.
    void pick(const Path& file)
    {
        user.type(ui::pathText(file));
        user.press(Qt::Key_Return);
        Driver::waitUntil([this] { return !comparer().subject().empty(); }, "the file dialog");
        user.window().activateWindow();
        finish();
    }

    void compareWith(const TestModel& other)
    {
        user.press(Qt::Key_D, Qt::ControlModifier);
        pick(other.writeTo(scratch / "另一个"));
    }

    void compareWith(const NamedTensors& dump)
    {
        writeNpz(scratch / "dump.npz", dump);
        user.press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
        pick(scratch / "dump.npz");
    }

    void dropInputs()
    {
        writeNpz(scratch / "in.npz", {{"x", sixFloats()}});
        drop(user.window(), {scratch / "in.npz"});
        Driver::waitUntil([this] { return !user.model().runner.choices().empty(); }, "the inputs");
        finish();
    }

    Scratch scratch;
    TestModel model;
    Driver user;
};

} // namespace

class TestComparePanel : public QObject {
    Q_OBJECT

private slots:
    void differencesAreListedMarkedAndReached()
    {
        Bench bench;
        const std::string other = with(with(original, "axis=1", "axis=0"), "d = exp(c)", "d = sin(c)");
        bench.compareWith(TestModel(Form::Pir, with(other, "b = relu(a)", "n = abs(a); b = relu(n)"), 2));
        for (const char* part : {"5 differences", "abs near elementwise_mul (0:1)", "sin for exp (0:4)", "axis: 1 → 0",
                                 "weight 'w': 6 of 6 values differ"}) {
            VERIFY_CONTAINS(bench.text(), part);
        }
        QVERIFY(bench.markOf("exp") == Badge::Removed && bench.markOf("softmax") == Badge::Changed);
        QVERIFY(bench.markOf("elementwise_mul") == Badge::Added && bench.markOf("relu") == Badge::None);
        QVERIFY(bench.user.view().selection() == bench.user.op("elementwise_mul"));

        bench.user.clickLine(bench.panel(), "axis: 1");
        QVERIFY(bench.user.view().selection() == bench.user.op("softmax"));

        bench.user.press(Qt::Key_F7);
        QVERIFY(bench.user.view().selection() == bench.user.op("exp"));
        bench.user.clickLine(bench.panel(), "5 differences", "Previous difference");
        QVERIFY(bench.user.view().selection() == bench.user.op("softmax"));

        bench.user.clickLine(bench.panel(), "另一个", "Stop");
        QVERIFY(bench.markOf("softmax") == Badge::None);
        VERIFY_CONTAINS(bench.text(), "Compare with a model…");
    }

    void runningBothGoesToTheFirstTensorThatDiffers()
    {
        Bench bench;
        bench.compareWith(TestModel(Form::Pir, with(original, "axis=1", "axis=0")));
        bench.user.clickLine(bench.panel(), "Run both");
        bench.finish();
        VERIFY_CONTAINS(bench.text(), "On made-up data it differs by up to");
        QVERIFY(bench.user.view().selection() == bench.user.value("c"));
        QVERIFY(bench.markOf("softmax") == Badge::Caveat);

        bench.user.click(bench.user.op("relu"));
        bench.dropInputs();
        VERIFY_CONTAINS(bench.text(), "On your inputs it differs by up to");
        QVERIFY(bench.user.view().selection() == bench.user.value("c"));
    }

    void givenInputsBothRunAtOnce()
    {
        Bench bench;
        bench.dropInputs();
        bench.compareWith(TestModel(Form::Pir, original));
        VERIFY_CONTAINS(bench.text(), "No difference 4 ops");
        VERIFY_CONTAINS(bench.text(), "On your inputs, no difference in 5 tensors.");
    }

    void aDumpWaitsForItsInputs()
    {
        Bench bench("input x; a = relu(x); b = abs(a); c = exp(b); output c");
        bench.compareWith(
            NamedTensors{{"a", sixFloats(0)}, {"b", sixFloats(7)}, {"stray", Tensor::of<float>({1}, {1})}});
        VERIFY_CONTAINS(bench.text(), "The dump lacks the input 'x'");
        bench.dropInputs();
        for (const char* part : {"1 of 2 tensors differs", "b differs by up to 7", "Not matched 1", "stray"}) {
            VERIFY_CONTAINS(bench.text(), part);
        }
        QVERIFY(bench.user.view().selection() == bench.user.value("b"));
        QVERIFY(bench.markOf("relu") == Badge::None && bench.markOf("abs") == Badge::Caveat);
    }

    void aConversionIsComparedInATableWithAPlot()
    {
        Bench bench;
        const TestModel other(Form::Legacy, with(original, "axis=1", "axis=0"));
        const auto exported = exportWhole(*must(other.document()->withEdits({.format = "onnx"})));
        bench.user.press(Qt::Key_D, Qt::ControlModifier);
        bench.pick(must(saveExport(exported, {bench.scratch / "other.onnx"})));
        VERIFY_CONTAINS(bench.text(), "At fault");
        QVERIFY(bench.markOf("softmax") == Badge::Caveat && bench.markOf("exp") == Badge::None);

        bench.user.clickLine(bench.panel(), "Table and plot…");
        auto& dialog = *bench.user.window().findChild<ui::TensorDialog*>();
        auto& table = *dialog.findChild<QTreeWidget*>();
        QCOMPARE(table.currentItem()->text(ui::TensorDialog::Name), "c");
        const auto isShown = [](const QLabel* label) { return label->text().startsWith("Difference: "); };
        Driver::waitUntil([&] { return std::ranges::any_of(dialog.findChildren<QLabel*>(), isShown); }, "the tensors");

        QHeaderView& header = *table.header();
        bench.user.click(*header.viewport(), {header.sectionViewportPosition(ui::TensorDialog::Cosine) + 30, 8});
        QCOMPARE(table.topLevelItem(0)->text(ui::TensorDialog::Name), "c");
        auto& plot = *dialog.findChild<ui::ErrorPlot*>();
        bench.user.click(plot, plot.placeOf(0).toPoint());
        QVERIFY(bench.user.view().selection() == bench.user.value("a"));

        auto& tolerance = *dialog.findChild<QComboBox*>();
        tolerance.setCurrentText({});
        QTest::keyClicks(&tolerance, "5");
        QTest::keyClick(&tolerance, Qt::Key_Return);
        bench.finish();
        VERIFY_CONTAINS(bench.text(), "No difference in 4 tensors");
    }

    void aLongListGrowsWhenAsked()
    {
        Bench bench(stackOf(10));
        bench.compareWith(TestModel(Form::Legacy, stackOf(10), 2));
        QVERIFY(bench.text().find("weight 'wk7'") == std::string::npos);
        bench.user.click(bench.model.document()->program().values[bench.user.value("k7")].writer);
        VERIFY_CONTAINS(bench.text(), "weight 'wk7'");
        bench.user.clickLine(bench.panel(), "and 14 more", "Show more");
        VERIFY_CONTAINS(bench.text(), "weight 'wk9'");
    }

    void anEditIsComparedAtOnce()
    {
        Bench bench;
        bench.compareWith(bench.model);
        VERIFY_CONTAINS(bench.text(), "No difference");
        bench.user.click(bench.user.op("softmax"));
        bench.user.clickLine(bench.user.inspector(), "axis");
        bench.user.type("0");
        bench.user.press(Qt::Key_Return);
        bench.finish();
        VERIFY_CONTAINS(bench.text(), "axis: 0 → 1");
        bench.user.press(Qt::Key_Z, Qt::ControlModifier);
        bench.finish();
        VERIFY_CONTAINS(bench.text(), "No difference");
    }

    void aFileThatIsNoModelIsOneLine()
    {
        Bench bench;
        writeFile(bench.scratch / "broken.pdmodel", "no model");
        bench.user.press(Qt::Key_D, Qt::ControlModifier);
        bench.pick(bench.scratch / "broken.pdmodel");
        QVERIFY(!bench.comparer().error().isEmpty());
        VERIFY_CONTAINS(bench.text(), bench.comparer().error().toStdString());

        writeFile(bench.scratch / "broken.pdmodel", bench.model.programBytes());
        writeFile(bench.scratch / "broken.pdiparams", bench.model.weightBytes());
        bench.user.clickLine(bench.panel(), "broken.pdmodel", "Reload");
        bench.finish();
        VERIFY_CONTAINS(bench.text(), "No difference");
    }
};

QTEST_MAIN(TestComparePanel)
#include "test_compare_panel.moc"
