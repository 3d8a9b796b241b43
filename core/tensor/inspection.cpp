#include "core/tensor/inspection.h"

#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears {
namespace {

constexpr std::int64_t mostBins = 48;

/// Judges by a sample of the `count` elements from `first` on.
ShadeRange rangeOf(const Tensor& tensor, std::int64_t first, std::int64_t count)
{
    constexpr std::int64_t mostSamples = 20'000;
    // The step is a prime, so that the samples do not all fall into the same columns.
    constexpr std::int64_t step = 1'000'003;
    std::vector<double> samples;
    for (std::int64_t i = 0; i < std::min(count, mostSamples); ++i) {
        double number = 0;
        readNumbers(tensor, first + (count <= mostSamples ? i : i * step % count), {&number, 1});
        if (std::isfinite(number)) {
            samples.push_back(number);
        }
    }
    if (samples.empty()) {
        return {};
    }
    std::ranges::sort(samples);
    const std::size_t outliers = isFloating(tensor.dtype) ? samples.size() / 100 : 0;
    const ShadeRange inner{samples[outliers], samples[samples.size() - 1 - outliers]};
    // In a map that is nearly all alike, the outliers are what there is to see.
    return inner.darkest < inner.brightest ? inner : ShadeRange{samples.front(), samples.back()};
}

} // namespace

double ShadeRange::levelOf(double number) const
{
    if (!std::isfinite(number)) {
        return std::nan("");
    }
    // Halves cannot overflow.
    const double halfRange = brightest / 2 - darkest / 2;
    if (halfRange == 0) {
        return number > brightest ? 1 : 0;
    }
    return std::clamp((number / 2 - darkest / 2) / halfRange, 0.0, 1.0);
}

Planes::Planes(const Dims& dims) : axes(dims.size())
{
    while (axes > 1 && dims[axes - 1] == 1) {
        --axes;
    }
    const Dims sizes = padded({dims.begin(), dims.begin() + static_cast<long>(axes)}, 2);
    width = sizes.back();
    height = sizes[sizes.size() - 2];
    count = product(sizes, 0, sizes.size() - 2);
}

Inspection::Inspection(const Tensor& given)
    : tensor(inUsualOrder(given)),
      statistics(statisticsOf(tensor)),
      histogram(histogramOf(tensor, statistics, mostBins)),
      planes(tensor.dims),
      sharedRange(rangeOf(tensor, 0, tensor.count()))
{
}

Shades Inspection::shadesOf(std::int64_t plane, std::int64_t mostHeight, std::int64_t mostWidth, ShadeScale scale) const
{
    Shades shades{std::min(planes.height, mostHeight), std::min(planes.width, mostWidth)};
    const std::int64_t area = planes.height * planes.width;
    // A plane of a few numbers says something only beside the others.
    constexpr std::int64_t smallestOwn = 16;
    shades.range = scale == ShadeScale::Own && area >= smallestOwn ? rangeOf(tensor, plane * area, area) : sharedRange;
    for (std::int64_t row = 0; row < shades.height; ++row) {
        const std::int64_t first = (plane * planes.height + row * planes.height / shades.height) * planes.width;
        for (std::int64_t column = 0; column < shades.width; ++column) {
            double number = 0;
            readNumbers(tensor, first + column * planes.width / shades.width, {&number, 1});
            shades.levels.push_back(static_cast<float>(shades.range.levelOf(number)));
        }
    }
    return shades;
}

std::string positionText(const Dims& dims, std::size_t rank, std::int64_t index)
{
    std::string text;
    for (std::size_t axis = rank; axis-- > 0; index /= dims[axis]) {
        text = fmt::format("{}{}{}", axis > 0 ? ", " : "", index % dims[axis], text);
    }
    return "[" + text + "]";
}

std::string elementText(const Tensor& tensor, std::int64_t index)
{
    double number = 0;
    readNumbers(tensor, index, {&number, 1});
    switch (tensor.dtype) {
    case DType::Bool:
        return number != 0 ? "true" : "false";
    case DType::Int64:
        return std::to_string(tensor.data<std::int64_t>()[index]);
    case DType::Float32:
    case DType::Float16:
    case DType::BFloat16:
        return fmt::format("{}", static_cast<float>(number));
    default:
        return fmt::format("{}", number);
    }
}

} // namespace shears
