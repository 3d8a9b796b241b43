#pragma once

#include "core/analysis/shapes/shapes.h"
#include "core/document/document.h"

namespace shears {

/// Fills in the sizes that the file leaves open for the new feeds and targets, as far as the shape rules know them.
/// It looks only at the ops before those, and at none if nothing is open.
Plan withBestShapes(const Document& document, const Request& request, Plan plan, const std::stop_token& stop = {});
Result<Plan> planWithBestShapes(const Document& document, const Request& request, const std::stop_token& stop = {});

/// How much of a model's multiply-adds a cut keeps.
struct KeptWork {
    double kept = 0;
    double total = 0;
};

/// Gives none if there are no multiply-adds, or if some depend on an unknown size or on how often a block runs.
std::optional<KeptWork> keptWork(const Program& program, const Shapes& shapes, const Plan& plan);

} // namespace shears
