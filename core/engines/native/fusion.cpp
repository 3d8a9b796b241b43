#include "core/engines/native/fusion.h"

#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::engines {
namespace {

/// oneDNN makes of a NaN what Paddle does in these, and not in a clip such as `relu6`.
std::optional<dnn::Activation> activationOf(const OpDefinition& definition)
{
    if (definition.legacy == "relu" || definition.legacy == "leaky_relu") {
        return dnn::Activation::Relu;
    }
    if (definition.legacy == "swish" || definition.legacy == "silu") {
        return dnn::Activation::Swish;
    }
    return definition.legacy == "hard_swish" ? std::optional(dnn::Activation::HardSwish) : std::nullopt;
}

bool isPlainFloats(const Tensor& tensor)
{
    return tensor.dtype == DType::Float32 && tensor.hasData() && tensor.lod.empty() && tensor.count() > 0;
}

/// Within a filter, a factor that is not finite would also spoil the sums that it should only multiply.
bool isSafeFactor(double factor)
{
    constexpr double largest = 1e6;
    return std::abs(factor) < largest;
}

} // namespace

FusionRole fusionRoleOf(const OpDefinition& definition)
{
    const std::string_view type = definition.legacy;
    if (type == "conv2d" || type == "depthwise_conv2d") {
        return FusionRole::Convolution;
    }
    if (type == "batch_norm") {
        return FusionRole::Normalisation;
    }
    if (type == "elementwise_add" || type == "elementwise_mul") {
        return type == "elementwise_add" ? FusionRole::Term : FusionRole::Factor;
    }
    return activationOf(definition) ? FusionRole::Activation : FusionRole::None;
}

FusedConvolution::FusedConvolution(const Work& work)
    : m_cache(&work.cache()),
      m_pool(work.pool()),
      m_image(nhwcInput(work)),
      m_filter(work.in("filter")),
      m_window(convolutionWindow(work)),
      m_groups(work.integer("groups")),
      m_outline(work.outline())
{
    m_epilogue.factors.assign(static_cast<std::size_t>(m_outline.dims[1]), 1);
    m_epilogue.shifts.assign(m_epilogue.factors.size(), 0);
}

std::optional<FusedConvolution> FusedConvolution::begin(const Work& work)
{
    const bool isPlain = !work.composition && !work.isNhwc() && isPlainFloats(work.in()) &&
                         isPlainFloats(work.in("filter")) && work.isWeight("filter") && work.outline().count() > 0;
    return isPlain ? std::optional(FusedConvolution(work)) : std::nullopt;
}

bool FusedConvolution::absorb(const OpDefinition& definition, const Work& work)
{
    if (work.composition || work.outline().dims != m_outline.dims || m_epilogue.activation) {
        return false;
    }
    const FusionRole role = fusionRoleOf(definition);
    if (role == FusionRole::Activation) {
        return absorbActivation(definition, work);
    }
    // oneDNN adds the residual after all scaling and shifting.
    return !m_epilogue.addsToOut &&
           (role == FusionRole::Normalisation ? absorbNormalisation(work)
                                              : absorbArithmetic(work, role == FusionRole::Factor));
}

void FusedConvolution::scaleAndShift(std::size_t channel, double factor, double shift)
{
    m_epilogue.factors[channel] *= factor;
    m_epilogue.shifts[channel] = static_cast<float>(m_epilogue.shifts[channel] * factor + shift);
}

bool FusedConvolution::absorbNormalisation(const Work& work)
{
    const auto fits = [&](std::string_view operand) {
        return work.has(operand) && isPlainFloats(work.in(operand)) && work.in(operand).count() == m_outline.dims[1];
    };
    if (!usesStoredStatistics(work) || work.isNhwc() ||
        !std::ranges::all_of(std::array{"mean", "variance", "scale", "bias"}, fits)) {
        return false;
    }
    const float* mean = work.in("mean").data<float>();
    const float* variance = work.in("variance").data<float>();
    const float* scale = work.in("scale").data<float>();
    const float* bias = work.in("bias").data<float>();
    const float epsilon = work.real("epsilon");
    std::vector<float> factors(m_epilogue.factors.size());
    for (std::size_t i = 0; i < factors.size(); ++i) {
        factors[i] = scale[i] / std::sqrt(variance[i] + epsilon);
    }
    if (!std::ranges::all_of(factors, isSafeFactor)) {
        return false;
    }
    for (std::size_t i = 0; i < factors.size(); ++i) {
        scaleAndShift(i, factors[i], bias[i] - static_cast<double>(mean[i]) * factors[i]);
    }
    return true;
}

bool FusedConvolution::absorbArithmetic(const Work& work, bool multiplies)
{
    const bool comesFirst = !work.in().hasData();
    const std::string_view name = comesFirst ? "y" : "x";
    const Tensor& other = work.in(name);
    if (!isPlainFloats(other) || work.in(comesFirst ? "x" : "y").hasData()) {
        return false;
    }
    if (!multiplies && other.dims == m_outline.dims && other.isChannelsLast && other.memory.use_count() == 1) {
        m_residual = other;
        m_epilogue.addsToOut = true;
        return true;
    }
    const auto [xDims, yDims] = alignedDims(work);
    if (other.count() != (comesFirst ? yDims : xDims)[1]) {
        return false;
    }
    const std::span numbers(other.data<float>(), static_cast<std::size_t>(other.count()));
    // Other factors than weights would have the filter scaled anew in every run.
    if (multiplies && !(work.isWeight(name) && std::ranges::all_of(numbers, isSafeFactor))) {
        return false;
    }
    for (std::size_t i = 0; i < m_epilogue.factors.size(); ++i) {
        const float number = numbers[numbers.size() == 1 ? 0 : i];
        scaleAndShift(i, multiplies ? number : 1, multiplies ? 0 : number);
    }
    return true;
}

bool FusedConvolution::absorbActivation(const OpDefinition& definition, const Work& work)
{
    if (definition.legacy == "leaky_relu") {
        // With a slope of 0, oneDNN would take it for a plain relu.
        if (work.real("negative_slope") == 0) {
            return false;
        }
        m_epilogue.slope = work.real("negative_slope");
    } else if (definition.legacy == "hard_swish") {
        work.expectDefault("threshold");
        work.expectDefault("scale");
        work.expectDefault("offset");
    } else if (definition.legacy != "relu") {
        work.expectDefault("beta");
    }
    m_epilogue.activation = activationOf(definition);
    return true;
}

Tensor FusedConvolution::compute() &&
{
    Tensor result =
        m_epilogue.addsToOut ? std::move(m_residual) : Tensor::allocate(DType::Float32, m_outline.dims, m_pool);
    result.isChannelsLast = true;
    Tensor out = asNhwc(result);
    dnn::convolveFused(*m_cache, m_image, m_filter, m_window, m_groups, m_epilogue, m_pool, out);
    return result;
}

} // namespace shears::engines
