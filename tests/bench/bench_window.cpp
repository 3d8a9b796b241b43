// Works a real window and prints how long it took to answer, as JSON.
// Usage: bench_window MODEL           clicks, pans and zooms on the unfolded model
//        bench_window MODEL FOLDER    saves it there, after one attempt that is cancelled

#include "tests/ui/driver.h"
#include "ui/base/qt_text.h"
#include "ui/base/settings.h"
#include "ui/contents/lists_panel.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProgressBar>
#include <QTest>
#include <QTimer>

using namespace shears;
using test::Driver;

namespace {

/// From the event until the whole window is painted and handed to the display.
double millisecondsFor(const std::function<void()>& sendEvent)
{
    QElapsedTimer timer;
    timer.start();
    sendEvent();
    QCoreApplication::processEvents();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// Times events that must get the canvas painted.
class Stopwatch : public QObject {
public:
    explicit Stopwatch(ui::Canvas& canvas) { canvas.installEventFilter(this); }

    std::optional<double> timeToPaint(const std::function<void()>& sendEvent)
    {
        m_wasPainted = false;
        const double time = millisecondsFor(sendEvent);
        return m_wasPainted ? std::optional(time) : std::nullopt;
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        m_wasPainted = m_wasPainted || event->type() == QEvent::Paint;
        return false;
    }

private:
    bool m_wasPainted = false;
};

/// Spread evenly from the inputs to the outputs.
std::vector<ValueId> somePills(const diagram::Diagram& drawn, std::size_t most)
{
    std::vector<ValueId> all;
    for (const diagram::Node& node : drawn.nodes) {
        if (node.op && !node.pills.empty() && checkTarget(drawn.program(), node.pills.front().value)) {
            all.push_back(node.pills.front().value);
        }
    }
    std::vector<ValueId> some(std::min(most, all.size()));
    for (std::size_t i = 0; i < some.size(); ++i) {
        some[i] = all[(i + 1) * all.size() / some.size() - 1];
    }
    return some;
}

QJsonArray timePreviews(Driver& user)
{
    Stopwatch stopwatch(user.page().canvas());
    QJsonArray times;
    for (const ValueId value : somePills(user.drawn(), 40)) {
        user.view().select({});
        const QPoint spot = user.page().canvas().mapTo(&user.window(), user.pointAt(value));
        QTest::mouseMove(user.window().windowHandle(), spot);
        user.settle();
        const auto click = [&] {
            QTest::mouseClick(user.window().windowHandle(), Qt::LeftButton, {}, spot);
            while (user.cut().isBusy()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
        };
        times.append(stopwatch.timeToPaint(click).value());
        if (user.previewed() != value) {
            qFatal("A click did not preview its variable.");
        }
    }
    return times;
}

/// At each zoom from the nearest to the furthest: a few wheel steps out, then a drag. A preview stays on throughout.
QJsonArray timeFrames(Driver& user)
{
    constexpr int dragSteps = 20;
    constexpr int pixelsPerStep = 40;
    ui::Canvas& canvas = user.page().canvas();
    QWindow* window = user.window().windowHandle();
    user.click(somePills(user.drawn(), 2).front());
    user.viewport().zoomBy(4);
    user.settle();

    Stopwatch stopwatch(canvas);
    QJsonArray frames;
    const auto note = [&](const std::function<void()>& sendEvent) {
        const ui::Camera before = user.viewport().camera();
        const std::optional<double> time = stopwatch.timeToPaint(sendEvent);
        if (user.viewport().camera() != before) {
            frames.append(QJsonArray{user.viewport().camera().zoom, time.value()});
        }
    };
    for (double zoom = 0; std::exchange(zoom, user.viewport().camera().zoom) != zoom;) {
        const layout::Rect middle = *user.viewport().picture()->rectOf(user.previewed());
        user.viewport().centreOn(middle.centre());
        QPoint pointer = canvas.mapTo(&user.window(), QPoint(10, canvas.height() - 10));
        QTest::mousePress(window, Qt::MiddleButton, {}, pointer);
        for (int step = 0; step < dragSteps; ++step) {
            pointer += QPoint(3, -pixelsPerStep);
            note([&] { QTest::mouseMove(window, pointer); });
        }
        QTest::mouseRelease(window, Qt::MiddleButton, {}, pointer);
        for (int step = 0; step < 3; ++step) {
            note([&] { user.wheel(canvas.rect().center(), -1, Qt::ControlModifier); });
        }
    }
    return frames;
}

/// The longest time for which the window answers nothing, during an action and the work that it starts.
double longestStall(Driver& user, const std::function<void()>& act)
{
    QElapsedTimer sinceBeat;
    qint64 longest = 0;
    QTimer heart;
    QObject::connect(&heart, &QTimer::timeout, [&] { longest = std::max(longest, sinceBeat.restart()); });
    sinceBeat.start();
    heart.start(1);
    act();
    user.settle();
    QTest::qWait(30);
    return static_cast<double>(longest);
}

QJsonObject timeStalls(Driver& user)
{
    const ui::Commands& commands = user.window().commands();
    const ValueId middle = somePills(user.drawn(), 2).front();
    const OpId op = user.workspace().program().values[middle].writer;
    QJsonObject stalls;
    const auto note = [&](const char* name, const std::function<void()>& act) {
        stalls[name] = longestStall(user, act);
    };
    note("reveal", [&] { user.view().reveal(op); });
    note("preview", [&] { user.click(middle); });
    note("op menu", [&] { user.rightClick(op); });
    note("split", [&] { user.choose("Split here"); });
    note("why", [&] { user.cut().explain(user.cut().plan()->inputs.front().value); });
    note("remove", [&] { commands.remove->trigger(); });
    note("highlight", [&] { commands.highlight->trigger(); });
    note("search", [&] { user.search("."); });
    note("select all", [&] {
        user.press(Qt::Key_Down);
        user.press(Qt::Key_A, Qt::ControlModifier);
    });
    note("target all", [&] { user.press(Qt::Key_T); });
    note("click", [&] { user.click(middle); });
    note("undo", [&] { commands.undo->trigger(); });
    note("feed all", [&] { QTest::keyClick(&user.page().listsPanel()->list(), Qt::Key_F); });
    note("architecture", [&] { commands.levels[0]->trigger(); });
    note("layers", [&] { commands.levels[1]->trigger(); });
    return stalls;
}

/// Times each change of level, and the opening of each part, until the new picture is whole and painted.
QJsonArray timeLevels(Driver& user)
{
    const auto timed = [&user](const std::function<void()>& act) {
        return millisecondsFor([&] {
            act();
            while (!user.viewport().isSettled()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
        });
    };
    QJsonArray times;
    for (const int level : {0, 1, 2, 0}) {
        times.append(timed([&] { user.window().commands().levels[level]->trigger(); }));
    }
    const Folds& folds = user.workspace().folds();
    for (const FoldId fold : folds.all.ids()) {
        if (!folds.all[fold].parent && folds.all[fold].block == topBlock && user.view().isClosed(fold)) {
            times.append(timed([&] { user.view().setClosed(fold, false); }));
            timed([&] { user.view().setClosed(fold, true); });
        }
    }
    timed([&] { user.window().commands().levels[2]->trigger(); });
    return times;
}

QJsonObject interact(Driver& user, const Path& model)
{
    ui::settings::foldLargeModels.set(false);
    const double opening = millisecondsFor([&] {
        user.window().open({model});
        user.settle();
    });
    const QJsonArray levels = timeLevels(user);
    const QJsonArray previews = timePreviews(user);
    const QJsonArray frames = timeFrames(user);
    return {{"layout", opening},
            {"levels", levels},
            {"previews", previews},
            {"frames", frames},
            {"stalls", timeStalls(user)}};
}

QJsonObject save(Driver& user, const Path& model, const Path& folder)
{
    user.window().open({model});
    user.settle();
    user.click(user.workspace().program().outputs.front().value);
    int steps = 0;
    const auto start = [&] {
        user.clickButton("Save cut");
        user.type(ui::pathText(folder));
        QObject::connect(QApplication::activeModalWidget()->findChild<QProgressBar*>(), &QProgressBar::valueChanged,
                         [&steps] { ++steps; });
        user.clickButton("Save");
    };
    start();
    Driver::waitUntil([&steps] { return steps >= 10; }, "progress");
    const double cancelling = millisecondsFor([&] {
        user.clickButton("Cancel");
        Driver::waitUntil([&] { return !isTaken(folder); }, "a destination without files");
    });
    steps = 0;
    const double saving = millisecondsFor([&] {
        start();
        Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
    });
    return {{"cancelling", cancelling}, {"saving", saving}, {"steps", steps}};
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    Driver user;
    const Path model = ui::pathOf(arguments.value(1));
    const QJsonObject result =
        arguments.size() > 2 ? save(user, model, ui::pathOf(arguments[2])) : interact(user, model);
    std::puts(QJsonDocument(result).toJson(QJsonDocument::Compact).data());
}
