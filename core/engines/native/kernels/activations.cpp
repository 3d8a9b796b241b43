#include "core/engines/native/kernels.h"

#include <unsupported/Eigen/SpecialFunctions>

#include <cmath>
#include <numbers>

namespace shears::engines {
namespace {

using FloatArray = Eigen::Map<const Eigen::ArrayXf>;

/// `formula` makes an Eigen expression of its argument.
template <typename Formula>
void applyVectorised(Work& work, const Formula& formula)
{
    const float* x = work.in().data<float>();
    float* out = work.outputOver(work.in()).data<float>();
    inParallel(work.in().count(), 2, [&](std::int64_t first, std::int64_t last) {
        Eigen::Map<Eigen::ArrayXf>(out + first, last - first) = formula(FloatArray(x + first, last - first));
    });
}

template <typename Formula>
void applyToEach(Work& work, const Formula& formula)
{
    const float* x = work.in().data<float>();
    float* out = work.outputOver(work.in()).data<float>();
    inParallel(work.in().count(), 8, [&](std::int64_t first, std::int64_t last) {
        std::transform(x + first, x + last, out + first, formula);
    });
}

float softplus(float x, float beta, float threshold)
{
    return beta * x > threshold ? x : std::log1p(std::exp(beta * x)) / beta;
}

void gelu(Work& work)
{
    if (work.flag("approximate")) {
        const float factor = std::sqrt(2 / std::numbers::pi_v<float>);
        applyVectorised(
            work, [=](const FloatArray& x) { return 0.5F * x * (1 + (factor * (x + 0.044715F * x.cube())).tanh()); });
    } else {
        applyVectorised(
            work, [](const FloatArray& x) { return 0.5F * x * (1 + (x * (1 / std::numbers::sqrt2_v<float>)).erf()); });
    }
}

void addPiecewiseLinear(Kernels& kernels)
{
    const auto add = [&](std::string_view types, void (*compute)(Work&)) { kernels.add(types, compute, Order::Any); };
    add("relu", [](Work& work) { applyVectorised(work, [](const FloatArray& x) { return x.max(0.0F); }); });
    // Later versions of Paddle ignore the attributes that are only expected here and below.
    add("relu6", [](Work& work) {
        work.expect("threshold", 6);
        applyVectorised(work, [](const FloatArray& x) { return x.max(0.0F).min(6.0F); });
    });
    add("hard_swish", [](Work& work) {
        work.expect("threshold", 6);
        work.expect("scale", 6);
        work.expect("offset", 3);
        applyVectorised(work, [](const FloatArray& x) { return (x + 3.0F).max(0.0F).min(6.0F) * x * (1 / 6.0F); });
    });
    add("leaky_relu", [](Work& work) {
        const float slope = work.real("negative_slope", 0.02);
        applyVectorised(work, [=](const FloatArray& x) { return x.max(0.0F) + slope * x.min(0.0F); });
    });
    add("hard_sigmoid", [](Work& work) {
        const float slope = work.real("slope", 0.2);
        const float offset = work.real("offset", 0.5);
        applyVectorised(work, [=](const FloatArray& x) { return (x * slope + offset).max(0.0F).min(1.0F); });
    });
    add("hard_shrink", [](Work& work) {
        applyToEach(work, [limit = work.real("threshold", 0.5)](float x) { return std::abs(x) <= limit ? 0 : x; });
    });
    add("softshrink", [](Work& work) {
        const float limit = work.real("threshold", 0.5);
        applyVectorised(work, [=](const FloatArray& x) { return x - x.max(-limit).min(limit); });
    });
    add("thresholded_relu", [](Work& work) {
        const float limit = work.real("threshold", 1);
        applyToEach(work, [=, otherwise = work.real("value", 0)](float x) { return x <= limit ? otherwise : x; });
    });
    add("brelu", [](Work& work) {
        const float least = work.real("t_min", 0);
        const float most = work.real("t_max", 24);
        applyVectorised(work, [=](const FloatArray& x) { return x.max(least).min(most); });
    });
}

void addSmooth(Kernels& kernels)
{
    const auto add = [&](std::string_view types, void (*compute)(Work&)) { kernels.add(types, compute, Order::Any); };
    add("gelu", gelu);
    add("sigmoid", [](Work& work) { applyVectorised(work, [](const FloatArray& x) { return 1 / (1 + (-x).exp()); }); });
    add("tanh", [](Work& work) { applyVectorised(work, [](const FloatArray& x) { return x.tanh(); }); });
    add("tanh_shrink", [](Work& work) { applyVectorised(work, [](const FloatArray& x) { return x - x.tanh(); }); });
    add("softsign", [](Work& work) { applyVectorised(work, [](const FloatArray& x) { return x / (1 + x.abs()); }); });
    add("silu swish", [](Work& work) {
        work.expect("beta", 1);
        applyVectorised(work, [](const FloatArray& x) { return x / (1 + (-x).exp()); });
    });
    add("logsigmoid", [](Work& work) {
        applyToEach(work, [](float x) { return std::min(x, 0.0F) - std::log1p(std::exp(-std::abs(x))); });
    });
    add("softplus", [](Work& work) {
        const float beta = work.real("beta", 1);
        const float threshold = work.real("threshold", 20);
        applyToEach(work, [=](float x) { return softplus(x, beta, threshold); });
    });
    add("mish", [](Work& work) {
        const float threshold = work.real("lambda", 20);
        applyToEach(work, [=](float x) { return x * std::tanh(softplus(x, 1, threshold)); });
    });
    add("elu", [](Work& work) {
        applyToEach(work, [alpha = work.real("alpha", 1)](float x) { return x < 0 ? alpha * std::expm1(x) : x; });
    });
    add("celu", [](Work& work) {
        const float alpha = work.real("alpha", 1);
        applyToEach(work, [=](float x) { return x < 0 ? alpha * std::expm1(x / alpha) : x; });
    });
    add("selu", [](Work& work) {
        const float alpha = work.real("alpha");
        const float scale = work.real("scale");
        applyToEach(work, [=](float x) { return scale * (x < 0 ? alpha * std::expm1(x) : x); });
    });
}

void addFunctions(Kernels& kernels)
{
    const auto add = [&](std::string_view types, void (*compute)(Work&)) { kernels.add(types, compute, Order::Any); };
    add("exp", [](Work& work) { applyToEach(work, [](float x) { return std::exp(x); }); });
    add("log", [](Work& work) { applyToEach(work, [](float x) { return std::log(x); }); });
    add("log1p", [](Work& work) { applyToEach(work, [](float x) { return std::log1p(x); }); });
    add("log2", [](Work& work) { applyToEach(work, [](float x) { return std::log2(x); }); });
    add("log10", [](Work& work) { applyToEach(work, [](float x) { return std::log10(x); }); });
    add("sqrt", [](Work& work) { applyToEach(work, [](float x) { return std::sqrt(x); }); });
    add("rsqrt", [](Work& work) { applyToEach(work, [](float x) { return 1 / std::sqrt(x); }); });
    add("reciprocal", [](Work& work) { applyToEach(work, [](float x) { return 1 / x; }); });
    add("erf", [](Work& work) { applyVectorised(work, [](const FloatArray& x) { return x.erf(); }); });
    add("sin", [](Work& work) { applyToEach(work, [](float x) { return std::sin(x); }); });
    add("cos", [](Work& work) { applyToEach(work, [](float x) { return std::cos(x); }); });
    add("atan", [](Work& work) { applyToEach(work, [](float x) { return std::atan(x); }); });
    add("floor", [](Work& work) { applyToEach(work, [](float x) { return std::floor(x); }); });
    add("ceil", [](Work& work) { applyToEach(work, [](float x) { return std::ceil(x); }); });
    add("round", [](Work& work) {
        work.expect("decimals", 0);
        // Paddle 3 rounds a half to the even number, and Paddle 2 away from zero.
        applyToEach(work, [isOld = work.isLegacy()](float x) { return isOld ? std::round(x) : std::nearbyint(x); });
    });
}

} // namespace

void addActivations(Kernels& kernels)
{
    addPiecewiseLinear(kernels);
    addSmooth(kernels);
    addFunctions(kernels);
}

} // namespace shears::engines
