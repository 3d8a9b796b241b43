#include "core/tensor/refusal.h"
#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"

#include <QSignalSpy>

#include <latch>

using namespace shears;
using namespace shears::test;

namespace {

using Context = ui::Job::Context;

void finish(const ui::Job& job)
{
    Driver::waitUntil([&job] { return !job.isRunning(); }, "the end of a job");
}

std::string messageOf(const std::function<Status()>& work)
{
    QString message;
    ui::Job job([&message](const QString& error) { message = error; });
    job.start([work](const Context&) { return work(); });
    finish(job);
    return message.toStdString();
}

} // namespace

class TestBackgroundWork : public QObject {
    Q_OBJECT

private slots:
    void everyFailureOfAJobIsAMessage()
    {
        COMPARE_TEXT(messageOf([] { return Status(); }), "");
        COMPARE_TEXT(messageOf([]() -> Status { return fail("No such file."); }), "No such file.");
        COMPARE_TEXT(messageOf([]() -> Status { throw std::bad_alloc(); }),
                     "There is not enough memory for this model.");
        COMPARE_TEXT(messageOf([]() -> Status { refuse("It has no axis {}", 3); }), "It has no axis 3.");
        COMPARE_TEXT(messageOf([]() -> Status { throw std::out_of_range("index 7"); }),
                     "This failed because of a fault in Shears: index 7.");
        COMPARE_TEXT(messageOf([]() -> Status { throw 7; }),
                     "This failed because of a fault in Shears: an unknown exception.");
    }

    void anExceptionInTheLayoutIsShownAndTheCutGoesOn()
    {
        const Scratch scratch;
        Driver user{layout::BandSolver([](const layout::Band&, const std::stop_token&) -> Result<layout::BandOrder> {
            throw std::logic_error("no order");
        })};
        user.window().open({TestModel(Form::Legacy, detector).writeTo(scratch.path())});
        finish(user.viewport().layoutJob());
        VERIFY_CONTAINS(textOf(user.cutPanel()), "a fault in Shears: no order.");

        const ValueId boxes = user.value("boxes");
        user.cut().toggle({&boxes, 1}, Purpose::Target);
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 4 of 7 ops");
    }

    void anExceptionWhileOpeningIsShown()
    {
        Driver user;
        const QSignalSpy failures(&user.window(), &ui::MainWindow::openFailed);
        const auto throwing = []() -> Result<ui::Loaded> { throw std::length_error("too long"); };
        user.window().open("model", std::async(std::launch::deferred, throwing).share());
        user.settle();
        QCOMPARE(failures.size(), 1);
        QCOMPARE(failures.front().front().toString(), "This failed because of a fault in Shears: too long.");
    }

    void aValueLastsAsLongAsItsKey_data()
    {
        QTest::addColumn<bool>("isKept");
        QTest::newRow("dropped") << false;
        QTest::newRow("kept") << true;
    }
    void aValueLastsAsLongAsItsKey()
    {
        QFETCH(bool, isKept);
        ui::Derived<int, int> square([] {}, isKept ? ui::WhenStale::Keep : ui::WhenStale::Drop);
        QVERIFY(square.follow(3));
        square.compute([](const Context&) { return 9; });
        finish(square);
        QVERIFY(!square.follow(3));
        square.compute([](const Context&) -> int { throw std::bad_alloc(); });
        finish(square);
        QCOMPARE(square.error(), "There is not enough memory for this model.");
        QCOMPARE(*square.value(), 9);

        QVERIFY(square.follow(4));
        QCOMPARE(square.error(), "");
        QCOMPARE(square.value() != nullptr, isKept);
    }

    void largeChangesWaitTheirTurnAndNoneIsLost()
    {
        constexpr int count = 7000;
        std::string sketch = "input v0";
        for (int i = 0; i < count; ++i) {
            sketch += fmt::format("; v{} = relu(v{})", i + 1, i);
        }
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, sketch + fmt::format("; output v{}", count)).writeTo(scratch.path()));
        std::vector<ValueId> all;
        for (int i = 2; i <= count; ++i) {
            all.push_back(user.value(fmt::format("v{}", i)));
        }
        const ValueId first = user.value("v1");
        user.cut().toggle(all, Purpose::Target);
        user.cut().toggle({&first, 1}, Purpose::Feed);
        QVERIFY(user.cut().isBusy() && !user.cut().request().cuts());
        user.settle();
        QCOMPARE(user.cut().request().targets.size(), all.size());
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().feeds), "v1");

        // Undoing drops what is still waiting, which began from a cut that is gone.
        user.cut().toggle(all, Purpose::Feed);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.cut().request().feeds.empty());
        user.press(Qt::Key_Z, Qt::ControlModifier);
        user.click(first);
        user.press(Qt::Key_T);
        COMPARE_TEXT(namesOf(user.workspace().program(), user.cut().request().targets), "v1");
    }

    void aResultForAnEarlierKeyNeverArrives()
    {
        std::vector<int> arrivals;
        std::latch posted(1);
        ui::Derived<int, int> square([&] { arrivals.push_back(*square.value()); });
        square.follow(3);
        square.compute([&](const Context& context) {
            context.post([&] { arrivals.push_back(-1); });
            posted.count_down();
            return 9;
        });
        posted.wait();
        square.follow(4);
        square.compute([](const Context&) { return 16; });
        finish(square);
        QCOMPARE(arrivals, std::vector{16});
    }
};

QTEST_MAIN(TestBackgroundWork)
#include "test_background_work.moc"
