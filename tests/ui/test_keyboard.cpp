#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "tests/ui/tour.h"
#include "ui/base/language.h"
#include "ui/base/qt_text.h"
#include "ui/canvas/breadcrumbs.h"
#include "ui/canvas/selection_bar.h"
#include "ui/window/search_box.h"

#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QMenu>
#include <QProgressBar>
#include <QScrollBar>
#include <QToolBar>
#include <QToolButton>

using namespace shears;
using namespace shears::test;

namespace {

QString nameOf(QWidget* widget)
{
    const QAccessibleInterface* accessible = QAccessible::queryAccessibleInterface(widget);
    if (qobject_cast<QComboBox*>(widget) != nullptr) {
        // On Linux its name is its value, and a screen reader says its label.
        const auto labels = accessible->relations(QAccessible::Label);
        return labels.isEmpty() ? QString() : labels.front().first->text(QAccessible::Name);
    }
    return accessible->text(QAccessible::Name);
}

QString placeOf(QWidget* widget, const QString& place)
{
    return QString("%1: %2 '%3' in %4")
        .arg(place, widget->metaObject()->className(), nameOf(widget), widget->parent()->metaObject()->className());
}

/// All that can be worked, without the parts that a view has for its own use.
QList<QWidget*> controlsIn(const QWidget& top)
{
    QList<QWidget*> controls = top.findChildren<QWidget*>();
    controls.removeIf([&top](QWidget* widget) {
        const bool isPart = qobject_cast<QScrollBar*>(widget) || qobject_cast<QHeaderView*>(widget);
        const bool takesFocus = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
        return widget->window() != &top || !widget->isVisible() || isPart ||
               !(takesFocus || qobject_cast<QAbstractButton*>(widget));
    });
    return controls;
}

bool isInAMenu(const QAction* action)
{
    return action != nullptr && std::ranges::any_of(action->associatedObjects(),
                                                    [](QObject* holder) { return qobject_cast<QMenu*>(holder); });
}

/// The buttons beside the selection are in its context menu, and those of the search field have keys.
bool hasAnotherWay(QWidget* control)
{
    const auto* button = qobject_cast<QToolButton*>(control);
    const auto* search = control->window()->findChild<ui::SearchBox*>();
    return (button != nullptr && isInAMenu(button->defaultAction())) ||
           qobject_cast<ui::SelectionBar*>(control->parent()) || (search != nullptr && search->isAncestorOf(control));
}

int pixelsThatDiffer(const QImage& a, const QImage& b)
{
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            count += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > 24 ? 1 : 0;
        }
    }
    return count;
}

void tab(QWidget& top, int key = Qt::Key_Tab)
{
    QTest::keyClick(top.windowHandle(), static_cast<Qt::Key>(key));
}

/// Presses Tab until the focus comes round.
QList<QWidget*> roundOf(QWidget& top)
{
    QList<QWidget*> stops;
    for (tab(top); !stops.contains(top.focusWidget()); tab(top)) {
        stops.append(top.focusWidget());
    }
    return stops;
}

QRect inWindow(const QWidget* widget)
{
    return {widget->mapTo(widget->window(), QPoint()), widget->size()};
}

/// With Home and Down.
void goToLine(Driver& user, const ui::LineList& list, const QString& text)
{
    QVERIFY(list.hasFocus());
    user.press(Qt::Key_Home);
    for (int line = Driver::lineWith(list, text); line > 0; --line) {
        user.press(Qt::Key_Down);
    }
}

/// In the open menu, with Down and Return.
void chooseByKeys(Driver& user, const QString& text)
{
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu != nullptr);
    for (qsizetype left = menu->actions().size();
         left > 0 && (menu->activeAction() == nullptr || menu->activeAction()->text() != text); --left) {
        QTest::keyClick(menu, Qt::Key_Down);
    }
    QCOMPARE(menu->activeAction()->text(), text);
    QTest::keyClick(menu, Qt::Key_Return);
    user.settle();
}

} // namespace

