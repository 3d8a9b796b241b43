#include "core/rewrite/bypassing.h"

#include "core/base/text.h"
#include "core/program/names.h"
#include "core/tensor/dims.h"

namespace shears {
namespace {

bool typesAgree(const Type& operand, const Type& result)
{
    const bool isDTypeKnown = operand.dtype != DType::Unknown && result.dtype != DType::Unknown;
    return operand.kind == TypeKind::Tensor && result.kind == TypeKind::Tensor && isDTypeKnown &&
           operand.dtype == result.dtype &&
           (!operand.shape || !result.shape || mayBeEqual(dimsOf(*operand.shape), dimsOf(*result.shape)));
}

/// Lists the operands in the order of the definition, since a file with slots sorts them by name.
std::vector<ValueId> operandsInOrder(const Op& op)
{
    const std::vector<Port>& ports = op.definition->ports;
    std::vector<Input> inputs = op.inputs;
    std::erase_if(inputs, [](const Input& input) { return !input.value; });
    std::ranges::stable_sort(inputs, {}, [&ports](const Input& input) {
        return std::ranges::find_if(ports, [&](const Port& port) { return port.isSpelt(input.slot); }) - ports.begin();
    });
    return collect(inputs, &Input::value);
}

} // namespace

ValueId mainResultOf(const Program& program, OpId id)
{
    const Op& op = program.ops[id];
    const auto named = std::ranges::find(op.outputs, op.definition->results.front(), &Output::slot);
    const auto output = named != op.outputs.end() ? named : op.outputs.begin();
    return output != op.outputs.end() && output->value && program.values[output->value].writer == id ? output->value
                                                                                                     : ValueId();
}

Result<ValueId> operandToBypassTo(const Program& program, const DataFlow& flow, OpId id)
{
    const Op& op = program.ops[id];
    const ValueId result = op.kind == OpKind::Compute && op.blocks.empty() ? mainResultOf(program, id) : ValueId();
    std::vector<ValueId> operands = operandsInOrder(op);
    if (!result || operands.empty()) {
        return fail("{} cannot be bypassed, since it does not turn an operand into a result", describe(program, id));
    }
    if (std::ranges::find(op.outputs, result, &Output::value)->write != Write::Whole) {
        return fail("{} cannot be bypassed, since it changes its operand in place", describe(program, id));
    }
    // A bias or a filter is not what flows through the op, whatever its type.
    if (!flow.isConstant(result)) {
        std::erase_if(operands, [&flow](ValueId operand) { return flow.isConstant(operand); });
    }
    const auto fits = [&](ValueId operand) { return typesAgree(program.typeOf(operand), program.typeOf(result)); };
    if (const auto found = std::ranges::find_if(operands, fits); found != operands.end()) {
        return *found;
    }
    return fail("{} cannot be bypassed, since it turns {} into {}", describe(program, id),
                operands.empty() ? say("constants") : fullText(program.typeOf(operands.front())),
                fullText(program.typeOf(result)));
}

void bypass(Program& program, OpId id, ValueId operand)
{
    const ValueId result = mainResultOf(program, id);
    Op& op = program.ops[id];
    op.inputs = {{.variable = std::ranges::find(op.inputs, operand, &Input::value)->variable, .value = operand}};
    op.outputs = {{.variable = std::ranges::find(op.outputs, result, &Output::value)->variable, .value = result}};
    op.definition = &definitionNamed("assign");
    op.changes.clear();
    op.isTest.reset();
    op.isBypassed = true;
}

Status checkBypasses(const Program& program)
{
    for (const Op& reader : program.ops) {
        for (const Input& input : reader.inputs) {
            const OpId writer = input.value && !reader.isTraining ? program.values[input.value].writer : OpId();
            if (writer && program.ops[writer].isBypassed && program.ops[writer].outputs.front().value != input.value) {
                return fail("{} cannot be bypassed, since its result {} is needed too", describe(program, writer),
                            quote(labelOf(program, input.value)));
            }
        }
    }
    return {};
}

} // namespace shears
