#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/analysis/structure/folds.h"

namespace shears {

/// Finds what a training program's network hands to its loss and its metrics. The parts that are drawn only give a
/// first idea of where the network ends, since a wrong guess would save a model without its last bias.
std::vector<ValueId> valuesIntoLoss(const Program& program, const DataFlow& flow, const Folds& folds);

} // namespace shears
