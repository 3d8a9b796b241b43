#include "core/rewrite/renaming.h"

#include "core/base/text.h"
#include "core/program/names.h"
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

Status checkClashes(const Model& model, const std::map<VariableId, std::string>& names,
                    const std::map<std::size_t, std::string>& outputNames)
{
    const Program& program = model.program;
    std::unordered_map<std::string_view, std::string> owners;
    std::unordered_map<std::string_view, bool> isFreed;
    const auto claim = [&](const std::string& name, const std::string& old) -> Status {
        SHEARS_TRY(checkName(name));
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
        isFreed[variable.name] = true;
    }
    for (const auto& [position, name] : outputNames) {
        SHEARS_TRY(claim(name, std::string(program.outputs[position].name)));
    }
    const auto checkFree = [&](std::string_view used) -> Status {
        const auto owner = owners.find(used);
        return owner == owners.end() || isFreed.contains(used)
                   ? Status()
                   : fail("{} cannot be renamed to {}, because the model has that name already", quote(owner->second),
                          quote(used));
    };
    for (const Variable& variable : program.variables) {
        SHEARS_TRY(checkFree(variable.name));
    }
    for (std::size_t position = 0; position < program.outputs.size(); ++position) {
        SHEARS_TRY(outputNames.contains(position) ? Status() : checkFree(program.outputs[position].name));
    }
    return {};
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

Status rename(Model& model, const std::map<VariableId, std::string>& names,
              const std::map<std::size_t, std::string>& outputNames)
{
    if (names.empty() && outputNames.empty()) {
        return {};
    }
    SHEARS_TRY(checkClashes(model, names, outputNames));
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
    return {};
}

} // namespace shears
