// The predictor of Paddle 3.3.1 merges ops that compute the same. If two constant outputs become one that way, it keeps
// only one of their names, and cannot hand out the other.

#include "core/analysis/graph/data_flow.h"
#include "core/formats/pir/hazards.h"
#include "core/rewrite/attribute_edits.h"

#include <map>

namespace shears::pir {

std::vector<Hazard> findTwinOutputs(const Program& program)
{
    if (program.outputs.size() < 2) {
        return {};
    }
    const DataFlow flow(program);
    const auto isConstant = [&flow](const Endpoint& output) { return flow.isConstant(output.value); };
    if (std::ranges::count_if(program.outputs, isConstant) < 2) {
        return {};
    }
    // For each constant, this is the first one that is computed in the same way.
    Table<ValueId, ValueId> firstTwins(program.values.size());
    std::map<std::string, ValueId> firstByKey;
    std::map<ValueId, ValueId> fetchedTwins;
    std::vector<Hazard> found;
    for (const OpId id : program.blocks[topBlock].ops) {
        const Op& op = program.ops[id];
        const ValueId fetched = op.kind == OpKind::Fetch && !op.inputs.empty() ? op.inputs.front().value : ValueId();
        if (fetched && firstTwins[fetched] &&
            fetchedTwins.try_emplace(firstTwins[fetched], fetched).first->second != fetched) {
            found.push_back({id, fetched});
        }
        if (op.outputs.empty() || !op.outputs.front().value || !flow.isConstant(op.outputs.front().value)) {
            continue;
        }
        std::string key(op.type);
        for (const Attribute& attribute : program.attributes(id)) {
            const bool counts = attribute.kind == Attribute::Kind::Plain && attribute.name != "struct_name";
            key += counts ? " " + jsonOf(attribute) : "";
        }
        for (const Input& input : op.inputs) {
            const ValueId twin = input.value && firstTwins[input.value] ? firstTwins[input.value] : input.value;
            key += fmt::format(" %{}", twin ? std::int64_t{twin.get()} : -1);
        }
        for (const Output& output : op.outputs) {
            key += '+';
            if (output.value) {
                firstTwins[output.value] = firstByKey.try_emplace(key, output.value).first->second;
            }
        }
    }
    return found;
}

} // namespace shears::pir
