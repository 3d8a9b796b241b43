#include "ui/run/input_choice.h"

#include "core/document/best_shapes.h"
#include "core/engines/input_files.h"
#include "core/vision/pipeline/pipeline.h"
#include "ui/base/qt_text.h"
#include "ui/pictures/picture_files.h"

#include <QCoreApplication>

namespace shears::ui {
namespace {

bool hasSuffix(const Path& file, const QStringList& suffixes)
{
    return suffixes.contains(pathText(file.extension()).mid(1).toLower());
}

bool isArrayFile(const Path& file)
{
    return hasSuffix(file, {"npy", "npz", "bin", "raw"});
}

Status addPicture(InputChoices& choices, const Document& document, std::span<const CutEnd> inputs, const Path& file)
{
    std::vector<CutEnd> open(inputs.begin(), inputs.end());
    std::erase_if(open, [&](const CutEnd& input) { return choices.contains(input.value); });
    const CutEnd* input = vision::pictureInputOf(open);
    if (input == nullptr) {
        return vision::pictureInputOf(inputs) != nullptr
                   ? fail("This model takes one picture at a time, so {} is one too many.", quotePath(file))
                   : fail("No input of this model has the shape of a picture, so {} cannot be used.", quotePath(file));
    }
    auto picture = readPicture(file);
    SHEARS_TRY(picture);
    const vision::Preparation steps = vision::preparationFor(document, input->type, picture->size);
    choices[input->value] = {.kind = InputChoice::Kind::Picture,
                             .file = file,
                             .picture = std::make_shared<const vision::Picture>(std::move(*picture)),
                             .steps = steps};
    return {};
}

} // namespace

Dims InputChoice::dimsFor(const Type& type) const
{
    if (kind == Kind::MadeUp) {
        return dims.value_or(likelyDims(type));
    }
    return kind == Kind::Array ? array.dims : vision::pictureDims(steps, type);
}

Result<engines::Supply> InputChoice::supplyFor(const CutEnd& input) const
{
    if (kind != Kind::Picture) {
        return engines::Supply{dimsFor(input.type), seed, kind == Kind::Array ? array : Tensor()};
    }
    const auto tensor = vision::tensorOfPicture(*picture, steps, input.type);
    if (!tensor) {
        return fail("Cannot use {}: {}.", quotePath(file), tensor.error().message);
    }
    return engines::Supply{tensor->dims, seed, *tensor};
}

const InputChoice* pictureAmong(const InputChoices& choices)
{
    const auto found =
        std::ranges::find(choices, InputChoice::Kind::Picture, [](const auto& entry) { return entry.second.kind; });
    return found == choices.end() ? nullptr : &found->second;
}

bool isInputFile(const Path& file)
{
    return isArrayFile(file) || isNamedLikePicture(file) || isLabelFile(file);
}

bool isLabelFile(const Path& file)
{
    return hasSuffix(file, {"txt", "labels", "names"});
}

QString inputFileFilter()
{
    return QCoreApplication::translate(
        "InputChoice",
        "Pictures and arrays (*.png *.jpg *.jpeg *.webp *.bmp *.tif *.tiff *.npy *.npz *.bin);;All files (*)");
}

Result<InputChoices> choicesFromFiles(const Document& document, std::span<const CutEnd> inputs,
                                      std::span<const Path> files)
{
    InputChoices choices;
    std::vector<engines::InputFile> arrayFiles;
    for (const Path& file : files) {
        if (isArrayFile(file)) {
            arrayFiles.push_back({file});
        } else {
            SHEARS_TRY(addPicture(choices, document, inputs, file));
        }
    }
    std::vector<CutEnd> open(inputs.begin(), inputs.end());
    std::erase_if(open, [&](const CutEnd& input) { return choices.contains(input.value); });
    const auto arrays = arrayFiles.empty() ? engines::GivenArrays() : engines::readInputs(open, arrayFiles, 1);
    SHEARS_TRY(arrays);
    for (const auto& [value, array] : *arrays) {
        choices[value] = {
            .kind = InputChoice::Kind::Array, .file = array.file, .array = array.tensor, .notes = array.notes};
    }
    return choices;
}

Result<std::vector<Tensor>> tensorsFor(const Document& document, std::span<const CutEnd> inputs,
                                       const InputChoices& choices, engines::Spread spread)
{
    std::map<ValueId, engines::Supply> supplies;
    if (const InputChoice* picture = pictureAmong(choices)) {
        for (const auto& [input, tensor] : vision::sideInputsFor(picture->steps, inputs)) {
            supplies[input] = {.dims = tensor.dims, .tensor = tensor};
        }
    }
    for (const CutEnd& input : inputs) {
        const auto choice = choices.find(input.value);
        // Made-up data must not take the place of what a picture tells.
        if (choice != choices.end() &&
            (choice->second.kind != InputChoice::Kind::MadeUp || !supplies.contains(input.value))) {
            const auto supply = choice->second.supplyFor(input);
            SHEARS_TRY(supply);
            supplies[input.value] = *supply;
        }
    }
    return engines::supplyInputs(document, inputs, supplies, spread);
}

} // namespace shears::ui
