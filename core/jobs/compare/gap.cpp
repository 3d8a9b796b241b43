#include "core/jobs/compare/gap.h"

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <array>
#include <cmath>

namespace shears::compare {
namespace {

Gap mismatch(std::string clause)
{
    return {HUGE_VAL, 0, std::move(clause)};
}

Gap gapOfNumbers(const Tensor& first, const Tensor& second)
{
    constexpr std::int64_t chunkSize = 1024;
    std::array<double, chunkSize> a{};
    std::array<double, chunkSize> b{};
    Gap gap;
    for (std::int64_t start = 0, count = first.count(); start < count; start += chunkSize) {
        const auto size = static_cast<std::size_t>(std::min(chunkSize, count - start));
        readNumbers(first, start, std::span(a).first(size));
        readNumbers(second, start, std::span(b).first(size));
        for (std::size_t i = 0; i < size; ++i) {
            if (std::isfinite(a[i]) && std::isfinite(b[i])) {
                gap.largest = std::max(gap.largest, std::abs(a[i] - b[i]));
                gap.magnitude = std::max(gap.magnitude, std::abs(a[i]));
            } else if (a[i] != b[i] && !(std::isnan(a[i]) && std::isnan(b[i]))) {
                return mismatch(say("has {:.4g} where the other has {:.4g}", a[i], b[i]));
            }
        }
    }
    gap.magnitude = isFloating(first.dtype) ? gap.magnitude : 0;
    return gap;
}

} // namespace

std::string Gap::text() const
{
    if (!mismatch.empty()) {
        return mismatch;
    }
    if (largest == 0) {
        return say("is equal");
    }
    return say("differs by up to {:.3g}{}", largest,
               magnitude > 0 ? say(", among values up to {:.3g}", magnitude) : "");
}

Gap gapBetween(const Tensor& first, const Tensor& second)
{
    if (!first.hasData() || !second.hasData()) {
        return first.hasData() == second.hasData() ? Gap() : mismatch(say("has a value in only one of the two"));
    }
    if (padded(first.dims, 1) != padded(second.dims, 1)) {
        return mismatch(say("is {}, and the other {}", first.description(), second.description()));
    }
    if (!first.lod.empty() && !second.lod.empty() && first.lod != second.lod) {
        return mismatch(say("is divided into other sequences"));
    }
    const auto gap = unlessRefused([&] {
        return first.isChannelsLast == second.isChannelsLast ? gapOfNumbers(first, second)
                                                             : gapOfNumbers(inUsualOrder(first), inUsualOrder(second));
    });
    return gap ? *gap : mismatch(say("cannot be compared: {}", gap.error().message));
}

Gap gapBetween(const Datum& first, const Datum& second)
{
    if (first.failure || second.failure) {
        return mismatch(say("is not computed in the {} model: {}", first.failure ? say("first") : say("second"),
                            *(first.failure ? first : second).failure));
    }
    if (first.tensors().size() != second.tensors().size()) {
        return mismatch(
            say("holds {}, and the other {}", counted(first.tensors().size(), "tensor"), second.tensors().size()));
    }
    Gap worst;
    for (std::size_t i = 0; i < first.tensors().size() && worst.mismatch.empty(); ++i) {
        const Gap gap = gapBetween(first.tensors()[i], second.tensors()[i]);
        worst = {std::max(worst.largest, gap.largest), std::max(worst.magnitude, gap.magnitude), gap.mismatch};
    }
    return worst;
}

} // namespace shears::compare
