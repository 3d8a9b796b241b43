#include "core/tensor/channels.h"

namespace shears {

Tensor scaledByChannel(const Tensor& weights, std::size_t axis, std::span<const double> factors, std::int64_t groups)
{
    const AroundAxis sizes = factors.size() == 1
                                 ? AroundAxis({1, weights.count()}, 0)
                                 : AroundAxis(weights.dims, axisIn(static_cast<std::int64_t>(axis), weights.rank()));
    groups = factors.size() == 1 ? 1 : groups;
    require(groups > 0 && sizes.outer % groups == 0 && sizes.size * groups == std::ssize(factors),
            "it has {} scales for {} channels", factors.size(), sizes.size * groups);
    const Tensor scaled = Tensor::allocate(DType::Float32, weights.dims);
    const float* from = weights.data<float>();
    float* to = scaled.data<float>();
    for (std::int64_t run = 0; run < sizes.outer * sizes.size; ++run, from += sizes.inner) {
        const std::int64_t group = run / sizes.size / (sizes.outer / groups);
        const auto factor =
            static_cast<float>(factors[static_cast<std::size_t>(group * sizes.size + run % sizes.size)]);
        to = std::transform(from, from + sizes.inner, to, [factor](float x) { return x * factor; });
    }
    return scaled;
}

} // namespace shears
