#include "tests/structure/networks.h"
#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "ui/canvas/minimap.h"

#include <QComboBox>
#include <QDockWidget>

using namespace shears;
using namespace shears::test;

/// The three levels, the outline and the suggested cuts.
class TestOverview : public QObject {
    Q_OBJECT

    Driver& open(std::string_view sketch, Form form = Form::Legacy)
    {
        Driver& user =
            m_driver.emplace(TestModel(form, sketch).writeTo(*m_scratch / "model"), Driver::Opening::AsUsual);
        user.window().resize(1280, 720);
        user.settle();
        return user;
    }

    std::vector<ui::Region> regions()
    {
        ui::Viewport& viewport = m_driver->viewport();
        return ui::regionsIn(*viewport.picture(), viewport.camera(), viewport.area());
    }

    QModelIndex outlineRow(const QString& title)
    {
        const QAbstractItemModel& model = *m_driver->page().listsPanel()->outline().model();
        return model.match(model.index(0, 0), Qt::DisplayRole, title, 1, Qt::MatchRecursive).value(0);
    }

    void clickTab(int tab)
    {
        auto& tabs = *m_driver->page().listsPanel()->findChild<QTabBar*>();
        m_driver->click(tabs, tabs.tabRect(tab).center());
    }

    std::optional<Scratch> m_scratch;
    std::optional<Driver> m_driver;

private slots:
    void init() { m_scratch.emplace(); }
    void cleanup() { m_driver.reset(); }

    void aDetectorOpensWholeWithItsParts()
    {
        Driver& user = open(pyramidDetector());
        QVERIFY(user.button("Architecture").isChecked());
        for (const char* part : {"backbone", "neck", "2 heads", "post-processing"}) {
            QVERIFY2(user.drawn().nodeOf(user.fold(part)) && user.isInView(user.fold(part)), part);
        }
        QVERIFY(user.isInView(user.value("image")) && user.isInView(user.value("found")));
        QCOMPARE(user.viewport().camera().zoom, 1.0);
        QVERIFY(2 * user.page().canvas().width() >= user.window().width());
        QVERIFY(!user.window().findChild<QDockWidget*>("blocks")->isVisible());
    }

