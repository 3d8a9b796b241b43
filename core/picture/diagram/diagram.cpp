#include "core/picture/diagram/diagram.h"

#include "core/picture/layout/ranking.h"

namespace shears::diagram {

NodeId Diagram::nodeOf(const Item& item) const
{
    if (const OpId op = item.op(); opNodes.contains(op)) {
        return opNodes[op];
    }
    if (const ValueId value = item.value(); valueNodes.contains(value)) {
        return valueNodes[value];
    }
    return foldNodes.contains(item.fold()) ? foldNodes[item.fold()] : NodeId();
}

Item Diagram::itemOf(NodeId id) const
{
    const Node& node = nodes[id];
    if (node.kind == Node::Kind::Op) {
        return node.op;
    }
    if (node.kind == Node::Kind::Fold) {
        return node.fold;
    }
    return node.kind == Node::Kind::Block ? Item() : Item(node.pills.front().value);
}

Diagram diagramOfBlocks(std::shared_ptr<const Document> document, const Plan* onlyKept, BlockId around)
{
    Diagram diagram{.document = std::move(document)};
    const Program& program = diagram.program();
    const auto add = [&diagram](BlockId block) {
        diagram.holders.add({});
        return diagram.nodes.add({.kind = Node::Kind::Block, .block = block, .rows = {{.kind = Row::Kind::Count}}});
    };
    for (const BlockId block : program.blocks.ids()) {
        if (!program.blocks[block].owner && (onlyKept == nullptr || block == topBlock)) {
            add(block);
        }
    }
    Table<BlockId, bool> isOpen(program.blocks.size(), !around);
    for (BlockId block = around; block;) {
        isOpen[block] = true;
        block = program.blocks[block].owner ? program.ops[program.blocks[block].owner].block : BlockId();
    }
    // Nodes are added behind this one as it goes, which puts each block after its owner's.
    for (NodeId outer(0); diagram.nodes.contains(outer); outer = NodeId(outer.get() + 1)) {
        for (const OpId op : program.blocks[diagram.nodes[outer].block].ops) {
            for (const BlockId inner : program.ops[op].blocks) {
                if (isOpen[program.ops[op].block] && program.blocks[inner].owner == op &&
                    (onlyKept == nullptr || onlyKept->keeps(op))) {
                    diagram.problem.links.add({outer, add(inner)});
                }
            }
        }
    }
    diagram.problem.ranking = layout::rankBoxes(diagram.nodes.size(), diagram.problem.links);
    return diagram;
}

} // namespace shears::diagram
