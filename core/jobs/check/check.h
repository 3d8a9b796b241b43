#pragma once

#include "core/base/progress.h"
#include "core/engines/inputs.h"
#include "core/jobs/check/verdict.h"
#include "core/jobs/export/export.h"

namespace shears::engines {

/// Says where a check gets the original's inputs from.
struct CheckInputs {
    /// Gives a tensor for each input. Without it, all are made up.
    std::function<Result<std::vector<Tensor>>(std::span<const CutEnd>, Spread)> supply;
    /// Names the data in a sentence, unless all of it is made up. Only made-up data is tried at several spreads.
    std::string name;
};

/// Proves an export: runs the original, saves each model in a temporary place, opens that, feeds it the original's
/// values and compares the targets. It does so again for each block that the inputs leave out, with both made to run
/// that block. An error says why nothing could be compared.
Result<Verdicts> checkExport(const Export& prepared, const CheckInputs& inputs = {}, const Progress& progress = {});

} // namespace shears::engines
