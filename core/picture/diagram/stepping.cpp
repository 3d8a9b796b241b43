#include "core/picture/diagram/stepping.h"

#include <cmath>

namespace shears::diagram {
namespace {

class Stepper {
public:
    Stepper(const Picture& picture, NodeId node, const Item& item)
        : m_picture(picture),
          m_diagram(picture.diagram()),
          m_id(node),
          m_node(m_diagram.nodes[node]),
          m_pill(static_cast<std::size_t>(std::ranges::find(m_node.pills, item.value(), &Pill::value) -
                                          m_node.pills.begin()))
    {
    }

    Item back() const
    {
        if (isOnPill() && m_node.hasCard()) {
            return m_diagram.itemOf(m_id);
        }
        const LinkId link = straightest(m_diagram.linksIn[m_id], &layout::Link::from, false);
        return link ? itemOfPill(m_diagram.problem.links[link].from, m_diagram.pillOf(link)) : Item();
    }

    Item on() const
    {
        if (!isOnPill() && !m_node.pills.empty() && m_node.pills.front().bundle.empty()) {
            return m_node.pills.front().value;
        }
        const LinkId link = straightest(m_diagram.linksOut[m_id], &layout::Link::to, isOnPill());
        return link ? m_diagram.itemOf(m_diagram.problem.links[link].to) : Item();
    }

    Item aside(int side) const
    {
        const std::size_t sibling = m_pill + static_cast<std::size_t>(side);
        if (isOnPill() && sibling < m_node.pills.size()) {
            return m_node.pills[sibling].value;
        }
        const Table<NodeId, std::uint32_t>& ranks = m_diagram.problem.ranking.ranks;
        NodeId nearest;
        for (const NodeId other : ranks.ids()) {
            if (ranks[other] == ranks[m_id] && m_picture.isPlaced(other) && side * offsetOf(other) > 0 &&
                (!nearest || side * offsetOf(other) < side * offsetOf(nearest))) {
                nearest = other;
            }
        }
        if (!nearest) {
            return {};
        }
        const std::vector<Pill>& pills = m_diagram.nodes[nearest].pills;
        return isOnPill() && !pills.empty() ? itemOfPill(nearest, side > 0 ? pills.front() : pills.back())
                                            : m_diagram.itemOf(nearest);
    }

private:
    bool isOnPill() const { return m_pill < m_node.pills.size(); }

    Item itemOfPill(NodeId node, const Pill& pill) const
    {
        return pill.bundle.empty() ? Item(pill.value) : m_diagram.itemOf(node);
    }

    /// The offset is measured across the flow.
    double offsetOf(NodeId other) const
    {
        const Point own = m_picture.rectOf(m_id).centre();
        const Point theirs = m_picture.rectOf(other).centre();
        return m_diagram.problem.direction == layout::Direction::TopDown ? theirs.x - own.x : theirs.y - own.y;
    }

    /// Finds the link whose other end is fewest rows away, and of those the least to the side.
    LinkId straightest(std::span<const LinkId> links, NodeId layout::Link::* end, bool ofThisPill) const
    {
        const Table<NodeId, std::uint32_t>& ranks = m_diagram.problem.ranking.ranks;
        LinkId best;
        std::pair<double, double> least;
        for (const LinkId id : links) {
            const layout::Link& link = m_diagram.problem.links[id];
            if ((ofThisPill && link.exit != m_pill) || !m_picture.isPlaced(link.*end)) {
                continue;
            }
            const std::pair distance(std::abs(static_cast<double>(ranks[link.*end]) - ranks[m_id]),
                                     std::abs(offsetOf(link.*end)));
            if (!best || distance < least) {
                best = id;
                least = distance;
            }
        }
        return best;
    }

    const Picture& m_picture;
    const Diagram& m_diagram;
    NodeId m_id;
    const Node& m_node;
    std::size_t m_pill;
};

} // namespace

Item stepFrom(const Picture& picture, const Item& item, Move move)
{
    const NodeId node = picture.diagram().nodeOf(item);
    if (!picture.isPlaced(node)) {
        return {};
    }
    const Stepper stepper(picture, node, item);
    if (move == Move::Back || move == Move::On) {
        return move == Move::Back ? stepper.back() : stepper.on();
    }
    return stepper.aside(move == Move::Before ? -1 : 1);
}

} // namespace shears::diagram
