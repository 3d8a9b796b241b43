#include "core/tensor/dims.h"

#include "core/base/collect.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears {

bool isKnown(std::span<const std::int64_t> dims)
{
    return std::ranges::all_of(dims, [](std::int64_t size) { return isKnown(size); });
}

std::int64_t product(std::span<const std::int64_t> dims)
{
    // Sizes beside a 0 count too, since loops and strides use them.
    constexpr double largest = 1e15;
    double bound = 1;
    std::int64_t total = 1;
    for (const std::int64_t size : dims) {
        if (!isKnown(size)) {
            return unknownSize;
        }
        bound *= static_cast<double>(std::max<std::int64_t>(size, 1));
        require(bound <= largest, "a tensor would have more elements than any memory holds");
        total *= size;
    }
    return total;
}

std::int64_t product(const Dims& dims, std::size_t first, std::size_t last)
{
    require(first <= last && last <= dims.size(), "axes {} to {} are outside a tensor of rank {}", first, last,
            dims.size());
    return product(std::span(dims).subspan(first, last - first));
}

std::size_t axisIn(std::int64_t axis, std::size_t rank)
{
    const auto count = static_cast<std::int64_t>(std::max<std::size_t>(rank, 1));
    require(axis >= -count && axis < count, "axis {} is outside a tensor of rank {}", axis, rank);
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

std::int64_t agreed(std::int64_t a, std::int64_t b, std::string_view what)
{
    if (isKnown(a) && isKnown(b) && a != b) {
        refuse("{} differ: {} and {}", translated(what), a, b);
    }
    return isKnown(a) ? a : b;
}

Dims padded(const Dims& dims, std::size_t rank)
{
    Dims longer(std::max(rank, dims.size()), 1);
    std::ranges::copy_backward(dims, longer.end());
    return longer;
}

bool mayBeEqual(const Dims& a, const Dims& b)
{
    return std::ranges::equal(a, b,
                              [](std::int64_t x, std::int64_t y) { return x == y || !isKnown(x) || !isKnown(y); });
}

Dims broadcast(const Dims& a, const Dims& b)
{
    Dims result = padded(a, b.size());
    for (std::size_t i = 0; i < b.size(); ++i) {
        std::int64_t& size = result[result.size() - b.size() + i];
        if (size == 1 || (!isKnown(size) && b[i] != 1)) {
            size = b[i];
        } else if (b[i] != 1 && isKnown(b[i]) && b[i] != size) {
            refuse("the shapes {} and {} do not broadcast", dimsText(a), dimsText(b));
        }
    }
    return result;
}

Dims stridesOf(const Dims& dims)
{
    Dims strides(dims.size(), 1);
    for (std::size_t i = dims.size(); i > 1; --i) {
        strides[i - 2] = strides[i - 1] * dims[i - 1];
    }
    return strides;
}

Dims broadcastStrides(const Dims& dims, const Dims& wanted)
{
    const Dims own = padded(dims, wanted.size());
    Dims strides = stridesOf(own);
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (own.size() != wanted.size() || (own[i] != 1 && own[i] != wanted[i])) {
            refuse("the shape {} does not broadcast to {}", dimsText(dims), dimsText(wanted));
        }
        strides[i] = own[i] == 1 ? 0 : strides[i];
    }
    return strides;
}

AroundAxis::AroundAxis(const Dims& dims, std::size_t axis)
{
    if (!dims.empty()) {
        outer = product(dims, 0, axis);
        inner = product(dims, axis + 1, dims.size());
        size = dims[axis];
    }
}

Dims dimsOf(const Shape& shape)
{
    Dims dims(shape.size());
    std::ranges::transform(shape, dims.begin(), &Dimension::size);
    return dims;
}

Shape shapeOf(const Dims& dims)
{
    return collect(dims, [&](std::int64_t size) { return Dimension{std::max(size, unknownSize)}; });
}

std::string dimsText(const Dims& dims)
{
    return shapeText(shapeOf(dims));
}

} // namespace shears
