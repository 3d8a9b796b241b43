#include "core/tensor/inspection.h"

#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears {
namespace {

constexpr std::int64_t mostBins = 48;

} // namespace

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
      planes(tensor.dims)
{
}

Shades Inspection::shadesOf(std::int64_t plane, std::int64_t mostHeight, std::int64_t mostWidth) const
{
    Shades shades{std::min(planes.height, mostHeight), std::min(planes.width, mostWidth)};
    const double halfRange = statistics.most / 2 - statistics.least / 2;
    for (std::int64_t row = 0; row < shades.height; ++row) {
        const std::int64_t first = (plane * planes.height + row * planes.height / shades.height) * planes.width;
        for (std::int64_t column = 0; column < shades.width; ++column) {
            double number = 0;
            readNumbers(tensor, first + column * planes.width / shades.width, {&number, 1});
            const double level = halfRange > 0 ? (number / 2 - statistics.least / 2) / halfRange : 0.5;
            shades.levels.push_back(static_cast<float>(std::isfinite(number) ? level : std::nan("")));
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