class TestKeyboard : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { ui::applyLanguage("en"); }

    void everyControlHasANameAndShowsTheFocusThatTabGivesIt()
    {
        Driver user;
        QStringList faults;
        qsizetype controlCount = 0;
        qsizetype stopCount = 0;
        int leastChange = std::numeric_limits<int>::max();
        tour(user, [&](QWidget& top, const QString& place) {
            const QList<QWidget*> stops = roundOf(top);
            for (QWidget* control : controlsIn(top)) {
                ++controlCount;
                if (nameOf(control).isEmpty()) {
                    faults.append(placeOf(control, place) + " has no name");
                }
                if (control->isEnabled() && !stops.contains(control) && !hasAnotherWay(control)) {
                    faults.append(placeOf(control, place) + " is out of reach");
                }
            }
            for (QProgressBar* bar : top.findChildren<QProgressBar*>()) {
                if (nameOf(bar).isEmpty()) {
                    faults.append(placeOf(bar, place) + " has no name");
                }
            }
            stopCount += stops.size();
            for (QWidget* stop : stops.size() > 1 ? stops : QList<QWidget*>()) {
                const QImage withFocus = stop->grab().toImage();
                tab(top);
                const int change = pixelsThatDiffer(withFocus, stop->grab().toImage());
                leastChange = std::min(leastChange, change);
                if (change < 40) {
                    faults.append(placeOf(stop, place) + " does not show the focus");
                }
            }
            tab(top, Qt::Key_Backtab);
            QCOMPARE(top.focusWidget(), stops.back());
        });
        qInfo("%lld controls, %lld stops; the focus changes at least %d pixels", controlCount, stopCount, leastChange);
        QVERIFY(stopCount > 80);
        QVERIFY2(faults.isEmpty(), qUtf8Printable(faults.join('\n')));
    }

    void tabGoesAsOneReads()
    {
        Driver user;
        tour(user, [&](QWidget& top, const QString& place) {
            if (&top != &user.window()) {
                const QList<QWidget*> stops = roundOf(top);
                int turnsBack = 0;
                for (qsizetype i = 0; i < stops.size(); ++i) {
                    const QRect from = inWindow(stops[i]);
                    const QRect to = inWindow(stops[(i + 1) % stops.size()]);
                    turnsBack +=
                        to.top() > from.bottom() || (to.bottom() > from.top() && to.left() > from.left()) ? 0 : 1;
                }
                QVERIFY2(turnsBack == 1, qUtf8Printable(place));
            } else if (place == "all panels") {
                user.page().canvas().setFocus();
                QStringList names;
                do {
                    user.press(Qt::Key_F6);
                    names.append(nameOf(top.focusWidget()));
                } while (names.size() < 20 && !user.page().canvas().hasFocus());
                QCOMPARE(names.join(", "),
                         "Cut, Inspector, Run, Search, Blocks, Back end, Compare, Search results, Graph");
                user.press(Qt::Key_F6, Qt::ShiftModifier);
                QCOMPARE(nameOf(top.focusWidget()), "Search results");
            }
        });
    }

    void theOrderFollowsAPanelThatIsMoved()
    {
        Driver user{Path()};
        user.window().addDockWidget(Qt::LeftDockWidgetArea, user.window().findChild<QDockWidget*>("cut"));
        user.press(Qt::Key_Tab);
        QVERIFY(user.inspector().hasFocus());
        user.press(Qt::Key_F6, Qt::ShiftModifier);
        user.press(Qt::Key_F6, Qt::ShiftModifier);
        QVERIFY(user.cutPanel().hasFocus());
    }

    void arrowsReachEveryCardAndPill_data()
    {
        QTest::addColumn<QString>("sketch");
        QTest::newRow("detector") << detector;
        QTest::newRow("looping") << looping;
        QTest::newRow("long edges") << ui::qt(layers(8));
    }
    void arrowsReachEveryCardAndPill()
    {
        QFETCH(QString, sketch);
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, sketch.toStdString()).writeTo(scratch.path()));
        user.press(Qt::Key_Home);
        std::vector<Item> reached{user.view().selection()};
        for (std::size_t i = 0; i < reached.size(); ++i) {
            for (const Qt::Key key : {Qt::Key_Up, Qt::Key_Down, Qt::Key_Left, Qt::Key_Right}) {
                user.view().select(reached[i]);
                tab(user.window(), key);
                if (const Item next = user.view().selection(); std::ranges::count(reached, next) == 0) {
                    QVERIFY(user.page().canvas().rect().contains(user.page().canvas().screenRectOf(next)->toRect()));
                    reached.push_back(next);
                }
            }
        }
        for (const diagram::NodeId id : user.drawn().nodes.ids()) {
            QVERIFY(std::ranges::count(reached, user.drawn().itemOf(id)) > 0);
            for (const diagram::Pill& pill : user.drawn().nodes[id].pills) {
                QVERIFY(std::ranges::count(reached, Item(pill.value)) > 0);
            }
        }
    }

    void aCutIsMadeMendedAndSavedWithoutAMouse()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        const auto targets = [&user] { return namesOf(user.workspace().program(), user.cut().request().targets); };
        user.press(Qt::Key_End);
        while (!user.view().selection().op()) {
            QVERIFY(user.view().selection());
            user.press(Qt::Key_Up);
        }
        QVERIFY(user.page().canvas().accessibleDescription().startsWith("nms"));
        user.press(Qt::Key_F10, Qt::ShiftModifier);
        chooseByKeys(user, "Cut before");
        COMPARE_TEXT(targets(), "scaled scores");

        user.press(Qt::Key_F6);
        ui::LineList& panel = user.cutPanel();
        goToLine(user, panel, "scores");
        QCOMPARE(panel.currentIndex().data(Qt::AccessibleTextRole).toString().section(", ", -3),
                 "target, button Rename…, button Unpin");
        user.press(Qt::Key_Up, Qt::ControlModifier);
        COMPARE_TEXT(targets(), "scores scaled");
        goToLine(user, panel, "size");
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Return);
        goToLine(user, panel, "Target boxes instead");
        QVERIFY2(user.cut().marks().isRemoved(user.op("rescale")), "the choice is previewed");
        user.press(Qt::Key_Up);
        QVERIFY(!user.cut().marks().isRemoved(user.op("rescale")));
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Return);
        COMPARE_TEXT(targets(), "scores boxes");

        user.press(Qt::Key_S, Qt::ControlModifier);
        user.type(ui::pathText(scratch / "cut"));
        user.press(Qt::Key_Backtab);
        user.press(Qt::Key_Return);
        QTRY_VERIFY(isFile(scratch / "cut" / "model.pdmodel"));
    }

    void aChoiceThatIsOnlyPreviewedLeavesThePanelsAsTheyAre()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch.path()));
        user.click(user.value("scaled"));
        user.cut().previewHovered(must(requestOf(user.workspace().document(), "--target a")));
        user.cut().explain(user.value("size"));
        const ui::LineList& panel = user.cutPanel();
        QVERIFY(panel.lines()[static_cast<std::size_t>(Driver::lineWith(panel, "size"))].role ==
                diagram::Role::StillNeeded);
    }

    void blocksAreEnteredAndLeft()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, looping).writeTo(scratch.path()));
        user.view().reveal(user.op("while"));
        user.press(Qt::Key_Return);
        QCOMPARE(user.drawn().block.get(), 1U);
        user.press(Qt::Key_Down);
        QVERIFY(user.page().canvas().screenRectOf(user.view().selection()));
        user.press(Qt::Key_Backspace);
        QVERIFY(user.drawn().block == topBlock && user.view().selection() == Item(user.op("while")));
    }

    void foldsAreOpenedAndClosed()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Pir, layers(90)).writeTo(scratch.path()), Driver::Opening::AsUsual);
        user.press(Qt::Key_Home);
        for (int steps = 0; steps < 9 && !user.view().selection().fold(); ++steps) {
            user.press(Qt::Key_Down);
        }
        const FoldId fold = user.view().selection().fold();
        QVERIFY(fold);
        user.press(Qt::Key_Return);
        QVERIFY(!user.view().isClosed(fold));
        user.press(Qt::Key_Down);
        user.press(Qt::Key_Down);
        QVERIFY(user.view().selection() != Item(fold));
        const double top = user.viewport().camera().origin.y;
        user.press(Qt::Key_Down, Qt::ControlModifier);
        QVERIFY(user.viewport().camera().origin.y > top);
        user.press(Qt::Key_Backspace);
        QVERIFY(user.view().isClosed(fold) && user.view().selection() == Item(fold));
    }

    void aNarrowWindowHidesAndSqueezesNothing_data()
    {
        QTest::addColumn<QString>("code");
        QTest::newRow("English") << "en";
        QTest::newRow("Chinese") << "zh_CN";
    }
    void aNarrowWindowHidesAndSqueezesNothing()
    {
        QFETCH(QString, code);
        ui::applyLanguage(code);
        const Scratch scratch;
        Driver user;
        user.window().resize(800, 600);
        user.window().open({TestModel(Form::Legacy, looping).writeTo(scratch.path())});
        user.view().showNeighbours(user.op("sigmoid"));
        user.press(Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(user.window().width(), 800);
        const auto* bar = user.window().findChild<QToolBar*>();
        for (QAction* action : bar->actions()) {
            QVERIFY2(!action->isVisible() || bar->widgetForAction(action)->isVisible(), qUtf8Printable(action->text()));
        }
        const auto* crumbs = user.window().findChild<ui::Breadcrumbs*>();
        for (const QToolButton* button : crumbs->findChildren<QToolButton*>()) {
            QVERIFY2(!button->isVisible() || button->width() >= button->sizeHint().width() - 1,
                     qUtf8Printable(button->text()));
        }
    }
};

QTEST_MAIN(TestKeyboard)
#include "test_keyboard.moc"
