#include "core/base/text.h"
#include "core/vision/pipeline/readers.h"

#include <cmath>

namespace shears::vision {
namespace {

/// Each pixel has the number of its class.
struct ClassMap {
    Extent size;
    Dims classes;
    /// This is 0 if the output does not tell.
    std::int64_t classCount = 0;
};

std::optional<ClassMap> mapOfIntegers(const Tensor& output, Extent size)
{
    const std::vector<double> numbers = firstOfBatch(output);
    if (std::ssize(numbers) != size.area() || std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > 1e6) {
        return std::nullopt;
    }
    return ClassMap{size, collect(numbers, [](double number) { return static_cast<std::int64_t>(number); })};
}

std::optional<ClassMap> mapOfScores(const Tensor& output, Extent size, bool isKnownToSegment)
{
    const std::vector<double> scores = firstOfBatch(output);
    const auto area = static_cast<std::size_t>(size.area());
    const std::size_t count = scores.size() / area;
    ClassMap map{size, Dims(area), std::max<std::int64_t>(static_cast<std::int64_t>(count), 2)};
    if (count == 1) {
        std::ranges::transform(scores, map.classes.begin(), [](double score) { return score > 0.5 ? 1 : 0; });
        return areShares(scores) ? std::optional(map) : std::nullopt;
    }
    bool areProbabilities = true;
    std::vector<double> pixel(count);
    for (std::size_t at = 0; at < area; ++at) {
        for (std::size_t index = 0; index < count; ++index) {
            pixel[index] = scores[index * area + at];
        }
        if (std::ranges::any_of(pixel, [](double score) { return std::isnan(score); })) {
            return std::nullopt;
        }
        areProbabilities = areProbabilities && sumToOne(pixel, count);
        map.classes[at] = std::ranges::max_element(pixel) - pixel.begin();
    }
    // Other channels of this size may be a restored picture, or features.
    return areProbabilities || isKnownToSegment || count == 2 ? std::optional(map) : std::nullopt;
}

} // namespace

Extent maskExtentFor(Extent picture)
{
    constexpr double longestSide = 2048;
    const double scale = std::min(1.0, longestSide / static_cast<double>(std::max(picture.height, picture.width)));
    const auto scaled = [scale](std::int64_t side) {
        return std::llround(std::ceil(static_cast<double>(side) * scale));
    };
    return {scaled(picture.height), scaled(picture.width)};
}

Mask maskOverPicture(const Preparation& preparation, Extent map, const std::function<std::uint8_t(std::size_t)>& byteAt)
{
    Mask mask{maskExtentFor(preparation.picture)};
    // This gives the map's row or column under each of the mask's, and -1 under one that was cropped off.
    const auto positionsAlong = [&](std::int64_t Extent::* side, double Point::* axis) {
        Dims positions;
        for (std::int64_t at = 0; at < mask.size.*side; ++at) {
            Point middle;
            middle.*axis = (static_cast<double>(at) + 0.5) * static_cast<double>(preparation.picture.*side) /
                           static_cast<double>(mask.size.*side);
            const double share = preparation.toInput(middle).*axis / static_cast<double>(preparation.size().*side);
            positions.push_back(
                share >= 0 && share < 1 ? static_cast<std::int64_t>(share * static_cast<double>(map.*side)) : -1);
        }
        return positions;
    };
    const Dims columns = positionsAlong(&Extent::width, &Point::x);
    for (const std::int64_t row : positionsAlong(&Extent::height, &Point::y)) {
        for (const std::int64_t column : columns) {
            mask.pixels.push_back(row < 0 || column < 0 ? 0
                                                        : byteAt(static_cast<std::size_t>(row * map.width + column)));
        }
    }
    return mask;
}

std::optional<Reading> readMask(ReaderContext& context)
{
    const Tensor& output = context.outputs.front();
    const Preparation& preparation = context.run.preparation;
    if (output.rank() < 3 || output.rank() > 4 || output.count() == 0) {
        return std::nullopt;
    }
    // PaddleX gives the classes an axis of their own at the end.
    const bool endsInClass = output.rank() == 4 && !isFloating(output.dtype) && output.dims[3] == 1;
    const std::size_t rows = output.rank() - (endsInClass ? 3 : 2);
    const Extent size{output.dims[rows], output.dims[rows + 1]};
    if (size != preparation.size()) {
        return std::nullopt;
    }
    const bool isKnownToSegment = context.settings.toolkit == Toolkit::Segmentation ||
                                  (output.rank() == 4 && std::ssize(context.labels.names) == output.dims[1]);
    const auto map =
        isFloating(output.dtype) ? mapOfScores(output, size, isKnownToSegment) : mapOfIntegers(output, size);
    if (!map) {
        return std::nullopt;
    }

    const bool hasTwoClasses = map->classCount == 2 || (map->classCount == 0 && std::ranges::max(map->classes) <= 1);
    const bool hasBackground = hasTwoClasses || lowerCase(context.labelOf(0)).find("background") != std::string::npos;
    std::map<std::int64_t, double> areas;
    Reading reading{Reading::Kind::Mask};
    reading.mask = maskOverPicture(preparation, size, [&](std::size_t at) -> std::uint8_t {
        const std::int64_t index = map->classes[at];
        if (index == 0 && hasBackground) {
            return 0;
        }
        ++areas[index];
        return maskByteOf(index);
    });
    for (const auto& [index, area] : areas) {
        reading.findings.push_back(
            {index, context.labelOf(index), area / static_cast<double>(reading.mask.size.area())});
    }
    std::ranges::stable_sort(reading.findings, std::greater(), &Finding::score);
    if (areas.empty()) {
        context.notes.push_back(diagnostic({"nothing-found", {}, Severity::Note}, "All of the picture is background."));
    }
    return reading;
}

} // namespace shears::vision
