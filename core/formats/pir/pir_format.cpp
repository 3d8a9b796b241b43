#include "core/formats/pir/pir_format.h"

#include "core/formats/pir/pir.h"
#include "core/prune/naming.h"

namespace shears::pir {
namespace {

/// Paddle's predictor loses an input if what `assign_out_` made of it is fetched.
bool overwritesInput(const Program& program, const Plan& plan, ValueId value)
{
    bool isOverwritten = false;
    for (; value && !plan.isFed[value]; value = program.values[value].previous) {
        if (program.values[value].origin == Origin::Input) {
            return isOverwritten;
        }
        const OpId writer = program.values[value].writer;
        isOverwritten = isOverwritten || (writer && program.ops[writer].type == "assign_out_");
    }
    return value && isOverwritten;
}

/// Gives the same text for values that one op computes from the same operands, or from equal constants.
std::string computationOf(const Program& program, const Plan& plan, ValueId value)
{
    const auto writerOf = [&](ValueId written) {
        const OpId op = written && !plan.isFed[written] ? program.values[written].writer : OpId();
        return op && program.ops[op].kind == OpKind::Compute && program.ops[op].blocks.empty() ? op : OpId();
    };
    const auto textOf = [&program](OpId op) {
        std::string text(program.ops[op].type);
        for (const Attribute& attribute : program.attributes(op)) {
            text += attribute.name == "struct_name" ? "" : " " + valueText(attribute);
        }
        return text;
    };
    const OpId writer = writerOf(value);
    if (!writer) {
        return std::to_string(value.get());
    }
    const Op& op = program.ops[writer];
    std::string text =
        fmt::format("{} {}", std::ranges::find(op.outputs, value, &Output::value) - op.outputs.begin(), textOf(writer));
    for (const Input& input : op.inputs) {
        const OpId source = writerOf(input.value);
        const bool isConstant = source && program.ops[source].inputs.empty();
        text += fmt::format(" ({})", isConstant ? textOf(source) : std::to_string(input.value.get()));
    }
    return text;
}

/// The predictor merges ops that compute the same, and then loses one of two outputs that they gave. A copy of one is
/// no longer the same. Outputs that the model had before stay as they are.
void copyTwinOutputs(const Program& program, Plan& plan)
{
    std::unordered_set<std::string> taken;
    std::unordered_set<ValueId> old;
    for (const Endpoint& output : program.outputs) {
        old.insert(output.value);
    }
    for (const CutEnd& output : plan.outputs) {
        if (output.isCopied) {
            taken.insert(fmt::format("0 assign ({})", output.value.get()));
        }
    }
    std::unordered_set<std::string> takenByOld;
    for (CutEnd& output : plan.outputs) {
        if (!output.isCopied && !output.copyBefore) {
            const std::string computation = computationOf(program, plan, output.value);
            const bool hadItsTwin = old.contains(output.value) && !takenByOld.insert(computation).second;
            output.isCopied = !taken.insert(computation).second && !hadItsTwin;
        }
    }
}

bool endsMayClash(const Program& program, const Plan& plan)
{
    std::unordered_set<std::string_view> names;
    for (const auto* ends : {&plan.inputs, &plan.outputs}) {
        for (const CutEnd& end : *ends) {
            const VariableId namesake = program.variablesByName.find(end.name);
            if (!names.insert(end.name).second || (namesake && program.variables[namesake].isWeight)) {
                return true;
            }
        }
    }
    return false;
}

/// Names are only labels for the inputs and outputs, and must all differ.
void nameEnds(const Program& program, Plan& plan)
{
    NamePool pool;
    for (const VariableId weight : plan.weights) {
        pool.reserve(program.variables[weight].name);
    }
    for (const bool original : {true, false}) {
        for (CutEnd& input : plan.inputs) {
            if ((program.values[input.value].origin != Origin::Result) == original) {
                input.name = pool.claim(input.name);
            }
        }
    }
    for (CutEnd& output : plan.outputs) {
        output.name = pool.claim(output.name);
    }
}

} // namespace

const FileFormat& format()
{
    static const PirFormat instance;
    return instance;
}

void PirFormat::resolve(Op& op) const
{
    if (op.domain == "builtin" && (op.type == "split" || op.type == "slice")) {
        op.definition = &pirDefinition(op.type == "split" ? "builtin.split" : "builtin.slice");
    } else {
        op.definition = op.domain == "custom_op" ? &guessedDefinition(op.type) : &pirDefinition(op.type);
    }
    op.semantics = Semantics::Paddle3;
}

OpId PirFormat::addOutput(Program& program, VariableId variable) const
{
    // A fetch has a result of its own.
    const Variable& fetched = program.variables[variable];
    const VariableId result = program.addVariable(
        {.number = ++program.lastNumber, .type = fetched.type, .block = topBlock, .source = fetched.source});
    const OpId fetch = Format::addOutput(program, variable);
    program.ops[fetch].outputs.push_back({.variable = result});
    return fetch;
}

void PirFormat::assignNames(const Program& program, const DataFlow& /*flow*/, Plan& plan) const
{
    protectOutputs(program, plan);
    std::unordered_set<ValueId> fetched;
    for (CutEnd& output : plan.outputs) {
        // The predictor cannot fetch a value twice, and would merge two copies of the same value.
        output.isCopied = !fetched.insert(output.value).second ||
                          (!output.copyBefore && overwritesInput(program, plan, output.value));
    }
    if (plan.rules == Rules::Safe && plan.outputs.size() > 1) {
        copyTwinOutputs(program, plan);
    }
    if (endsMayClash(program, plan)) {
        nameEnds(program, plan);
    }
}

Result<std::string> PirFormat::encode(const Model& /*source*/, const Program& program,
                                      const Placement& /*placement*/) const
{
    return pir::write(program);
}

} // namespace shears::pir
