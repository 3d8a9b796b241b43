#include "core/tables/findings.h"

#include "core/base/text.h"
#include "core/tables/use.h"

#include <algorithm>
#include <cmath>

namespace shears::backends {
namespace {

std::string reasonOf(const Rule& rule, Truth truth)
{
    if (rule.reason.empty()) {
        const std::string name = quote(rule.names.front());
        return rule.mend == Rule::Mend::AddOutput
                   ? say("It is refused without the output {}, which this file lacks.", name)
                   : say("It is refused without the attribute {}, which this file lacks.", name);
    }
    std::string text = translated(rule.reason);
    if (truth == Truth::Maybe) {
        text = say("{} Whether that applies here depends on sizes or values that only a run gives.", text);
    }
    return rule.remedy.empty() ? text : say("{} {}", text, translated(rule.remedy));
}

/// Gives none unless the type can hold the item.
std::optional<Scalar> scalarOf(const Atom& item, ItemType type)
{
    if (const auto* text = std::get_if<std::string>(&item)) {
        return type == ItemType::Text ? std::optional<Scalar>(*text) : std::nullopt;
    }
    const auto* number = std::get_if<double>(&item);
    if (number == nullptr || type == ItemType::Text) {
        return std::nullopt;
    }
    // Past the larger of these, a double no longer holds every integer.
    const double largest = type == ItemType::Int64 ? 9e15 : std::numeric_limits<std::int32_t>::max();
    const bool isReal = type == ItemType::Float32 || type == ItemType::Float64;
    const bool fits = isReal || (std::abs(*number) <= largest && *number == std::floor(*number));
    return fits ? std::optional<Scalar>(*number) : std::nullopt;
}

std::optional<Mends> mendsOf(const Rule& rule, const Use& use, const Program& program, OpId op)
{
    // A mend is spelt as Paddle 2 would have it, though its rule may be about both formats.
    if (program.ops[op].semantics != Semantics::Paddle2) {
        return std::nullopt;
    }
    Mends mends;
    if (rule.mend == Rule::Mend::AddOutput) {
        mends.outputs.push_back({op, rule.names.front(), rule.dtype});
    } else if (rule.mend == Rule::Mend::Widen) {
        for (const std::string& name : rule.names) {
            for (const ValueId value : use.valuesOf(name)) {
                mends.widened.insert(program.values[value].variable);
            }
        }
    } else if (rule.mend == Rule::Mend::Set) {
        Attribute attribute{.name = rule.names.front(), .isList = rule.isList};
        for (const Atom& item : rule.value.evaluate(use)) {
            const std::optional<Scalar> scalar = scalarOf(item, rule.itemType);
            if (!scalar) {
                return std::nullopt;
            }
            attribute.items.push_back(*scalar);
        }
        if (!rule.isList && attribute.items.size() != 1) {
            return std::nullopt;
        }
        mends.attributes.push_back({op, std::move(attribute), rule.itemType});
    }
    return rule.mend == Rule::Mend::None ? std::nullopt : std::optional(std::move(mends));
}

} // namespace

std::optional<Finding> foremost(std::vector<Finding> findings)
{
    const auto first = std::ranges::max_element(findings, {}, [](const Finding& finding) {
        return std::tuple(finding.harm != Harm::Differs, !finding.mends, finding.harm);
    });
    return first == findings.end() ? std::nullopt : std::optional(std::move(*first));
}

Finder::Finder(std::span<const Rule> rules, const Model& model, const Program& program, const DataFlow& flow)
    : m_knowledge(model, program, flow)
{
    for (const Rule& rule : rules) {
        if (rule.types.empty()) {
            m_weightRules.push_back(&rule);
        }
        for (const std::string& type : rule.types) {
            m_opRules[type].push_back(&rule);
        }
    }
}

void Finder::addForWeight(VariableId weight, std::vector<Finding>& findings) const
{
    const Variable& variable = m_knowledge.program().variables[weight];
    for (const Rule* rule : m_weightRules) {
        if (truthOf(rule->condition.evaluate(WeightUse(variable.type))) != Truth::Yes) {
            continue;
        }
        findings.push_back({rule->harm, say("{} {} is one.", reasonOf(*rule, Truth::Yes), quote(variable.name))});
        if (rule->mend != Rule::Mend::None) {
            Mends& mends = findings.back().mends.emplace();
            (rule->mend == Rule::Mend::Make ? mends.made : mends.storedAsFloats).insert(weight);
        }
    }
}

std::vector<Finding> Finder::at(OpId id) const
{
    const Program& program = m_knowledge.program();
    const Op& op = program.ops[id];
    std::vector<Finding> findings;
    for (const Input& input : op.inputs) {
        if (op.blocks.empty() && input.variable && program.variables[input.variable].isWeight) {
            addForWeight(input.variable, findings);
        }
    }
    // The type is looked at first, since decoding attributes is slow.
    if (const auto rules = m_opRules.find(op.type); rules != m_opRules.end()) {
        const Use use(m_knowledge, id);
        for (const Rule* rule : rules->second) {
            if (const Truth truth = truthOf(rule->condition.evaluate(use)); truth != Truth::No) {
                findings.push_back({rule->harm, reasonOf(*rule, truth), mendsOf(*rule, use, program, id)});
            }
        }
    }
    return findings;
}

std::vector<Finding> Finder::inUnreadWeights() const
{
    const Program& program = m_knowledge.program();
    Table<VariableId, bool> isRead(program.variables.size(), false);
    for (const Op& op : program.ops) {
        for (const Input& input : op.inputs) {
            if (op.blocks.empty() && input.variable) {
                isRead[input.variable] = true;
            }
        }
    }
    std::vector<Finding> findings;
    for (const VariableId variable : program.variables.ids()) {
        if (program.variables[variable].isWeight && !isRead[variable]) {
            addForWeight(variable, findings);
        }
    }
    return findings;
}

} // namespace shears::backends
