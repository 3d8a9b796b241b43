#include "core/picture/diagram/marks.h"

#include "core/prune/advice.h"

#include <algorithm>

namespace shears::diagram {

Marks::Marks(const Document& document, const Folds& folds, std::shared_ptr<const Plan> plan, const Request& request,
             std::span<const ValueId> previewed)
    : m_plan(std::move(plan)),
      m_kept(countOps(document.program(), folds,
                      [&](OpId op) { return m_plan->keeps(op) && document.flow().isCounted(op); })),
      m_foldRoles(folds.all.size(), Role::None)
{
    const Program& program = document.program();
    const auto isAtEnd = [&](OpId reader) {
        return program.ops[reader].block != topBlock ||
               partAround(folds, folds.innermost[reader]) == Part::PostProcessing;
    };
    for (const CutEnd& input : m_plan->inputs) {
        const std::span<const OpId> readers = document.flow().readers(input.value);
        if (!readers.empty() && std::ranges::all_of(readers, isAtEnd)) {
            m_roles[input.value] = Role::StillNeeded;
        }
    }
    for (const ValueId input : inputsAboveFeeds(program, document.flow(), *m_plan)) {
        m_roles[input] = Role::StillNeeded;
    }
    for (const auto& entry : document.edits().constants) {
        m_roles[entry.first] = Role::Frozen;
    }
    for (const Pick& feed : request.feeds) {
        m_roles[feed.value] = Role::Feed;
    }
    for (const Pick& target : request.targets) {
        Role& role = m_roles[target.value];
        role = role == Role::Feed || role == Role::FeedAndTarget ? Role::FeedAndTarget : Role::Target;
    }
    for (const ValueId value : previewed) {
        m_roles[value] = Role::Preview;
    }

    for (const auto& [value, role] : m_roles) {
        const OpId writer = program.values[value].writer;
        for (FoldId fold = writer ? folds.innermost[writer] : FoldId(); fold; fold = folds.all[fold].parent) {
            m_foldRoles[fold] = std::max(m_foldRoles[fold], role);
        }
    }
}

bool Marks::isRemoved(const Node& node) const
{
    switch (node.kind) {
    case Node::Kind::Op:
        return isRemoved(node.op);
    case Node::Kind::Fold:
        return keptIn(node.fold) == 0U;
    case Node::Kind::Block:
        return keptIn(node.block) == 0U && node.block != topBlock;
    case Node::Kind::Output:
        return m_plan && std::ranges::count(m_plan->outputs, node.pills.front().value, &CutEnd::value) == 0;
    default:
        return isRemoved(node.pills.front());
    }
}

bool Marks::isRemoved(const Node& node, const Pill& pill) const
{
    return node.hasCard() ? isRemoved(pill) : isRemoved(node);
}

bool Marks::isRemoved(const Pill& pill) const
{
    return isRemoved(pill.value) &&
           std::ranges::all_of(pill.bundle, [this](ValueId value) { return isRemoved(value); });
}

bool Marks::isRemoved(const Diagram& diagram, LinkId id) const
{
    const layout::Link& link = diagram.problem.links[id];
    return m_plan && (isRemoved(diagram.nodes[link.to]) ||
                      (diagram.block && isRemoved(diagram.nodes[link.from], diagram.pillOf(id))));
}

Role Marks::roleOf(ValueId value) const
{
    const auto role = m_roles.find(value);
    return role == m_roles.end() ? Role::None : role->second;
}

std::optional<std::size_t> Marks::keptIn(FoldId fold) const
{
    return m_plan ? std::optional(m_kept.inFolds[fold]) : std::nullopt;
}

std::optional<std::size_t> Marks::keptIn(BlockId block) const
{
    return m_plan ? std::optional(m_kept.inBlocks[block]) : std::nullopt;
}

} // namespace shears::diagram
