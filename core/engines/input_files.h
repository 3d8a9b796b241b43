#pragma once

#include "core/engines/inputs.h"

// Arrays as people have them: of another width, without a batch axis, with their channels last, or as raw bytes.

namespace shears::engines {

/// An .npz or a folder of .npy files has names for its arrays. An .npy or a raw .bin has none.
struct InputFile {
    Path file;
    /// If this is set, the file is for the input of that name.
    std::string input;
};

struct GivenArray {
    Tensor tensor;
    Path file;
    /// These tell what was done to make it fit.
    Diagnostics notes;
};

using GivenArrays = std::map<ValueId, GivenArray>;

/// Makes an array fit an input, if there is exactly one way. An error is a clause that names the input.
Result<GivenArray> adaptedTo(const CutEnd& input, const Tensor& array);

/// Reads the arrays that the files have for the inputs, by their names in the original or else in the cut. One without
/// a name goes to the input that its file is named after, or else to the only one that it fits. This fails if fewer
/// than `least` inputs get one.
Result<GivenArrays> readInputs(std::span<const CutEnd> inputs, std::span<const InputFile> files, std::size_t least);

} // namespace shears::engines
