#include "core/tensor/tensor.h"

#include "core/base/collect.h"
#include "core/base/text.h"
#include "core/program/limits.h"
#include "core/tensor/buffer_pool.h"
#include "core/tensor/convert.h"
#include "core/tensor/memory_limit.h"

#include <cmath>
#include <cstring>

namespace shears {

bool isFloating(DType dtype)
{
    return dtype >= DType::Float8E4M3 && dtype <= DType::Float64;
}

Tensor Tensor::allocate(DType dtype, Dims dims, BufferPool* pool)
{
    Tensor tensor{dtype, std::move(dims)};
    require(isKnown(tensor.dims) && elementSize(dtype) > 0, "there can be no tensor of {}", tensor);
    require(tensor.rank() <= mostAxes, "a tensor would have {} axes, and the limit is {}", tensor.rank(), mostAxes);
    const std::size_t bytes = tensor.byteCount();
    if (bytes > largestTensorBytes) {
        refuse("a tensor of {} would take {}, and the limit is {}", tensor, byteSize(bytes),
               byteSize(largestTensorBytes));
    }
    // Kernels still loop over the other sizes of a tensor without elements, and allocate by them.
    if (bytes == 0) {
        Dims others = tensor.dims;
        std::erase(others, 0);
        require(std::cmp_less_equal(product(others), std::min<std::uint64_t>(largestTensorBytes, tensorMemoryLimit())),
                "there can be no tensor of {}", tensor);
    }
    tensor.memory = pool != nullptr ? pool->take(bytes) : allocateBuffer(bytes);
    return tensor;
}

Tensor Tensor::zeros(DType dtype, Dims dims)
{
    Tensor tensor = allocate(dtype, std::move(dims));
    std::memset(tensor.memory.get(), 0, tensor.byteCount());
    return tensor;
}

Tensor Tensor::reshaped(Dims newDims) const
{
    Tensor tensor{.dtype = dtype, .dims = std::move(newDims), .memory = memory};
    require(tensor.count() == count(), "{} cannot become {}", *this, tensor);
    return tensor;
}

std::vector<double> Tensor::numbers() const
{
    if (hasData()) {
        const Tensor wide = converted(*this, DType::Float64);
        return {wide.data<double>(), wide.data<double>() + count()};
    }
    constexpr std::int64_t mostKnownValues = 64;
    require(isKnown(dims) && count() <= mostKnownValues, "the elements of {} are not known", *this);
    return std::ssize(knownValues) == count() ? knownValues
                                              : std::vector(static_cast<std::size_t>(count()), std::nan(""));
}

Dims Tensor::integers() const
{
    if (hasData()) {
        const Tensor wide = converted(*this, DType::Int64);
        Dims elements(wide.data<std::int64_t>(), wide.data<std::int64_t>() + count());
        std::ranges::replace(elements, unknownInteger, unknownInteger + 1);
        return elements;
    }
    constexpr double largest = 4e18;
    return collect(numbers(), [&](double known) {
        return std::isnan(known) ? unknownInteger : static_cast<std::int64_t>(std::clamp(known, -largest, largest));
    });
}

std::string Tensor::description() const
{
    return fullText({.dtype = dtype, .shape = shapeOf(dims)});
}

void checkLod(const Tensor& tensor)
{
    for (std::size_t level = 0; level < tensor.lod.size(); ++level) {
        const Dims& offsets = tensor.lod[level];
        const std::int64_t rows = tensor.dims.empty() ? 0 : tensor.dims.front();
        const std::int64_t end = level + 1 < tensor.lod.size() ? std::ssize(tensor.lod[level + 1]) - 1 : rows;
        require(offsets.size() > 1 && offsets.front() == 0 && offsets.back() == end && std::ranges::is_sorted(offsets),
                "the LoD offsets of level {} must ascend from 0 to {}", level, end);
    }
}

} // namespace shears
