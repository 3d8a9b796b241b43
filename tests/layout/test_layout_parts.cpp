#include "core/picture/layout/band_codec.h"
#include "core/picture/layout/line_solver.h"
#include "core/picture/layout/plain_solver.h"
#include "core/picture/layout/ranking.h"
#include "core/picture/layout/spatial_index.h"
#include "tests/layout/quality.h"

#include <QTest>

#include <random>

using namespace shears;
using namespace shears::layout;

namespace {

using Links = Table<LinkId, Link>;

LinkId addLink(Links& links, std::size_t from, std::size_t to)
{
    return links.add({BoxId(from), BoxId(to)});
}

Links chain(std::size_t first, std::size_t last)
{
    Links links;
    for (std::size_t box = first; box < last; ++box) {
        addLink(links, box, box + 1);
    }
    return links;
}

Route line(std::size_t link, Point from, Point to)
{
    return {LinkId(link), {from, from, to, to}};
}

double costOf(const LineProblem& problem, const std::vector<double>& places)
{
    for (const LineProblem::Gap& gap : problem.gaps) {
        if (places[gap.right] - places[gap.left] < gap.distance) {
            return std::numeric_limits<double>::infinity();
        }
    }
    double cost = 0;
    for (const LineProblem::Pull& pull : problem.pulls) {
        cost += pull.weight * std::abs(places[pull.to] - places[pull.from] - pull.distance);
    }
    return cost;
}

} // namespace

class TestLayoutParts : public QObject {
    Q_OBJECT

private slots:
    void aSideChainSitsNextToItsReader()
    {
        Links links = chain(2, 12);
        addLink(links, 0, 1);
        addLink(links, 1, 12);
        const Ranking ranking = rankBoxes(13, links);
        QCOMPARE(ranking.ranks[BoxId(12)], 10U);
        QCOMPARE(ranking.ranks[BoxId(1)], 9U);
        QCOMPARE(ranking.ranks[BoxId(0)], 8U);
    }

    void loneBoxesWrap()
    {
        const Ranking ranking = rankBoxes(100, {});
        QCOMPARE(ranking.ranks[BoxId(9)], 0U);
        QCOMPARE(ranking.ranks[BoxId(99)], 9U);
    }

    void aFewLongSkipsAreDrawnButNotMany()
    {
        Links links = chain(0, 3000);
        const LinkId skip = addLink(links, 0, 100);
        const LinkId endless = addLink(links, 1, 3000);
        QVERIFY(!rankBoxes(3001, links).isStub[skip]);
        QVERIFY(rankBoxes(3001, links).isStub[endless]);
        for (std::size_t box = 100; box < 2000; box += 100) {
            addLink(links, box, box + 100);
        }
        QVERIFY(rankBoxes(3001, links).isStub[skip]);
    }

    void aMaskForEveryLayerIsAStub()
    {
        Links links = chain(1, 400);
        const LinkId first = addLink(links, 0, 20);
        for (std::size_t box = 40; box <= 400; box += 20) {
            addLink(links, 0, box);
        }
        const Ranking ranking = rankBoxes(401, links);
        for (const LinkId link : links.ids()) {
            QCOMPARE(ranking.isStub[link], link > first);
        }
    }

    void aWallOfLanesIsThinnedFromTheLongest()
    {
        Links links = chain(0, 60);
        const LinkId longest = addLink(links, 0, 60);
        LinkId shortest;
        for (std::size_t box = 1; box < 25; ++box) {
            shortest = addLink(links, box, 60 - box);
        }
        const Ranking ranking = rankBoxes(61, links);
        QVERIFY(ranking.isStub[longest]);
        QVERIFY(!ranking.isStub[shortest]);
    }

