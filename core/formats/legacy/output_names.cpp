// Mends the names that mislead paddle.jit.load. Such a variable gets a plain name, and a `scale` that changes nothing
// gives an output its old one, as in Paddle's own exports.

#include "core/base/text.h"
#include "core/formats/legacy/attributes.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/legacy/loading_order.h"
#include "core/formats/rebuilder.h"
#include "core/ops/paddle2.h"
#include "core/program/names.h"
#include "core/prune/naming.h"

#include <map>
#include <set>

namespace shears::legacy {
namespace {

void addNeutralScale(Program& program, VariableId from, VariableId to)
{
    proto::OpDesc record;
    record.set_type("scale");
    addAttribute(record, "bias", AttributeType::Float, {0.0});
    addAttribute(record, "bias_after_scale", AttributeType::Bool, {true});
    addAttribute(record, "op_role", AttributeType::Int, {std::int64_t{0}});
    addAttribute(record, "scale", AttributeType::Float, {1.0});
    Op op{.type = "scale",
          .inputs = {{.slot = "X", .variable = from}},
          .outputs = {{.slot = "Out", .variable = to}},
          .source = program.keep(record.SerializeAsString())};
    format().resolve(op);
    program.addOp(topBlock, std::move(op));
}

/// Inputs and weights are known outside by their names, and `scale` does not take every type.
std::set<VariableId> variablesBoundToTheirNames(const Program& program)
{
    std::set<VariableId> bound;
    for (const VariableId id : program.variables.ids()) {
        if (program.variables[id].isPersistent) {
            bound.insert(id);
        }
    }
    for (const Endpoint& input : program.inputs) {
        bound.insert(program.values[input.value].variable);
    }
    for (const Endpoint& output : program.outputs) {
        const Type& type = program.typeOf(output.value);
        if (!output.op || type.kind != TypeKind::Tensor || type.dtype == DType::Bool ||
            !paddle2::hasKernel("scale", type.dtype)) {
            bound.insert(program.values[output.value].variable);
        }
    }
    return bound;
}

} // namespace

Result<Program> mendMistakenOutputs(const Program& program, std::span<const ValueId> mistaken)
{
    const std::set<VariableId> bound = variablesBoundToTheirNames(program);
    Rebuilder rebuilder(program);
    Program& made = rebuilder.program();
    NamePool names(&program.variablesByName);
    std::set<VariableId> renamed;
    for (const ValueId value : mistaken) {
        const VariableId variable = program.values[value].variable;
        const std::string_view name = program.variables[variable].name;
        if (bound.contains(variable)) {
            return fail("paddle.jit.load would skip {} or lose its result, because of the name {}. Give that variable "
                        "another name.",
                        describe(program, program.values[value].writer), quote(name));
        }
        if (renamed.insert(variable).second) {
            made.variables[variable].name = made.keep(names.claim(std::string(name.substr(name.find('/') + 1))));
        }
    }

    std::map<ValueId, VariableId> scaled;
    const auto scaleOnce = [&](const Input& fetched) {
        if (renamed.contains(fetched.variable) && !scaled.contains(fetched.value)) {
            const Variable& old = program.variables[fetched.variable];
            const VariableId result =
                made.addVariable({.name = old.name, .type = old.type, .block = topBlock, .source = old.source});
            made.blocks[topBlock].variables.push_back(result);
            addNeutralScale(made, fetched.variable, result);
            scaled.emplace(fetched.value, result);
        }
    };
    for (const BlockId block : program.blocks.ids()) {
        const std::vector<OpId>& ops = program.blocks[block].ops;
        const auto isFetch = [&](std::size_t i) { return i < ops.size() && program.ops[ops[i]].kind == OpKind::Fetch; };
        for (std::size_t i = 0; i < ops.size(); ++i) {
            // Loaders expect the fetch ops in one piece, so the scales go before the first of them.
            for (std::size_t next = i; (i == 0 || !isFetch(i - 1)) && isFetch(next); ++next) {
                scaleOnce(program.ops[ops[next]].inputs.front());
            }
            Op op = rebuilder.copyOf(ops[i]);
            if (isFetch(i) && scaled.contains(op.inputs.front().value)) {
                op.inputs.front().variable = scaled.at(op.inputs.front().value);
            }
            rebuilder.keep(ops[i], std::move(op));
        }
    }
    return rebuilder.finish();
}

} // namespace shears::legacy
