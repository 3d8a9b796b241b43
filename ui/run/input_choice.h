#pragma once

#include "core/engines/inputs.h"
#include "core/engines/preprocessing.h"

#include <QImage>

namespace shears::ui {

/// Says where the numbers of one input come from.
struct InputChoice {
    enum class Kind { MadeUp, Array, Picture };

    Kind kind = Kind::MadeUp;
    /// Made-up data has these sizes, or without them the likely ones.
    std::optional<Dims> dims;
    std::uint32_t seed = 0;
    Path file;
    Tensor array;
    QImage picture;
    /// A picture is prepared by these steps, whose size is settled already.
    engines::Preprocessing steps;

    /// Returns the sizes that the input will have, but for a picture's batch and channels, which its type decides.
    Dims dimsFor(const Type& type) const;
    /// This is slow for a large picture, so it belongs in a job.
    Result<engines::Supply> supplyFor(const CutEnd& input) const;
};

using InputChoices = std::map<ValueId, InputChoice>;

/// Tells by its extension whether the file is an .npy, an .npz or a picture.
bool isInputFile(const Path& file);
QString inputFileFilter();

/// Gives a file to the inputs that it suits: an .npz by its names, an .npy or a picture to the first that fits.
Result<InputChoices> choicesFromFile(const Document& document, std::span<const CutEnd> inputs, const Path& file);

/// Makes the tensors for a plan's inputs, with made-up data for those without a choice. It may run on any thread.
Result<std::vector<Tensor>> tensorsFor(const Document& document, std::span<const CutEnd> inputs,
                                       const InputChoices& choices, engines::Spread spread = engines::Spread::Unit);

} // namespace shears::ui
