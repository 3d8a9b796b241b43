#include "core/vision/pipeline/preparation.h"

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::vision {
namespace {

bool isChannelCount(std::int64_t size)
{
    return size == 1 || size == 3;
}

bool hasChannelsLast(const Dims& dims)
{
    return !isChannelCount(dims[1]) && isChannelCount(dims[3]);
}

Extent extentAfter(const Move& move)
{
    return std::visit([](const auto& one) { return one.to; }, move);
}

double ratioOf(std::int64_t a, std::int64_t b)
{
    return static_cast<double>(a) / static_cast<double>(b);
}

/// A place in the picture is multiplied by `scale`, and then moved by `shift`.
struct Placement {
    Point scale{1, 1};
    Point shift;
};

Placement placementOf(const Preparation& preparation)
{
    Placement placed;
    Extent size = preparation.picture;
    for (const Move& move : preparation.moves) {
        if (const auto* frame = std::get_if<Frame>(&move)) {
            placed.shift.x += static_cast<double>(frame->left);
            placed.shift.y += static_cast<double>(frame->top);
        } else {
            const auto& resize = std::get<Resize>(move);
            const Point by = resize.scale > 0
                                 ? Point{resize.scale, resize.scale}
                                 : Point{ratioOf(resize.to.width, size.width), ratioOf(resize.to.height, size.height)};
            placed = {{placed.scale.x * by.x, placed.scale.y * by.y}, {placed.shift.x * by.x, placed.shift.y * by.y}};
            if (resize.filter == Filter::Warp) {
                placed.shift.x += (static_cast<double>(resize.to.width) - by.x * static_cast<double>(size.width)) / 2;
                placed.shift.y += (static_cast<double>(resize.to.height) - by.y * static_cast<double>(size.height)) / 2;
            }
        }
        size = extentAfter(move);
    }
    return placed;
}

std::string extentText(const Extent& size)
{
    return dimsText({size.height, size.width});
}

Channels inRgbOrder(Channels channels, bool isBgr)
{
    std::swap(channels[0], channels[isBgr ? 2 : 0]);
    return channels;
}

Pixels framed(const Pixels& source, const Frame& frame, bool isBgr)
{
    const Channels fill = inRgbOrder(frame.fill, isBgr);
    Pixels result{frame.to, {}, std::vector<float>(static_cast<std::size_t>(3 * frame.to.area()))};
    for (std::size_t at = 0; at < result.numbers.size(); ++at) {
        result.numbers[at] = static_cast<float>(fill[at % 3]);
    }
    const std::int64_t left = std::max<std::int64_t>(frame.left, 0);
    const std::int64_t right = std::min(frame.left + source.size.width, frame.to.width);
    const std::int64_t bottom = std::min(frame.top + source.size.height, frame.to.height);
    std::vector<float> row(static_cast<std::size_t>(3 * source.size.width));
    for (std::int64_t y = std::max<std::int64_t>(frame.top, 0); y < bottom && left < right; ++y) {
        source.readRow(y - frame.top, row);
        std::copy_n(row.begin() + 3 * (left - frame.left), 3 * (right - left),
                    result.numbers.begin() + 3 * (y * frame.to.width + left));
    }
    return result;
}

Pixels moved(Pixels pixels, std::span<const Move> moves, bool isBgr)
{
    for (const Move& move : moves) {
        const Extent to = extentAfter(move);
        require(std::min(to.height, to.width) > 0 && std::max(to.height, to.width) <= longestPictureSide &&
                    std::max(pixels.size.height, to.height) * to.width <= mostPixels,
                "it would become {}, and a side may have 1 to {} pixels", extentText(to),
                withThousands(longestPictureSide));
        const auto* frame = std::get_if<Frame>(&move);
        pixels = frame != nullptr ? framed(pixels, *frame, isBgr) : resampled(pixels, std::get<Resize>(move));
    }
    return pixels;
}

/// A grey input gets the brightness in every channel.
Pixels normalised(const Pixels& source, const Preparation& preparation, bool isGrey)
{
    const Channels mean = inRgbOrder(preparation.normalisation.mean, preparation.isBgr);
    const Channels deviation = inRgbOrder(preparation.normalisation.deviation, preparation.isBgr);
    Pixels result = framed(source, {source.size}, false);
    for (std::size_t at = 0; at < result.numbers.size(); at += 3) {
        const std::span pixel(&result.numbers[at], 3);
        const double brightness = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const double scaled = (isGrey ? brightness : pixel[channel]) * preparation.normalisation.scale;
            pixel[channel] = static_cast<float>((scaled - mean[channel]) / deviation[channel]);
        }
    }
    return result;
}

std::string moveText(const Move& move)
{
    const auto* frame = std::get_if<Frame>(&move);
    const std::string size = extentText(extentAfter(move));
    if (frame == nullptr) {
        return say("resized to {}", size);
    }
    return frame->top < 0 || frame->left < 0 ? say("cropped to {}", size)
                                             : say("padded with {} to {}", channelsText(frame->fill), size);
}

void addNormalisingTexts(std::vector<std::string>& texts, const Preparation& preparation)
{
    const Normalisation& given = preparation.normalisation;
    const Normalisation none;
    texts.push_back(given == none ? say("as {} bytes", preparation.isBgr ? "BGR" : "RGB")
                                  : say("as {}", preparation.isBgr ? "BGR" : "RGB"));
    if (given.scale != none.scale) {
        texts.push_back(say("divided by {}", fmt::format("{:g}", 1 / given.scale)));
    }
    if (given.mean != none.mean) {
        texts.push_back(say("minus {}", channelsText(given.mean)));
    }
    if (given.deviation != none.deviation) {
        texts.push_back(say("divided by {}", channelsText(given.deviation)));
    }
}

/// Paddle 1 takes the picture's own size for `im_shape`, with a third number, and Paddle 2 the resized one.
std::vector<double> sideNumbers(const Preparation& preparation, const std::string& name, std::int64_t count)
{
    const auto numbersOf = [](const Extent& size) {
        return std::vector{static_cast<double>(size.height), static_cast<double>(size.width)};
    };
    std::vector<double> numbers;
    if (name == "scale_factor") {
        numbers = {preparation.factors[0], preparation.factors[1]};
        numbers.resize(count == 1 ? 1 : 2);
    } else if (name == "im_info") {
        numbers = numbersOf(preparation.resized);
        numbers.push_back(preparation.factors[1]);
    } else if (name == "im_size" || name == "im_shape") {
        numbers = numbersOf(name == "im_size" || count == 3 ? preparation.picture : preparation.resized);
        numbers.resize(count == 3 ? 3 : 2, 1);
    }
    return numbers;
}

} // namespace

