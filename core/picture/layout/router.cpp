#include "core/picture/layout/router.h"

#include <cmath>

namespace shears::layout {
namespace {

constexpr double narrowestGap = 26;
constexpr double widestGap = 240;
constexpr double curveRoom = 16;
/// Curves end this far above a row, so that arrowheads sit on an upright piece.
constexpr double arrowRoom = 7;
constexpr double entryPitch = 22;
constexpr double tightestEntryPitch = 7;
constexpr double cornerRoom = 10;
/// A lone link that misses the middle of its box by less than this goes straight in. A bend would look like a slip.
constexpr double slightestBend = 12;
constexpr double railPitch = 16;
constexpr double railMargin = 22;
constexpr double railCorner = 12;
constexpr double roundingError = 1e-3;

void lineTo(std::vector<Point>& points, double y)
{
    const Point from = points.back();
    if (y > from.y) {
        const double third = (y - from.y) / 3;
        points.insert(points.end(), {{from.x, from.y + third}, {from.x, y - third}, {from.x, y}});
    }
}

/// All the curves of one gap have the same heights, so two cross only if their ends are in opposite order.
void curveTo(std::vector<Point>& points, Point to)
{
    const Point from = points.back();
    const double handle = (to.y - from.y) * 0.6;
    points.insert(points.end(), {{from.x, from.y + handle}, {to.x, to.y - handle}, to});
}

/// Goes down to `level`, along it, and round the corner towards `x`.
void railTo(std::vector<Point>& points, double level, double x)
{
    const double startX = points.back().x;
    const double radius = std::min(railCorner, std::abs(x - startX) / 2);
    const double turn = std::copysign(radius, x - startX);
    lineTo(points, level - radius);
    points.insert(points.end(), {{startX, level - radius / 2}, {startX + turn / 2, level}, {startX + turn, level}});
    points.insert(points.end(), {{(startX + x) / 2, level}, {(startX + x) / 2, level}, {x - turn, level}});
    points.insert(points.end(), {{x - turn / 2, level}, {x, level + radius / 2}, {x, level + radius}});
}

} // namespace

Router::Router(const Problem& problem, const LayeredGraph& graph)
    : m_problem(problem), m_graph(graph), m_middles(graph.vertexCount(), 0)
{
}

void Router::addBand(const BandCut& cut, std::span<const double> middles, Patch& patch)
{
    if (const auto entering = m_graph.segmentsInto(cut.rows.first); cut.startsAtWaist && !entering.empty()) {
        m_waistX = m_middles[entering.front().from] + entering.front().offset;
    }
    for (std::size_t i = 0; i < middles.size(); ++i) {
        m_middles[VertexId(m_graph.firstVertex(cut.rows.first) + i)] = m_waistX + middles[i];
    }
    for (std::uint32_t row = cut.rows.first; row < cut.rows.end; ++row) {
        addRow(row, patch);
    }
}

void Router::addRow(std::uint32_t row, Patch& patch)
{
    findRails(row);
    const double top = m_rows.empty() ? 0 : m_rows.back().bottom + gapAbove(row);
    m_rows.push_back({top, top});
    const bool isTransposed = m_problem.direction == Direction::LeftToRight;
    for (const VertexId vertex : m_graph.verticesOf(row)) {
        const BoxId box = m_graph[vertex].box;
        if (!box) {
            continue;
        }
        const double left = m_middles[vertex] - m_graph[vertex].width / 2;
        const double right = left + m_graph[vertex].width;
        const double bottom = top + depthOf(m_problem, box);
        m_rows.back().bottom = std::max(m_rows.back().bottom, bottom);
        patch.boxes.push_back({box, isTransposed ? Rect{top, left, bottom, right} : Rect{left, top, right, bottom}});

        spreadArrivals(vertex);
        for (const Arrival& arrival : m_arrivals) {
            Route& route = patch.routes.emplace_back(routeOf(arrival, vertex));
            if (isTransposed) {
                for (Point& point : route.points) {
                    std::swap(point.x, point.y);
                }
            }
        }
    }
}

void Router::findRails(std::uint32_t row)
{
    m_rails.clear();
    for (const Segment& segment : m_graph.segmentsInto(row)) {
        if (segment.fansOut) {
            m_rails.try_emplace({segment.from, segment.offset}, m_rails.size());
        }
    }
    for (const Segment& segment : m_graph.segmentsInto(row)) {
        if (segment.fansIn) {
            m_rails.try_emplace({segment.to, 0}, m_rails.size());
        }
    }
}

std::optional<double> Router::railOf(const Link& link, VertexId from, VertexId to) const
{
    auto rail = m_rails.find({to, 0});
    if (rail == m_rails.end()) {
        rail = m_rails.find({from, m_graph[from].box ? exitOffsetOf(m_problem, link) : 0});
    }
    if (rail == m_rails.end()) {
        return std::nullopt;
    }
    return m_rows[m_rows.size() - 2].bottom + railMargin + railPitch * static_cast<double>(rail->second);
}

/// Curves that go far sideways, or of which there are many, need more height to stay apart.
double Router::gapAbove(std::uint32_t row) const
{
    double furthest = 0;
    double total = 0;
    for (const Segment& segment : m_graph.segmentsInto(row)) {
        if (segment.fansIn || segment.fansOut) {
            continue;
        }
        const bool goesStraight = m_graph[segment.from].isWide && m_graph[segment.to].isWide;
        const double sideways =
            std::abs(m_middles[segment.from] + (goesStraight ? 0 : segment.offset) - m_middles[segment.to]);
        furthest = std::max(furthest, sideways);
        total += sideways;
    }
    const double forCurves = curveRoom + 2 * std::sqrt(furthest) + std::sqrt(total) / 2;
    const double forRails = m_rails.empty() ? 0 : 2 * railMargin + railPitch * static_cast<double>(m_rails.size() - 1);
    return std::max(std::round(std::clamp(forCurves, narrowestGap, widestGap)), forRails);
}

/// Lines up the links into a box in the order in which they come. One that comes from straight above stays straight.
void Router::spreadArrivals(VertexId vertex)
{
    const BoxId box = m_graph[vertex].box;
    const double middle = m_middles[vertex];
    m_arrivals.clear();
    for (const LinkId link : m_graph.linksInto(box)) {
        m_arrivals.push_back({link, leavingX(m_problem.links[link], m_graph.lastVertexOf(link)), middle});
    }
    std::ranges::sort(m_arrivals, {}, [](const Arrival& arrival) { return std::pair(arrival.fromX, arrival.link); });
    if (m_arrivals.empty() || m_rails.contains({vertex, 0})) {
        return;
    }

    const double entrySpan = m_problem.boxes[box].entrySpan;
    const double span = entrySpan > 0 ? std::min(entrySpan, m_graph[vertex].width) : m_graph[vertex].width;
    const double reach = std::max(span / 2 - cornerRoom, span / 4);
    if (m_arrivals.size() == 1 && !m_problem.boxes[box].isWide) {
        Arrival& only = m_arrivals.front();
        only.toX = std::abs(only.fromX - middle) < std::min(slightestBend, reach) ? only.fromX : middle;
        return;
    }

    const auto last = static_cast<double>(m_arrivals.size() - 1);
    if (m_problem.boxes[box].isWide && last * entryPitch <= 2 * reach) {
        double least = middle - reach;
        for (std::size_t i = 0; i < m_arrivals.size(); ++i) {
            const double most = middle + reach - (last - static_cast<double>(i)) * entryPitch;
            m_arrivals[i].toX = std::max(least, std::min(m_arrivals[i].fromX, most));
            least = m_arrivals[i].toX + entryPitch;
        }
        return;
    }
    const auto pitchAround = [&](double index) { return std::min(entryPitch, reach / std::max(index, last - index)); };
    const auto isUpright = [&](const Arrival& arrival) { return std::abs(arrival.fromX - middle) < roundingError; };
    double central = last / 2;
    if (std::ranges::count_if(m_arrivals, isUpright) == 1) {
        const auto upright = std::ranges::find_if(m_arrivals, isUpright) - m_arrivals.begin();
        if (pitchAround(static_cast<double>(upright)) >= tightestEntryPitch) {
            central = static_cast<double>(upright);
        }
    }
    for (std::size_t i = 0; i < m_arrivals.size(); ++i) {
        m_arrivals[i].toX = middle + (static_cast<double>(i) - central) * pitchAround(central);
    }
}

Route Router::routeOf(const Arrival& arrival, VertexId reader)
{
    const Link& link = m_problem.links[arrival.link];
    m_trail.assign(1, arrival.toX);
    for (VertexId vertex = m_graph.lastVertexOf(arrival.link); vertex; vertex = m_graph[vertex].above) {
        m_trail.push_back(leavingX(link, vertex));
    }

    const std::optional<double> rail = railOf(link, m_graph.lastVertexOf(arrival.link), reader);
    std::uint32_t row = m_problem.ranking.ranks[link.from];
    Route route{arrival.link, {{m_trail.back(), m_rows[row].top + depthOf(m_problem, link.from)}}};
    for (auto x = m_trail.rbegin() + 1; x != m_trail.rend(); ++x, ++row) {
        if (std::abs(*x - route.points.back().x) <= roundingError) {
            continue;
        }
        if (rail && x + 1 == m_trail.rend()) {
            railTo(route.points, *rail, *x);
        } else {
            lineTo(route.points, m_rows[row].bottom);
            curveTo(route.points, {*x, m_rows[row + 1].top - arrowRoom});
        }
    }
    lineTo(route.points, m_rows[row].top);
    return route;
}

double Router::leavingX(const Link& link, VertexId vertex) const
{
    return m_middles[vertex] + (m_graph[vertex].box ? exitOffsetOf(m_problem, link) : 0);
}

} // namespace shears::layout
