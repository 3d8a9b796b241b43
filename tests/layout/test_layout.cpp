#include "core/picture/layout/layout.h"
#include "core/picture/layout/plain_solver.h"
#include "core/picture/layout/ranking.h"
#include "tests/layout/quality.h"
#include "ui/workers/graphviz_pool.h"

#include <QTest>

#include <atomic>
#include <condition_variable>
#include <random>

using namespace shears;
using namespace shears::layout;

namespace {

constexpr double slack = 0.01;

Result<BandOrder> solvePlainly(const Band& band, const std::stop_token& stop)
{
    return untangle(band, readingOrder(band), stop);
}

BoxId addBox(Problem& problem, const std::vector<BoxId>& inputs = {}, double width = 120)
{
    const BoxId box = problem.boxes.add({width, 60, {width / 2}});
    for (const BoxId input : inputs) {
        problem.links.add({input, box});
    }
    return box;
}

Problem ranked(Problem problem)
{
    problem.ranking = rankBoxes(problem.boxes.size(), problem.links);
    return problem;
}

/// Has lone boxes, separate parts, repeated and long links, and boxes that very many read or that read very many.
Problem randomProblem(unsigned seed)
{
    std::mt19937 random(seed);
    const auto below = [&](std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    Problem problem{.direction = seed % 2 == 0 ? Direction::TopDown : Direction::LeftToRight};
    const std::uint32_t count = 1 + below(200);
    const std::uint32_t reach = 1 + below(30);
    const bool hasHub = below(4) == 0;
    for (std::uint32_t position = 0; position < count; ++position) {
        Box box{40.0 + below(below(10) == 0 ? 700 : 220), 24.0 + below(120)};
        const double side = problem.direction == Direction::TopDown ? box.width : box.height;
        for (std::uint32_t exit = 0, exitCount = 1 + below(3); exit < exitCount; ++exit) {
            box.exits.push_back(side * (exit + 0.5) / exitCount);
        }
        const BoxId to = problem.boxes.add(box);
        if (hasHub && position > 0 && position < 40) {
            problem.links.add({BoxId(0), to});
            continue;
        }
        for (std::uint32_t inputs = below(60) == 0 ? 30 : below(4); position > 0 && inputs > 0; --inputs) {
            const BoxId from(position - 1 - below(below(20) == 0 ? position : std::min(position, reach)));
            problem.links.add({from, to, below(problem.boxes[from].exits.size())});
        }
    }
    return ranked(std::move(problem));
}

Problem residualNetwork(int blockCount)
{
    Problem problem;
    BoxId last = addBox(problem);
    for (int block = 0; block < blockCount; ++block) {
        const BoxId branch = addBox(problem, {addBox(problem, {last}, 100 + block % 7 * 20)});
        last = addBox(problem, {branch, last});
    }
    return ranked(std::move(problem));
}

/// Parallel chains, numbered chain by chain, whose boxes grow wider, and a last box that joins them.
Problem towers(int count, int height)
{
    Problem problem;
    std::vector<BoxId> ends;
    for (int tower = 0; tower < count; ++tower) {
        ends.push_back(addBox(problem));
        for (int floor = 1; floor < height; ++floor) {
            ends.back() = addBox(problem, {ends.back()}, 100 + floor);
        }
    }
    addBox(problem, ends);
    return ranked(std::move(problem));
}

Patch pictureOf(const Problem& problem, const BandSolver& solver, const LayoutOptions& options = {})
{
    Patch picture;
    layOut(problem, solver, [&](Patch patch) { append(picture, std::move(patch)); }, {}, options);
    return picture;
}

Table<BoxId, Rect> rectsOf(const Patch& picture)
{
    Table<BoxId, Rect> rects(picture.boxes.size());
    for (const PlacedBox& placed : picture.boxes) {
        rects[placed.box] = placed.rect;
    }
    return rects;
}

bool isNear(Point a, Point b)
{
    return std::abs(a.x - b.x) < slack && std::abs(a.y - b.y) < slack;
}

bool joinsItsBoxes(const Problem& problem, const Table<BoxId, Rect>& rects, const Route& route)
{
    const Link& link = problem.links[route.link];
    const Rect& from = rects[link.from];
    const Rect& to = rects[link.to];
    const double exit = problem.boxes[link.from].exits[link.exit];
    const Point tip = route.points.back();
    const Point shaft = route.points[route.points.size() - 2];
    if (problem.direction == Direction::TopDown) {
        return isNear(route.points.front(), {from.left + exit, from.bottom}) && isNear(tip, {shaft.x, to.top}) &&
               shaft.y < tip.y && to.contains(tip);
    }
    return isNear(route.points.front(), {from.right, from.top + exit}) && isNear(tip, {to.left, shaft.y}) &&
           shaft.x < tip.x && to.contains(tip);
}

/// The first promise that the picture breaks, or nothing.
QString faultOf(const Problem& problem, const Patch& picture)
{
    if (picture.boxes.size() != problem.boxes.size()) {
        return "wrong number of boxes";
    }
    const Table<BoxId, Rect> rects = rectsOf(picture);
    for (const BoxId box : rects.ids()) {
        if (!isNear({rects[box].width(), rects[box].height()}, {problem.boxes[box].width, problem.boxes[box].height})) {
            return "a box is missing or has the wrong size";
        }
    }
    Table<LinkId, int> routeCounts(problem.links.size(), 0);
    for (const Route& route : picture.routes) {
        ++routeCounts[route.link];
        if (route.points.size() < 4 || route.points.size() % 3 != 1 || !joinsItsBoxes(problem, rects, route)) {
            return "a route does not join its boxes";
        }
    }
    for (const LinkId link : problem.links.ids()) {
        if (routeCounts[link] != (problem.ranking.isStub[link] ? 0 : 1)) {
            return "a link has the wrong number of routes";
        }
        if (problem.ranking.ranks[problem.links[link].from] >= problem.ranking.ranks[problem.links[link].to]) {
            return "a link does not go down";
        }
    }
    const Quality quality = measureQuality(problem, picture);
    return quality.boxOverlaps > 0 ? "boxes overlap" : quality.routesThroughBoxes > 0 ? "a route enters a box" : "";
}

Result<BandOrder> solveBadly(const Band& band, const std::stop_token& /*stop*/)
{
    if (band.nodeCount() % 3 == 0) {
        return fail("The solver crashed.");
    }
    return BandOrder(band.nodeCount() + band.nodeCount() % 3 - 1, 0);
}

} // namespace

class TestLayout : public QObject {
    Q_OBJECT

private slots:
    void randomGraphsKeepTheGuarantees()
    {
        const ui::GraphvizPool pool;
        const BandSolver solvers[] = {solvePlainly, solveBadly, pool.solver(), solveBadly, {}};
        for (unsigned seed = 0; seed < 100; ++seed) {
            const Problem problem = randomProblem(seed);
            const LayoutOptions options{.mostBoxesPerBand = seed % 3 == 0 ? 480U : 24U};
            const QString fault = faultOf(problem, pictureOf(problem, solvers[seed % std::size(solvers)], options));
            QVERIFY2(fault.isEmpty(), qPrintable(QString("seed %1: %2").arg(seed).arg(fault)));
        }
    }

