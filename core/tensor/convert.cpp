#include "core/tensor/convert.h"

#include <Eigen/Core>

#include <cmath>

namespace shears {
namespace {

template <typename Visit>
void withElementType(DType dtype, const Visit& visit)
{
    switch (dtype) {
    case DType::Bool:
        return visit(bool());
    case DType::Int8:
        return visit(std::int8_t());
    case DType::UInt8:
        return visit(std::uint8_t());
    case DType::Int16:
        return visit(std::int16_t());
    case DType::Int32:
        return visit(std::int32_t());
    case DType::Int64:
        return visit(std::int64_t());
    case DType::Float16:
        return visit(Eigen::half());
    case DType::BFloat16:
        return visit(Eigen::bfloat16());
    case DType::Float32:
        return visit(float());
    case DType::Float64:
        return visit(double());
    default:
        refuse("Shears does not compute with {}", nameOf(dtype));
    }
}

template <typename To, typename From>
To convertOne(From value)
{
    if constexpr (!std::is_arithmetic_v<From>) {
        return convertOne<To>(static_cast<float>(value));
    } else if constexpr (!std::is_arithmetic_v<To>) {
        return To(static_cast<float>(value));
    } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
        // C++ leaves a number that does not fit undefined; this is what Paddle gets from an x86 processor.
        using Wide = std::conditional_t<sizeof(To) == sizeof(std::int64_t), std::int64_t, std::int32_t>;
        constexpr Wide lowest = std::numeric_limits<Wide>::min();
        const bool fits = value >= static_cast<From>(lowest) && value < -static_cast<From>(lowest);
        return static_cast<To>(fits ? static_cast<Wide>(value) : lowest);
    } else {
        return static_cast<To>(value);
    }
}

template <typename To>
void convertInto(const Tensor& tensor, std::int64_t first, std::int64_t count, To* into)
{
    withElementType(tensor.dtype, [&]<typename From>(From) {
        // A file may hold any byte where a bool should be.
        using Stored = std::conditional_t<std::is_same_v<From, bool>, std::uint8_t, From>;
        const Stored* from = reinterpret_cast<const Stored*>(tensor.memory.get()) + first;
        for (std::int64_t i = 0; i < count; ++i) {
            into[i] = convertOne<To>(static_cast<From>(from[i]));
        }
    });
}

} // namespace

Tensor converted(const Tensor& tensor, DType dtype)
{
    if (tensor.dtype == dtype) {
        return tensor;
    }
    Tensor result = Tensor::allocate(dtype, tensor.dims);
    result.lod = tensor.lod;
    result.isChannelsLast = tensor.isChannelsLast;
    withElementType(dtype, [&]<typename To>(To) {
        convertInto(tensor, 0, tensor.count(), reinterpret_cast<To*>(result.memory.get()));
    });
    return result;
}

Tensor convertedIfHeld(const Tensor& tensor, DType dtype)
{
    if (tensor.dtype == dtype) {
        return tensor;
    }
    const std::vector<double> numbers = tensor.numbers();
    const auto isWhole = [](double number) { return std::abs(number) <= 0x1p63 && number == std::trunc(number); };
    require(isFloating(dtype) || std::ranges::all_of(numbers, isWhole), "{} cannot hold it", nameOf(dtype));
    Tensor result = converted(tensor, dtype);
    const auto fits = [dtype](double before, double after) {
        return isFloating(dtype) ? std::isfinite(before) == std::isfinite(after) : before == after;
    };
    require(std::ranges::equal(numbers, result.numbers(), fits), "{} cannot hold it", nameOf(dtype));
    return result;
}

void readNumbers(const Tensor& tensor, std::int64_t first, std::span<double> into)
{
    require(first >= 0 && first + std::ssize(into) <= tensor.count(), "{} has no such elements", tensor);
    convertInto(tensor, first, std::ssize(into), into.data());
}

} // namespace shears
