#pragma once

#include "core/analysis/matching/fingerprints.h"
#include "core/base/progress.h"
#include "core/formats/model.h"

// Weights that lie in a file as plain bytes are read piece by piece, and never held whole.

namespace shears::compare {

/// Hashes the payload of every weight. The progress counts bytes.
Result<Digests> digestWeights(const Model& model, const Progress& progress);

/// Says how two weights of one type differ: "3 of 432 values differ, by up to 0.5".
Result<std::string> describeContents(const Model& a, VariableId weightA, const Model& b, VariableId weightB,
                                     const Progress& progress);

} // namespace shears::compare
