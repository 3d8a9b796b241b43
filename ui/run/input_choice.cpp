#include "ui/run/input_choice.h"

#include "core/document/best_shapes.h"
#include "ui/base/qt_text.h"

#include <QCoreApplication>
#include <QImageReader>

namespace shears::ui {
namespace {

QString suffixOf(const Path& file)
{
    return pathText(file.extension()).mid(1).toLower();
}

bool isArrayFile(const Path& file)
{
    return suffixOf(file) == "npy" || suffixOf(file) == "npz";
}

Result<InputChoices> fromPicture(const Document& document, std::span<const CutEnd> inputs, const Path& file)
{
    const auto input = std::ranges::find_if(inputs, engines::takesPictures, &CutEnd::type);
    if (input == inputs.end()) {
        return fail("No input of this model has the shape of a picture, so {} cannot be used.", quotePath(file));
    }
    QImageReader reader(pathText(file));
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(true);
    const QImage picture = reader.read();
    if (picture.isNull()) {
        return fail("Cannot read the picture {}: {}.", quotePath(file), reader.errorString().toLower().toStdString());
    }
    const engines::Preprocessing steps = engines::withSizeFor(engines::preprocessingOf(document.model()), input->type,
                                                              picture.height(), picture.width());
    return InputChoices{
        {input->value, {.kind = InputChoice::Kind::Picture, .file = file, .picture = picture, .steps = steps}}};
}

} // namespace

Dims InputChoice::dimsFor(const Type& type) const
{
    if (kind == Kind::MadeUp) {
        return dims.value_or(likelyDims(type));
    }
    return kind == Kind::Array ? array.dims : engines::pictureDims(steps, type);
}

Result<engines::Supply> InputChoice::supplyFor(const CutEnd& input) const
{
    if (kind != Kind::Picture) {
        return engines::Supply{dimsFor(input.type), seed, kind == Kind::Array ? array : Tensor()};
    }
    const QImage resized = picture.convertToFormat(QImage::Format_RGB32)
                               .scaled(static_cast<int>(steps.width), static_cast<int>(steps.height),
                                       Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                               .convertToFormat(QImage::Format_RGB888);
    std::vector<std::uint8_t> rgb;
    for (int row = 0; row < resized.height(); ++row) {
        rgb.insert(rgb.end(), resized.constScanLine(row), resized.constScanLine(row) + 3 * resized.width());
    }
    const auto tensor = engines::tensorOfPicture(rgb, steps, input.type);
    if (!tensor) {
        return fail("Cannot use {}: {}.", quotePath(file), tensor.error().message);
    }
    return engines::Supply{tensor->dims, seed, *tensor};
}

bool isInputFile(const Path& file)
{
    return isArrayFile(file) || QImageReader::supportedImageFormats().contains(suffixOf(file).toUtf8());
}

QString inputFileFilter()
{
    return QCoreApplication::translate("InputChoice",
                                       "Pictures and arrays (*.npy *.npz *.png *.jpg *.jpeg *.bmp);;All files (*)");
}

Result<InputChoices> choicesFromFile(const Document& document, std::span<const CutEnd> inputs, const Path& file)
{
    if (!isArrayFile(file)) {
        return fromPicture(document, inputs, file);
    }
    const auto arrays = engines::someInputsFromFile(inputs, file);
    SHEARS_TRY(arrays);
    InputChoices choices;
    for (const auto& [value, array] : *arrays) {
        choices[value] = {.kind = InputChoice::Kind::Array, .file = file, .array = array};
    }
    return choices;
}

Result<std::vector<Tensor>> tensorsFor(const Document& document, std::span<const CutEnd> inputs,
                                       const InputChoices& choices, engines::Spread spread)
{
    std::map<ValueId, engines::Supply> supplies;
    for (const CutEnd& input : inputs) {
        if (const auto choice = choices.find(input.value); choice != choices.end()) {
            const auto supply = choice->second.supplyFor(input);
            SHEARS_TRY(supply);
            supplies.emplace(input.value, *supply);
        }
    }
    return engines::supplyInputs(document, inputs, supplies, spread);
}

} // namespace shears::ui
