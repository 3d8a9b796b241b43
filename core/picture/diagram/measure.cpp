#include "core/picture/diagram/measure.h"

#include "core/base/group_by.h"
#include "core/base/text.h"
#include "core/picture/diagram/labels.h"

#include <algorithm>
#include <cmath>

namespace shears::diagram {
namespace {

constexpr std::size_t largeDiagram = 20'000;

/// Lengths are even, so that what is centred still falls on whole pixels.
double evenUp(double length)
{
    return 2 * std::ceil(length / 2);
}

double widthOf(const Label& label, const FontWidths& text, const FontWidths& detail)
{
    return text.of(label.text) + (label.detail.empty() ? 0 : size::gap + detail.of(label.detail));
}

double rowWidth(const Diagram& diagram, const Node& node, const Row& row, const Fonts& fonts)
{
    if ((row.kind == Row::Kind::Constant || row.kind == Row::Kind::Op) && diagram.nodes.size() > largeDiagram) {
        // Decoding every constant would hold up the first picture; a long one is cut short when it is painted.
        return fonts.row.of(row.label) + fonts.row.of("  [0, 0, 00, 00]");
    }
    Label label = labelOf(diagram, node, row, Marks());
    if (row.kind == Row::Kind::Count || row.kind == Row::Kind::Block) {
        // Leave room for "12 of" before the total, since nothing may move when the cut changes.
        label.detail = say("{0} of {1}", label.detail.substr(0, label.detail.find(' ')), label.detail);
    }
    return widthOf(label, fonts.row, fonts.row) + (row.op ? size::dot : 0);
}

double stubMarkWidth(const Pill& pill, const Fonts& fonts)
{
    return pill.stubCount == 0 ? 0 : size::stubMark + fonts.row.of(withThousands(pill.stubCount));
}

constexpr double betweenPills = 6;

double widthOfPills(const Node& node)
{
    double width = -betweenPills;
    for (const Pill& pill : node.pills) {
        width += pill.rect.width() + betweenPills;
    }
    return width;
}

bool isPart(const Diagram& diagram, const Node& node)
{
    return node.kind == Node::Kind::Fold && diagram.folds->all[node.fold].kind == Fold::Kind::Part;
}

/// Parts that stand below one another get one width, which also holds their pills unless those are very wide.
void alignParts(Diagram& diagram)
{
    constexpr double widest = 470;
    const auto isStacked = [&](const Node& node) {
        return isPart(diagram, node) &&
               (!diagram.folds->all[node.fold].parent || diagram.folds->all[node.fold].part != Part::Head);
    };
    constexpr double narrowest = 340;
    double width = narrowest;
    for (const Node& node : diagram.nodes) {
        if (isStacked(node)) {
            width = std::max({width, node.card.width(), std::min(widthOfPills(node), widest)});
        }
    }
    for (Node& node : diagram.nodes) {
        node.card.right = isStacked(node) ? width : node.card.right;
    }
}

double noteWidth(const Diagram& diagram, const Node& node, const Fonts& fonts)
{
    const bool isGuessed = node.kind == Node::Kind::Op && diagram.nodes.size() > largeDiagram;
    const std::string note = isGuessed ? "3x3, stride 2" : noteOn(diagram, node);
    return note.empty() ? 0 : 2 * size::gap + fonts.row.of(note);
}

void measureCard(const Diagram& diagram, Node& node, const Fonts& fonts)
{
    constexpr double roomForWork = 2;
    constexpr double narrowestOp = 64;
    constexpr double narrowestFold = 180;
    constexpr double narrowestPart = 260;
    const bool isFold = node.kind == Node::Kind::Fold;
    double width =
        std::max(fonts.title.of(titleOf(diagram, node)) + noteWidth(diagram, node, fonts) + (isFold ? size::sign : 0),
                 isPart(diagram, node) ? narrowestPart
                 : isFold              ? narrowestFold
                                       : narrowestOp);
    for (const Row& row : node.rows) {
        width = std::max(width, rowWidth(diagram, node, row, fonts));
    }
    const double rows = node.rows.empty() ? 0 : size::row * static_cast<double>(node.rows.size()) + 2 * size::rowMargin;
    node.card = {0, 0, evenUp(width + 2 * size::padding), size::header + rows + (node.work > 0 ? roomForWork : 0)};
}

/// The pills stand side by side under the card, and edges leave from their bottoms.
layout::Box arrangeTopDown(Node& node)
{
    double pillsWidth = widthOfPills(node);
    layout::Box box{.width = std::max(node.card.width(), pillsWidth), .height = node.card.height()};
    if (node.hasCard() && node.pills.size() == 1) {
        // One width makes the two read as one thing.
        node.card.right = node.pills.front().rect.right = pillsWidth = box.width;
    }
    node.card = node.card.moved({(box.width - node.card.width()) / 2, 0});
    box.entrySpan = node.card.width();

    const double top = node.hasCard() ? box.height + size::dock : 0;
    double left = (box.width - pillsWidth) / 2;
    for (Pill& pill : node.pills) {
        pill.rect = pill.rect.moved({left, top});
        left = pill.rect.right + betweenPills;
        box.exits.push_back(pill.rect.centre().x);
        box.height = pill.rect.bottom;
    }
    return box;
}

/// The pills are stacked to the right of the card, and edges leave from their right ends.
layout::Box arrangeLeftToRight(Node& node)
{
    constexpr double between = 4;
    const double left = node.hasCard() && !node.pills.empty() ? node.card.width() + size::dock : 0;
    const double pillsHeight = static_cast<double>(node.pills.size()) * (size::pill + between) - between;
    layout::Box box{.width = node.card.width(), .height = evenUp(std::max(node.card.height(), pillsHeight))};
    for (const Pill& pill : node.pills) {
        box.width = std::max(box.width, left + pill.rect.width());
    }
    node.card = node.card.moved({0, std::floor((box.height - node.card.height()) / 2)});
    box.entrySpan = node.card.height();

    double top = (box.height - pillsHeight) / 2;
    for (Pill& pill : node.pills) {
        pill.rect = {left, top, box.width, top + size::pill};
        top = pill.rect.bottom + between;
        box.exits.push_back(pill.rect.centre().y);
    }
    return box;
}

} // namespace

double FontWidths::of(std::string_view utf8) const
{
    double width = 0;
    for (const char c : utf8) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < ascii.size()) {
            width += ascii[byte];
        } else if (byte >= 0xc0) {
            width += byte < 0xe0 ? narrow : wide;
        }
    }
    return width;
}

