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

/// Paddle makes 0 of a NaN here.
void relu(Work& work)
{
    const float* x = work.in().data<float>();
    float* out = work.outputOver(work.in()).data<float>();
    inParallel(work.in().count(), 2, [&](std::int64_t first, std::int64_t last) {
#pragma omp simd
        for (std::int64_t i = first; i < last; ++i) {
            out[i] = x[i] > 0 ? x[i] : 0;
        }
    });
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

/// Makes the kernel of a formula that needs no attributes.
template <typename Formula>
auto vectorised(Formula /*formula*/)
{
    return [](Work& work) { applyVectorised(work, Formula()); };
}

} // namespace

void addActivations(Kernels& kernels)
{
    // These are piecewise linear.
    kernels.addInAnyOrder({"relu"}, relu);
    // Later versions of Paddle ignore the attributes that are only expected here and below.
    kernels.addInAnyOrder({"relu6"}, [](Work& work) {
        work.expectDefault("threshold");
        applyVectorised(work, [](const FloatArray& x) { return x.max(0.0F).min(6.0F); });
    });
    kernels.addInAnyOrder({"hard_swish"}, [](Work& work) {
        work.expectDefault("threshold");
        work.expectDefault("scale");
        work.expectDefault("offset");
        applyVectorised(work, [](const FloatArray& x) { return (x + 3.0F).max(0.0F).min(6.0F) * x * (1 / 6.0F); });
    });
    kernels.addInAnyOrder({"leaky_relu"}, [](Work& work) {
        const float slope = work.real("negative_slope");
        applyVectorised(work, [=](const FloatArray& x) { return x.max(0.0F) + slope * x.min(0.0F); });
    });
    kernels.addInAnyOrder({"hard_sigmoid"}, [](Work& work) {
        const float slope = work.real("slope");
        const float offset = work.real("offset");
        applyVectorised(work, [=](const FloatArray& x) { return (x * slope + offset).max(0.0F).min(1.0F); });
    });
    kernels.addInAnyOrder({"hard_shrink"}, [](Work& work) {
        // Paddle 3 keeps a number that is at the threshold, and Paddle 2 does not.
        const float limit = work.real("threshold");
        const float least = work.semantics() == Semantics::Paddle2 ? std::nextafter(limit, INFINITY) : limit;
        applyToEach(work, [least](float x) { return std::abs(x) < least ? 0 : x; });
    });
    kernels.addInAnyOrder({"softshrink"}, [](Work& work) {
        const float limit = work.real("threshold");
        applyVectorised(work, [=](const FloatArray& x) { return x - x.max(-limit).min(limit); });
    });
    kernels.addInAnyOrder({"thresholded_relu"}, [](Work& work) {
        const float limit = work.real("threshold");
        applyToEach(work, [=, otherwise = work.real("value")](float x) { return x <= limit ? otherwise : x; });
    });
    kernels.addInAnyOrder({"brelu"}, [](Work& work) {
        const float least = work.real("t_min");
        const float most = work.real("t_max");
        applyVectorised(work, [=](const FloatArray& x) { return x.max(least).min(most); });
    });

    // These are smooth.
    kernels.addInAnyOrder({"gelu"}, gelu);
    kernels.addInAnyOrder({"sigmoid"}, vectorised([](const FloatArray& x) { return 1 / (1 + (-x).exp()); }));
    kernels.addInAnyOrder({"tanh"}, vectorised([](const FloatArray& x) { return x.tanh(); }));
    kernels.addInAnyOrder({"tanh_shrink"}, vectorised([](const FloatArray& x) { return x - x.tanh(); }));
    kernels.addInAnyOrder({"softsign"}, vectorised([](const FloatArray& x) { return x / (1 + x.abs()); }));
    kernels.addInAnyOrder({"silu", "swish"}, [](Work& work) {
        work.expectDefault("beta");
        applyVectorised(work, [](const FloatArray& x) { return x / (1 + (-x).exp()); });
    });
    kernels.addInAnyOrder({"logsigmoid"}, [](Work& work) {
        applyToEach(work, [](float x) { return std::min(x, 0.0F) - std::log1p(std::exp(-std::abs(x))); });
    });
    kernels.addInAnyOrder({"softplus"}, [](Work& work) {
        const float beta = work.real("beta");
        const float threshold = work.real("threshold");
        applyToEach(work, [=](float x) { return softplus(x, beta, threshold); });
    });
    kernels.addInAnyOrder({"mish"}, [](Work& work) {
        const float threshold = work.real("lambda");
        applyToEach(work, [=](float x) { return x * std::tanh(softplus(x, 1, threshold)); });
    });
    kernels.addInAnyOrder({"elu"}, [](Work& work) {
        applyToEach(work, [alpha = work.real("alpha")](float x) { return x < 0 ? alpha * std::expm1(x) : x; });
    });
    kernels.addInAnyOrder({"celu"}, [](Work& work) {
        const float alpha = work.real("alpha");
        applyToEach(work, [=](float x) { return x < 0 ? alpha * std::expm1(x / alpha) : x; });
    });
    kernels.addInAnyOrder({"selu"}, [](Work& work) {
        const float alpha = work.real("alpha");
        const float scale = work.real("scale");
        applyToEach(work, [=](float x) { return scale * (x < 0 ? alpha * std::expm1(x) : x); });
    });

    // These are the functions of mathematics.
    kernels.addInAnyOrder({"exp"}, [](Work& work) { applyToEach(work, [](float x) { return std::exp(x); }); });
    kernels.addInAnyOrder({"log"}, [](Work& work) { applyToEach(work, [](float x) { return std::log(x); }); });
    kernels.addInAnyOrder({"log1p"}, [](Work& work) { applyToEach(work, [](float x) { return std::log1p(x); }); });
    kernels.addInAnyOrder({"log2"}, [](Work& work) { applyToEach(work, [](float x) { return std::log2(x); }); });
    kernels.addInAnyOrder({"log10"}, [](Work& work) { applyToEach(work, [](float x) { return std::log10(x); }); });
    kernels.addInAnyOrder({"sqrt"}, [](Work& work) { applyToEach(work, [](float x) { return std::sqrt(x); }); });
    kernels.addInAnyOrder({"rsqrt"}, [](Work& work) { applyToEach(work, [](float x) { return 1 / std::sqrt(x); }); });
    kernels.addInAnyOrder({"reciprocal"}, [](Work& work) { applyToEach(work, [](float x) { return 1 / x; }); });
    kernels.addInAnyOrder({"erf"}, vectorised([](const FloatArray& x) { return x.erf(); }));
    kernels.addInAnyOrder({"sin"}, [](Work& work) { applyToEach(work, [](float x) { return std::sin(x); }); });
    kernels.addInAnyOrder({"cos"}, [](Work& work) { applyToEach(work, [](float x) { return std::cos(x); }); });
    kernels.addInAnyOrder({"atan"}, [](Work& work) { applyToEach(work, [](float x) { return std::atan(x); }); });
    kernels.addInAnyOrder({"tan"}, [](Work& work) { applyToEach(work, [](float x) { return std::tan(x); }); });
    kernels.addInAnyOrder({"asin"}, [](Work& work) { applyToEach(work, [](float x) { return std::asin(x); }); });
    kernels.addInAnyOrder({"acos"}, [](Work& work) { applyToEach(work, [](float x) { return std::acos(x); }); });
    kernels.addInAnyOrder({"sinh"}, [](Work& work) { applyToEach(work, [](float x) { return std::sinh(x); }); });
    kernels.addInAnyOrder({"cosh"}, [](Work& work) { applyToEach(work, [](float x) { return std::cosh(x); }); });
    kernels.addInAnyOrder({"asinh"}, [](Work& work) { applyToEach(work, [](float x) { return std::asinh(x); }); });
    kernels.addInAnyOrder({"acosh"}, [](Work& work) { applyToEach(work, [](float x) { return std::acosh(x); }); });
    kernels.addInAnyOrder({"atanh"}, [](Work& work) { applyToEach(work, [](float x) { return std::atanh(x); }); });
    kernels.addInAnyOrder({"floor"}, [](Work& work) { applyToEach(work, [](float x) { return std::floor(x); }); });
    kernels.addInAnyOrder({"ceil"}, [](Work& work) { applyToEach(work, [](float x) { return std::ceil(x); }); });
    kernels.addInAnyOrder({"round"}, [](Work& work) {
        work.expectDefault("decimals");
        // Paddle 3 rounds a half to the even number, and Paddle 2 away from zero.
        const bool roundsAway = work.semantics() == Semantics::Paddle2;
        applyToEach(work, [roundsAway](float x) { return roundsAway ? std::round(x) : std::nearbyint(x); });
    });
}

} // namespace shears::engines
