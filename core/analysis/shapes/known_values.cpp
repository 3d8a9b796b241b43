#include "core/analysis/shapes/known_values.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shears {
namespace {

std::optional<std::int64_t> ofIntegers(Operation operation, std::int64_t x, std::int64_t y)
{
    using enum Operation;
    // Frameworks, and versions of Paddle, round a negative quotient differently.
    const bool divides = x >= 0 && y > 0;
    switch (operation) {
    case Add:
        return x + y;
    case Subtract:
        return x - y;
    case Multiply:
        return x * y;
    case Divide:
        return divides ? std::optional(x / y) : std::nullopt;
    case Remainder:
        return divides ? std::optional(x % y) : std::nullopt;
    case Max:
        return std::max(x, y);
    case Min:
        return std::min(x, y);
    case And:
        return x & y;
    case Or:
        return x | y;
    default:
        return operation == Equal ? x == y : (operation == Less ? x < y : x > y);
    }
}

Element combined(Operation operation, const Element& x, const Element& y)
{
    using enum Operation;
    if (x.integer && y.integer) {
        const bool isSafe = isPlausible(*x.integer) && isPlausible(*y.integer);
        return {isSafe ? ofIntegers(operation, *x.integer, *y.integer) : std::nullopt};
    }
    // A symbol is a size, and no size is negative.
    if (operation == Equal && !x.symbol.empty() && y.integer && *y.integer < 0) {
        return {0};
    }
    if (((operation == Multiply || operation == Divide) && y.integer == 1) ||
        ((operation == Add || operation == Subtract) && y.integer == 0)) {
        return x;
    }
    return (operation == Multiply && x.integer == 1) || (operation == Add && x.integer == 0) ? y : Element();
}

Element castTo(DType dtype, const Element& element)
{
    if (!element.isKnown() || (dtype == DType::Int64 && element.integer)) {
        return isIndex(dtype) ? element : Element();
    }
    const double number = element.number();
    if (dtype == DType::Bool) {
        return {number != 0 ? 1 : 0};
    }
    if (dtype == DType::Float32 && std::abs(number) <= std::numeric_limits<float>::max()) {
        return {.real = static_cast<float>(number)};
    }
    if (dtype == DType::Float64) {
        return {.real = number};
    }
    return isIndex(dtype) && std::abs(number) < 0x1p31 ? Element{static_cast<std::int64_t>(number)} : Element();
}

Element elementAt(Operation operation, const std::vector<Elements>& operands, std::size_t position, std::size_t count)
{
    const auto of = [&](std::size_t operand) {
        const std::size_t size = operand < operands.size() ? operands[operand].size() : 0;
        return size == 1 || size == count ? operands[operand][position % size] : Element();
    };
    switch (operation) {
    case Operation::Copy:
        return of(0);
    case Operation::Pick:
        return of(1).integer && !operands[0].empty() ? operands[0][axisIn(*of(1).integer, operands[0].size())]
                                                     : Element();
    case Operation::Select:
        return of(0).integer ? of(*of(0).integer != 0 ? 1 : 2) : Element();
    default:
        return operands.size() == 2 ? combined(operation, of(0), of(1)) : Element();
    }
}

} // namespace

std::optional<Elements> evaluate(Operation operation, const std::vector<Elements>& operands, const Type& result)
{
    const std::optional<std::size_t> count = smallCount(result);
    Elements elements;
    if (operation == Operation::Join) {
        for (const Elements& operand : operands) {
            elements.insert(elements.end(), operand.begin(), operand.end());
        }
    } else if (operation == Operation::Product) {
        const auto times = [](const Element& x, const Element& y) { return combined(Operation::Multiply, x, y); };
        elements = {std::accumulate(operands.front().begin(), operands.front().end(), Element{1}, times)};
    } else {
        for (std::size_t position = 0; position < count; ++position) {
            elements.push_back(elementAt(operation, operands, position, *count));
        }
    }
    for (Element& element : elements) {
        element = castTo(result.dtype, element);
    }
    return elements.size() == count ? std::optional(std::move(elements)) : std::nullopt;
}

Elements sizesOf(const Shape& shape)
{
    Elements sizes(shape.size());
    std::ranges::transform(shape, sizes.begin(), Element::of);
    return sizes;
}

} // namespace shears
