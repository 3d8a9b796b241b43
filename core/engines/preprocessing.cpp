#include "core/engines/preprocessing.h"

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <yaml-cpp/yaml.h>

#include <cmath>
#include <deque>

namespace shears::engines {
namespace {

bool isChannelCount(std::int64_t size)
{
    return size == 1 || size == 3;
}

bool hasChannelsLast(const Dims& dims)
{
    return !isChannelCount(dims[1]) && isChannelCount(dims[3]);
}

std::vector<double> numbersIn(const YAML::Node& node)
{
    if (node && node.IsSequence()) {
        return node.as<std::vector<double>>();
    }
    if (!node || !node.IsScalar()) {
        return {};
    }
    // PaddleOCR writes "1./255.", for Python to work out.
    const std::string& text = node.Scalar();
    const std::size_t slash = text.find('/');
    const double numerator = YAML::Node(text.substr(0, slash)).as<double>(std::nan(""));
    const double number = slash == text.npos ? numerator : numerator / YAML::Node(text.substr(slash + 1)).as<double>(0);
    return std::isfinite(number) ? std::vector{number} : std::vector<double>();
}

void readNormalisation(const YAML::Node& step, Preprocessing& steps)
{
    for (const auto& [key, into] : {std::pair("mean", &steps.mean), std::pair("std", &steps.deviation)}) {
        const std::vector<double> numbers = numbersIn(step[key]);
        for (std::size_t i = 0; i < into->size() && !numbers.empty(); ++i) {
            (*into)[i] = numbers[i % numbers.size()];
        }
    }
    if (const std::vector<double> scale = numbersIn(step["scale"]); !scale.empty()) {
        steps.scale = scale.front();
    }
    steps.scale = step["is_scale"].as<bool>(true) ? steps.scale : 1;
    if (step["norm_type"].as<std::string>("") == "none") {
        steps.mean = {0, 0, 0};
        steps.deviation = {1, 1, 1};
    }
}

/// Returns whether the step is one that matters here.
bool readStep(const std::string& name, const YAML::Node& step, bool putsWidthFirst, Preprocessing& steps)
{
    if (name.starts_with("Normalize")) {
        readNormalisation(step, steps);
        return true;
    }
    if (name == "DecodeImage") {
        steps.isBgr = step["img_mode"].as<std::string>("") == "BGR" || !step["to_rgb"].as<bool>(true);
        return true;
    }
    if (name.find("Resize") == name.npos && name != "CropImage" && !name.starts_with("Padding")) {
        return false;
    }
    for (const char* key : {"target_size", "image_shape", "size"}) {
        const std::vector<double> sizes = numbersIn(step[key]);
        if (!sizes.empty() &&
            std::ranges::all_of(sizes, [](double size) { return size >= 1 && size <= longestPictureSide; })) {
            steps.height = std::llround(sizes[sizes.size() > 1 ? sizes.size() - 2 : 0]);
            steps.width = std::llround(sizes.back());
            if (putsWidthFirst || name == "ResizeImage") {
                std::swap(steps.height, steps.width);
            }
            return true;
        }
    }
    return false;
}

/// A step is a map with a `type`, or a map under its name.
bool readSteps(const YAML::Node& root, Preprocessing& steps)
{
    // Aliases can make a small file a huge tree.
    constexpr int mostNodes = 100'000;
    const bool isPaddleSeg = root.IsMap() && root["Deploy"];
    bool foundAny = false;
    std::deque<std::pair<std::string, YAML::Node>> waiting{{"", root}};
    for (int seen = 0; !waiting.empty() && seen < mostNodes; waiting.pop_front()) {
        const auto& [key, node] = waiting.front();
        if (node.IsMap()) {
            foundAny = readStep(node["type"].as<std::string>(key), node, isPaddleSeg, steps) || foundAny;
        }
        for (const auto& child : node) {
            const YAML::Node& value = node.IsMap() ? child.second : static_cast<const YAML::Node&>(child);
            if (value.IsMap() || value.IsSequence()) {
                waiting.emplace_back(node.IsMap() ? child.first.Scalar() : "", value);
                ++seen;
            }
        }
    }
    return foundAny;
}

} // namespace

Preprocessing preprocessingOf(const Model& model)
{
    constexpr std::uint64_t largestFile = 8 << 20;
    for (const Path& file : model.sideFiles) {
        const auto text = lowerCase(toUtf8(file.extension())).starts_with(".y") ? readFile(file, largestFile) : "";
        try {
            if (Preprocessing steps{.source = file}; text && readSteps(YAML::Load(*text), steps)) {
                return steps;
            }
        } catch (const YAML::Exception&) {
            continue; // The window shows that no file gave the steps.
        }
    }
    return {};
}

bool takesPictures(const Type& type)
{
    const Dims dims = dimsOf(type.shape.value_or(Shape()));
    return dims.size() == 4 && (isChannelCount(dims[1]) || isChannelCount(dims[3]) || !isKnown(dims[1]));
}

Preprocessing withSizeFor(Preprocessing steps, const Type& type, std::int64_t pictureHeight, std::int64_t pictureWidth)
{
    // Backbones need sides that divide by 32, and few were trained on pictures as large as a camera's.
    constexpr double multiple = 32;
    constexpr double longestSide = 640;
    const Dims dims = dimsOf(*type.shape);
    const std::size_t first = hasChannelsLast(dims) ? 1 : 2;
    steps.height = isKnown(dims[first]) ? dims[first] : steps.height;
    steps.width = isKnown(dims[first + 1]) ? dims[first + 1] : steps.width;
    const auto height = static_cast<double>(pictureHeight);
    const auto width = static_cast<double>(pictureWidth);
    double factor = std::min(1.0, longestSide / std::max(height, width));
    if (steps.height > 0 || steps.width > 0) {
        factor =
            steps.height > 0 ? static_cast<double>(steps.height) / height : static_cast<double>(steps.width) / width;
    }
    const auto rounded = [&](double side) {
        return std::llround(std::max(1.0, std::round(side * factor / multiple)) * multiple);
    };
    steps.height = steps.height > 0 ? steps.height : rounded(height);
    steps.width = steps.width > 0 ? steps.width : rounded(width);
    return steps;
}

Dims pictureDims(const Preprocessing& steps, const Type& type)
{
    const Dims declared = dimsOf(*type.shape);
    const std::int64_t batch = std::max<std::int64_t>(declared.front(), 1);
    return hasChannelsLast(declared) ? Dims{batch, steps.height, steps.width, declared[3]}
                                     : Dims{batch, declared[1] == 1 ? 1 : 3, steps.height, steps.width};
}

std::string channelsText(const std::array<double, 3>& numbers)
{
    const bool areAlike = numbers[0] == numbers[1] && numbers[1] == numbers[2];
    return areAlike ? fmt::format("{:g}", numbers[0])
                    : fmt::format("{:g}, {:g}, {:g}", numbers[0], numbers[1], numbers[2]);
}

Result<Tensor> tensorOfPicture(std::span<const std::uint8_t> rgb, const Preprocessing& steps, const Type& type)
{
    return unlessRefused([&] {
        require(takesPictures(type), "an input of {} takes no picture", fullText(type));
        require(std::ssize(rgb) == 3 * steps.height * steps.width, "the picture has not been resized");
        require(std::ranges::count(steps.deviation, 0) == 0, "a deviation is 0");
        const Dims declared = dimsOf(*type.shape);
        const bool isGrey = declared[hasChannelsLast(declared) ? 3 : 1] == 1;
        const Tensor image = Tensor::allocate(DType::Float32, {1, steps.height, steps.width, isGrey ? 1 : 3});
        float* out = image.data<float>();
        for (std::size_t at = 0; at < rgb.size(); at += 3) {
            for (std::size_t channel = 0; channel < (isGrey ? 1U : 3U); ++channel) {
                const double byte = isGrey ? 0.299 * rgb[at] + 0.587 * rgb[at + 1] + 0.114 * rgb[at + 2]
                                           : rgb[at + (steps.isBgr ? 2 - channel : channel)];
                *out++ = static_cast<float>((byte * steps.scale - steps.mean[channel]) / steps.deviation[channel]);
            }
        }
        const Tensor one = hasChannelsLast(declared) ? image : inUsualOrder(fromNhwc(image));
        return converted(broadcastTo(one, pictureDims(steps, type)),
                         type.dtype == DType::Unknown ? DType::Float32 : type.dtype);
    });
}

} // namespace shears::engines
