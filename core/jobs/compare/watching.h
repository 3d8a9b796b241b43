#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/tensor/tensor.h"

namespace shears::compare {

/// The tensors for a model's inputs.
using Inputs = std::map<ValueId, Tensor>;

/// Computes all that a model computes; a training program, as for inference.
Result<Plan> planToWatch(const Document& document);

/// Returning false ends the run.
using Watcher = std::function<bool(ValueId value, const Datum& datum)>;

/// Runs the plan, and shows the watcher each input and then each result as it arises; in a loop, on every turn.
Status watchRun(const Document& document, const Plan& plan, const Inputs& inputs, const Watcher& watcher,
                const Progress& progress);

} // namespace shears::compare
