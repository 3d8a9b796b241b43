#include "core/engines/native/kernels.h"
#include "core/tensor/convert.h"

#include <cmath>

namespace shears::engines {
namespace {

using Floats = std::vector<float>;

/// Returns the largest integer of `bits` signed bits.
float stepsOf(std::int64_t bits)
{
    require(bits > 1 && bits <= 16, "it quantises to {} bits, which Shears does not handle", bits);
    return static_cast<float>((1 << (bits - 1)) - 1);
}

Floats floatsIn(const Tensor& tensor)
{
    return {tensor.data<float>(), tensor.data<float>() + tensor.count()};
}

/// With one scale, the whole tensor is one channel.
AroundAxis channelsOf(const Work& work, bool isPerChannel)
{
    const Tensor& x = work.in();
    return isPerChannel ? AroundAxis(x.dims, axisIn(work.integer("quant_axis"), x.rank()))
                        : AroundAxis({1, x.count()}, 0);
}

void applyByChannel(Work& work, const Floats& scales, const std::function<float(float x, float scale)>& formula)
{
    const AroundAxis sizes = channelsOf(work, scales.size() != 1);
    require(sizes.size == std::ssize(scales), "it has {} scales for {} channels", scales.size(), sizes.size);
    const Tensor x = converted(work.in(), DType::Float32);
    const float* numbers = x.data<float>();
    float* out = work.output().data<float>();
    inParallel(x.count(), 8, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t i = first; i < last; ++i) {
            out[i] = formula(numbers[i], scales[static_cast<std::size_t>(i / sizes.inner % sizes.size)]);
        }
    });
}

/// The operations are in Paddle's order, since another rounding would move a number by a whole step.
void quantise(Work& work, const Floats& scales, bool goesBack)
{
    const float steps = stepsOf(work.integer("bit_length"));
    const bool roundsToEven = work.integer("round_type") == 0;
    applyByChannel(work, scales, [=](float x, float scale) {
        const float inverse = 1 / (scale <= 1e-30F ? scale + 1e-6F : scale);
        const float whole = roundsToEven ? std::clamp(std::nearbyint(steps * inverse * x), -steps - 1, steps)
                                         : std::round(steps * inverse * std::min(std::max(x, -scale), scale));
        return goesBack ? whole * scale / steps : whole;
    });
}

template <bool goesBack>
void quantiseByStoredScale(Work& work)
{
    requireTestMode(work.flag("is_test"));
    quantise(work, {*floatsOf(work, "scale", 1)}, goesBack);
}

template <bool isPerChannel>
void quantiseByLargest(Work& work)
{
    const AroundAxis sizes = channelsOf(work, isPerChannel);
    const float* x = work.in().data<float>();
    Floats scales(static_cast<std::size_t>(sizes.size), 0);
    for (std::int64_t i = 0, count = work.in().count(); i < count; ++i) {
        float& scale = scales[static_cast<std::size_t>(i / sizes.inner % sizes.size)];
        scale = std::max(scale, std::abs(x[i]));
    }
    quantise(work, scales, true);
    work.give(Tensor::of({sizes.size}, scales), 1);
}

void dequantiseByChannel(Work& work)
{
    const std::vector<Tensor> scales = work.list("scales");
    require(scales.size() == 1, "it has {} sets of scales, which Shears does not handle", scales.size());
    const float steps = stepsOf(work.integer("quant_bits"));
    applyByChannel(work, floatsIn(scales.front()), [=](float x, float scale) { return x * scale / steps; });
}

/// Returns whether the op only watches, and has handed its input on.
bool checkLinear(Work& work)
{
    const std::vector<double> zeros = work.numbers("zero");
    require(std::ranges::count(zeros, 0) == std::ssize(zeros), "its zero point is not 0, which Shears does not handle");
    const float steps = stepsOf(work.integer("bit_length"));
    work.expect("qmax", steps);
    work.expect("qmin", -steps - 1);
    if (work.flag("only_observer")) {
        work.give(work.in());
    }
    return work.flag("only_observer");
}

} // namespace

void addQuantisation(Kernels& kernels)
{
    kernels.add({"fake_quantize_moving_average_abs_max", "fake_quantize_range_abs_max"}, quantiseByStoredScale<false>);
    kernels.add({"fake_quantize_dequantize_moving_average_abs_max"}, quantiseByStoredScale<true>);
    kernels.add({"fake_quantize_dequantize_abs_max"}, quantiseByLargest<false>);
    kernels.add({"fake_channel_wise_quantize_dequantize_abs_max"}, quantiseByLargest<true>);
    kernels.add({"fake_channel_wise_dequantize_max_abs"}, dequantiseByChannel);
    kernels.add({"fake_dequantize_max_abs"}, [](Work& work) {
        applyByChannel(work, {*floatsOf(work, "scale", 1)},
                       [range = work.real("max_range")](float x, float scale) { return x * scale / range; });
    });
    kernels.addInAnyOrder({"moving_average_abs_max_scale"}, [](Work& work) { work.give(work.in()); });
    kernels.add({"quantize_linear"}, [](Work& work) {
        requireTestMode(work.flag("is_test"));
        if (!checkLinear(work)) {
            quantise(work, floatsIn(work.in("scale")), false);
        }
    });
    kernels.add({"dequantize_linear"}, [](Work& work) {
        if (!checkLinear(work)) {
            applyByChannel(
                work, floatsIn(work.in("scale")),
                [steps = stepsOf(work.integer("bit_length"))](float x, float scale) { return x * scale / steps; });
        }
    });
}

} // namespace shears::engines
