#pragma once

#include "core/engines/inputs.h"
#include "core/engines/preprocessing.h"

#include <QImage>

namespace shears::ui {

/// Where the numbers of one input come from.
struct InputChoice {
    enum class Kind { MadeUp, Array, Picture };

    Kind kind = Kind::MadeUp;
    /// Made up: the sizes, unless they are the likely ones.
    std::optional<Dims> dims;
    std::uint32_t seed = 0;
    Path file;
    Tensor array;
    QImage picture;
    /// With the size settled.
    engines::Preprocessing steps;

    /// The sizes that the input will have, but for a picture's batch and channels, which its type decides.
    Dims dimsFor(const Type& type) const;
    /// Slow for a large picture.
    Result<engines::Supply> supplyFor(const CutEnd& input) const;
};

using InputChoices = std::map<ValueId, InputChoice>;

/// By its extension: an .npy, an .npz or a picture.
bool isInputFile(const Path& file);
QString inputFileFilter();

/// Gives a file to the inputs that it suits: an .npz by its names, an .npy or a picture to the first that fits.
Result<InputChoices> choicesFromFile(const Document& document, std::span<const CutEnd> inputs, const Path& file);

} // namespace shears::ui