Extent Preparation::size() const
{
    return moves.empty() ? picture : extentAfter(moves.back());
}

Point Preparation::toPicture(Point inInput) const
{
    const auto [scale, shift] = placementOf(*this);
    return {(inInput.x - shift.x) / scale.x, (inInput.y - shift.y) / scale.y};
}

Point Preparation::toInput(Point inPicture) const
{
    const auto [scale, shift] = placementOf(*this);
    return {inPicture.x * scale.x + shift.x, inPicture.y * scale.y + shift.y};
}

void Preparation::resizeTo(Extent wanted)
{
    const Extent before = size();
    if (before == wanted) {
        return;
    }
    auto* last = moves.empty() ? nullptr : std::get_if<Resize>(&moves.back());
    if (last != nullptr && last->filter != Filter::Warp) {
        *last = {wanted, last->filter, 0, last->isOfBytes};
    } else {
        const bool isOfBytes = normalisedAfter == moves.size();
        moves.emplace_back(Resize{.to = wanted, .isOfBytes = isOfBytes});
        normalisedAfter += isOfBytes ? 1 : 0;
    }
    const Point by{ratioOf(wanted.width, before.width), ratioOf(wanted.height, before.height)};
    resized = {std::llround(static_cast<double>(resized.height) * by.y),
               std::llround(static_cast<double>(resized.width) * by.x)};
    const Point scale = placementOf(*this).scale;
    factors = {scale.y, scale.x};
}

bool takesPictures(const Type& type)
{
    const Dims dims = dimsOf(type.shape.value_or(Shape()));
    return dims.size() == 4 && (isChannelCount(dims[1]) || isChannelCount(dims[3]) || !isKnown(dims[1]));
}

Extent declaredExtent(const Type& type)
{
    const Dims dims = dimsOf(*type.shape);
    return hasChannelsLast(dims) ? Extent{dims[1], dims[2]} : Extent{dims[2], dims[3]};
}

