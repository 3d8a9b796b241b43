#include "core/picture/diagram/finishing.h"

#include "core/base/text.h"
#include "core/picture/layout/ranking.h"

#include <algorithm>
#include <cmath>

namespace shears::diagram {
namespace {

/// Puts one row in place of the end of a long list.
void shorten(std::vector<Row>& rows)
{
    constexpr std::size_t mostRows = 6;
    if (rows.size() <= mostRows) {
        return;
    }
    Row more{.kind = Row::Kind::More, .label = say("and {} more", withThousands(rows.size() - mostRows + 1))};
    for (const Row& row : std::span(rows).subspan(mostRows - 1)) {
        more.values.insert(more.values.end(), row.values.begin(), row.values.end());
    }
    rows.resize(mostRows - 1);
    rows.push_back(std::move(more));
}

/// What a block takes from outside stands at its top.
void raiseCaptures(Diagram& diagram)
{
    constexpr std::uint32_t longestDrawn = 64;
    layout::Ranking& ranking = diagram.problem.ranking;
    for (const LinkId id : diagram.problem.links.ids()) {
        const layout::Link& link = diagram.problem.links[id];
        const Node::Kind kind = diagram.nodes[link.from].kind;
        if (kind == Node::Kind::Capture || kind == Node::Kind::Argument) {
            ranking.ranks[link.from] = 0;
            ranking.isStub[id] = ranking.isStub[id] || ranking.ranks[link.to] > longestDrawn;
        }
    }
}

/// Links that turn out too long become marks on pills and rows of cards.
void markStubs(Diagram& diagram)
{
    layout::Ranking& ranking = diagram.problem.ranking;
    for (const LinkId id : diagram.problem.links.ids()) {
        const layout::Link& link = diagram.problem.links[id];
        // Only a card has room for the far end of a stub.
        const bool canBeDrawn = ranking.ranks[link.from] < ranking.ranks[link.to];
        ranking.isStub[id] = ranking.isStub[id] && (diagram.nodes[link.to].hasCard() || !canBeDrawn);
        if (ranking.isStub[id]) {
            Pill& pill = diagram.nodes[link.from].pills[link.exit];
            ++pill.stubCount;
            const std::string label = pill.bundle.empty() ? "" : counted(pill.bundle.size(), "variable");
            diagram.nodes[link.to].rows.push_back({Row::Kind::Stub, label, {pill.value}});
        }
    }
}

/// Gives a fold with many results one pill for all, and each such pill one link to each reader.
void bundlePills(Diagram& diagram)
{
    constexpr std::size_t mostFoldPills = 4;
    for (Node& node : diagram.nodes) {
        if (node.kind == Node::Kind::Fold && node.pills.size() > mostFoldPills) {
            std::ranges::transform(node.pills, std::back_inserter(node.pills.front().bundle), &Pill::value);
            node.pills.resize(1);
        }
    }
    Table<LinkId, layout::Link> links;
    Table<NodeId, NodeId> lastReader(diagram.nodes.size());
    for (const layout::Link& link : diagram.problem.links) {
        if (diagram.nodes[link.from].pills.front().bundle.empty()) {
            links.add(link);
        } else if (std::exchange(lastReader[link.from], link.to) != link.to) {
            links.add({link.from, link.to, 0});
        }
    }
    diagram.problem.links = std::move(links);
}

/// Gives each card its heat, and a row with the amount. A fold has the time of all its ops, and the size of its
/// largest.
void addOverlay(Diagram& diagram)
{
    const Findings& findings = diagram.findings;
    if (findings.overlay == Overlay::None || diagram.nodes.empty()) {
        return;
    }
    const bool isTime = findings.overlay == Overlay::Time;
    Table<NodeId, double> amounts(diagram.nodes.size(), 0);
    for (const OpId op : diagram.program().blocks[diagram.block].ops) {
        if (const NodeId node = diagram.opNodes[op]) {
            const double own = (*findings.amounts)[op];
            amounts[node] = isTime ? amounts[node] + own : std::max(amounts[node], own);
        }
    }
    const double most = std::ranges::max(amounts);
    for (const NodeId id : diagram.nodes.ids()) {
        if (Node& node = diagram.nodes[id]; node.hasCard()) {
            // The heat follows the square root, since a few ops usually take most.
            node.heat = most > 0 ? static_cast<float>(std::sqrt(amounts[id] / most)) : 0;
            node.rows.push_back({Row::Kind::Amount, isTime ? durationText(amounts[id])
                                                           : byteSize(static_cast<std::uint64_t>(amounts[id]))});
        }
    }
}

} // namespace

void finish(Diagram& diagram)
{
    bundlePills(diagram);
    diagram.problem.ranking = layout::rankBoxes(diagram.nodes.size(), diagram.problem.links);
    raiseCaptures(diagram);
    markStubs(diagram);
    for (Node& node : diagram.nodes) {
        shorten(node.rows);
        if (node.op) {
            for (const BlockId block : diagram.program().ops[node.op].blocks) {
                node.rows.push_back({.kind = Row::Kind::Block, .block = block});
            }
        }
    }
    addOverlay(diagram);
}

} // namespace shears::diagram
