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

OpId Format::addResolved(Program& program, Op op) const
{
    resolve(op);
    return program.addOp(topBlock, std::move(op));
}

OpId Format::addInput(Program& program, VariableId variable) const
{
    return addResolved(program, {.type = "feed", .kind = OpKind::Feed, .outputs = {{.variable = variable}}});
}

OpId Format::addOutput(Program& program, VariableId variable) const
{
    return addResolved(program, {.type = "fetch", .kind = OpKind::Fetch, .inputs = {{.variable = variable}}});
}

void Format::addCopy(Program& program, VariableId from, VariableId to) const
{
    addResolved(program, {.type = "assign", .inputs = {{.variable = from}}, .outputs = {{.variable = to}}});
}

bool Format::makeConstant(Program& program, OpId id, const Output& output, const Type& type,
                          std::span<const double> elements) const
{
    const bool isUniform = std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end();
    // Past this, a double no longer holds every integer.
    const bool isExact = std::ranges::all_of(elements, [](double element) { return std::abs(element) < 9e15; });
    if (elements.empty() || !isExact || (!isIndex(type.dtype) && (type.dtype != DType::Float32 || !isUniform))) {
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