    void theEmptyProblemHasNoPatches()
    {
        int patchCount = 0;
        layOut(ranked({}), solvePlainly, [&](const Patch&) { ++patchCount; }, {});
        QCOMPARE(patchCount, 0);
    }

    void loneBoxesMakeABlock()
    {
        const Problem problem = ranked({.boxes = Table<BoxId, Box>(100, {120, 60})});
        const Patch picture = pictureOf(problem, solvePlainly);
        QCOMPARE(faultOf(problem, picture), "");
        for (const PlacedBox& placed : picture.boxes) {
            QVERIFY((Rect{-1500, 0, 1500, 1000}.contains(placed.rect.centre())));
        }
    }

    void theSpineIsStraightAndSkipsKeepToOneSide()
    {
        const Problem problem = residualNetwork(50);
        const Patch picture = pictureOf(problem, ui::GraphvizPool().solver());
        const double spine = picture.boxes.front().rect.centre().x;
        for (const PlacedBox& placed : picture.boxes) {
            QVERIFY(std::abs(placed.rect.centre().x - spine) < slack);
        }
        for (const Route& route : picture.routes) {
            QVERIFY(
                std::all_of(route.points.begin(), route.points.end(), [&](Point p) { return p.x > spine - slack; }));
        }
    }

    void chainsStayStraightAcrossSeams()
    {
        const Problem problem = towers(4, 150);
        const Table<BoxId, Rect> rects = rectsOf(pictureOf(problem, solvePlainly, {.mostBoxesPerBand = 60}));
        for (std::size_t box = 0; box < 600; ++box) {
            QVERIFY(std::abs(rects[BoxId(box)].centre().x - rects[BoxId(box - box % 150)].centre().x) < slack);
        }
    }

