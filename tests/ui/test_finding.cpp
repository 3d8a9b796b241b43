#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "ui/canvas/block_graph.h"
#include "ui/canvas/minimap.h"
#include "ui/canvas/selection_bar.h"
#include "ui/contents/lists_panel.h"
#include "ui/window/search_box.h"

#include <QLabel>

#include <atomic>

using namespace shears;
using namespace shears::test;

class TestFinding : public QObject {
    Q_OBJECT

    Driver& open(std::string_view sketch)
    {
        return m_driver.emplace(TestModel(Form::Legacy, sketch).writeTo(m_scratch->path()));
    }

    Driver& openAsUsual(std::string_view sketch)
    {
        return m_driver.emplace(TestModel(Form::Legacy, sketch).writeTo(m_scratch->path()), Driver::Opening::AsUsual);
    }

    bool isInView(const Item& item) { return m_driver->isInView(item); }

    FoldId theRun()
    {
        const Folds& folds = m_driver->workspace().folds();
        return FoldId(static_cast<std::size_t>(
            std::find_if(folds.all.begin(), folds.all.end(), [](auto& fold) { return fold.kind == Fold::Kind::Run; }) -
            folds.all.begin()));
    }

    std::optional<Scratch> m_scratch;
    std::optional<Driver> m_driver;

private slots:
    void init() { m_scratch.emplace(); }
    void cleanup() { m_driver.reset(); }

    void startsAtTheInputsAndPansAndZooms()
    {
        Driver& user = open(layers(10));
        ui::Canvas& canvas = user.page().canvas();
        QVERIFY(isInView(user.value("x")));
        QCOMPARE(user.viewport().camera().zoom, 1.0);

        const QPointF before = canvas.screenRectOf(user.value("x"))->center();
        user.drag(canvas, {20, 500}, {60, 300});
        QCOMPARE(canvas.screenRectOf(user.value("x"))->center(), before + QPointF(40, -200));
        user.wheel({20, 20}, 1);
        QCOMPARE(canvas.screenRectOf(user.value("x"))->center(), before + QPointF(40, -80));

        const QPoint pointer = user.pointAt(user.value("r1"));
        user.wheel(pointer, 2, Qt::ControlModifier);
        QVERIFY(user.viewport().camera().zoom > 1.3);
        QVERIFY((user.pointAt(user.value("r1")) - pointer).manhattanLength() <= 2);

        user.press(Qt::Key_End);
        QVERIFY(isInView(user.value("y")));
        user.press(Qt::Key_Escape);
        user.clickButton("Zoom to fit");
        QVERIFY(isInView(user.value("x")) && isInView(user.value("y")));
        user.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(user.viewport().camera().zoom, 1.0);
        const layout::Point middle = user.viewport().camera().toPicture(user.viewport().area().center());
        const diagram::Picture& picture = *user.viewport().picture();
        QVERIFY(std::abs(picture.rectOf(picture.nearestNode(middle)).centre().y - middle.y) < 1);
    }

    void arrowKeysWalkAndOnlySelect()
    {
        Driver& user = open(detector);
        user.click(user.op("conv2d"));
        user.press(Qt::Key_Down);
        QVERIFY(user.view().selection() == user.value("a"));
        user.press(Qt::Key_Down);
        QVERIFY(user.view().selection() == user.op("relu"));
        user.press(Qt::Key_Up);
        user.press(Qt::Key_Up);
        user.press(Qt::Key_Up);
        QVERIFY(user.view().selection() == user.value("image"));
        QVERIFY(!user.cut().plan());
    }

    void theInspectorLinksNeighbours()
    {
        Driver& user = open("input x; a = scale(x) bias=0.5; b = relu(a); output b");
        user.click(user.op("scale"));
        VERIFY_CONTAINS(textOf(user.inspector()), "bias 0.5");
        user.clickLine(user.inspector(), "relu");
        QVERIFY(user.view().selection() == user.op("relu"));
    }

