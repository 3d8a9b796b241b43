#include "core/formats/legacy/legacy_format.h"
#include "core/program/names.h"
#include "core/program/step_block.h"

#include <algorithm>
#include <unordered_set>

namespace shears::legacy {
namespace {

/// A value lives under the name that the plan has given it, and shares that variable with the other writes of the name.
class NamedVariables final : public VariableMap {
public:
    using VariableMap::VariableMap;

    VariableId forReading(ValueId value, VariableId /*spelling*/) override
    {
        if (!value) {
            return {};
        }
        value = m_plan.standIn(value);
        const auto input = m_inputs.find(value);
        return input != m_inputs.end() ? input->second : underPlannedName(value, m_original.values[value].variable);
    }

    VariableId forWriting(const Output& output) override
    {
        if (!output.value || output.write == Write::None || m_plan.standIn(output.value) != output.value) {
            return forReading(output.value, output.variable);
        }
        return underPlannedName(output.value, output.variable);
    }

    VariableId another(VariableId like, const std::string& name) override { return named(m_originals[like], name); }

    void declareUsed(std::span<const VariableId> also) override
    {
        if (m_plan.rules == Rules::Safe) {
            rebuildOwnerSlots(m_pruned);
        }
        VariableMap::declareUsed(also);
        // Paddle looks for the variable of an attribute in the op's own block only, so a weight is declared there too.
        for (const Op& op : m_pruned.ops) {
            std::vector<VariableId>& declared = m_pruned.blocks[op.block].variables;
            for (const Input& input : op.inputs) {
                if (input.isAttribute && input.variable && m_pruned.variables[input.variable].isWeight &&
                    std::ranges::count(declared, input.variable) == 0) {
                    declared.push_back(input.variable);
                }
            }
        }
    }

private:
    VariableId declareInput(const CutEnd& input) override
    {
        return named(m_original.values[input.value].variable, input.name);
    }

    VariableId underPlannedName(ValueId value, VariableId variable)
    {
        const auto renamed = m_plan.renamed.find(value);
        return renamed == m_plan.renamed.end() ? unchanged(variable) : named(variable, renamed->second);
    }

    VariableId named(VariableId id, const std::string& name)
    {
        if (name == m_original.variables[id].name) {
            return unchanged(id);
        }
        VariableId& renamed = m_renamed[{id, name}];
        if (!renamed) {
            Variable variable = m_original.variables[id];
            variable.name = m_pruned.keep(name);
            variable.isWeight = variable.isPersistent = false;
            renamed = add(std::move(variable), id);
        }
        return renamed;
    }

    std::map<std::pair<VariableId, std::string>, VariableId> m_renamed;
};

} // namespace

Result<std::unique_ptr<VariableMap>> LegacyFormat::mapVariables(const Program& program, const Plan& plan,
                                                                const Table<BlockId, BlockId>& blocks,
                                                                Program& pruned) const
{
    std::unordered_set<ValueId> renamedFeeds;
    for (const CutEnd& input : plan.inputs) {
        if (input.name != program.variableOf(input.value).name) {
            renamedFeeds.insert(input.value);
        }
    }
    const auto isRenamed = [&](const auto& port) {
        return plan.renamed.contains(port.value) || renamedFeeds.contains(port.value);
    };
    // `recurrent` pairs outer and inner variables by their names, and an owner whose ways are unknown may do so too.
    for (const BlockId block : plan.blockMap) {
        const OpId owner = program.blocks[block].owner;
        if (!owner) {
            continue;
        }
        const Op& op = program.ops[owner];
        if ((op.control == Control::Whole || runsSteps(op)) &&
            (std::ranges::any_of(op.inputs, isRenamed) || std::ranges::any_of(op.outputs, isRenamed))) {
            return fail("this cut would have to rename a variable of {}, whose blocks may depend on the name",
                        describe(program, owner));
        }
    }
    return std::make_unique<NamedVariables>(program, plan, blocks, pruned);
}

Endpoint LegacyFormat::addBlockOutput(Program& program, VariableId variable, std::string_view suggested) const
{
    // An output has its variable's name, and converters cannot tell it from an input of the same name.
    Variable declared = program.variables[variable];
    declared.name = suggested;
    declared.storage = {};
    declared.isWeight = declared.isPersistent = false;
    const VariableId copy = program.addVariable(std::move(declared));
    addCopy(program, variable, copy);
    return {suggested, addOutput(program, copy)};
}

} // namespace shears::legacy
