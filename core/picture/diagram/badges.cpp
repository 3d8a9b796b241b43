#include "core/picture/diagram/badges.h"

namespace shears::diagram {
namespace {

void addMarks(const Diagram& diagram, const Badges& badges, Table<NodeId, NodeBadges::Mark>& marks)
{
    const Program& program = diagram.program();
    Table<BlockId, NodeId> blockNodes(program.blocks.size());
    for (const NodeId node : diagram.nodes.ids()) {
        if (const BlockId block = diagram.nodes[node].block) {
            blockNodes[block] = node;
        }
    }
    for (const auto& [op, badge] : badges.ops) {
        const OpId shown = diagram.block ? program.enclosingOp(op, diagram.block) : OpId();
        if (const NodeId node = diagram.block ? diagram.nodeOf(shown) : blockNodes[program.ops[op].block]) {
            NodeBadges::Mark& mark = marks[node];
            mark = badge > mark.badge ? NodeBadges::Mark{badge, 0} : mark;
            mark.count += badge == mark.badge ? 1 : 0;
        }
    }
}

Table<NodeId, std::uint32_t> tintsOn(const Diagram& diagram, const Table<OpId, std::uint32_t>& tints)
{
    const Program& program = diagram.program();
    Table<NodeId, std::uint32_t> onNodes(diagram.nodes.size(), 0);
    Table<NodeId, bool> isMixed(diagram.nodes.size(), false);
    for (const OpId op : program.blocks[diagram.block].ops) {
        const NodeId node = diagram.nodeOf(op);
        const OpId outermost = program.enclosingOp(op, topBlock);
        const std::uint32_t tint = outermost ? tints[outermost] : 0;
        // A constant that is a row says nothing of its card.
        if (node && tint > 0 && (diagram.nodes[node].op == op || diagram.nodes[node].fold)) {
            isMixed[node] = isMixed[node] || (onNodes[node] > 0 && onNodes[node] != tint);
            onNodes[node] = isMixed[node] ? 0 : tint;
        }
    }
    return onNodes;
}

} // namespace

NodeBadges badgesOn(const Diagram& diagram, const BadgeLayers& layers)
{
    NodeBadges all{Table<NodeId, NodeBadges::Mark>(layers.empty() ? 0 : diagram.nodes.size())};
    for (const auto& layer : layers) {
        addMarks(diagram, *layer.second, all.marks);
        if (diagram.block && !layer.second->tints.empty()) {
            all.tints = tintsOn(diagram, layer.second->tints);
        }
    }
    return all;
}

} // namespace shears::diagram
