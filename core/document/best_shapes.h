#pragma once

#include "core/analysis/shapes/shapes.h"
#include "core/document/document.h"

namespace shears {

/// Fills in the sizes that the file leaves open for the new feeds and targets, as far as the shape rules know them.
/// It looks only at the ops before those, and at none if nothing is open.
Plan withBestShapes(const Document& document, const Request& request, Plan plan, const std::stop_token& stop = {});
Result<Plan> planWithBestShapes(const Document& document, const Request& request, const std::stop_token& stop = {});

/// Gives the declared sizes, with a likely one wherever they leave it open.
Dims likelyDims(const Type& type);

} // namespace shears
