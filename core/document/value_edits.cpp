#include "core/document/value_edits.h"

#include "core/base/text.h"
#include "core/document/quantisation.h"
#include "core/formats/file_format.h"
#include "core/program/names.h"
#include "core/program/value_numbering.h"
#include "core/rewrite/bypassing.h"

namespace shears {
namespace {

/// Other sizes may follow from a tensor's own, and from the elements of a small one.
Staleness stalenessAfterEdit(const Type& old, const Tensor& contents, bool wasFed)
{
    if (old.shape && !upholds(shapeOf(contents.dims), old.shape)) {
        return Staleness::Rank;
    }
    return !wasFed && mayHoldSizes(old) ? Staleness::Sizes : Staleness::None;
}

Status setWeight(Model& model, ValueId value, const Tensor& contents)
{
    Program& program = model.program;
    const FileFormat& format = formatOf(program);
    const VariableId variable = program.values[value].variable;
    const bool keepsType = program.variables[variable].type.shape == shapeOf(contents.dims);
    SHEARS_TRY(format.store(model, variable, contents));
    const OpId writer = program.values[value].writer;
    if (const auto parameter = writer && !keepsType ? format.parameterOp(program, variable) : std::nullopt) {
        Op& op = program.ops[writer];
        std::tie(op.type, op.domain, op.source) = std::tie(parameter->type, parameter->domain, parameter->source);
    }
    return {};
}

/// Nothing can be fed inside a block, so there the op itself becomes the constant.
Status freezeInBlock(Program& program, ValueId value, const Tensor& contents)
{
    const OpId writer = program.values[value].writer;
    const Output output = *std::ranges::find(program.ops[writer].outputs, value, &Output::value);
    const Type type{.dtype = contents.dtype, .shape = shapeOf(contents.dims)};
    const auto numbers = unlessRefused([&] { return contents.numbers(); });
    if (!numbers || !program.format->makeConstant(program, writer, output, type, *numbers)) {
        return fail("{} lies inside a block, where this format has no constant for those values",
                    quote(labelOf(program, value)));
    }
    return {};
}

Status giveContents(Model& model, ValueId value, const std::shared_ptr<const Tensor>& contents, ChangedValues& changed)
{
    Program& program = model.program;
    SHEARS_TRY(checkFreezable(program, value));
    const Value& own = program.values[value];
    changed.staleness[value] = stalenessAfterEdit(program.typeOf(value), *contents, own.origin == Origin::Input);
    if (own.origin == Origin::Weight) {
        return setWeight(model, value, *contents);
    }
    if (own.block != topBlock) {
        return freezeInBlock(program, value, *contents);
    }
    program.frozen[value] = contents;
    return {};
}

void addBypass(Program& program, OpId op, ValueId operand, ChangedValues& changed)
{
    const Category category = program.ops[op].definition->category;
    const ValueId result = mainResultOf(program, op);
    const bool keepsSizes =
        category == Category::Activation || category == Category::Normalisation || category == Category::Quantisation;
    const bool isRetyped = program.typeOf(operand).dtype != program.typeOf(result).dtype;
    changed.staleness[result] = isRetyped ? Staleness::ElementType : keepsSizes ? Staleness::None : Staleness::Sizes;
    bypass(program, op, operand);
}

} // namespace

Status checkFreezable(const Program& program, ValueId id)
{
    const Value& value = program.values[id];
    const bool isSoleResult =
        value.origin == Origin::Result && program.ops[value.writer].blocks.empty() &&
        resultsOf(program, value.writer).size() == 1 &&
        std::ranges::find(program.ops[value.writer].outputs, id, &Output::value)->write == Write::Whole;
    if (value.block != topBlock && value.origin != Origin::Weight && !isSoleResult) {
        return fail("{} lies inside a block, where only the one result of a plain op can be frozen",
                    quote(labelOf(program, id)));
    }
    return value.block == topBlock && value.origin != Origin::Weight && !program.frozen.contains(id)
               ? checkFeed(program, id)
               : Status();
}

Result<ChangedValues> editValues(Model& model, const DataFlow& flow, const Edits& edits)
{
    ChangedValues changed;
    if (!edits.changesValues()) {
        return changed;
    }
    Program& program = model.program;
    changed.before = std::make_shared<const Program>(program);
    auto floating = edits.dropsQuantisation ? findFloatForm(model, flow) : FloatForm();
    SHEARS_TRY(floating);
    for (const OpId op : edits.bypassed) {
        const auto operand = operandToBypassTo(program, flow, op);
        SHEARS_TRY(operand);
        floating->bypasses.emplace(op, *operand);
    }
    for (const auto& [value, literal] : edits.constants) {
        floating->contents[value] = literal.tensor;
    }
    for (const auto& [op, operand] : floating->bypasses) {
        addBypass(program, op, operand, changed);
    }
    for (const auto& [value, contents] : floating->contents) {
        SHEARS_TRY(giveContents(model, value, contents, changed));
    }
    SHEARS_TRY(checkBypasses(program));
    relink(program);
    formatOf(program).readSmallWeights(model);
    return changed;
}

} // namespace shears