    void searchCountsStepsAndCrossesBlocks()
    {
        Driver& user = open(looping);
        user.search("_than$");
        const auto count = [&] { return user.window().commands().search->findChild<QLabel*>()->text(); };
        QCOMPARE(count(), "2 found");
        user.press(Qt::Key_Return);
        QVERIFY(user.view().selection() == user.op("less_than"));
        user.press(Qt::Key_Return);
        QCOMPARE(count(), "2 of 2");
        QCOMPARE(user.drawn().block.get(), 1U);
        QVERIFY(isInView(user.op("greater_than")));

        user.clickButton("Back");
        QCOMPARE(user.drawn().block.get(), 0U);
        user.clickButton("Forward");
        QVERIFY(isInView(user.op("greater_than")));
    }

    void aNarrowSearchBoxHasAShorterHint()
    {
        Driver& user = open(detector);
        const auto* box = user.window().findChild<ui::SearchBox*>();
        user.window().resize(1600, 900);
        QTRY_COMPARE(box->placeholderText(), "Search ops and variables");
        user.window().resize(1280, 720);
        QTRY_COMPARE(box->placeholderText(), "Search");
    }

    void searchPrefersOpsToVariablesNamedAfterThem()
    {
        Driver& user = open("input x; my_nms_0 = my_nms(x); output my_nms_0");
        user.search("nms");
        user.press(Qt::Key_Return);
        QVERIFY(user.view().selection() == user.op("my_nms"));
    }

    void theBlockGraphAndTheTrailOpenBlocks()
    {
        Driver& user = open(looping);
        ui::BlockGraph& blocks = *user.page().blockGraph();
        QTRY_VERIFY(!blocks.screenRectOf(BlockId(1)).isEmpty());
        QVERIFY(blocks.height() < user.page().listsPanel()->height() / 2);
        user.click(*blocks.viewport(), blocks.screenRectOf(BlockId(1)).center().toPoint());
        QCOMPARE(user.drawn().block.get(), 1U);
        user.clickButton("model");
        QVERIFY(user.view().selection() == user.op("while"));
    }

    void theMinimapMovesTheView()
    {
        Driver& user = open(layers(10));
        auto& minimap = *user.window().findChild<ui::Minimap*>();
        QVERIFY(!isInView(user.value("y")));
        user.drag(minimap, minimap.rect().center(), {minimap.width() / 2, minimap.height() - 2});
        QVERIFY(isInView(user.value("y")));
    }

    void theButtonsLeaveOtherPillsInReach()
    {
        Driver& user = open("input x; p, q = split(x); y = add(p, Y=q); output y");
        user.click(user.value("p"));
        const QRectF bar = user.window().findChild<ui::SelectionBar*>()->geometry();
        QVERIFY(!bar.intersects(*user.page().canvas().screenRectOf(user.value("q"))));
    }

    void aLargeModelOpensFoldedAndCutsBetweenCopies()
    {
        Driver& user = openAsUsual(layers(100));
        QVERIFY(isInView(user.value("x")) && isInView(user.value("y")));
        const diagram::Node& card = user.drawn().nodes[user.drawn().nodeOf(theRun())];
        const QRectF shown = *user.page().canvas().screenRectOf(theRun());
        const QPointF strip(shown.center().x() + 0.5, shown.top() + diagram::rowRect(card, 1).centre().y);
        user.click(user.page().canvas(), strip.toPoint());
        QVERIFY(user.previewed() == user.value("h51"));
        QVERIFY(user.cut().marks().keptIn(theRun()) == 51U * 6);
    }

