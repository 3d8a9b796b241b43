#include "core/picture/diagram/diagram.h"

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

bool opensFolded(const Program& program)
{
    constexpr std::size_t mostUnfolded = 500;
    return countedOps(program) > mostUnfolded;
}

bool isWorthACard(const Fold& fold)
{
    constexpr std::size_t fewestHidden = 4;
    return fold.kind != Fold::Kind::Copy || fold.opCount >= fewestHidden;
}

Table<FoldId, bool> closedFolds(const Folds& folds)
{
    Table<FoldId, bool> isClosed;
    for (const Fold& fold : folds.all) {
        isClosed.add(isWorthACard(fold));
    }
    return isClosed;
}

} // namespace shears::diagram
