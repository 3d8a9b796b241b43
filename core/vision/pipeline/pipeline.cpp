#include "core/vision/pipeline/pipeline.h"

#include "core/base/text.h"
#include "core/document/side_inputs.h"
#include "core/vision/pipeline/steps.h"

#include <cmath>

namespace shears::vision {
namespace {

/// These are the steps that are usual for a kind of model, as PaddleOCR and PaddleClas would list them.
struct Guess {
    /// This completes "what is usual for".
    std::string kind;
    std::string steps;
};

/// It is empty unless the model has one output, of floats.
Dims dimsOfOnlyOutput(const Program& program)
{
    if (program.outputs.size() != 1) {
        return {};
    }
    const Type& type = program.typeOf(program.outputs.front().value);
    return isFloating(type.dtype) ? dimsOf(type.shape.value_or(Shape())) : Dims();
}

/// Backbones need sides that divide by 32, and few were trained on pictures as large as a camera's.
Extent likelyExtent(Extent picture, Extent declared)
{
    constexpr double multiple = 32;
    constexpr double longestSide = 640;
    const auto height = static_cast<double>(picture.height);
    const auto width = static_cast<double>(picture.width);
    double factor = std::min(1.0, longestSide / std::max(height, width));
    if (declared.height > 0) {
        factor = static_cast<double>(declared.height) / height;
    } else if (declared.width > 0) {
        factor = static_cast<double>(declared.width) / width;
    }
    const auto rounded = [&](double side) {
        return std::llround(std::clamp(std::round(side * factor / multiple), 1.0, 1e6) * multiple);
    };
    return {declared.height > 0 ? declared.height : rounded(height),
            declared.width > 0 ? declared.width : rounded(width)};
}

bool looksLikeDetector(const Program& program)
{
    constexpr std::size_t fewestHeads = 6;
    const auto isSide = [&](const Endpoint& input) { return isSideInput(program, input.value); };
    const auto isHead = [&](const Endpoint& output) {
        return program.typeOf(output.value).shape.value_or(Shape()).size() == 3;
    };
    return std::ranges::any_of(program.inputs, isSide) ||
           (program.outputs.size() >= fewestHeads && std::ranges::all_of(program.outputs, isHead));
}

std::optional<Guess> guessForText(const Program& program, Extent declared)
{
    constexpr std::int64_t highestLine = 64;
    constexpr std::int64_t usualHeight = 48;
    const Dims output = dimsOfOnlyOutput(program);
    const std::int64_t height = declared.height > 0 ? declared.height : usualHeight;
    const std::string inBgr = "DecodeImage: {img_mode: BGR}, ";
    if (looksLikeTextDetector(program)) {
        return Guess{say("a text detector"), inBgr + "DetResizeForTest: {resize_long: 960}, NormalizeImage"};
    }
    if (output.size() == 3 && output.back() >= 10 && height <= highestLine) {
        return Guess{say("a text recogniser"), inBgr + fmt::format("RecResizeImg: {{image_shape: [{}, 320]}}", height)};
    }
    const bool takesLines = declared.height > 0 ? declared.width > 2 * declared.height : declared.width < 0;
    if (output.size() == 2 && output.back() == 2 && height <= highestLine && takesLines) {
        return Guess{say("a classifier of text direction"),
                     inBgr + fmt::format("ClsResizeImg: {{image_shape: [{}, 192]}}", height)};
    }
    return std::nullopt;
}

Guess guessFor(const Program& program, const Type& type, Extent picture)
{
    const Extent declared = declaredExtent(type);
    const Extent size = likelyExtent(picture, declared);
    const std::string stretched = fmt::format("ResizeImage: {{size: [{}, {}]}}", size.width, size.height);
    if (type.dtype != DType::Unknown && !isFloating(type.dtype)) {
        return {say("a model that takes bytes"), stretched};
    }
    if (const auto guess = guessForText(program, declared)) {
        return *guess;
    }
    if (looksLikeDetector(program)) {
        return {say("a detector"), stretched + ", NormalizeImage"};
    }
    const Dims input = dimsOf(*type.shape);
    if (dimsOfOnlyOutput(program).size() == 2 && declared.height == declared.width && input[1] != 1 && input[3] != 1) {
        // ImageNet's classifiers see the middle 224 of 256 pixels.
        const std::int64_t side = declared.height > 0 ? declared.height : 224;
        return {say("a classifier"),
                fmt::format("ResizeImage: {{resize_short: {:.0f}}}, CropImage: {{size: {}}}, NormalizeImage",
                            static_cast<double>(side) * 256 / 224, side)};
    }
    return {say("most models"), stretched + ", NormalizeImage: {mean: 0.5, std: 0.5}"};
}

Preparation guessedPreparation(const Program& program, const Type& type, Extent picture)
{
    const Guess guess = guessFor(program, type, picture);
    const Settings settings = parseSettings(fmt::format("PreProcess: {{transform_ops: [{}]}}", guess.steps)).value();
    Preparation made = followSteps(settings, picture, declaredExtent(type));
    made.notes = {diagnostic({"picture-guessed"},
                             "No settings say how to prepare the picture, so Shears guessed what is usual for {}.",
                             guess.kind)};
    return made;
}

} // namespace

const CutEnd* pictureInputOf(std::span<const CutEnd> inputs)
{
    const auto found = std::ranges::find_if(inputs, takesPictures, &CutEnd::type);
    return found == inputs.end() ? nullptr : &*found;
}

bool looksLikeTextDetector(const Program& program)
{
    const Dims output = dimsOfOnlyOutput(program);
    const auto enlarges = [](const Op& op) {
        return op.type == "ConvTranspose" || op.type.find("conv2d_transpose") != std::string_view::npos;
    };
    return output.size() == 4 && output[1] == 1 && std::ranges::any_of(program.ops, enlarges);
}

Preparation preparationFor(const Document& document, const Type& type, Extent picture)
{
    const Settings settings = settingsOf(document.model());
    const Extent declared = declaredExtent(type);
    const bool isGuessed = settings.toolkit == Toolkit::None;
    Preparation made = isGuessed ? guessedPreparation(document.opened().program(), type, picture)
                                 : followSteps(settings, picture, declared);
    made.notes.insert(made.notes.begin(), settings.problems.begin(), settings.problems.end());

    const Extent given = made.size();
    made.resizeTo(
        {declared.height > 0 ? declared.height : given.height, declared.width > 0 ? declared.width : given.width});
    if (made.size() != given && !isGuessed) {
        made.notes.push_back(diagnostic({settingsCode},
                                        "{} would give {}, but the input is fixed, so it is resized to {}.",
                                        quotePath(settings.file.filename()), dimsText({given.height, given.width}),
                                        dimsText({made.size().height, made.size().width})));
    }
    return made;
}

} // namespace shears::vision
