#include "tests/support/checks.h"
#include "tests/ui/models.h"
#include "tests/ui/steps.h"
#include "ui/backends/backend_panel.h"
#include "ui/cut/format_row.h"
#include "ui/edit/edit_lines.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QScrollBar>

using namespace shears;
using namespace shears::test;

namespace {

std::size_t badgeCount(Driver& user, const Item& item)
{
    return diagram::badgesOn(user.drawn(), user.view().badges()).marks[user.drawn().nodeOf(item)].count;
}

} // namespace

class TestDeploying : public QObject {
    Q_OBJECT

private slots:
    void aBackendIsFittedAndTheRestSaved()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        chooseBackend(user, "Paddle Lite 2.12 (arm)");
        ui::LineList& panel = *user.page().backendPanel();
        QVERIFY(panel.isVisible());
        VERIFY_CONTAINS(textOf(panel), "Refuses this model");
        QCOMPARE(badgeCount(user, user.op("decode")), 1U);
        QCOMPARE(badgeCount(user, user.op("relu")), 0U);
        user.clickLine(panel, "rescale");
        QVERIFY(user.view().selection() == Item(user.op("rescale")));
        user.clickLine(panel, "Unsupported", "Copy report");
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "nms, unsupported");

        user.click(user.value("b"));
        VERIFY_CONTAINS(textOf(panel), "Accepts this cut");
        user.press(Qt::Key_Escape);
        user.clickLine(panel, "Cut to fit");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "b scores");
        VERIFY_CONTAINS(textOf(panel), "Accepts this cut");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_CONTAINS(textOf(panel), "Refuses this model");

        user.click(user.value("scores"));
        user.clickButton("Save cut");
        user.clickButton("Save the rest too, as a second model");
        VERIFY_CONTAINS(textOf(dialogList()), "would both run 2 ops");
        user.clickLine(dialogList(), "Add the missing targets");
        user.clickButton("Save");
        Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
        COMPARE_TEXT(namesOf(must(Document::open(scratch / "model-tail"))->program().inputs), "scores b size");
    }

    void aUsersTableIsSteppedThroughInsideBlocksAndAPartitionSaved()
    {
        const Scratch scratch;
        writeFile(scratch / "npu.txt", "tanh\nexp\nsqrt\nless_than\nwhile\nelementwise_add\nmul\ngreater_than\n");
        Driver user(TestModel(Form::Legacy, looping).writeTo(scratch / "model"));
        chooseBackend(user, "Your own");
        pickFile(user, scratch / "npu.txt");
        ui::LineList& panel = *user.page().backendPanel();
        QCOMPARE(badgeCount(user, user.op("while")), 1U);
        user.clickLine(panel, "Partitions", "Tint");
        QCOMPARE(diagram::badgesOn(user.drawn(), user.view().badges()).tints[user.drawn().nodeOf(user.op("tanh"))], 1U);
        user.clickLine(panel, "sigmoid");
        QVERIFY(user.view().framing().block == BlockId(1));

        user.window().commands().saveBlock->trigger();
        user.settle();
        user.clickButton("Save");
        Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
        COMPARE_TEXT(namesOf(must(Document::open(scratch / "model-block-1"))->program().outputs), "condition h_next");

        user.clickLine(panel, "2 ops", "Save…");
        VERIFY_CONTAINS(textOf(dialogList()), "Keeps 2 of 9 ops");
    }

    void aPirModelIsFixedRenamedAndConvertedForLite()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Pir, "input x:float32[-1x3]; a = relu(x); y:float32[-1x3] = tanh(a); output y")
                        .writeTo(scratch / "model"));
        user.click(user.value("x"));
        user.clickButton("Shape");
        user.type("8,3,1");
        QVERIFY(!user.button("Apply").isEnabled());
        user.type("8,3");
        VERIFY_CONTAINS(textOf(dialogList()), "y 8×3");
        user.press(Qt::Key_Return);
        user.view().select(user.value("y"));
        user.press(Qt::Key_F2);
        user.type("x");
        VERIFY_CONTAINS(textOf(dialogList()), "has that name already");
        user.type("prob");
        user.press(Qt::Key_Return);
        chooseBackend(user, "Paddle Lite 2.14rc0 (x86)");
        user.clickLine(*user.page().backendPanel(), "Convert to legacy");
        VERIFY_CONTAINS(textOf(*user.page().backendPanel()), "Accepts this model");
        QVERIFY(user.cut().isUnsaved());

        user.saveTo(scratch / "out");
        const auto saved = must(Document::open(scratch / "out"));
        COMPARE_TEXT(saved->program().format->name(), "legacy");
        COMPARE_TEXT(namesOf(saved->program().outputs), "prob");
        COMPARE_TEXT(shapeText(saved->program().typeOf(saved->program().outputs.front().value).shape), "8×3");
        for (int step = 0; step < 3; ++step) {
            user.press(Qt::Key_Z, Qt::ControlModifier);
        }
        QVERIFY(user.cut().edits().empty() && user.drawn().document == user.workspace().loaded.document);
    }

    void aModelIsAdaptedFromBesideTheVerdict()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, "input x; a = relu6(x); y = tanh(a); output y").writeTo(scratch / "model"));
        chooseBackend(user, "Paddle Lite 2.12 (arm)");
        ui::LineList& panel = *user.page().backendPanel();
        QCOMPARE(badgeCount(user, user.op("relu6")), 1U);
        QVERIFY(textOf(panel).find("Cut to fit") == std::string::npos);
        user.clickLine(panel, "Fails on this model", "Adapt");
        VERIFY_CONTAINS(textOf(panel), "Accepts this model");
        QCOMPARE(badgeCount(user, user.op("relu6")), 0U);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_CONTAINS(textOf(panel), "Fails on this model");
        user.clickLine(panel, "Fails on this model", "Adapt");

        user.window().commands().copyCommand->trigger();
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "--adapt 'lite:arm@2.12'");
        user.window().commands().saveRecipe->trigger();
        pickFile(user, scratch / "lite.shears");
        user.clickLine(user.cutPanel(), "Adapted to Paddle Lite 2.12 (arm)", "Take back");
        VERIFY_CONTAINS(textOf(panel), "Fails on this model");
        user.window().commands().applyRecipe->trigger();
        pickFile(user, scratch / "lite.shears");
        VERIFY_CONTAINS(textOf(panel), "Accepts this model");

        user.saveTo(scratch / "out");
        VERIFY_CONTAINS(bytesOf(scratch / "out/model.pdmodel"), "threshold");
    }

    void reasonsWrapBesideAScrollBar()
    {
        const Scratch scratch;
        std::string sketch = "input x";
        for (const char* type : {"relu6", "elu", "mish", "pow", "scale", "cumsum", "concat", "split", "stack", "mul"}) {
            sketch += fmt::format("; x = {}(x)", type);
        }
        Driver user(TestModel(Form::Legacy, sketch + "; output x").writeTo(scratch.path()));
        chooseBackend(user, "Paddle Lite 2.12 (arm)");
        ui::LineList& panel = *user.page().backendPanel();
        QTRY_VERIFY(panel.verticalScrollBar()->isVisible());
        for (int row = 0; row < panel.model()->rowCount(); ++row) {
            QTRY_COMPARE(panel.rectOf(row).height(), panel.sizeHintForRow(row));
        }
    }

    void aPaddleModelIsSavedAsOnnxAndProved()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Pir, "input x; a = relu(x); y = exp(a); output y").writeTo(scratch / "m"));
        user.clickButton("Save cut");
        auto& format = *user.window().findChild<ui::FormatRow*>()->findChild<QComboBox*>();
        QTest::keyClick(&format, Qt::Key_End);
        Driver::waitUntil([&user] { return user.cut().edits().format == "onnx"; }, "the format");
        const auto isProved = [&user] { return textOf(user.cutPanel()).find("ONNX Runtime") != std::string::npos; };
        Driver::waitUntil(isProved, "the proof");
        QVERIFY(user.model().analysis.checkResult()->tone == ui::Line::Tone::Good);
        user.clickButton("Save");
        Driver::waitUntil([&scratch] { return isFile(scratch / "m-cut" / "model.onnx"); }, "the file");
    }

    void aNameThatEndsInOnnxChoosesTheFormat()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, "input x; y = relu(x); output y").writeTo(scratch / "m"));
        user.saveTo(scratch / "typed.onnx");
        COMPARE_TEXT(std::string(must(Document::open(scratch / "typed.onnx"))->savedFormat()), "onnx");
    }

    void anOpWithoutALegacyFormOffersTheCutBeforeIt()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Pir, "input x; a = relu(x); y = odd(a); output y").writeTo(scratch.path()));
        user.window().commands().toLegacy->trigger();
        Driver::waitUntil([&user] { return !user.model().analysis.obstacles().empty(); }, "the obstacles");
        user.clickLine(user.cutPanel(), "Cut before them");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 1 of 2 ops");
    }

    void attributesAndOrderAreEditedInTheInspector()
    {
        const Scratch scratch;
        Driver user(
            TestModel(Form::Legacy, "input x n; y = nms(x, n) threshold=0.5; output y").writeTo(scratch.path()));
        ui::LineList& inspector = user.inspector();
        user.drag(*inspector.viewport(), inspector.rectOf(Driver::lineWith(inspector, "n")).center(),
                  inspector.rectOf(Driver::lineWith(inspector, "x")).center());
        COMPARE_TEXT(namesOf(user.workspace().program().inputs), "n x");
        user.click(user.op("nms"));
        user.clickLine(inspector, "threshold");
        user.type("0.25");
        user.press(Qt::Key_Return);
        VERIFY_CONTAINS(textOf(inspector), "threshold 0.25");
        user.clickLine(user.cutPanel(), "threshold = 0.25", "Take back");
        VERIFY_CONTAINS(textOf(inspector), "threshold 0.5");
    }

    void twoEditsCanBeTakenBackAtOnce()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, "input x; y = relu(x); output y").writeTo(scratch.path()));
        for (const auto& [value, name] : {std::pair(user.value("x"), "image"), {user.value("y"), "prob"}}) {
            user.view().select(value);
            user.press(Qt::Key_F2);
            user.type(name);
            user.press(Qt::Key_Return);
        }
        QCOMPARE(user.cut().edits().names.size(), 2U);
        // Both before the first has been carried out.
        for (const ui::Line& line : ui::editLines(user.workspace())) {
            line.buttons.front().act();
        }
        user.settle();
        QVERIFY(user.cut().edits() == Edits());
    }

    void anEditAloneCanBeProved()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, "input x; y = relu(x); output y").writeTo(scratch.path()));
        user.view().select(user.value("y"));
        user.press(Qt::Key_F2);
        user.type("prob");
        user.press(Qt::Key_Return);
        user.clickLine(user.cutPanel(), "Proof", "Check cut");
        QTRY_VERIFY(!user.model().analysis.checking().isRunning());
        VERIFY_CONTAINS(textOf(user.cutPanel()), "exactly the original's values");
    }

    void aReloadKeepsThePickedWeightsAndLaterWork()
    {
        const Scratch scratch;
        const char* sketch = "input x; weight w; a = mul(x, Y=w); y = relu(a); output y";
        TestModel(Form::Legacy, sketch).writeTo(scratch.path());
        writeFile(scratch / "best.pdiparams", TestModel(Form::Legacy, sketch, 2).weightBytes());
        Driver user(scratch / "best.pdiparams");
        user.press(Qt::Key_F5);
        QVERIFY(user.workspace().document().model().weights.location.filename() == "best.pdiparams");

        const ValueId pinned = user.value("a");
        user.window().commands().reload->trigger();
        user.cut().toggle({&pinned, 1}, Purpose::Target);
        user.settle();
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "a");
    }

    void aClickOutlivesARefill()
    {
        ui::LineList list(nullptr);
        bool isCancelled = false;
        const auto fill = [&](const char* text) {
            list.setLines({{.text = text, .buttons = {{"Cancel", [&isCancelled] { isCancelled = true; }}}}});
        };
        fill("1%");
        list.show();
        QTest::mousePress(list.viewport(), Qt::LeftButton, {}, list.rectOf(0, 0).center());
        fill("2%");
        QTest::mouseRelease(list.viewport(), Qt::LeftButton, {}, list.rectOf(0, 0).center());
        QVERIFY(isCancelled);
    }

    void aReloadThatWouldLoseEditsIsNotMade()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, "input x; a = relu(x); y = exp(a); output y").writeTo(scratch.path()));
        user.view().select(user.value("y"));
        user.press(Qt::Key_F2);
        user.type("prob");
        user.press(Qt::Key_Return);
        TestModel(Form::Legacy, "input x; prob = relu(x); y = exp(prob); output y").writeTo(scratch.path());
        user.window().commands().reload->trigger();
        user.settle();
        VERIFY_CONTAINS(textOf(user.cutPanel()), "has that name already. Nothing was reloaded");
        QCOMPARE(user.cut().edits().names.size(), 1U);
    }

    void savingOverTheOpenWeightsIsRefused()
    {
        const Scratch scratch;
        const TestModel model(Form::Pir, "input x; weight v w; y = add(x, w); z = add(y, v); output z");
        Driver user(model.writeTo(scratch / "model"));
        user.click(user.value(model.var("y")));
        user.press(Qt::Key_T);
        // The conversion arrives when the dialog is open already.
        user.window().commands().toLegacy->trigger();
        user.page().save();
        user.settle();
        user.type(ui::pathText(scratch / "model"));
        const QLabel* status = QApplication::activeModalWidget()->findChild<QLabel*>("error");
        QVERIFY(status != nullptr && !user.button("Save").isEnabled());
        VERIFY_CONTAINS(status->text().toStdString(), "model.json' reads that file");
        VERIFY_CONTAINS(textOf(dialogList()), "legacy");
    }

    void theCutOutlivesANewExport()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, "input x; t0 = relu(x); t1 = tanh(t0); y = exp(t1); output y")
                        .writeTo(scratch / "model"));
        user.click(user.value("t1"));
        user.press(Qt::Key_T);
        user.window().commands().saveRecipe->trigger();
        pickFile(user, scratch / "cut.shears");

        TestModel(Form::Legacy, "input x; t1 = relu(x); t22 = tanh(t1); y = exp(t22); output y")
            .writeTo(scratch / "model");
        Driver::waitUntil([&user] { return textOf(user.cutPanel()).find("changed on disk") != std::string::npos; },
                          "the offer");
        user.clickLine(user.cutPanel(), "changed on disk");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "t22");

        user.window().commands().clearCut->trigger();
        user.window().commands().applyRecipe->trigger();
        pickFile(user, scratch / "cut.shears");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "'t1' is now 't22'");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 2 of 3 ops");
    }
};

QTEST_MAIN(TestDeploying)
#include "test_deploying.moc"
