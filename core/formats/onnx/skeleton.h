#pragma once

#include "core/formats/onnx/tensors.h"
#include "core/formats/weights_reader.h"

// A model's skeleton is its message with a hole wherever a tensor has more than a few elements. Records are ranges of
// the skeleton, and the writer fills the holes from the file.

namespace shears::onnx {

/// The largest number that protobuf allows, which ONNX will not come to use.
inline constexpr int holeField = (1 << 29) - 1;

struct Hole {
    /// This is the number of the field that was left out.
    int number = 0;
    /// Its content lies here, in the program's own file.
    WeightRecord range;
};

Hole holeIn(const wire::Field& field);

std::string readSkeleton(WeightReader& file);

/// Refuses a program that names a data file outside its folder. `file` is the one that it was read from.
Weights indexWeights(const Program& program, WeightSource file, std::vector<WeightSource> data = {});
/// Gives none if the data file is not there.
std::optional<WeightRecord> rangeOf(const External& external, const Weights& weights);
/// Where a tensor's elements lie as plain bytes, if they were left in a file.
std::optional<WeightRecord> rawRangeOf(std::string_view tensor, const Weights& weights);

} // namespace shears::onnx
