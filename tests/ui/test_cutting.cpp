#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

using namespace shears;
using namespace shears::test;

class TestCutting : public QObject {
    Q_OBJECT

    Driver& open(std::string_view sketch)
    {
        return m_driver.emplace(TestModel(Form::Legacy, sketch).writeTo(m_scratch->path()));
    }

    std::string targets() { return namesOf(m_driver->workspace().program(), m_driver->cut().request().targets); }
    std::string feeds() { return namesOf(m_driver->workspace().program(), m_driver->cut().request().feeds); }
    std::string panel() { return textOf(m_driver->cutPanel()); }

    /// As it is painted, near the right end of the header.
    QColor colourOf(OpId op)
    {
        m_driver->pointAt(op);
        const QRectF card = *m_driver->page().canvas().screenRectOf(op);
        return m_driver->page().canvas().grab().toImage().pixelColor((card.topRight() + QPointF(-5, 10)).toPoint());
    }

    std::optional<Scratch> m_scratch;
    std::optional<Driver> m_driver;

private slots:
    void init() { m_scratch.emplace(); }
    void cleanup() { m_driver.reset(); }

    void aClickPreviewsAndIsHarmless_data() { addBothForms(); }
    void aClickPreviewsAndIsHarmless()
    {
        QFETCH(Form, form);
        const TestModel model(form, detector);
        Driver& user = m_driver.emplace(model.writeTo(m_scratch->path()));
        VERIFY_CONTAINS(panel(), "Suggested cuts");
        const QColor before = colourOf(model.op("nms"));
        const layout::Rect place = *user.viewport().picture()->rectOf(model.op("nms"));

        user.click(model.value("b"));
        VERIFY_CONTAINS(panel(), "Keeps 2 of 7 ops");
        QCOMPARE(colourOf(model.op("nms")), ui::theme().faded(before));
        QCOMPARE(colourOf(model.op("conv2d")), ui::Theme::of(Category::Layer));
        QVERIFY(user.viewport().picture()->rectOf(model.op("nms")) == place);
        QVERIFY(!user.cut().history().canUndo() && !user.cut().isUnsaved());

        user.click(model.value("boxes"));
        VERIFY_CONTAINS(panel(), "Keeps 4 of 7 ops");
        user.press(Qt::Key_Escape);
        VERIFY_CONTAINS(panel(), "Suggested cuts");
        QCOMPARE(colourOf(model.op("nms")), before);

        user.click(model.value("b"));
        user.click(user.page().canvas(), {5, 5});
        VERIFY_CONTAINS(panel(), "Suggested cuts");
    }

    void opsInputsAndWeightsOnlySelect()
    {
        Driver& user = open(detector);
        for (const Item item : {Item(user.op("relu")), Item(user.value("image")), Item(user.value("w"))}) {
            user.click(item);
            QVERIFY(user.view().selection() == item);
            VERIFY_CONTAINS(panel(), "Suggested cuts");
        }
    }

    void previewOnClickCanBeSwitchedOff()
    {
        Driver& user = open(detector);
        user.press(Qt::Key_V, Qt::AltModifier);
        user.choose("&Preview on click");
        user.click(user.value("b"));
        QVERIFY(user.view().selection() == user.value("b"));
        VERIFY_CONTAINS(panel(), "Suggested cuts");
    }

    void pinsByButtonKeyMenuAndPanel()
    {
        Driver& user = open(detector);
        user.click(user.value("scores"));
        user.clickButton("Target");
        user.click(user.value("boxes"));
        user.clickLine(user.cutPanel(), "boxes", "Pin");
        COMPARE_TEXT(targets(), "scores boxes");
        user.click(user.value("b"));
        user.press(Qt::Key_F);
        COMPARE_TEXT(feeds(), "b");
        VERIFY_CONTAINS(panel(), "Keeps 3 of 7 ops");

        user.rightClick(user.value("scores"));
        user.choose("Unpin target");
        user.clickLine(user.cutPanel(), "b", "Unpin");
        COMPARE_TEXT(targets() + "|" + feeds(), "boxes|");

        user.press(Qt::Key_Z, Qt::ControlModifier);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        COMPARE_TEXT(targets() + "|" + feeds(), "scores boxes|b");
        user.press(Qt::Key_Y, Qt::ControlModifier);
        COMPARE_TEXT(targets(), "boxes");
    }

    void cutsAtAnOp_data()
    {
        QTest::addColumn<QString>("choice");
        QTest::addColumn<QString>("pinned");
        QTest::newRow("before") << "Cut before" << "|boxes";
        QTest::newRow("after") << "Cut after" << "|scaled";
        QTest::newRow("start") << "Start here" << "boxes|";
        QTest::newRow("split") << "Split here" << "|scores scaled";
    }
    void cutsAtAnOp()
    {
        QFETCH(QString, choice);
        QFETCH(QString, pinned);
        Driver& user = open(detector);
        user.rightClick(user.op("rescale"));
        user.choose(choice);
        COMPARE_TEXT(feeds() + "|" + targets(), pinned.toStdString());
    }

    void hoveringAChoicePreviewsIt()
    {
        Driver& user = open(detector);
        user.click(user.op("nms"));
        user.hoverButton("Cut before");
        QVERIFY(user.cut().marks().isRemoved(user.op("nms")));
        user.hoverButton("Highlight");
        QVERIFY(!user.cut().marks().isRemoved(user.op("nms")));
        COMPARE_TEXT(targets(), "");
    }

