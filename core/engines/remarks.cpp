#include "core/engines/remarks.h"

#include "core/ops/composition.h"
#include "core/program/names.h"

namespace shears::engines {
namespace {

std::optional<DType> halfTypeOf(const Program& program, const Op& op)
{
    for (const Output& output : op.outputs) {
        if (output.variable && isHalf(program.variables[output.variable].type.dtype)) {
            return program.variables[output.variable].type.dtype;
        }
    }
    return std::nullopt;
}

bool hasUnusedBias(const Op& op)
{
    const auto port = std::ranges::find(op.definition->ports, "unused_bias", &Port::name);
    const auto fillsIt = [&port](const Input& input) { return input.variable && port->isSpelt(input.slot); };
    return port != op.definition->ports.end() && std::ranges::any_of(op.inputs, fillsIt);
}

} // namespace

Diagnostics remarksOnRunning(const Program& program, const Plan& plan)
{
    Diagnostics remarks;
    const auto addOnce = [&remarks](Diagnostic remark) {
        if (std::ranges::count(remarks, remark.code, &Diagnostic::code) == 0) {
            remarks.push_back(std::move(remark));
        }
    };
    for (const OpId id : program.ops.ids()) {
        const Op& op = program.ops[id];
        if (!plan.keeps(id) || op.kind != OpKind::Compute || op.semantics == Semantics::Onnx) {
            continue;
        }
        if (const std::optional<DType> half = halfTypeOf(program, op)) {
            addOnce(diagnostic({"half-precision", id, Severity::Note},
                               "Ops in {} were computed in float32, and each result was rounded to the nearest. A "
                               "device may differ in the last digits.",
                               nameOf(*half)));
        }
        if (hasUnusedBias(op)) {
            addOnce(diagnostic(
                {"unused-bias", id},
                "{} has a bias from an early optimiser. Paddle 2.6 and later ones leave it out, and so does this run.",
                describe(program, id)));
        }
    }
    return remarks;
}

} // namespace shears::engines
