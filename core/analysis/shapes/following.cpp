#include "core/analysis/shapes/following.h"

#include "core/program/inferred.h"
#include "core/program/names.h"

namespace shears {

std::optional<std::string> followTypes(Program& program, const std::map<ValueId, Type>& formerTypes)
{
    const auto typeOf = [&program](ValueId value) -> Type& {
        return program.variables[program.values[value].variable].type;
    };
    InferenceQuery query;
    std::map<ValueId, Type> present;
    for (const auto& [input, former] : formerTypes) {
        if (typeOf(input).shape && typeOf(input).shape != former.shape) {
            query.given.emplace(input, *typeOf(input).shape);
            present.emplace(input, std::exchange(typeOf(input), former));
        }
    }
    const auto isUnchanged = [](const Op& op) { return op.changes.empty(); };
    if (present.empty() && std::all_of(program.ops.begin(), program.ops.end(), isUnchanged)) {
        return std::nullopt;
    }
    const Inferred inferred = program.format->infer(program, query);
    for (const ValueId value : program.values.ids()) {
        Type& type = typeOf(value);
        const Type& now = inferred.types[value];
        if (type.kind == TypeKind::Tensor && inferred.isInDoubt[value]) {
            type.dtype = now.dtype;
            type.shape = upholds(now.shape, type.shape) && upholds(type.shape, now.shape) ? type.shape : now.shape;
        } else if (type.kind == TypeKind::Tensor && now.kind == TypeKind::Tensor && !type.shape) {
            type.shape = now.shape;
        }
    }
    for (const auto& [input, type] : present) {
        typeOf(input) = type;
    }
    if (inferred.conflicts.empty()) {
        return std::nullopt;
    }
    const auto& [op, cause] = *inferred.conflicts.begin();
    return say("The shapes do not fit at {}: {}.", describe(program, op), cause);
}

} // namespace shears
