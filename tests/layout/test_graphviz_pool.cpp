#include "core/picture/layout/plain_solver.h"
#include "tests/layout/faulty_worker.h"
#include "ui/workers/graphviz_pool.h"

#include <QTest>

#include <atomic>
#include <thread>

#ifdef Q_OS_UNIX
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

using namespace shears;
using namespace shears::layout;
using namespace std::chrono_literals;
using ui::GraphvizPool;

namespace {

constexpr GraphvizPool::Limits onePatientWorker{.workerCount = 1, .timePerBand = 1h};

Band rowOf(std::uint32_t size)
{
    return {.rowSizes = {size}};
}

/// Two rows whose edges all cross in reading order.
Band twisted(std::uint32_t size)
{
    Band band{.rowSizes = {size, size}, .pinnedCount = size};
    for (std::uint32_t node = 0; node < size; ++node) {
        band.edges.push_back({.from = node, .to = 2 * size - 1 - node});
    }
    return band;
}

bool failsWith(const Result<BandOrder>& result, const char* words)
{
    return !result && result.error().message.find(words) != std::string::npos;
}

} // namespace

class TestGraphvizPool : public QObject {
    Q_OBJECT

private slots:
    void cleanup()
    {
#ifdef Q_OS_UNIX
        QVERIFY2(waitpid(-1, nullptr, WNOHANG) == -1, "A worker outlived its pool.");
#endif
    }

    void aWorkerDoesNotHoldOtherPipesOpen()
    {
#ifdef Q_OS_UNIX
        std::array<int, 2> ends{};
        QCOMPARE(pipe(ends.data()), 0);
        GraphvizPool pool;
        QVERIFY(pool.solver()(twisted(4), {}));
        close(ends[1]);
        pollfd reader{.fd = ends[0], .events = POLLIN};
        QCOMPARE(poll(&reader, 1, 0), 1);
        close(ends[0]);
#else
        QSKIP("This test needs the pipes of POSIX.");
#endif
    }

    void dotUntwistsBelowAPinnedRow()
    {
        GraphvizPool pool;
        pool.warmUp();
        QCOMPARE(pool.solver()(twisted(4), {}).value(), (BandOrder{0, 1, 2, 3, 7, 6, 5, 4}));
    }

    void dotKeepsSeparatePartsApart()
    {
        const Band band{.rowSizes = {1, 2, 2},
                        .edges = {{.from = 0, .to = 2}, {.from = 1, .to = 3}, {.from = 2, .to = 4}}};
        QCOMPARE(countCrossings(band, GraphvizPool().solver()(band, {}).value()), 0U);
    }

    void threadsShareWorkers()
    {
        const GraphvizPool pool({}, {.workerCount = 2, .timePerBand = 1h});
        std::atomic<int> solvedCount = 0;
        std::vector<std::jthread> threads;
        for (std::uint32_t size = 2; size < 8; ++size) {
            threads.emplace_back([&solvedCount, band = twisted(size), solver = pool.solver()] {
                for (int i = 0; i < 10; ++i) {
                    const auto order = solver(band, {});
                    solvedCount += order && isOrderOf(band, *order) && countCrossings(band, *order) == 0 ? 1 : 0;
                }
            });
        }
        threads.clear();
        QCOMPARE(solvedCount.load(), 60);
    }

    void aBadBandIsRefused()
    {
        const GraphvizPool pool;
        QVERIFY(failsWith(pool.solver()({.rowSizes = {2}, .edges = {{.from = 0, .to = 9}}}, {}), "no order"));
        QVERIFY(pool.solver()(twisted(2), {}));
    }

    void aMissingWorkerIsAnError()
    {
        GraphvizPool pool(FAULTY_WORKER "-missing");
        pool.warmUp();
        QVERIFY(failsWith(pool.solver()(twisted(2), {}), "could not be started"));
    }

    void aFaultCostsOneBand()
    {
        const GraphvizPool pool(FAULTY_WORKER, onePatientWorker);
        QVERIFY(failsWith(pool.solver()(rowOf(faults::crash), {}), "crashed"));
        QVERIFY(pool.solver()(rowOf(faults::none), {}));
        QVERIFY(failsWith(pool.solver()(rowOf(faults::babble), {}), "no order"));
        QCOMPARE(pool.solver()(rowOf(faults::none), {}).value(), (BandOrder{0, 1}));
    }

    void anOverrunIsKilled()
    {
        const GraphvizPool pool(FAULTY_WORKER, {.workerCount = 1, .timePerBand = 30ms});
        QVERIFY(failsWith(pool.solver()(rowOf(faults::hang), {}), "too long"));
    }

    void aStopEndsRunningAndWaitingJobs()
    {
        const GraphvizPool pool(FAULTY_WORKER, onePatientWorker);
        std::atomic<int> stoppedCount = 0;
        const auto job = [&](const std::stop_token& stop) {
            stoppedCount += failsWith(pool.solver()(rowOf(faults::hang), stop), "stopped") ? 1 : 0;
        };
        {
            const std::jthread running(job);
            std::this_thread::sleep_for(30ms);
            const std::jthread waiting(job);
            std::this_thread::sleep_for(30ms);
        }
        QCOMPARE(stoppedCount.load(), 2);
        QVERIFY(pool.solver()(rowOf(faults::none), {}));
    }

    void aSolverOutlivesItsPool()
    {
        auto pool = std::make_unique<GraphvizPool>(FAULTY_WORKER, onePatientWorker);
        const BandSolver solver = pool->solver();
        Result<BandOrder> interrupted;
        std::thread thread([&] { interrupted = solver(rowOf(faults::hang), {}); });
        std::this_thread::sleep_for(30ms);
        pool.reset();
        thread.join();
        QVERIFY(failsWith(interrupted, "stopped"));
        QVERIFY(failsWith(solver(rowOf(faults::none), {}), "stopped"));
    }
};

QTEST_GUILESS_MAIN(TestGraphvizPool)
#include "test_graphviz_pool.moc"
