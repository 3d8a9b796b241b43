#include "core/prune/variable_map.h"

#include <algorithm>

namespace shears {

VariableMap::VariableMap(const Program& original, const Plan& plan, const Table<BlockId, BlockId>& blocks,
                         Program& pruned)
    : m_original(original),
      m_plan(plan),
      m_blocks(blocks),
      m_pruned(pruned),
      m_unchanged(original.variables.size()),
      m_isPartlyFed(original.variables.size(), false),
      m_isKeptWeight(original.variables.size(), false)
{
    m_pruned.variables.reserve(original.variables.size() + plan.inputs.size() + 2 * plan.outputs.size());
    for (const Variable& variable : original.variables) {
        m_pruned.lastNumber = std::max(m_pruned.lastNumber, variable.number);
    }
    for (const VariableId weight : plan.weights) {
        m_isKeptWeight[weight] = true;
    }
    for (const CutEnd& input : plan.inputs) {
        m_isPartlyFed[original.storageOf(input.value)] = true;
    }
}

VariableId VariableMap::add(Variable variable, VariableId original)
{
    variable.storage = VariableId();
    variable.block = m_blocks[variable.block] ? m_blocks[variable.block] : topBlock;
    // The format may have added variables of its own, which follow no original.
    while (m_originals.size() < m_pruned.variables.size()) {
        m_originals.add({});
    }
    m_originals.add(original);
    return m_pruned.addVariable(std::move(variable));
}

VariableId VariableMap::unchanged(VariableId id)
{
    if (!m_unchanged[id]) {
        Variable variable = m_original.variables[id];
        if (variable.isWeight && !m_isKeptWeight[id]) {
            variable.isWeight = variable.isPersistent = false;
        }
        m_unchanged[id] = add(std::move(variable), id);
    }
    return m_unchanged[id];
}

VariableId VariableMap::another(VariableId like, const std::string& /*name*/)
{
    const Variable& model = m_pruned.variables[like];
    return add({.number = ++m_pruned.lastNumber, .type = model.type, .block = topBlock, .source = model.source},
               m_originals[like]);
}

bool VariableMap::isImplicit(ValueId value) const
{
    return m_original.values[value].previous && m_original.storageOf(value) == m_original.values[value].variable;
}

VariableId VariableMap::declareInput(const CutEnd& input)
{
    const Variable& old = m_original.variableOf(input.value);
    const std::int64_t number = isImplicit(input.value) ? ++m_pruned.lastNumber : old.number;
    return add({.name = m_pruned.keep(input.name), .number = number, .block = topBlock, .source = old.source},
               m_original.values[input.value].variable);
}

VariableId VariableMap::forInput(const CutEnd& input)
{
    const VariableId id = declareInput(input);
    m_pruned.variables[id].type = input.type;
    m_pruned.variables[id].isPersistent = false;
    m_inputs.emplace(input.value, id);
    return id;
}

VariableId VariableMap::forReading(ValueId value, VariableId spelling)
{
    if (!value) {
        return {};
    }
    value = m_plan.standIn(value);
    if (!m_isPartlyFed[m_original.storageOf(value)] && !m_plan.forInference) {
        return unchanged(spelling);
    }
    // Ids that share memory are interchangeable until a feed parts them. Then only the latest is right.
    while (!m_inputs.contains(value) && isImplicit(value)) {
        value = m_plan.standIn(m_original.values[value].previous);
    }
    if (const auto input = m_inputs.find(value); input != m_inputs.end()) {
        return input->second;
    }
    return unchanged(m_original.values[value].variable);
}

VariableId VariableMap::forWriting(const Output& output)
{
    if (!output.value) {
        return {};
    }
    const auto input = m_inputs.find(output.value);
    if (input == m_inputs.end()) {
        return unchanged(output.variable);
    }
    // The feed has taken the variable.
    const VariableId spare = another(input->second, {});
    m_pruned.variables[spare].type = m_original.typeOf(output.value);
    return spare;
}

void VariableMap::declareUsed(std::span<const VariableId> also)
{
    Table<VariableId, bool> isUsed(m_pruned.variables.size(), false);
    const auto use = [&isUsed](VariableId id) {
        if (id) {
            isUsed[id] = true;
        }
    };
    std::ranges::for_each(also, use);
    for (const Op& op : m_pruned.ops) {
        std::ranges::for_each(op.inputs, use, &Input::variable);
        std::ranges::for_each(op.outputs, use, &Output::variable);
    }
    Grouped<VariableId, VariableId>::Pairs used;
    for (const VariableId id : m_originals.ids()) {
        if (isUsed[id] && m_originals[id]) {
            used.emplace_back(m_originals[id], id);
        }
    }
    const Grouped<VariableId, VariableId> byOriginal(m_original.variables.size(), used);
    for (const VariableId original : m_original.variables.ids()) {
        for (const VariableId id : byOriginal[original]) {
            m_pruned.blocks[m_pruned.variables[id].block].variables.push_back(id);
        }
    }
}

} // namespace shears