    void aFoldOpensInPlace()
    {
        Driver& user = openAsUsual(layers(100));
        const QRectF closed = *user.page().canvas().screenRectOf(theRun());
        user.doubleClick(theRun());
        const FoldId first = user.workspace().folds().all[theRun()].children.front();
        QCOMPARE(user.page().canvas().screenRectOf(first)->top(), closed.top());
        user.click(user.value("h2"));
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 13 of 602 ops");

        const auto regions =
            ui::regionsIn(*user.viewport().picture(), user.viewport().camera(), user.viewport().area());
        const QRectF tab = std::ranges::find(regions, theRun(), &ui::Region::fold)->label;
        user.click(user.page().canvas(), tab.center().toPoint());
        QVERIFY(user.drawn().nodeOf(theRun()));
    }

    void aFoldPinsItsResults()
    {
        Driver& user = openAsUsual(layers(100));
        user.rightClick(theRun());
        user.choose("Feed its result");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().feeds), "h100");
    }

    void searchOpensTheFoldsThatItNeeds()
    {
        Driver& user = openAsUsual(layers(100));
        user.search("r70");
        user.press(Qt::Key_Return);
        QVERIFY(isInView(user.value("r70")));
        QVERIFY(user.drawn().nodes[user.drawn().nodeOf(user.value("r70"))].op);
        QVERIFY(user.drawn().nodes[user.drawn().nodeOf(user.value("r71"))].fold);

        user.clickButton("Ops");
        QVERIFY(user.drawn().nodes[user.drawn().nodeOf(user.value("r71"))].op);
        QVERIFY(isInView(user.value("r70")));
    }

    void foldingAtTheStartLeavesNoGap()
    {
        Driver& user = open(layers(20));
        user.clickButton("Architecture");
        QVERIFY(isInView(user.value("x")) && isInView(user.value("y")));
    }

    void aStubJumpsToEitherEnd()
    {
        Driver& user = open(layers(30));
        const OpId reader = user.workspace().program().values[user.value("q30")].writer;
        const QPoint header = user.pointAt(reader);
        user.click(user.page().canvas(), header + QPoint(0, 23));
        QVERIFY(isInView(user.value("mask")));

        const QRectF pill = *user.page().canvas().screenRectOf(user.value("mask"));
        user.click(user.page().canvas(), QPointF(pill.right() - 12, pill.center().y()).toPoint());
        user.choose("Go to mul");
        QVERIFY(user.view().selection().op() && isInView(user.view().selection()));
    }

    void showsNeighboursOnly()
    {
        Driver& user = open(detector);
        user.rightClick(user.op("relu"));
        user.choose("Show neighbours only");
        QCOMPARE(user.drawn().nodes.size(), 4U);
        user.clickButton("model");
        QVERIFY(user.drawn().nodeOf(user.op("nms")));
    }

    void turnsLeftToRight()
    {
        Driver& user = open(detector);
        user.clickButton("Left to right");
        const diagram::Picture& picture = *user.viewport().picture();
        QVERIFY(picture.rectOf(user.op("conv2d"))->right < picture.rectOf(user.op("relu"))->left);
        QCOMPARE(picture.rectOf(user.value("a"))->centre().y, picture.rectOf(user.value("b"))->centre().y);
    }

    void searchingAndCuttingDoNotWaitForTheLayout()
    {
        std::atomic<bool> isHeld = true;
        const auto heldSolver = [&](const layout::Band&, const std::stop_token& stop) -> Result<layout::BandOrder> {
            while (isHeld && !stop.stop_requested()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
            return fail("The worker crashed.");
        };
        Driver user{layout::BandSolver(heldSolver)};
        user.window().open({TestModel(Form::Legacy, detector).writeTo(m_scratch->path())});
        ui::ListsPanel& lists = *user.page().listsPanel();
        lists.search("boxes");
        lists.enterList();
        QTRY_COMPARE(lists.list().selectedItems().size(), 1U);
        QTest::keyClick(&lists.list(), Qt::Key_T);
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 4 of 7 ops");
        QVERIFY(!user.viewport().isSettled());

        isHeld = false;
        user.settle();
        QVERIFY(user.page().canvas().screenRectOf(user.op("nms")));
    }
};

QTEST_MAIN(TestFinding)
#include "test_finding.moc"