    void whyLightsThePathAndOffersAFix()
    {
        Driver& user = open(detector);
        user.click(user.op("nms"));
        user.clickButton("Cut before");
        user.clickLine(user.cutPanel(), "size", "Why?");
        VERIFY_CONTAINS(panel(), "size reaches scaled through rescale.");
        user.clickLine(user.cutPanel(), "Target boxes instead: drops size");
        COMPARE_TEXT(targets(), "boxes scores");
        QCOMPARE(user.cut().plan()->inputs.size(), 1U);
    }

    void aTargetMovesUpOrGetsCompany()
    {
        Driver& user = open(detector);
        user.rightClick(user.value("b"));
        user.choose("Add as extra output");
        VERIFY_CONTAINS(panel(), "1 found");
        VERIFY_CONTAINS(panel(), "2 b");
        user.click(user.value("a"));
        user.clickButton("Move b here");
        VERIFY_CONTAINS(panel(), "2 a");
    }

    void completesACutThatASidePathDefeats()
    {
        Driver& user = open("input x; a = relu(x); n = shape(x); b = exp(a); y = reshape(b, Shape=n); output y");
        user.click(user.value("a"));
        user.clickButton("Feed");
        QTRY_VERIFY(!user.model().analysis.completion().empty());
        user.clickLine(user.cutPanel(), "Complete the cut");
        COMPARE_TEXT(feeds(), "a n");
    }

    void aDragOutlivesARefillOfItsList()
    {
        ui::LineList list;
        const ui::Lines lines{{.text = "first", .dragGroup = 1, .dragIndex = 0},
                              {.text = "second", .dragGroup = 1, .dragIndex = 1}};
        list.setLines(lines);
        list.show();
        QVERIFY(QTest::qWaitForWindowExposed(&list));
        int drops = 0;
        connect(&list, &ui::LineList::dragged, [&drops] { ++drops; });
        QTest::mousePress(list.viewport(), Qt::LeftButton, {}, list.rectOf(0).center());
        QTest::mouseMove(list.viewport(), list.rectOf(1).center());
        list.setLines(lines);
        QTest::mouseRelease(list.viewport(), Qt::LeftButton, {}, list.rectOf(1).center());
        QCOMPARE(drops, 1);
    }

    void targetsAreReorderedByDragging()
    {
        Driver& user = open(detector);
        user.click(user.op("nms"));
        user.clickButton("Cut before");
        ui::LineList& list = user.cutPanel();
        user.drag(*list.viewport(), list.rectOf(Driver::lineWith(list, "scores")).center(),
                  list.rectOf(Driver::lineWith(list, "scaled")).center());
        COMPARE_TEXT(targets(), "scores scaled");
    }

    void removeShowsOnlyWhatIsKept()
    {
        Driver& user = open(detector);
        user.click(user.value("boxes"));
        user.clickButton("Remove");
        COMPARE_TEXT(targets(), "boxes");
        QVERIFY(!user.drawn().nodeOf(user.op("nms")));
        QVERIFY(user.viewport().area().contains(*user.page().canvas().screenRectOf(user.value("boxes"))));
        user.click(user.value("a"));
        QVERIFY(!user.previewed());

        user.search("nms");
        user.press(Qt::Key_Return);
        QVERIFY(user.button("Highlight").isChecked());
        QVERIFY(user.drawn().nodeOf(user.op("nms")));
    }

    void insideALoopAClickOnlyLights()
    {
        Driver& user = open(looping);
        user.doubleClick(user.op("while"));
        QCOMPARE(user.drawn().block.get(), 1U);
        const ValueId step = user.workspace().program().ops[user.op("sigmoid")].outputs.front().value;
        user.click(step);
        VERIFY_CONTAINS(panel(), "Nothing cut");
        QVERIFY(user.cut().marks().isRemoved(user.op("sqrt")) && !user.cut().marks().isRemoved(user.op("exp")));

        user.clickButton("Target");
        COMPARE_TEXT(targets(), "");
        user.clickLine(user.cutPanel(), "Target h instead");
        COMPARE_TEXT(targets(), "h");

        user.click(user.value("seed"));
        user.clickButton("Feed");
        COMPARE_TEXT(feeds(), "seed");
    }

    void pinsAWholeListInOneStep()
    {
        Driver& user = open(layers(12));
        user.search("name:^q");
        user.press(Qt::Key_Down);
        user.press(Qt::Key_A, Qt::ControlModifier);
        user.press(Qt::Key_T);
        COMPARE_TEXT(targets(), "q1 q2 q3 q4 q5 q6 q7 q8 q9 q10 q11 q12");
        VERIFY_CONTAINS(panel(), "and 8 more");
        QCOMPARE(user.cut().history().count(), 1);
    }

    void aFeedWithoutATypeAsksForOne()
    {
        Driver& user = open("input x; a:untyped = f(x); b = g(a); output b");
        user.click(user.value("a"));
        user.clickButton("Feed");
        VERIFY_CONTAINS(panel(), "The file gives no type");
        user.clickLine(user.cutPanel(), "a", "Set type");
        user.press(Qt::Key_Tab);
        user.type("-1,8");
        user.clickButton("Apply");
        COMPARE_TEXT(fullText(user.cut().plan()->inputs.front().type), "float32 ?×8");
    }

    void dropsTrainingOpsInOneClick()
    {
        Driver& user = open("input x; weight w; y = mul(x, Y=w); g = mul_grad(y) op_role=1; w = sgd(g) op_role=2\n"
                            "output y");
        user.clickLine(user.cutPanel(), "Forward part", "Use");
        VERIFY_CONTAINS(panel(), "Keeps 1 of 3 ops");
    }

    void copiesTheCommand()
    {
        Driver& user = open(detector);
        user.click(user.value("boxes"));
        user.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "shears-cli prune ");
        VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), " --target boxes ");
    }
};

QTEST_MAIN(TestCutting)
#include "test_cutting.moc"