    void aSmallModelOpensWithItsLayers()
    {
        NetworkSketch net;
        net.layer("y", net.layer("hidden", net.image(), 4, 2), 4);
        Driver& user = open(net.text() + "output y");
        QVERIFY(user.button("Layers").isChecked());
        const diagram::Node& card = user.drawn().nodes[user.drawn().nodeOf(user.value("hidden"))];
        COMPARE_TEXT(diagram::noteOn(user.drawn(), card), "3×3, stride 2");
        COMPARE_TEXT(joined(collect(card.rows, &diagram::Row::label)), "Filter batch_norm relu");
        QCOMPARE(card.pills.size(), 1U);

        user.click(card.op);
        user.clickButton("Cut after");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "hidden");
        user.doubleClick(user.workspace().program().values[user.value("hidden_conv")].writer);
        QCOMPARE(user.drawn().nodes[user.drawn().nodeOf(user.value("hidden_conv"))].pills.front().value,
                 user.value("hidden_conv"));
    }

    void aPillPreviewsAtEveryLevel()
    {
        Driver& user = open(pyramidDetector());
        for (const char* level : {"Architecture", "Layers", "Ops"}) {
            user.press(Qt::Key_Escape);
            user.clickButton(level);
            user.click(user.value("c3"));
            QVERIFY2(user.previewed() == user.value("c3"), level);
            QVERIFY(user.cut().marks().keptIn(user.fold("neck")) == 0U);
            QVERIFY(user.cut().marks().keptIn(user.fold("backbone")) == 23U);
        }
    }

    void aPartOpensToItsLayersAndClosesByItsName()
    {
        Driver& user = open(pyramidDetector());
        user.doubleClick(user.fold("backbone"));
        const diagram::Node& card = user.drawn().nodes[user.drawn().nodeOf(user.value("stem"))];
        QVERIFY(card.op && card.fold);
        QVERIFY(user.drawn().nodeOf(user.fold("neck")));
        user.click(user.page().canvas(), regions().front().label.center().toPoint());
        QVERIFY(user.isInView(user.value("image")) && user.isInView(user.value("found")));
    }

    void anotherLevelKeepsTheSelectionReadable()
    {
        Driver& user = open(pyramidDetector());
        user.click(user.value("p3"));
        user.clickButton("Ops");
        QVERIFY(user.isInView(user.value("p3")));
        user.press(Qt::Key_9, Qt::ControlModifier);
        user.clickButton("Layers");
        QVERIFY(user.isInView(user.value("p3")) && user.viewport().camera().zoom == 1);
    }

    void theArchitectureIsNoSpeckAfterZoomToFit()
    {
        Driver& user = open(layers(100));
        user.clickButton("Ops");
        user.press(Qt::Key_9, Qt::ControlModifier);
        QVERIFY(user.viewport().camera().zoom < 0.05);
        user.clickButton("Architecture");
        QVERIFY(user.viewport().camera().zoom > 0.9 && user.isInView(user.value("y")));
    }

    void farOutThePartsAreNamedRegionsThatStayApart()
    {
        Driver& user = open(pyramidDetector());
        user.clickButton("Ops");
        user.press(Qt::Key_9, Qt::ControlModifier);
        std::vector<ui::Region> outer = regions();
        std::erase_if(outer, [](const ui::Region& region) { return region.depth > 0; });
        QCOMPARE(outer.size(), 4U);
        for (std::size_t i = 0; i < outer.size(); ++i) {
            QVERIFY(outer[i].label.height() >= 18);
            QVERIFY(i == 0 || (outer[i - 1].area.bottom() <= outer[i].area.top() &&
                               !outer[i - 1].label.intersects(outer[i].label)));
        }
    }

    void theMinimapCoversNothingThatWasGoneTo()
    {
        Driver& user = open(pyramidDetector());
        user.clickButton("Ops");
        const auto& minimap = *user.window().findChild<ui::Minimap*>();
        const ValueId wanted = user.value("scale_factor");
        user.viewport().centreOn(user.viewport().picture()->rectOf(wanted)->centre());
        user.viewport().panBy(QRectF(minimap.geometry()).center() -
                              user.page().canvas().screenRectOf(wanted)->center());
        QVERIFY(user.page().canvas().screenRectOf(wanted)->intersects(minimap.geometry()));
        user.search("scale_factor");
        user.press(Qt::Key_Return);
        QVERIFY(user.isInView(wanted) && !user.page().canvas().screenRectOf(wanted)->intersects(minimap.geometry()));
    }

    void theOutlineIsInStepWithTheCanvas()
    {
        Driver& user = open(pyramidDetector());
        ui::OutlineTree& tree = user.page().listsPanel()->outline();
        QVERIFY(tree.isVisible());
        QCOMPARE(outlineRow("stem").siblingAtColumn(ui::OutlineTree::Parameters).data().toString(), "108");
        QCOMPARE(outlineRow("stem").siblingAtColumn(ui::OutlineTree::Work).data().toString(), "111 k");
        user.click(user.fold("neck"));
        QCOMPARE(tree.currentIndex().data().toString(), "neck");
        user.click(*tree.viewport(), tree.visualRect(outlineRow("stage 2")).center());
        QVERIFY(user.view().selection() == Item(user.fold("stage 2")));
        QVERIFY(user.isInView(user.value("down3")));
        user.press(Qt::Key_T);
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "c3");
    }

    void opsSortByTheirWork()
    {
        Driver& user = open(classifier());
        clickTab(ui::ListsPanel::WeightsTab);
        auto& order = *user.page().listsPanel()->findChild<QComboBox*>();
        order.setFocus();
        user.press(Qt::Key_Down);
        QVERIFY(user.page().listsPanel()->list().items().front() == Item(user.value("c4_a_conv_w")));
        clickTab(ui::ListsPanel::OpsTab);
        order.setFocus();
        user.press(Qt::Key_Down);
        const OpId heaviest = user.page().listsPanel()->list().items().front().op();
        QCOMPARE(user.view().summary()->figures.ops[heaviest].multiplyAdds, 8.0 * 8 * 9 * 16 * 16);
    }

    void aSuggestionIsPreviewedUnderThePointerAndUsedInOneClick()
    {
        Driver& user = open(pyramidDetector());
        ui::LineList& panel = user.cutPanel();
        const QPoint spot = panel.rectOf(Driver::lineWith(panel, "Without post-processing")).center();
        QTest::mouseMove(user.window().windowHandle(), panel.viewport()->mapTo(&user.window(), spot));
        QVERIFY(user.cut().marks().isRemoved(user.op("multiclass_nms3")) && !user.cut().plan());
        user.clickLine(panel, "Without post-processing", "Use");
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "boxes scores");
        QVERIFY(textOf(panel).find("Still needed") == std::string::npos);
    }

    void theInspectorGetsTheRoomThatTheCutPanelDoesNotNeed()
    {
        Driver& user = open(pyramidDetector());
        QTRY_VERIFY(user.cutPanel().height() < user.cutPanel().contentHeight() + 60);
        user.clickLine(user.cutPanel(), "Without post-processing", "Use");
        QTRY_VERIFY(user.cutPanel().height() >= user.cutPanel().contentHeight());
    }

    void attributesComeFirstAndBookkeepingIsCollapsed()
    {
        Driver& user = open("input x; y = scale(x) scale=1.0 bias=1.0 use_mkldnn=false; output y");
        user.click(user.op("scale"));
        const std::string text = textOf(user.inspector());
        QVERIFY(text.find("x + 1") < text.find("Attributes") && text.find("Attributes") < text.find("Inputs"));
        QVERIFY(text.find("use_mkldnn") == std::string::npos);
        user.clickLine(user.inspector(), "Bookkeeping", "Show");
        VERIFY_CONTAINS(textOf(user.inspector()), "use_mkldnn");
    }

    void anUnnamedValueIsShownWithWhatMakesIt()
    {
        Driver& user = open("input x; a = relu(x); y = tanh(a); output y", Form::Pir);
        const ValueId value = resultsOf(user.workspace().program(), user.op("relu")).front();
        user.click(value);
        VERIFY_CONTAINS(textOf(user.cutPanel()), "relu %");
    }

    void everyPublicModelOpensWholeAndReadable_data()
    {
        QTest::addColumn<QString>("name");
        for (const std::string& name : paddleSamples()) {
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
        if (paddleSamples().empty()) {
            QSKIP("needs public models in the folder that SHEARS_MODELS names");
        }
    }
    void everyPublicModelOpensWholeAndReadable()
    {
        QFETCH(QString, name);
        Driver user(sampleModel(name.toStdString()), Driver::Opening::AsUsual);
        user.window().resize(1280, 720);
        user.settle();
        const ui::Viewport& viewport = user.viewport();
        QVERIFY(viewport.area().contains(viewport.camera().toScreen(viewport.picture()->bounds())));
        QVERIFY2(viewport.camera().zoom >= 0.7, qPrintable(QString::number(viewport.camera().zoom)));
    }
};

QTEST_MAIN(TestOverview)
#include "test_overview.moc"
