#include "core/document/item.h"

#include <algorithm>

namespace shears {
namespace {

bool isUsed(const Program& program, const DataFlow& flow, ValueId value)
{
    // What a block writes to an outer variable has no reader there, but is its result.
    const bool leavesBlock = program.variables[program.storageOf(value)].block != program.values[value].block;
    return leavesBlock || !flow.readers(value).empty();
}

/// Paddle gives these slots to the result that an op is there for.
bool isMainResult(const Output& output)
{
    return output.slot == "Out" || output.slot == "Output" || output.slot == "Y" || output.slot == "ParamOut";
}

} // namespace

OpId hostOf(const Program& program, const DataFlow& flow, const Item& item)
{
    const OpId op = item.value() ? program.values[item.value()].writer : item.op();
    if (op && program.ops[op].kind != OpKind::Parameter) {
        return op;
    }
    const ValueId value = op ? program.ops[op].outputs.front().value : item.value();
    OpId host;
    for (const OpId reader : value ? flow.readers(value) : std::span<const OpId>()) {
        // An owner only stands in for the op inside it that reads the value.
        host = !host || (!program.ops[host].blocks.empty() && program.ops[reader].blocks.empty()) ? reader : host;
    }
    return host;
}

bool isOfInterest(const Program& program, const DataFlow& flow, ValueId value)
{
    const OpId writer = program.values[value].writer;
    if (isUsed(program, flow, value) || !writer) {
        return isUsed(program, flow, value) || program.values[value].origin == Origin::Input;
    }
    const std::vector<Output>& outputs = program.ops[writer].outputs;
    const auto isResult = [&](const Output& output) {
        return output.value && program.values[output.value].writer == writer;
    };
    const auto isUsedResult = [&](const Output& output) {
        return isResult(output) && isUsed(program, flow, output.value);
    };
    if (std::ranges::any_of(outputs, isUsedResult)) {
        return false;
    }
    auto shown =
        std::ranges::find_if(outputs, [&](const Output& output) { return isResult(output) && isMainResult(output); });
    shown = shown != outputs.end() ? shown : std::ranges::find_if(outputs, isResult);
    return shown->value == value;
}

} // namespace shears
