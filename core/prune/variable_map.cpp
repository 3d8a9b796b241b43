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
        m_lastNumber = std::max(m_lastNumber, variable.number);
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

VariableId VariableMap::named(VariableId id, const std::string& name)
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

VariableId VariableMap::another(VariableId like, std::string name)
{
    if (m_original.format->rewritesNames) {
        return named(m_originals[like], name);
    }
    const Variable& model = m_pruned.variables[like];
    m_originals.add(m_originals[like]);
    return m_pruned.addVariable(
        {.number = ++m_lastNumber, .type = model.type, .block = topBlock, .source = model.source});
}

bool VariableMap::isImplicit(ValueId value) const
{
    return m_original.values[value].previous && m_original.storageOf(value) == m_original.values[value].variable;
}

VariableId VariableMap::forInput(const CutEnd& input)
{
    const VariableId original = m_original.values[input.value].variable;
    VariableId id;
    if (m_original.format->rewritesNames) {
        id = named(original, input.name);
    } else {
        const Variable& old = m_original.variables[original];
        const std::int64_t number = isImplicit(input.value) ? ++m_lastNumber : old.number;
        id = add({.name = m_pruned.keep(input.name), .number = number, .block = topBlock, .source = old.source},
                 original);
    }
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
    const bool isById = !m_original.format->rewritesNames;
    if (isById && !m_isPartlyFed[m_original.storageOf(value)] && !m_plan.forInference) {
        return unchanged(spelling);
    }
    // Ids that share memory are interchangeable until a feed parts them. Then only the latest is right.
    while (isById && !m_inputs.contains(value) && isImplicit(value)) {
        value = m_plan.standIn(m_original.values[value].previous);
    }
    if (const auto input = m_inputs.find(value); input != m_inputs.end()) {
        return input->second;
    }
    const VariableId variable = m_original.values[value].variable;
    const auto renamed = m_plan.renamed.find(value);
    return renamed == m_plan.renamed.end() ? unchanged(variable) : named(variable, renamed->second);
}

VariableId VariableMap::forWriting(const Output& output)
{
    if (!output.value) {
        return {};
    }
    if (!m_original.format->rewritesNames) {
        // The feed has taken the id.
        const auto input = m_inputs.find(output.value);
        if (input == m_inputs.end()) {
            return unchanged(output.variable);
        }
        const VariableId spare = another(input->second, {});
        m_pruned.variables[spare].type = m_original.typeOf(output.value);
        return spare;
    }
    if (output.write == Write::None || m_plan.standIn(output.value) != output.value) {
        return forReading(output.value, output.variable);
    }
    const auto renamed = m_plan.renamed.find(output.value);
    return renamed == m_plan.renamed.end() ? unchanged(output.variable) : named(output.variable, renamed->second);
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
    for (const VariableId id : m_pruned.variables.ids()) {
        if (isUsed[id]) {
            used.emplace_back(m_originals[id], id);
        }
    }
    const Grouped<VariableId, VariableId> byOriginal(m_original.variables.size(), used);
    for (const VariableId original : m_original.variables.ids()) {
        for (const VariableId id : byOriginal[original]) {
            m_pruned.blocks[m_pruned.variables[id].block].variables.push_back(id);
        }
    }
    if (!m_original.format->rewritesNames) {
        return;
    }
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

} // namespace shears
