#pragma once

#include "core/prune/plan.h"

namespace shears {

/// Declares the variables of a pruned program as its ops ask for them. This one gives each new value a variable of its
/// own; a format that writes names again overrides that.
class VariableMap {
public:
    /// `blocks` gives each kept block's new index.
    VariableMap(const Program& original, const Plan& plan, const Table<BlockId, BlockId>& blocks, Program& pruned);
    virtual ~VariableMap() = default;

    /// Where an op finds `value`, which the original spelt as `spelling`.
    virtual VariableId forReading(ValueId value, VariableId spelling);
    /// Where an op puts the value.
    virtual VariableId forWriting(const Output& output);
    VariableId forInput(const CutEnd& input);
    /// The variable as it is.
    VariableId unchanged(VariableId variable);
    /// A new variable of the same type as `like`, a variable of the pruned program.
    virtual VariableId another(VariableId like, const std::string& name);

    /// Lists in their blocks, in their original order, the variables that ops name and those in `also`.
    virtual void declareUsed(std::span<const VariableId> also);

protected:
    virtual VariableId declareInput(const CutEnd& input);
    VariableId add(Variable variable, VariableId original);
    /// Whether the file has no id for the value: an owner's change of a captured variable.
    bool isImplicit(ValueId value) const;

    const Program& m_original;
    const Plan& m_plan;
    const Table<BlockId, BlockId>& m_blocks;
    Program& m_pruned;
    Table<VariableId, VariableId> m_unchanged;
    std::unordered_map<ValueId, VariableId> m_inputs;
    /// The original that each new variable stands for or follows.
    Table<VariableId, VariableId> m_originals;
    Table<VariableId, bool> m_isPartlyFed;
    Table<VariableId, bool> m_isKeptWeight;
};

} // namespace shears
