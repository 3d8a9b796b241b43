#include "core/picture/diagram/finishing.h"

#include "core/analysis/structure/contents.h"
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

/// A fold gets its pills as its readers ask for them, but they read better in the order in which they are computed.
void sortPills(Diagram& diagram)
{
    // Outputs keep the order of the model.
    const auto isSorted = [](const Node& node) {
        return node.kind == Node::Kind::Fold &&
               std::ranges::find(node.pills, false, &Pill::isOutput) != node.pills.end();
    };
    std::vector<ValueId> carried =
        collect(diagram.problem.links.ids(), [&](LinkId link) { return diagram.pillOf(link).value; });
    for (Node& node : diagram.nodes) {
        if (isSorted(node)) {
            std::ranges::sort(node.pills, {}, &Pill::value);
        }
    }
    for (const LinkId id : diagram.problem.links.ids()) {
        layout::Link& link = diagram.problem.links[id];
        if (const Node& node = diagram.nodes[link.from]; isSorted(node)) {
            link.exit = static_cast<std::uint32_t>(
                std::ranges::lower_bound(node.pills, carried[id.get()], {}, &Pill::value) - node.pills.begin());
        }
    }
}

/// Each part gets rows of its own, so that its region does not run into the next.
Table<NodeId, std::uint8_t> tiersOf(const Diagram& diagram)
{
    Table<NodeId, std::uint8_t> tiers;
    tiers.reserve(diagram.nodes.size());
    for (const NodeId node : diagram.nodes.ids()) {
        const Part part =
            partAround(*diagram.folds, diagram.nodes[node].fold ? diagram.nodes[node].fold : diagram.holders[node]);
        tiers.add(static_cast<std::uint8_t>(part == Part::Forward ? Part::PreProcessing : part));
    }
    return tiers;
}

/// Gives a fold with many results one pill for all, and each such pill one link to each reader.
void bundlePills(Diagram& diagram)
{
    constexpr std::size_t mostFoldPills = 5;
    for (Node& node : diagram.nodes) {
        if (node.kind == Node::Kind::Fold && node.pills.size() > mostFoldPills) {
            std::ranges::transform(node.pills, std::back_inserter(node.pills.front().bundle), &Pill::value);
            node.pills.front().isOutput = std::ranges::all_of(node.pills, &Pill::isOutput);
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
    sortPills(diagram);
    bundlePills(diagram);
    diagram.problem.ranking = layout::rankBoxes(diagram.nodes.size(), diagram.problem.links, tiersOf(diagram));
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
