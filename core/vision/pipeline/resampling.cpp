#include "core/vision/pipeline/resampling.h"

#include <Eigen/SparseCore>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace shears::vision {
namespace {

using Weights = Eigen::SparseMatrix<float, Eigen::RowMajor>;
using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// These are the weights of consecutive source pixels.
struct Taps {
    std::int64_t first = 0;
    std::vector<double> weights;
};

struct Axis {
    std::int64_t from = 0;
    std::int64_t to = 0;
    /// This many source pixels make one new one.
    double step = 1;
};

std::int64_t floorOf(double number)
{
    return static_cast<std::int64_t>(std::floor(number));
}

double cubicKernel(double distance, double slope)
{
    const double x = std::abs(distance);
    if (x < 1) {
        return ((slope + 2) * x - slope - 3) * x * x + 1;
    }
    return x < 2 ? slope * (x - 1) * (x - 2) * (x - 2) : 0;
}

double lanczosKernel(double distance, double lobes)
{
    const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); };
    return std::abs(distance) < lobes ? sinc(distance) * sinc(distance / lobes) : 0;
}

double reachOf(Filter filter)
{
    switch (filter) {
    case Filter::PillowBox:
        return 0.5;
    case Filter::Cubic:
    case Filter::PillowCubic:
        return 2;
    case Filter::PillowLanczos:
        return 3;
    case Filter::Lanczos:
        return 4;
    default:
        return 1;
    }
}

double kernelOf(Filter filter, double distance)
{
    switch (filter) {
    case Filter::PillowBox:
        return distance > -0.5 && distance <= 0.5 ? 1 : 0;
    case Filter::Cubic:
        return cubicKernel(distance, -0.75);
    case Filter::PillowCubic:
        return cubicKernel(distance, -0.5);
    case Filter::Lanczos:
    case Filter::PillowLanczos:
        return lanczosKernel(distance, reachOf(filter));
    default:
        return std::max(0.0, 1 - std::abs(distance));
    }
}

bool isOfPillow(Filter filter)
{
    return filter >= Filter::PillowNearest;
}

/// Pillow widens its kernel as it shrinks, and leaves out what is beyond the edge. OpenCV repeats the edge instead.
Taps kernelTaps(Filter filter, const Axis& axis, double position)
{
    const double centre = (position + 0.5) * axis.step;
    const double widening = isOfPillow(filter) ? std::max(axis.step, 1.0) : 1;
    Taps taps{floorOf(centre - reachOf(filter) * widening + 0.5)};
    std::int64_t end = floorOf(centre + reachOf(filter) * widening + 0.5);
    if (isOfPillow(filter)) {
        taps.first = std::max<std::int64_t>(taps.first, 0);
        end = std::min(end, axis.from);
    }
    for (std::int64_t source = taps.first; source < end; ++source) {
        taps.weights.push_back(kernelOf(filter, (static_cast<double>(source) - centre + 0.5) * (1 / widening)));
    }
    return taps;
}

/// OpenCV averages over the area only if both sides shrink. Otherwise it blends two neighbours.
Taps areaTaps(const Axis& axis, double position, bool shrinksBoth)
{
    const double begin = position * axis.step;
    Taps taps{floorOf(begin)};
    if (!shrinksBoth) {
        const double beyond = std::max(0.0, position + 1 - static_cast<double>(taps.first + 1) / axis.step);
        taps.weights = {1 - (beyond - std::floor(beyond)), beyond - std::floor(beyond)};
        return taps;
    }
    const double end = std::min(begin + axis.step, static_cast<double>(axis.from));
    for (std::int64_t source = taps.first; static_cast<double>(source) < end; ++source) {
        taps.weights.push_back(std::min(static_cast<double>(source + 1), end) -
                               std::max(static_cast<double>(source), begin));
    }
    return taps;
}

