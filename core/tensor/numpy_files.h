#pragma once

#include "core/platform/files.h"
#include "core/tensor/tensor.h"

#include <map>

// numpy's .npy and .npz. Pickled objects are refused.

namespace shears {

using NamedTensors = std::map<std::string, Tensor, std::less<>>;

/// Reads either kind of file, known by its content, or a folder of .npy files. The one array of an .npy has an empty
/// name. Arrays named `NAME.lod0`, `NAME.lod1` become the LoD of `NAME`.
Result<NamedTensors> readArrays(const Path& file);

/// Gives the bytes of a .bin or a .raw, which holds elements and nothing else. For any other file it gives nothing.
Result<std::optional<Tensor>> readRawBytes(const Path& file);

/// Takes numpy's code without the byte order, such as "f4". It gives `Unknown` for all but plain numbers.
DType dtypeOfNumpyCode(std::string_view code);

/// Puts the elements of a new tensor, which were read as numpy stored them, into the usual order and byte order.
Tensor fromNumpyOrder(Tensor stored, bool isBigEndian, bool isColumnMajor);

// These give the bytes of a file. An error is a clause.
Result<std::string> encodeNpy(const Tensor& tensor);
Result<std::string> encodeNpz(const NamedTensors& tensors);
/// The file's extension chooses between those two.
Result<std::string> encodeArraysFor(const Path& file, const NamedTensors& tensors);

} // namespace shears
