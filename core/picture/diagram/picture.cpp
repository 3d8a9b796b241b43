#include "core/picture/diagram/picture.h"

#include <chrono>
#include <cmath>

namespace shears::diagram {
namespace {

Rect boundsOf(const std::vector<Point>& points)
{
    Rect bounds{points.front().x, points.front().y, points.front().x, points.front().y};
    for (const Point& point : points) {
        bounds = bounds.united({point.x, point.y, point.x, point.y});
    }
    return bounds;
}

double distanceToSegment(Point point, Point a, Point b)
{
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double length = dx * dx + dy * dy;
    const double along = length == 0 ? 0 : std::clamp(((point.x - a.x) * dx + (point.y - a.y) * dy) / length, 0.0, 1.0);
    return std::hypot(point.x - a.x - along * dx, point.y - a.y - along * dy);
}

double distanceToRoute(Point point, const std::vector<Point>& points)
{
    constexpr int steps = 12;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i + 3 < points.size(); i += 3) {
        Point last = points[i];
        for (int step = 1; step <= steps; ++step) {
            const double t = static_cast<double>(step) / steps;
            const std::array weights{std::pow(1 - t, 3), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t};
            Point next;
            for (std::size_t k = 0; k < weights.size(); ++k) {
                next = {next.x + weights[k] * points[i + k].x, next.y + weights[k] * points[i + k].y};
            }
            nearest = std::min(nearest, distanceToSegment(point, std::exchange(last, next), next));
        }
    }
    return nearest;
}

} // namespace

Chunk::Chunk(layout::Patch finished) : patch(std::move(finished))
{
    boxes = layout::SpatialIndex(collect(patch.boxes, &layout::PlacedBox::rect));
    routes =
        layout::SpatialIndex(collect(patch.routes, [](const layout::Route& route) { return boundsOf(route.points); }));
    bounds = patch.routes.empty() ? boxes.bounds() : boxes.bounds().united(routes.bounds());
}

Picture::Picture(std::shared_ptr<const Diagram> diagram, const Fonts& fonts)
    : m_diagram(std::move(diagram)), m_fonts(fonts), m_rects(m_diagram->nodes.size())
{
}

void Picture::add(std::shared_ptr<const Chunk> chunk)
{
    constexpr double frameMargin = 7;
    for (const auto& [node, rect] : chunk->patch.boxes) {
        m_rects[node] = rect;
        Rect around = rect;
        for (FoldId fold = m_diagram->holders[node]; fold; fold = m_diagram->folds->all[fold].parent) {
            if (hasFrame(*m_diagram->folds, fold, m_diagram->unfolding)) {
                around = {around.left - frameMargin, rect.top - frameMargin, around.right + frameMargin,
                          rect.bottom + frameMargin};
                Rect& frame = m_frames.try_emplace(fold, around).first->second;
                frame = frame.united(around);
            }
        }
    }
    m_bounds = m_chunks.empty() ? chunk->bounds : m_bounds.united(chunk->bounds);
    m_placedCount += chunk->patch.boxes.size();
    m_chunks.push_back(std::move(chunk));
}

std::optional<Rect> Picture::rectOf(const Item& item) const
{
    if (const auto frame = m_frames.find(item.fold()); frame != m_frames.end()) {
        return frame->second;
    }
    const NodeId id = m_diagram->nodeOf(item);
    if (!isPlaced(id)) {
        return std::nullopt;
    }
    const Node& node = m_diagram->nodes[id];
    const Point corner{m_rects[id].left, m_rects[id].top};
    if (const auto pill = std::ranges::find(node.pills, item.value(), &Pill::value); pill != node.pills.end()) {
        return pill->rect.moved(corner);
    }
    for (std::size_t i = 0; i < node.rows.size(); ++i) {
        if (std::ranges::count(node.rows[i].values, item.value()) > 0 || (item.op() && node.rows[i].op == item.op())) {
            return rowRect(node, i).moved(corner);
        }
    }
    return node.hasCard() ? node.card.moved(corner) : m_rects[id];
}

Hit Picture::hitAt(Point point, double slack) const
{
    const Rect near = Rect{point.x, point.y, point.x, point.y}.grown(slack);
    Hit hit;
    for (const auto& chunk : m_chunks) {
        chunk->boxes.forEach(near, [&](std::uint32_t index) {
            const auto& [node, rect] = chunk->patch.boxes[index];
            if (hit.part == Hit::Part::None) {
                hit = hitInNode(node, {point.x - rect.left, point.y - rect.top});
            }
        });
    }
    double nearest = hit.part == Hit::Part::None && m_diagram->block ? slack : -1;
    for (const auto& chunk : m_chunks) {
        chunk->routes.forEach(near, [&](std::uint32_t index) {
            const layout::Route& route = chunk->patch.routes[index];
            const double distance = nearest < 0 ? 0 : distanceToRoute(point, route.points);
            if (distance <= nearest) {
                const layout::Link& link = m_diagram->problem.links[route.link];
                nearest = distance;
                const Pill& pill = m_diagram->pillOf(route.link);
                hit = {Hit::Part::Edge, link.from, link.exit,
                       pill.bundle.empty() ? Item(pill.value) : Item(m_diagram->nodes[link.from].fold)};
            }
        });
    }
    return hit;
}