Taps tapsOf(Filter filter, const Axis& axis, double position, bool shrinksBoth)
{
    switch (filter) {
    case Filter::Nearest:
        return {floorOf(position * axis.step), {1}};
    case Filter::Area:
        return areaTaps(axis, position, shrinksBoth);
    case Filter::Warp: {
        const double source =
            (position - static_cast<double>(axis.to) / 2) * axis.step + static_cast<double>(axis.from) / 2;
        // It places each sample on a 32nd of a pixel.
        const double share = std::round(32 * (source - std::floor(source))) / 32;
        return {floorOf(source), {1 - share, share}};
    }
    default:
        return kernelTaps(filter, axis, position);
    }
}

Weights weightsOf(Filter filter, const Axis& axis, bool shrinksBoth)
{
    std::vector<Eigen::Triplet<float>> entries;
    double centre = axis.step / 2;
    for (int position = 0; position < axis.to; ++position) {
        // Pillow adds its steps up, and their rounding decides between two pixels that are equally near.
        const Taps taps =
            filter == Filter::PillowNearest ? Taps{floorOf(centre), {1}} : tapsOf(filter, axis, position, shrinksBoth);
        centre += axis.step;
        const double total = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
        for (std::int64_t source = taps.first; const double weight : taps.weights) {
            const std::int64_t inside = std::clamp<std::int64_t>(source, 0, axis.from - 1);
            if (weight != 0 && (inside == source || filter != Filter::Warp)) {
                entries.emplace_back(position, static_cast<int>(inside), static_cast<float>(weight / total));
            }
            ++source;
        }
    }
    Weights weights(axis.to, axis.from);
    weights.setFromTriplets(entries.begin(), entries.end());
    return weights;
}

template <typename Matrix>
void roundToBytes(Matrix&& matrix)
{
    matrix = matrix.array().round().max(0.0F).min(255.0F).matrix();
}

Pixels acrossThenDown(const Pixels& source, const Resize& resize)
{
    const auto axisOf = [&](std::int64_t from, std::int64_t to) {
        // Each library divides in its own order, and the last bit can decide which pixel is the nearest.
        const double scale = resize.scale > 0 ? resize.scale : static_cast<double>(to) / static_cast<double>(from);
        return Axis{from, to,
                    isOfPillow(resize.filter) ? static_cast<double>(from) / static_cast<double>(to) : 1 / scale};
    };
    const Axis down = axisOf(source.size.height, resize.to.height);
    const Axis across = axisOf(source.size.width, resize.to.width);
    const bool shrinksBoth = down.step >= 1 && across.step >= 1;
    const Weights alongRows = weightsOf(resize.filter, across, shrinksBoth);

    Rows row(across.from, 3);
    Rows narrowed(down.from, 3 * across.to);
    for (std::int64_t y = 0; y < down.from; ++y) {
        source.readRow(y, {row.data(), static_cast<std::size_t>(row.size())});
        Eigen::Map<Rows>(narrowed.row(y).data(), across.to, 3).noalias() = alongRows * row;
    }
    if (resize.isOfBytes && isOfPillow(resize.filter)) {
        roundToBytes(narrowed);
    }
    Pixels result{resize.to, {}, std::vector<float>(static_cast<std::size_t>(3 * resize.to.area()))};
    Eigen::Map<Rows> all(result.numbers.data(), down.to, 3 * across.to);
    all.noalias() = weightsOf(resize.filter, down, shrinksBoth) * narrowed;
    if (resize.isOfBytes) {
        roundToBytes(all);
    }
    return result;
}

} // namespace

void Pixels::readRow(std::int64_t row, std::span<float> into) const
{
    const std::int64_t first = 3 * size.width * row;
    if (numbers.empty()) {
        std::copy_n(bytes.begin() + first, into.size(), into.begin());
    } else {
        std::copy_n(numbers.begin() + first, into.size(), into.begin());
    }
}

Pixels resampled(const Pixels& source, const Resize& resize)
{
    // Pillow 13 changes the height first if that shrinks by far more. The order shows, since each pass ends in bytes.
    const std::int64_t lostRows = source.size.height - resize.to.height;
    if (isOfPillow(resize.filter) && lostRows > std::max<std::int64_t>(0, 2 * (source.size.width - resize.to.width))) {
        Resize lowering = resize;
        lowering.to.width = source.size.width;
        return acrossThenDown(acrossThenDown(source, lowering), resize);
    }
    return acrossThenDown(source, resize);
}

} // namespace shears::vision
