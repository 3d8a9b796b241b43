#include "tests/layout/quality.h"

#include "core/picture/layout/spatial_index.h"
#include "core/picture/layout/trunks.h"

#include <cmath>
#include <optional>
#include <tuple>

namespace shears::layout {
namespace {

/// Odd, so that two mirrored curves do not meet exactly at a joint.
constexpr int strokesPerCurve = 7;
/// Routes start and end on the outlines of boxes, which is no fault.
constexpr double outline = 0.01;

/// A straight piece of a route.
struct Stroke {
    Point from;
    Point to;
    LinkId link;

    Rect bounds() const { return Rect{from.x, from.y, from.x, from.y}.united({to.x, to.y, to.x, to.y}); }

    /// Positive on one side of the stroke's line and negative on the other.
    double sideOf(Point p) const { return (to.x - from.x) * (p.y - from.y) - (to.y - from.y) * (p.x - from.x); }
};

Point pointOnCurve(const Point* controls, double t)
{
    const double s = 1 - t;
    const std::array weights{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    Point point;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        point.x += weights[i] * controls[i].x;
        point.y += weights[i] * controls[i].y;
    }
    return point;
}

std::vector<Stroke> flatten(const std::vector<Route>& routes)
{
    std::vector<Stroke> strokes;
    for (const Route& route : routes) {
        for (std::size_t i = 0; i + 3 < route.points.size(); i += 3) {
            const Point* controls = &route.points[i];
            Stroke rest{controls[0], controls[3], route.link};
            if (rest.sideOf(controls[1]) != 0 || rest.sideOf(controls[2]) != 0) {
                for (int step = 1; step < strokesPerCurve; ++step) {
                    const Point joint = pointOnCurve(controls, static_cast<double>(step) / strokesPerCurve);
                    strokes.push_back({std::exchange(rest.from, joint), joint, route.link});
                }
            }
            strokes.push_back(rest);
        }
    }
    return strokes;
}

/// For a rectangle that the stroke's bounds touch: whether the stroke has corners of it on both sides.
bool splits(const Stroke& stroke, const Rect& rect)
{
    const auto [lowest, highest] =
        std::minmax({stroke.sideOf({rect.left, rect.top}), stroke.sideOf({rect.right, rect.top}),
                     stroke.sideOf({rect.left, rect.bottom}), stroke.sideOf({rect.right, rect.bottom})});
    return lowest < 0 && highest > 0;
}

std::optional<Point> crossingOf(const Stroke& a, const Stroke& b)
{
    const double before = a.sideOf(b.from);
    const double after = a.sideOf(b.to);
    if (before * after >= 0 || b.sideOf(a.from) * b.sideOf(a.to) >= 0) {
        return std::nullopt;
    }
    const double t = before / (before - after);
    return Point{b.from.x + t * (b.to.x - b.from.x), b.from.y + t * (b.to.y - b.from.y)};
}

template <typename T>
std::size_t countDistinct(std::vector<T>& items)
{
    std::sort(items.begin(), items.end());
    return static_cast<std::size_t>(std::unique(items.begin(), items.end()) - items.begin());
}

std::size_t countStrokeCrossings(const Problem& problem, const std::vector<Stroke>& strokes)
{
    std::vector<Rect> bounds;
    bounds.reserve(strokes.size());
    for (const Stroke& stroke : strokes) {
        bounds.push_back(stroke.bounds());
    }
    const SpatialIndex index(bounds);
    const Trunks trunks(problem.boxes.size(), problem.links);
    std::vector<std::tuple<TrunkId, TrunkId, long long, long long>> crossings;
    for (const Stroke& stroke : strokes) {
        const TrunkId trunk = trunks.of(problem.links[stroke.link]);
        index.forEach(stroke.bounds(), [&](std::uint32_t item) {
            const TrunkId other = trunks.of(problem.links[strokes[item].link]);
            if (const auto point = trunk < other ? crossingOf(stroke, strokes[item]) : std::nullopt) {
                crossings.emplace_back(trunk, other, std::llround(point->x), std::llround(point->y));
            }
        });
    }
    return countDistinct(crossings);
}

} // namespace

Quality measureQuality(const Problem& problem, const Patch& picture)
{
    std::vector<Rect> insides;
    insides.reserve(picture.boxes.size());
    for (const PlacedBox& placed : picture.boxes) {
        insides.push_back(placed.rect.grown(-outline));
    }
    const SpatialIndex boxes(insides);

    Quality quality;
    for (std::size_t box = 0; box < insides.size(); ++box) {
        boxes.forEach(insides[box], [&](std::uint32_t other) { quality.boxOverlaps += other > box ? 1 : 0; });
    }

    const std::vector<Stroke> strokes = flatten(picture.routes);
    std::vector<std::pair<LinkId, std::uint32_t>> hits;
    for (const Stroke& stroke : strokes) {
        boxes.forEach(stroke.bounds(), [&](std::uint32_t box) {
            if (splits(stroke, insides[box])) {
                hits.emplace_back(stroke.link, box);
            }
        });
    }
    quality.routesThroughBoxes = countDistinct(hits);
    quality.crossings = countStrokeCrossings(problem, strokes);
    return quality;
}

void append(Patch& picture, Patch patch)
{
    picture.boxes.insert(picture.boxes.end(), patch.boxes.begin(), patch.boxes.end());
    picture.routes.insert(picture.routes.end(), std::make_move_iterator(patch.routes.begin()),
                          std::make_move_iterator(patch.routes.end()));
}

} // namespace shears::layout
