#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "ui/canvas/block_graph.h"
#include "ui/contents/lists_panel.h"
#include "ui/window/search_box.h"

#include <QApplication>
#include <QMenu>
#include <QTimer>

#include <random>

using namespace shears;
using namespace shears::test;

namespace {

/// Works the window at random, and unlike the driver does not wait for it between steps.
class RandomUser {
public:
    RandomUser(Driver& driver, unsigned seed) : m_driver(driver), m_random(seed)
    {
        // A stray click can open a file dialog, and does not return before that is closed.
        QObject::connect(&m_dialogCloser, &QTimer::timeout, &m_dialogCloser, [] {
            if (QWidget* dialog = QApplication::activeModalWidget()) {
                dialog->close();
            }
        });
        m_dialogCloser.start(200);
    }

    void step()
    {
        using Move = void (RandomUser::*)();
        static constexpr std::array<Move, 12> moves{
            &RandomUser::clickItem,  &RandomUser::clickItem, &RandomUser::clickItem, &RandomUser::doubleClickItem,
            &RandomUser::useMenu,    &RandomUser::useMenu,   &RandomUser::pressKey,  &RandomUser::pressKey,
            &RandomUser::useCommand, &RandomUser::usePanel,  &RandomUser::useWheel,  &RandomUser::search};
        (this->*oneOf(moves))();
        QCoreApplication::processEvents();
    }

private:
    int below(qsizetype count) { return static_cast<int>(m_random() % static_cast<unsigned>(count)); }

    template <typename Range>
    typename Range::value_type oneOf(const Range& range)
    {
        return *(range.begin() + below(static_cast<qsizetype>(range.size())));
    }

    QWindow* window() { return m_driver.window().windowHandle(); }
    QPoint anywhereIn(const QWidget& widget)
    {
        return widget.mapTo(widget.window(), QPoint(below(widget.width()), below(widget.height())));
    }

    /// A spot of some node, brought into view.
    QPoint onSomeNode()
    {
        const diagram::Picture* picture = m_driver.viewport().picture();
        if (picture == nullptr || picture->chunks().empty()) {
            return {1, 1};
        }
        const layout::Rect rect = oneOf(oneOf(picture->chunks())->patch.boxes).rect;
        m_driver.viewport().centreOn(rect.centre());
        const layout::Point spot{rect.left + rect.width() * below(100) / 100,
                                 rect.top + rect.height() * below(100) / 100};
        return m_driver.viewport().camera().toScreen(spot).toPoint();
    }

    QPoint onSomeNodeInWindow() { return m_driver.page().canvas().mapTo(&m_driver.window(), onSomeNode()); }

    void clickItem()
    {
        QTest::mouseClick(window(), Qt::LeftButton, {}, onSomeNodeInWindow());
        chooseAnything();
    }

    void doubleClickItem()
    {
        QTest::mouseDClick(window(), Qt::LeftButton, {}, onSomeNodeInWindow());
        chooseAnything();
    }

    void useMenu()
    {
        const QPoint position = onSomeNode();
        QContextMenuEvent event(QContextMenuEvent::Mouse, position, m_driver.page().canvas().mapToGlobal(position));
        QApplication::sendEvent(&m_driver.page().canvas(), &event);
        chooseAnything();
    }

    void chooseAnything()
    {
        if (const QPointer<QMenu> menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
            menu->setActiveAction(oneOf(menu->actions()));
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(oneOf(menu->actions())).center());
        }
        for (QWidget* left : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
            if (left != nullptr) {
                left->close();
            }
        }
    }

    void pressKey()
    {
        static constexpr std::array keys{Qt::Key_Up,    Qt::Key_Down, Qt::Key_Left, Qt::Key_Right,
                                         Qt::Key_T,     Qt::Key_F,    Qt::Key_N,    Qt::Key_Return,
                                         Qt::Key_Space, Qt::Key_Home, Qt::Key_End};
        QTest::keyClick(&m_driver.page().canvas(), oneOf(keys));
    }

    void useCommand()
    {
        const ui::Commands& all = m_driver.window().commands();
        oneOf(std::array{all.undo, all.redo, all.clearCut, all.dropPreview, all.highlight, all.remove, all.levels[0],
                         all.levels[1], all.levels[2], all.leftToRight, all.zoomToFit, all.zoomToSelection,
                         all.actualSize, all.back, all.forward, all.findNext, all.copyCommand})
            ->trigger();
    }

    void usePanel()
    {
        ui::ModelPage& page = m_driver.page();
        const QWidget* panel = oneOf(std::array<QWidget*, 5>{&m_driver.cutPanel(), &m_driver.inspector(),
                                                             page.listsPanel(), page.blockGraph(), &page.canvas()});
        const QPoint position = anywhereIn(*panel);
        QTest::mouseMove(window(), position);
        QTest::mouseClick(window(), Qt::LeftButton, {}, position);
        chooseAnything();
    }

    void useWheel() { m_driver.wheel({below(600), below(600)}, below(13) - 6, Qt::ControlModifier); }

    void search()
    {
        m_driver.window().commands().search->setText(oneOf(std::array{"", "a", "1", "(", "0:3", "axis=1", "2x3"}));
    }

    Driver& m_driver;
    std::mt19937 m_random;
    QTimer m_dialogCloser;
};

} // namespace

class TestRandomUse : public QObject {
    Q_OBJECT

private slots:
    void theWindowStaysInStepWithItsCut_data()
    {
        QTest::addColumn<QString>("model");
        for (const char* name : {"example", "looping", "layers", "pir-slanet", "train-ctr-join", "lac-2x"}) {
            QTest::newRow(name) << name;
        }
    }
    void theWindowStaysInStepWithItsCut()
    {
        QFETCH(QString, model);
        const Scratch scratch;
        Path path;
        if (model == "looping" || model == "layers") {
            path = TestModel(Form::Pir, model == "layers" ? layers(90) : looping).writeTo(scratch.path());
        } else if (model != "example") {
            SAMPLE_OR_SKIP(folder, model.toStdString());
            path = folder;
        }
        Driver driver(path);
        RandomUser user(driver, static_cast<unsigned>(qEnvironmentVariableIntValue("SHEARS_SEED")));
        for (int round = 0; round < 40; ++round) {
            for (int step = 0; step < 10; ++step) {
                user.step();
            }
            driver.settle();
            const ui::CutEditor& cut = driver.cut();
            QCOMPARE(cut.plan() != nullptr, cut.shownRequest().cuts() || driver.workspace().document().isFolded());
            QVERIFY(!cut.plan() ||
                    cut.plan()->fates == must(driver.workspace().document().plan(cut.shownRequest())).fates);
            QVERIFY(driver.drawn().block == driver.view().framing().block);
            QVERIFY(!driver.view().isRemoving() || driver.view().framing().onlyKept == cut.plan());
        }
        while (driver.cut().history().canUndo()) {
            driver.window().commands().undo->trigger();
        }
        QVERIFY(!driver.cut().request().cuts());
    }
};

QTEST_MAIN(TestRandomUse)
#include "test_random_use.moc"
