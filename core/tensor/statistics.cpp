#include "core/tensor/statistics.h"

#include "core/tensor/convert.h"

#include <array>
#include <cmath>

namespace shears {
namespace {

constexpr std::int64_t chunkSize = 1024;

template <typename Visit>
void forEachNumber(const Tensor& tensor, const Visit& visit)
{
    std::array<double, chunkSize> chunk{};
    for (std::int64_t first = 0, count = tensor.count(); first < count; first += chunkSize) {
        const std::span numbers(chunk.data(), static_cast<std::size_t>(std::min(chunkSize, count - first)));
        readNumbers(tensor, first, numbers);
        std::ranges::for_each(numbers, visit);
    }
}

} // namespace

Statistics statisticsOf(const Tensor& tensor)
{
    Statistics found;
    double sum = 0;
    forEachNumber(tensor, [&](double number) {
        if (!std::isfinite(number)) {
            ++(std::isnan(number) ? found.nans : found.infinities);
            return;
        }
        found.least = found.finite == 0 ? number : std::min(found.least, number);
        found.most = found.finite == 0 ? number : std::max(found.most, number);
        ++found.finite;
        sum += number;
    });
    if (found.finite > 0) {
        found.mean = sum / static_cast<double>(found.finite);
        double squares = 0;
        forEachNumber(tensor, [&](double number) {
            squares += std::isfinite(number) ? (number - found.mean) * (number - found.mean) : 0;
        });
        found.deviation = std::sqrt(squares / static_cast<double>(found.finite));
    }
    return found;
}

Dims histogramOf(const Tensor& tensor, const Statistics& statistics, std::int64_t mostBins)
{
    // The numbers are halved, because the whole range of doubles overflows.
    const double halfRange = statistics.most / 2 - statistics.least / 2;
    auto bins = static_cast<double>(mostBins);
    bins = isFloating(tensor.dtype) && halfRange > 0 ? bins : std::min(bins, 2 * halfRange + 1);
    Dims counts(static_cast<std::size_t>(bins));
    forEachNumber(tensor, [&](double number) {
        if (std::isfinite(number)) {
            const double place = halfRange > 0 ? (number / 2 - statistics.least / 2) / halfRange * bins : 0;
            ++counts[std::min(static_cast<std::size_t>(place), counts.size() - 1)];
        }
    });
    return counts;
}

std::size_t bytesOf(const Datum& datum)
{
    std::size_t bytes = 0;
    for (const Tensor& tensor : datum.tensors()) {
        bytes += tensor.hasData() ? tensor.byteCount() : 0;
    }
    return bytes;
}

bool holdsNan(const Tensor& tensor)
{
    if (tensor.dtype == DType::Float32) {
        const std::span numbers(tensor.data<float>(), static_cast<std::size_t>(tensor.count()));
        return std::ranges::any_of(numbers, [](float number) { return std::isnan(number); });
    }
    return isFloating(tensor.dtype) && statisticsOf(tensor).nans > 0;
}

} // namespace shears
