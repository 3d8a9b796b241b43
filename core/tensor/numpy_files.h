#pragma once

#include "core/platform/files.h"
#include "core/tensor/tensor.h"

#include <map>

// numpy's .npy and .npz. Pickled objects are refused.

namespace shears {

using NamedTensors = std::map<std::string, Tensor, std::less<>>;

/// Reads either kind of file, known by its content. The one array of an .npy has an empty name. Arrays named
/// `NAME.lod0`, `NAME.lod1` become the LoD of `NAME`.
Result<NamedTensors> readArrays(const Path& file);

// These give the bytes of a file. An error is a clause.
Result<std::string> encodeNpy(const Tensor& tensor);
Result<std::string> encodeNpz(const NamedTensors& tensors);

} // namespace shears