    void theLineSolverMatchesAFullSearch()
    {
        std::mt19937 random(1);
        const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
        for (int round = 0; round < 40; ++round) {
            LineProblem problem{.pointCount = 4, .gaps = {{1, 2, 1.0 * below(4)}, {1 + below(2), 3, 1.0 * below(4)}}};
            for (std::uint32_t pull = 0; pull < 6; ++pull) {
                const std::uint32_t to = 1 + pull % 3;
                problem.pulls.push_back({below(to), to, below(5) - 2.0, 1 + below(5)});
            }
            double cheapest = std::numeric_limits<double>::infinity();
            std::vector<double> places(4, 0);
            for (places[1] = -10; places[1] <= 10; ++places[1]) {
                for (places[2] = places[1]; places[2] <= 10; ++places[2]) {
                    for (places[3] = places[1]; places[3] <= 10; ++places[3]) {
                        cheapest = std::min(cheapest, costOf(problem, places));
                    }
                }
            }
            QCOMPARE(costOf(problem, solveLine(problem, {})), cheapest);
        }
    }

    void theLineSolverCentresATie()
    {
        const LineProblem fork{.pointCount = 3, .gaps = {{1, 2, 100}}, .pulls = {{0, 1, 0, 1}, {0, 2, 0, 1}}};
        QCOMPARE(solveLine(fork, {}), (std::vector<double>{0, -50, 50}));
    }

    void thePlainSolverHeedsPorts()
    {
        const Band band{.rowSizes = {1, 2}, .edges = {{0, 0, 2}, {0, 1, 1}}};
        QCOMPARE(countCrossings(band, readingOrder(band)), 1U);
        QCOMPARE(untangle(band, readingOrder(band), {}), (BandOrder{0, 2, 1}));
    }

    void aBandSurvivesTheWire()
    {
        const Band band{.rowSizes = {1, 2}, .edges = {{0, 0, 2}, {0, 1, 1}}, .pinnedCount = 1};
        std::vector<std::uint32_t> words = encodeBand(band);
        QVERIFY(decodeBand(words).value() == band);
        words.back() = 0;
        QVERIFY(!decodeBand(words));
        words.pop_back();
        QVERIFY(!decodeBand(words));
        QVERIFY(!decodeBand({}));
    }

    void theIndexFindsWhatAScanFinds()
    {
        std::mt19937 random(2);
        const auto randomRect = [&](unsigned size) {
            const Point corner{1.0 * (random() % 1000), 1.0 * (random() % 9000)};
            return Rect{0, 0, 1.0 * (random() % size), 1.0 * (random() % size)}.moved(corner);
        };
        for (const std::size_t count : {0, 1, 16, 17, 257, 5000}) {
            std::vector<Rect> rects(count);
            std::generate(rects.begin(), rects.end(), [&] { return randomRect(200); });
            const SpatialIndex index(rects);
            for (int query = 0; query < 50; ++query) {
                const Rect area = query == 0 ? index.bounds() : randomRect(2000);
                std::vector<std::uint32_t> expected;
                for (std::uint32_t item = 0; item < count; ++item) {
                    if (rects[item].intersects(area)) {
                        expected.push_back(item);
                    }
                }
                std::vector<std::uint32_t> found;
                index.forEach(area, [&](std::uint32_t item) { found.push_back(item); });
                std::ranges::sort(found);
                QCOMPARE(found, expected);
            }
        }
    }

    void qualitySeesEachFault()
    {
        Problem problem{.boxes = Table<BoxId, Box>(3)};
        addLink(problem.links, 0, 2);
        addLink(problem.links, 0, 2);
        addLink(problem.links, 1, 2);
        const Patch picture{
            .boxes = {{BoxId(0), {0, 0, 10, 10}}, {BoxId(1), {5, 5, 15, 15}}, {BoxId(2), {15, 0, 25, 10}}},
            .routes = {line(0, {20, 10}, {20, 90}), line(1, {20, -5}, {20, 60}), line(2, {0, 40}, {50, 45})}};
        const Quality quality = measureQuality(problem, picture);
        QCOMPARE(quality.boxOverlaps, 1U);
        QCOMPARE(quality.routesThroughBoxes, 1U);
        QCOMPARE(quality.crossings, 1U);
    }
};

QTEST_APPLESS_MAIN(TestLayoutParts)
#include "test_layout_parts.moc"
