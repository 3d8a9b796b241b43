#include "core/program/format.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace shears {

std::optional<ItemType> Format::itemTypeOf(const Op& op, std::string_view attribute) const
{
    // These are in the order of Scalar's alternatives.
    constexpr std::array types{ItemType::Bool, ItemType::Int64, ItemType::Float32, ItemType::Float64, ItemType::Text};
    const std::vector<Attribute> attributes = decodeAttributes(op);
    const Attribute* found = findAttribute(attributes, attribute);
    return found == nullptr || found->items.empty() ? std::nullopt : std::optional(types[found->items.front().index()]);
}

void Format::enterTestMode(Op& op) const
{
    const std::vector<Attribute> attributes = decodeAttributes(op);
    // With this flag, a batch norm goes by the statistics of each batch even in test mode.
    if (isSet(attributes, "trainable_statistics")) {
        op.changes.push_back({.name = "trainable_statistics", .items = {false}});
    }
    if (op.isTest == false) {
        op.changes.push_back({.name = "is_test", .items = {true}});
    }
}

OpId Format::addResolved(Program& program, Op op, BlockId block) const
{
    resolve(op);
    return program.addOp(block, std::move(op));
}

OpId Format::addInput(Program& program, VariableId variable) const
{
    return addResolved(program, {.type = "feed", .kind = OpKind::Feed, .outputs = {{.variable = variable}}});
}

OpId Format::addOutput(Program& program, VariableId variable) const
{
    return addResolved(program, {.type = "fetch", .kind = OpKind::Fetch, .inputs = {{.variable = variable}}});
}

void Format::addCopy(Program& program, VariableId from, VariableId to, BlockId block) const
{
    addResolved(program, {.type = "assign", .inputs = {{.variable = from}}, .outputs = {{.variable = to}}}, block);
}

void Format::makeCopy(Program& program, OpId id, ValueId operand, const Output& output) const
{
    Op& op = program.ops[id];
    const VariableId from = std::ranges::find(op.inputs, operand, &Input::value)->variable;
    op = {.type = "assign",
          .scope = op.scope,
          .block = op.block,
          .position = op.position,
          .inputs = {{.variable = from, .value = operand}},
          .outputs = {{.variable = output.variable, .value = output.value}}};
    resolve(op);
}

bool Format::makeConstant(Program& program, OpId id, const Output& output, const Type& type,
                          std::span<const double> elements) const
{
    // Past this, a double no longer holds every integer.
    const bool isExact = std::ranges::all_of(elements, [](double element) { return std::abs(element) < 9e15; });
    const bool isCommon = isIndex(type.dtype) || type.dtype == DType::Bool || type.dtype == DType::Float32 ||
                          type.dtype == DType::Float64;
    if (elements.empty() || !isExact || !isCommon) {
        return false;
    }
    Op& op = program.ops[id];
    Op constant{.scope = op.scope, .block = op.block, .position = op.position, .outputs = {output}};
    if (!encodeConstant(program, op, constant, type, elements)) {
        return false;
    }
    op = std::move(constant);
    return true;
}

} // namespace shears
