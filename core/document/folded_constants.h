#pragma once

#include "core/document/document.h"
#include "core/formats/mends.h"

namespace shears {

/// Whether folding has made a 0-d constant in a program of Paddle 2. Paddle Lite 2.12 and Paddle's default predictor
/// fail on such a constant, though they ran the ops that it replaces.
bool hasFoldedScalars(const Document& document);

/// Gives those constants the shape [1] in `program`, which was made from the document's, or gives nothing if it has
/// none. `origins` has the document's op for each of its ops, and so have the origins of the result.
Result<std::optional<MendedModel>> widenFoldedScalars(const Document& document, const Model& model,
                                                      const Program& program, const Table<OpId, OpId>& origins);

} // namespace shears
