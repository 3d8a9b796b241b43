#pragma once

#include "core/engines/inputs.h"
#include "core/vision/pipeline/preparation.h"

#include <QString>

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
    /// These tell what was done to make the array fit.
    Diagnostics notes;
    std::shared_ptr<const vision::Picture> picture;
    vision::Preparation steps;

    /// Returns the sizes that the input will have.
    Dims dimsFor(const Type& type) const;
    /// This is slow for a large picture, so it belongs in a job.
    Result<engines::Supply> supplyFor(const CutEnd& input) const;
};

using InputChoices = std::map<ValueId, InputChoice>;

/// Returns the first choice that is a picture, or null.
const InputChoice* pictureAmong(const InputChoices& choices);

// These go by the extension.
bool isInputFile(const Path& file);
bool isLabelFile(const Path& file);
QString inputFileFilter();

/// Gives the files to the inputs that they suit: arrays as `engines::readInputs` does, and pictures in their order.
Result<InputChoices> choicesFromFiles(const Document& document, std::span<const CutEnd> inputs,
                                      std::span<const Path> files);

/// Makes the tensors for a plan's inputs. One without a choice tells how the picture was resized, if it is named so,
/// and is otherwise made up. It may run on any thread.
Result<std::vector<Tensor>> tensorsFor(const Document& document, std::span<const CutEnd> inputs,
                                       const InputChoices& choices, engines::Spread spread = engines::Spread::Unit);

} // namespace shears::ui
