#include "core/rewrite/renaming.h"

#include "core/base/text.h"
#include "core/program/names.h"
#include "core/prune/naming.h"
#include "core/rewrite/attribute_edits.h"

#include <algorithm>

namespace shears {
namespace {

using Substitutions = std::unordered_map<std::string_view, std::string_view>;

Status checkName(const std::string& name)
{
    constexpr std::size_t longest = 1024;
    if (name.empty()) {
        return fail("a name cannot be empty");
    }
    // Paddle reads the last of these as "no variable".
    if (printable(name) != name || name.size() > longest || name == "@EMPTY@") {
        return fail("{} cannot be a name: use one line of UTF-8 text, of {} at most", quote(name),
                    counted(longest, "byte"));
    }
    return {};
}

/// Checks the new names, and adds spare ones for whatever has one of them already.
Result<std::vector<NameClash>> makeRoom(const Model& model, std::map<VariableId, std::string>& names,
                                        std::map<std::size_t, std::string>& outputNames)
{
    const Program& program = model.program;
    std::unordered_map<std::string_view, std::string> owners;
    std::unordered_set<std::string_view> freed;
    NamePool pool(&program.variablesByName);
    const auto claim = [&](const std::string& name, const std::string& old) -> Status {
        SHEARS_TRY(checkName(name));
        pool.reserve(name);
        const auto [owner, isNew] = owners.emplace(name, old);
        return isNew ? Status()
                     : fail("both {} and {} would be named {}", quote(owner->second), quote(old), quote(name));
    };
    for (const auto& [id, name] : names) {
        const Variable& variable = program.variables[id];
        SHEARS_TRY(claim(name, labelOf(variable)));
        if (variable.isWeight && model.weights.layout == Weights::Layout::PerVariable && !fileOfWeight(name)) {
            return fail("the weight {} has a file of its own, and {} cannot name one", quote(variable.name),
                        quote(name));
        }
        freed.insert(variable.name);
    }
    for (const auto& [position, name] : outputNames) {
        SHEARS_TRY(claim(name, std::string(program.outputs[position].name)));
    }
    for (const Endpoint& output : program.outputs) {
        pool.reserve(output.name);
    }
    std::vector<NameClash> clashes;
    const auto spareFor = [&](std::string_view used) -> std::optional<std::string> {
        const auto owner = owners.find(used);
        if (owner == owners.end() || !freed.insert(used).second) {
            return std::nullopt;
        }
        clashes.push_back(
            {pool.claim(std::string(used)), say("{} cannot be renamed to {}, because the model has that name already",
                                                quote(owner->second), quote(used))});
        return clashes.back().spare;
    };
    for (const VariableId id : program.variables.ids()) {
        if (const auto spare = spareFor(program.variables[id].name)) {
            names.emplace(id, *spare);
        }
    }
    for (std::size_t position = 0; position < program.outputs.size(); ++position) {
        if (const auto spare =
                outputNames.contains(position) ? std::nullopt : spareFor(program.outputs[position].name)) {
            outputNames.emplace(position, *spare);
        }
    }
    return clashes;
}

/// Owners list variables in some attributes, as do the ops of training and those that give a value its name.
void renameInAttributes(Program& program, const Substitutions& substitutions)
{
    static constexpr std::array listsOfNames{"ex_states", "states", "skip_eager_deletion_vars", "op_role_var",
                                             "output_name"};
    for (const OpId id : program.ops.ids()) {
        const Op& op = program.ops[id];
        if (op.blocks.empty() && !op.isTraining && op.kind != OpKind::Label) {
            continue;
        }
        for (const Attribute& attribute : program.attributes(id)) {
            if (std::ranges::count(listsOfNames, attribute.name) == 0) {
                continue;
            }
            Attribute renamed = attribute;
            for (Scalar& item : renamed.items) {
                if (auto* name = std::get_if<std::string>(&item); name != nullptr && substitutions.contains(*name)) {
                    *name = substitutions.at(*name);
                }
            }
            if (renamed != attribute) {
                setAttribute(program, id, renamed);
            }
        }
    }
}

} // namespace

Result<std::vector<NameClash>> rename(Model& model, std::map<VariableId, std::string> names,
                                      std::map<std::size_t, std::string> outputNames)
{
    auto clashes =
        names.empty() && outputNames.empty() ? std::vector<NameClash>() : makeRoom(model, names, outputNames);
    if (!clashes || (names.empty() && outputNames.empty())) {
        return clashes;
    }
    Program& program = model.program;
    // By name, because a block may declare a weight again, or a step of an outer sequence under the sequence's name.
    Substitutions substitutions;
    for (const auto& [id, name] : names) {
        substitutions.emplace(program.variables[id].name, program.keep(name));
    }
    substitutions.erase("");
    const auto substituted = [&substitutions](std::string_view name) {
        const auto found = substitutions.find(name);
        return found == substitutions.end() ? name : found->second;
    };

    IdMap<std::string_view, VariableId> byName;
    for (const VariableId id : program.variables.ids()) {
        std::string_view& name = program.variables[id].name;
        const bool isMeant = name.empty() || program.variablesByName.find(name) == id;
        name = name.empty() && names.contains(id) ? program.keep(names.at(id)) : substituted(name);
        if (isMeant && !name.empty()) {
            byName[name] = id;
        }
    }
    program.variablesByName = std::move(byName);
    for (std::vector<Endpoint>* ends : {&program.inputs, &program.outputs}) {
        for (Endpoint& end : *ends) {
            end.name = substituted(end.name);
        }
    }
    for (const auto& [position, name] : outputNames) {
        program.outputs[position].name = program.keep(name);
    }
    renameInAttributes(program, substitutions);

    decltype(Weights::records) records;
    for (const auto& [name, record] : model.weights.records) {
        records.emplace(substituted(name), record);
    }
    model.weights.records = std::move(records);
    return clashes;
}

Status checkClashes(const Program& program, std::span<const NameClash> clashes, const Plan* plan)
{
    if (clashes.empty() || plan == nullptr) {
        return clashes.empty() ? Status() : fail("{}", clashes.front().text);
    }
    std::unordered_set<std::string_view> kept;
    for (const CutEnd& output : plan->outputs) {
        kept.insert(output.name);
    }
    for (const ValueId id : program.values.ids()) {
        const OpId writer = program.values[id].writer;
        if (plan->isNeeded[id] || (writer && plan->keeps(writer))) {
            kept.insert(program.variableOf(id).name);
        }
    }
    const auto clash = std::ranges::find_if(clashes, [&](const NameClash& one) { return kept.contains(one.spare); });
    return clash == clashes.end() ? Status() : fail("{}", clash->text);
}

} // namespace shears