    void aWideGraphKeepsItsInputOrder()
    {
        const Problem problem = towers(408, 3);
        const Patch picture = pictureOf(problem, solvePlainly);
        QCOMPARE(faultOf(problem, picture), "");
        QCOMPARE(measureQuality(problem, picture).crossings, 0U);
        const Table<BoxId, Rect> rects = rectsOf(picture);
        for (std::size_t tower = 1; tower < 408; ++tower) {
            QCOMPARE(rects[BoxId(3 * tower)].left - rects[BoxId(3 * tower - 3)].right, 24.0);
        }
    }

    void equalBandsAreSolvedOnce()
    {
        std::atomic<int> callCount = 0;
        const auto counting = [&](const Band& band, const std::stop_token& stop) {
            ++callCount;
            return solvePlainly(band, stop);
        };
        QCOMPARE(pictureOf(residualNetwork(500), counting, {.threadCount = 4}).boxes.size(), 1501U);
        QCOMPARE(callCount.load(), 1);
    }

    void patchesComeFromTheTopAndNeverChange()
    {
        for (const Problem& problem : {residualNetwork(400), randomProblem(4), randomProblem(10)}) {
            const Table<BoxId, Rect> alone = rectsOf(pictureOf(problem, solvePlainly, {1, 24}));
            Table<BoxId, int> deliveries(problem.boxes.size(), 0);
            double lastTop = 0;
            const auto check = [&](const Patch& patch) {
                for (const PlacedBox& placed : patch.boxes) {
                    ++deliveries[placed.box];
                    QVERIFY(placed.rect == alone[placed.box]);
                    QVERIFY(std::exchange(lastTop, placed.rect.top) <= placed.rect.top);
                }
                for (const Route& route : patch.routes) {
                    QCOMPARE(deliveries[problem.links[route.link].to], 1);
                }
            };
            layOut(problem, solvePlainly, check, {}, {4, 24});
            QVERIFY((deliveries == Table<BoxId, int>(problem.boxes.size(), 1)));
        }
    }

    /// The solver returns only once it is stopped, and the stop comes from the first patch.
    void theFirstPatchDoesNotWaitAndAStopReachesTheSolver()
    {
        Problem problem;
        const BoxId fork = addBox(problem, {addBox(problem)});
        addBox(problem, {addBox(problem, {fork}), fork});
        const auto stuck = [](const Band&, const std::stop_token& stop) -> Result<BandOrder> {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait(lock, stop, [] { return false; });
            return fail("Stopped.");
        };
        std::stop_source source;
        std::size_t boxCount = 0;
        const auto stopAtOnce = [&](const Patch& patch) {
            boxCount += patch.boxes.size();
            source.request_stop();
        };
        layOut(ranked(problem), stuck, stopAtOnce, source.get_token());
        QCOMPARE(boxCount, 2U);
    }

    void anExceptionReachesTheCaller()
    {
        const auto exhausted = [](const Band&, const std::stop_token&) -> Result<BandOrder> { throw std::bad_alloc(); };
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, pictureOf(residualNetwork(3), exhausted));
    }
};

QTEST_GUILESS_MAIN(TestLayout)
#include "test_layout.moc"
