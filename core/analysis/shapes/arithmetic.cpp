#include "core/analysis/shapes/arithmetic.h"

#include <cmath>

namespace shears {
namespace {

Element truth(bool holds)
{
    return {holds ? 1 : 0};
}

template <typename T>
Element compared(KnownValues operation, T x, T y)
{
    using enum KnownValues;
    switch (operation) {
    case And:
        return truth(x != 0 && y != 0);
    case Or:
        return truth(x != 0 || y != 0);
    case Xor:
        return truth((x != 0) != (y != 0));
    case Equal:
        return truth(x == y);
    case NotEqual:
        return truth(x != y);
    case Less:
        return truth(x < y);
    case LessOrEqual:
        return truth(x <= y);
    case Greater:
        return truth(x > y);
    case GreaterOrEqual:
        return truth(x >= y);
    default:
        return {};
    }
}

template <typename T>
T withSignOf(T divisor, T rest)
{
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

Element ofIntegers(KnownValues operation, std::int64_t x, std::int64_t y)
{
    using enum KnownValues;
    if (operation == Max || operation == Min) {
        return {operation == Max ? std::max(x, y) : std::min(x, y)};
    }
    const bool divides = operation >= Divide && operation <= TruncatedRemainder;
    if (!isPlausible(x) || !isPlausible(y) || (divides && y == 0)) {
        return compared(operation, x, y);
    }
    switch (operation) {
    case Add:
        return {x + y};
    case Subtract:
        return {x - y};
    case Multiply:
        return {x * y};
    case Divide:
        return {x / y};
    case FloorDivide:
        return {(x - withSignOf(y, x % y)) / y};
    case Remainder:
        return {withSignOf(y, x % y)};
    case TruncatedRemainder:
        return {x % y};
    case Power: {
        // Some runtimes raise integers in single precision.
        const double power = std::pow(static_cast<double>(x), static_cast<double>(y));
        return y >= 0 && std::abs(power) < 0x1p24 ? Element{std::llround(power)} : Element();
    }
    default:
        return compared(operation, x, y);
    }
}

Element ofReals(KnownValues operation, double x, double y)
{
    using enum KnownValues;
    switch (operation) {
    case Add:
        return {.real = x + y};
    case Subtract:
        return {.real = x - y};
    case Multiply:
        return {.real = x * y};
    case Divide:
        return {.real = x / y};
    case FloorDivide: {
        // Runtimes differ in whether they round the quotient first, which can matter only if it is large or inexact.
        const auto isSmallAndWhole = [](double number) {
            return number == std::trunc(number) && std::abs(number) < 0x1p20;
        };
        return isSmallAndWhole(x) && isSmallAndWhole(y) ? Element{.real = std::floor(x / y)} : Element();
    }
    case Remainder:
        return {.real = withSignOf(y, std::fmod(x, y))};
    case TruncatedRemainder:
        return {.real = std::fmod(x, y)};
    case Power:
        return {.real = std::pow(x, y)};
    case Max:
        return {.real = std::max(x, y)};
    case Min:
        return {.real = std::min(x, y)};
    default:
        // Paddle 2 takes numbers that are this close for equal.
        return x != y && std::abs(x - y) <= 1e-8 ? Element() : compared(operation, x, y);
    }
}

/// A symbol stands for a size, which is a whole number and never negative.
Element ofSymbols(KnownValues operation, const Element& x, const Element& y)
{
    using enum KnownValues;
    if (!x.symbol.empty() && x == y) {
        return operation >= Equal ? compared(operation, 0, 0) : Element();
    }
    if (!x.symbol.empty() && y.integer && *y.integer < 0) {
        return operation >= Equal ? compared(operation, 0, -1) : Element();
    }
    const bool keepsX = y.integer == 1 ? operation == Multiply || operation == Divide || operation == FloorDivide
                                       : y.integer == 0 && (operation == Add || operation == Subtract);
    const bool keepsY = (operation == Multiply && x.integer == 1) || (operation == Add && x.integer == 0);
    return keepsX ? x : (keepsY ? y : Element());
}

/// Gives the least number of an integer type, and the first that is too large.
std::optional<std::pair<double, double>> rangeOf(DType dtype)
{
    using enum DType;
    const double count = std::ldexp(1, static_cast<int>(8 * elementSize(dtype)));
    if (dtype == Int8 || dtype == Int16 || isIndex(dtype)) {
        return std::pair(-count / 2, count / 2);
    }
    return dtype == UInt8 || dtype == UInt16 || dtype == UInt32 ? std::optional(std::pair(0.0, count)) : std::nullopt;
}

} // namespace

Element castTo(DType dtype, const Element& element)
{
    if (!element.isKnown() || (dtype == DType::Int64 && element.integer)) {
        return isIndex(dtype) ? element : Element();
    }
    const double number = element.number();
    if (!std::isfinite(number)) {
        return {};
    }
    if (dtype == DType::Bool) {
        return truth(number != 0);
    }
    if (dtype == DType::Float32 && std::abs(number) <= std::numeric_limits<float>::max()) {
        return {.real = static_cast<float>(number)};
    }
    if (dtype == DType::Float64) {
        return {.real = number};
    }
    const auto range = rangeOf(dtype);
    return range && number >= range->first && number < range->second ? Element{static_cast<std::int64_t>(number)}
                                                                     : Element();
}

Element unary(KnownValues operation, const Element& x)
{
    using enum KnownValues;
    const double number = x.number();
    if (!x.isKnown() || !(std::abs(number) < 0x1p53)) {
        return {};
    }
    switch (operation) {
    case Negate:
        return {.real = -number};
    case Not:
        return truth(number == 0);
    case Absolute:
        return {.real = std::abs(number)};
    case Floor:
        return {.real = std::floor(number)};
    case Ceil:
        return {.real = std::ceil(number)};
    case Round:
        // Some runtimes round a half away from zero, and others to the even neighbour.
        return std::round(number) == std::nearbyint(number) ? Element{.real = std::round(number)} : Element();
    case SquareRoot:
        return x.real ? Element{.real = std::sqrt(number)} : Element();
    default:
        return x.real ? Element{.real = 1 / number} : Element();
    }
}

Element binary(KnownValues operation, const Element& x, const Element& y)
{
    if (x.integer && y.integer) {
        return ofIntegers(operation, *x.integer, *y.integer);
    }
    if (x.isKnown() && y.isKnown()) {
        return std::isfinite(x.number()) && std::isfinite(y.number()) ? ofReals(operation, x.number(), y.number())
                                                                      : Element();
    }
    return ofSymbols(operation, x, y);
}

Element scaled(DType dtype, const Element& x, const Element& factor, const Element& bias)
{
    const Element product = binary(KnownValues::Multiply, x, factor);
    const Element sum = castTo(dtype, binary(KnownValues::Add, castTo(dtype, product), bias));
    // A processor may leave out the rounding between the two steps.
    return !sum.real || sum == castTo(dtype, {.real = std::fma(x.number(), factor.number(), bias.number())})
               ? sum
               : Element();
}

} // namespace shears
