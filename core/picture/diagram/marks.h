#pragma once

#include "core/analysis/structure/contents.h"
#include "core/picture/diagram/diagram.h"

namespace shears::diagram {

/// What a value is to the cut. An input is still needed if a feed was to replace it, or if only post-processing reads
/// it.
enum class Role : std::uint8_t { None, StillNeeded, Frozen, Feed, Target, FeedAndTarget, Preview };

/// How a cut shows on any diagram of its model. Without a plan, nothing is marked.
class Marks {
public:
    Marks() = default;
    /// `request` says what is pinned; `previewed` are targets of the plan that are not.
    Marks(const Document& document, const Folds& folds, std::shared_ptr<const Plan> plan, const Request& request,
          std::span<const ValueId> previewed = {});

    bool isRemoved(OpId op) const { return m_plan && !m_plan->keeps(op); }
    bool isRemoved(ValueId value) const { return m_plan && !m_plan->isNeeded[value]; }
    bool isRemoved(const Node& node) const;
    bool isRemoved(const Node& node, const Pill& pill) const;
    bool isRemoved(const Diagram& diagram, LinkId link) const;

    Role roleOf(ValueId value) const;
    /// Gives the most telling role among the values that a closed fold hides.
    Role roleOf(FoldId fold) const { return m_foldRoles.contains(fold) ? m_foldRoles[fold] : Role::None; }
    const std::unordered_map<ValueId, Role>& roles() const { return m_roles; }

    /// Counts the kept ops as they are counted for people. There is no count if nothing is cut.
    std::optional<std::size_t> keptIn(FoldId fold) const;
    std::optional<std::size_t> keptIn(BlockId block) const;

private:
    bool isRemoved(const Pill& pill) const;

    std::shared_ptr<const Plan> m_plan;
    std::unordered_map<ValueId, Role> m_roles;
    OpCounts m_kept;
    Table<FoldId, Role> m_foldRoles;
};

} // namespace shears::diagram