Hit Picture::hitInNode(NodeId id, Point local) const
{
    const Node& node = m_diagram->nodes[id];
    for (std::size_t i = 0; i < node.pills.size(); ++i) {
        const Pill& pill = node.pills[i];
        if (pill.rect.grown(size::dock / 2).contains(local)) {
            const bool isOnMark = pill.stubCount > 0 && stubMarkRect(pill, m_fonts).contains(local);
            return {isOnMark ? Hit::Part::StubMark : Hit::Part::Pill, id, i,
                    pill.bundle.empty() ? Item(pill.value) : Item(node.fold)};
        }
    }
    if (!node.hasCard() || !node.card.contains(local)) {
        return {};
    }
    for (std::size_t i = 0; i < node.rows.size(); ++i) {
        if (rowRect(node, i).contains(local)) {
            return hitInRow(id, i, local);
        }
    }
    return {Hit::Part::Card, id, 0, m_diagram->itemOf(id)};
}

Hit Picture::hitInRow(NodeId id, std::size_t index, Point local) const
{
    const Node& node = m_diagram->nodes[id];
    const Row& row = node.rows[index];
    if (row.kind == Row::Kind::Strip) {
        const std::vector<FoldId>& copies = m_diagram->folds->all[node.fold].children;
        const double along = (local.x - node.card.left - size::padding) / (node.card.width() - 2 * size::padding);
        const auto count = static_cast<double>(copies.size());
        const auto copy = static_cast<std::size_t>(std::clamp(along * count, 0.0, count - 1));
        const std::vector<ValueId>& handedOn = m_diagram->folds->all[copies[copy]].handedOn;
        if (!handedOn.empty()) {
            return {Hit::Part::Strip, id, copy, handedOn.front()};
        }
    }
    if (row.kind == Row::Kind::Block || row.kind == Row::Kind::Op) {
        return {Hit::Part::Row, id, index, row.op ? row.op : node.op};
    }
    return row.values.size() == 1 ? Hit{Hit::Part::Row, id, index, row.values.front()}
                                  : Hit{Hit::Part::Card, id, 0, m_diagram->itemOf(id)};
}

NodeId Picture::nearestNode(Point point) const
{
    NodeId nearest;
    double least = std::numeric_limits<double>::infinity();
    for (const auto& chunk : m_chunks) {
        for (const auto& [node, rect] : chunk->patch.boxes) {
            const double distance = std::abs(rect.centre().x - point.x) + std::abs(rect.centre().y - point.y);
            if (distance < least) {
                least = distance;
                nearest = node;
            }
        }
    }
    return nearest;
}

double Picture::areaCovered(const Rect& area) const
{
    double covered = 0;
    const auto add = [&](const Rect& part) {
        covered += std::max(0.0, std::min(part.right, area.right) - std::max(part.left, area.left)) *
                   std::max(0.0, std::min(part.bottom, area.bottom) - std::max(part.top, area.top));
    };
    for (const auto& chunk : m_chunks) {
        chunk->boxes.forEach(area, [&](std::uint32_t index) {
            const auto& [id, rect] = chunk->patch.boxes[index];
            add(m_diagram->nodes[id].card.moved({rect.left, rect.top}));
            for (const Pill& pill : m_diagram->nodes[id].pills) {
                add(pill.rect.moved({rect.left, rect.top}));
            }
        });
    }
    return covered;
}

NodeId Picture::firstNode() const
{
    if (m_chunks.empty()) {
        return {};
    }
    const auto order = [this](const layout::PlacedBox& placed) {
        // A constant's side chain may start higher than the inputs do.
        const Node& node = m_diagram->nodes[placed.box];
        const std::uint32_t handicap = node.kind == Node::Kind::Input ? 0 : (node.hasCard() ? 3 : 6);
        return std::pair(m_diagram->problem.ranking.ranks[placed.box] + handicap, placed.box);
    };
    return std::ranges::min(m_chunks.front()->patch.boxes, {}, order).box;
}

void layOutInChunks(const Diagram& diagram, const layout::BandSolver& solver, std::stop_token stop,
                    const std::function<void(std::shared_ptr<const Chunk>)>& deliver)
{
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    constexpr double screenful = 2400;
    constexpr std::size_t mostBoxes = 4096;

    layout::Patch gathered;
    // A small model is done by then, and is better framed whole.
    Clock::time_point due = Clock::now() + 20ms;
    const auto handOver = [&] {
        deliver(std::make_shared<const Chunk>(std::exchange(gathered, {})));
        due = Clock::now() + 100ms;
    };
    const auto gather = [&](layout::Patch patch) {
        std::ranges::move(patch.boxes, std::back_inserter(gathered.boxes));
        std::ranges::move(patch.routes, std::back_inserter(gathered.routes));
        if (gathered.boxes.empty()) {
            return;
        }
        const Rect& last = gathered.boxes.back().rect;
        const double reached = diagram.problem.direction == layout::Direction::TopDown ? last.top : last.left;
        if (gathered.boxes.size() >= mostBoxes || (reached > screenful && Clock::now() > due)) {
            handOver();
        }
    };
    layout::layOut(diagram.problem, solver, gather, stop);
    if (!gathered.boxes.empty() && !stop.stop_requested()) {
        handOver();
    }
}

} // namespace shears::diagram