void measure(Diagram& diagram, const Fonts& fonts)
{
    layout::Problem& problem = diagram.problem;
    problem.boxes.reserve(diagram.nodes.size());
    for (Node& node : diagram.nodes) {
        if (node.hasCard()) {
            measureCard(diagram, node, fonts);
        }
        for (Pill& pill : node.pills) {
            const double text = widthOf(labelOf(diagram, node, pill), fonts.pill, fonts.row);
            const double extras = (node.hasCard() && !pill.isOutput ? 0 : size::sign) + stubMarkWidth(pill, fonts);
            pill.rect = {0, 0, evenUp(text + extras + 2 * size::padding), size::pill};
        }
    }
    const bool isTopDown = problem.direction == layout::Direction::TopDown;
    if (isTopDown) {
        alignParts(diagram);
    }
    for (Node& node : diagram.nodes) {
        layout::Box box = isTopDown ? arrangeTopDown(node) : arrangeLeftToRight(node);
        box.isWide = isTopDown && isPart(diagram, node);
        problem.boxes.add(std::move(box));
    }

    const Table<LinkId, layout::Link>& links = problem.links;
    diagram.linksIn = groupBy(diagram.nodes.size(), links.ids(), [&](LinkId link) { return links[link].to; });
    diagram.linksOut = groupBy(diagram.nodes.size(), links.ids(), [&](LinkId link) { return links[link].from; });
}

Rect rowRect(const Node& node, std::size_t row)
{
    const double top = node.card.top + size::header + size::rowMargin + size::row * static_cast<double>(row);
    return {node.card.left, top, node.card.right, top + size::row};
}

Rect stubMarkRect(const Pill& pill, const Fonts& fonts)
{
    return {pill.rect.right - stubMarkWidth(pill, fonts) - size::padding / 2, pill.rect.top, pill.rect.right,
            pill.rect.bottom};
}

} // namespace shears::diagram