Dims pictureDims(const Preparation& preparation, const Type& type)
{
    const Dims declared = dimsOf(*type.shape);
    const std::int64_t batch = std::max<std::int64_t>(declared.front(), 1);
    const auto [height, width] = preparation.size();
    return hasChannelsLast(declared) ? Dims{batch, height, width, declared[3]}
                                     : Dims{batch, declared[1] == 1 ? 1 : 3, height, width};
}

std::string describe(const Preparation& preparation)
{
    const std::span moves(preparation.moves);
    std::vector<std::string> texts = collect(moves.first(preparation.normalisedAfter), moveText);
    addNormalisingTexts(texts, preparation);
    std::ranges::transform(moves.subspan(preparation.normalisedAfter), std::back_inserter(texts), moveText);
    std::string all = texts.front();
    for (const std::string& text : std::span(texts).subspan(1)) {
        all = say("{}; {}", all, text);
    }
    return all;
}

std::string channelsText(const Channels& numbers)
{
    const bool areAlike = numbers[0] == numbers[1] && numbers[1] == numbers[2];
    return areAlike ? fmt::format("{:g}", numbers[0])
                    : fmt::format("{:g}, {:g}, {:g}", numbers[0], numbers[1], numbers[2]);
}

Result<Tensor> tensorOfPicture(const Picture& picture, const Preparation& preparation, const Type& type)
{
    return unlessRefused([&] {
        require(takesPictures(type), "an input of {} takes no picture", fullText(type));
        const Dims declared = dimsOf(*type.shape);
        const bool isGrey = declared[hasChannelsLast(declared) ? 3 : 1] == 1;
        const std::span moves(preparation.moves);
        Pixels pixels = moved({picture.size, picture.rgb}, moves.first(preparation.normalisedAfter), preparation.isBgr);
        pixels = moved(normalised(pixels, preparation, isGrey), moves.subspan(preparation.normalisedAfter),
                       preparation.isBgr);

        Dims channels = preparation.isBgr ? Dims{2, 1, 0} : Dims{0, 1, 2};
        channels.resize(isGrey ? 1 : 3);
        const Tensor image =
            taken(Tensor::of({1, pixels.size.height, pixels.size.width, 3}, pixels.numbers), 3, channels);
        const Tensor one = hasChannelsLast(declared) ? image : inUsualOrder(fromNhwc(image));
        const Tensor all = broadcastTo(one, pictureDims(preparation, type));
        const DType dtype = type.dtype == DType::Unknown ? DType::Float32 : type.dtype;
        require(isFloating(dtype) || preparation.normalisation == Normalisation(),
                "the input is {}, which cannot hold normalised numbers", nameOf(dtype));
        return isFloating(dtype) ? converted(all, dtype) : convertedIfHeld(all, dtype);
    });
}

std::string usualNameOf(const std::string& input, const Dims& dims, bool isFloat, std::size_t inputCount)
{
    const std::string name = lowerCase(input);
    if (!sideNumbers({}, name, 2).empty()) {
        return name;
    }
    return inputCount == 2 && isFloat && dims.size() == 2 && dims[1] == 2 ? "scale_factor" : "";
}

std::map<ValueId, Tensor> sideInputsFor(const Preparation& preparation, std::span<const CutEnd> inputs)
{
    std::map<ValueId, Tensor> tensors;
    for (const CutEnd& input : inputs) {
        Dims dims = dimsOf(input.type.shape.value_or(Shape()));
        if (dims.empty() || dims.size() > 2) {
            continue;
        }
        const std::string name = usualNameOf(input.source, dims, isFloating(input.type.dtype), inputs.size());
        const std::vector<double> numbers = sideNumbers(preparation, name, dims.back());
        if (numbers.empty() || (isKnown(dims.back()) && dims.back() != std::ssize(numbers))) {
            continue;
        }
        dims.front() = std::max<std::int64_t>(dims.front(), 1);
        dims.back() = std::ssize(numbers);
        const auto tensor = unlessRefused([&] {
            return converted(broadcastTo(Tensor::of({dims.back()}, numbers), dims),
                             input.type.dtype == DType::Unknown ? DType::Float32 : input.type.dtype);
        });
        if (tensor) {
            tensors.emplace(input.value, *tensor);
        }
    }
    return tensors;
}

} // namespace shears::vision
