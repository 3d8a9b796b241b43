// PaddleOCR's detectors give a map of where text is, in which each line is shrunk. A region is the smallest rectangle
// around a patch of that map, grown again.

#include "core/vision/pipeline/pipeline.h"
#include "core/vision/pipeline/readers.h"

#include <cmath>

namespace shears::vision {
namespace {

/// Takes the patch around one pixel out of `isText`, and gives its pixels.
std::vector<Point> takePatch(std::vector<bool>& isText, Extent size, std::int64_t start)
{
    std::vector<Point> patch;
    isText[static_cast<std::size_t>(start)] = false;
    for (Dims waiting{start}; !waiting.empty();) {
        const std::int64_t row = waiting.back() / size.width;
        const std::int64_t column = waiting.back() % size.width;
        waiting.pop_back();
        patch.push_back({static_cast<double>(column), static_cast<double>(row)});
        for (std::int64_t y = std::max<std::int64_t>(row - 1, 0); y <= std::min(row + 1, size.height - 1); ++y) {
            for (std::int64_t x = std::max<std::int64_t>(column - 1, 0); x <= std::min(column + 1, size.width - 1);
                 ++x) {
                if (const std::int64_t at = y * size.width + x; isText[static_cast<std::size_t>(at)]) {
                    isText[static_cast<std::size_t>(at)] = false;
                    waiting.push_back(at);
                }
            }
        }
    }
    return patch;
}

std::vector<Point> convexHullOf(std::vector<Point> points)
{
    std::ranges::sort(points, {}, [](const Point& point) { return std::pair(point.x, point.y); });
    const auto turn = [](const Point& a, const Point& b, const Point& c) {
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    };
    std::vector<Point> hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t first = hull.size();
        for (const Point& point : points) {
            while (hull.size() >= first + 2 && turn(hull[hull.size() - 2], hull.back(), point) <= 0) {
                hull.pop_back();
            }
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

/// Its bounds are measured along `direction` and across it.
struct TurnedRectangle {
    Point direction{1, 0};
    Point least{HUGE_VAL, HUGE_VAL};
    Point most{-HUGE_VAL, -HUGE_VAL};

    Point measured(const Point& point) const
    {
        return {point.x * direction.x + point.y * direction.y, point.y * direction.x - point.x * direction.y};
    }

    double length() const { return most.x - least.x; }
    double breadth() const { return most.y - least.y; }

    /// The first is the top left one, as the text is read.
    std::vector<Point> corners(double margin) const
    {
        std::vector<Point> all{{least.x - margin, least.y - margin},
                               {most.x + margin, least.y - margin},
                               {most.x + margin, most.y + margin},
                               {least.x - margin, most.y + margin}};
        for (Point& one : all) {
            one = {one.x * direction.x - one.y * direction.y, one.x * direction.y + one.y * direction.x};
        }
        std::ranges::rotate(all, std::ranges::min_element(all, {}, [](const Point& one) { return one.x + one.y; }));
        return all;
    }
};

/// The smallest rectangle has a side along one of the hull's.
std::optional<TurnedRectangle> smallestAround(const std::vector<Point>& hull)
{
    std::optional<TurnedRectangle> best;
    for (std::size_t i = 0; i < hull.size() && hull.size() >= 3; ++i) {
        const Point& next = hull[(i + 1) % hull.size()];
        const double length = std::hypot(next.x - hull[i].x, next.y - hull[i].y);
        TurnedRectangle tried{{(next.x - hull[i].x) / length, (next.y - hull[i].y) / length}};
        for (const Point& corner : hull) {
            const Point place = tried.measured(corner);
            tried.least = {std::min(tried.least.x, place.x), std::min(tried.least.y, place.y)};
            tried.most = {std::max(tried.most.x, place.x), std::max(tried.most.y, place.y)};
        }
        if (!best || tried.length() * tried.breadth() < best->length() * best->breadth()) {
            best = tried;
        }
    }
    return best;
}

double meanWithin(const TurnedRectangle& rectangle, std::span<const double> map, Extent size)
{
    constexpr double slack = 0.01;
    const std::vector<Point> corners = rectangle.corners(0);
    const auto range = [&](double Point::* axis, std::int64_t count) {
        const auto [least, most] = std::ranges::minmax(corners, {}, axis);
        return std::pair(std::max<std::int64_t>(std::llround(least.*axis), 0),
                         std::min<std::int64_t>(std::llround(most.*axis), count - 1));
    };
    const auto [top, bottom] = range(&Point::y, size.height);
    const auto [left, right] = range(&Point::x, size.width);
    double total = 0;
    double count = 0;
    for (std::int64_t y = top; y <= bottom; ++y) {
        for (std::int64_t x = left; x <= right; ++x) {
            const Point place = rectangle.measured({static_cast<double>(x), static_cast<double>(y)});
            if (place.x > rectangle.least.x - slack && place.x < rectangle.most.x + slack &&
                place.y > rectangle.least.y - slack && place.y < rectangle.most.y + slack) {
                total += map[static_cast<std::size_t>(y * size.width + x)];
                ++count;
            }
        }
    }
    return total / count;
}

} // namespace

std::optional<Reading> readTextRegions(ReaderContext& context)
{
    constexpr double thinnest = 3;
    constexpr std::size_t mostPatches = 1000;
    const Tensor& output = context.outputs.front();
    const Preparation& preparation = context.run.preparation;
    const Extent size = preparation.size();
    const std::string& decoder = context.settings.decoder.name;
    const bool findsText =
        decoder.ends_with("DBPostProcess") || (decoder.empty() && context.settings.toolkit != Toolkit::Segmentation &&
                                               looksLikeTextDetector(context.run.document.opened().program()));
    if (!findsText || output.rank() != 4 || output.count() == 0 || output.dims[1] != 1 ||
        Extent{output.dims[2], output.dims[3]} != size) {
        return std::nullopt;
    }
    const std::vector<double> map = firstOfBatch(output);
    if (!areShares(map)) {
        return std::nullopt;
    }
    const double leastOfText = context.decoderNumber("thresh", 0.3);
    const double growth =
        std::clamp(context.decoderNumber("unclip_ratio", context.settings.isOfPaddleX3() ? 2 : 1.5), 0.0, 100.0);
    Reading reading{.kind = Reading::Kind::TextRegions,
                    .threshold = context.threshold.value_or(context.decoderNumber("box_thresh", 0.6))};
    std::vector<bool> isText = collect(map, [&](double score) { return score > leastOfText; });
    reading.mask = maskOverPicture(preparation, size, [&](std::size_t at) { return isText[at] ? maskByteOf(0) : 0; });

    std::size_t patches = 0;
    for (std::int64_t at = 0; at < size.area() && patches < mostPatches; ++at) {
        const auto rectangle = isText[static_cast<std::size_t>(at)]
                                   ? smallestAround(convexHullOf(takePatch(isText, size, at)))
                                   : std::nullopt;
        if (!rectangle || std::min(rectangle->length(), rectangle->breadth()) < thinnest - 0.01) {
            continue;
        }
        ++patches;
        const double margin =
            growth * rectangle->length() * rectangle->breadth() / (2 * (rectangle->length() + rectangle->breadth()));
        Finding region{.score = meanWithin(*rectangle, map, size)};
        for (const Point& corner : rectangle->corners(margin)) {
            const Point place = preparation.toPicture(corner);
            region.corners.push_back({std::clamp(place.x, 0.0, static_cast<double>(preparation.picture.width)),
                                      std::clamp(place.y, 0.0, static_cast<double>(preparation.picture.height))});
        }
        if (region.score >= reading.threshold) {
            reading.findings.push_back(region);
        }
    }
    if (patches == mostPatches) {
        context.notes.push_back(
            diagnostic({"many-regions"}, "Only the first {} regions are looked at.", withThousands(mostPatches)));
    }
    return reading;
}

} // namespace shears::vision
