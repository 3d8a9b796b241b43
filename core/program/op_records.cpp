#include "core/program/op_records.h"

#include <algorithm>
#include <cmath>

namespace shears {
namespace {

/// For a format whose decoded items have the types that it stores.
std::optional<ItemType> decodedItemType(const Program& program, OpId op, std::string_view name)
{
    // In the order of Scalar's alternatives.
    constexpr std::array types{ItemType::Bool, ItemType::Int64, ItemType::Float32, ItemType::Float64, ItemType::Text};
    const std::vector<Attribute> attributes = program.format->decodeAttributes(program.ops[op]);
    const Attribute* attribute = findAttribute(attributes, name);
    return attribute == nullptr || attribute->items.empty() ? std::nullopt
                                                            : std::optional(types[attribute->items.front().index()]);
}

} // namespace

std::optional<ItemType> itemTypeOf(const Program& program, OpId op, std::string_view attribute)
{
    return program.format->itemTypeOf != nullptr ? program.format->itemTypeOf(program.ops[op], attribute)
                                                 : decodedItemType(program, op, attribute);
}

bool makeConstant(Program& program, OpId id, const Output& output, const Type& type, std::span<const double> elements)
{
    const bool isInteger = type.dtype == DType::Int32 || type.dtype == DType::Int64;
    const bool isUniform = std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end();
    // Past this, a double no longer holds every integer.
    const bool isExact = std::ranges::all_of(elements, [](double element) { return std::abs(element) < 9e15; });
    if (elements.empty() || !isExact || (!isInteger && (type.dtype != DType::Float32 || !isUniform))) {
        return false;
    }
    Op& op = program.ops[id];
    Op constant{.scope = op.scope, .block = op.block, .position = op.position, .outputs = {output}};
    if (!program.format->makeConstant(program, op, constant, type, elements)) {
        return false;
    }
    op = std::move(constant);
    return true;
}

} // namespace shears
