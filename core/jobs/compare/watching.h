#pragma once

#include "core/engines/engine.h"

namespace shears::compare {

/// The tensors for a model's inputs.
using Inputs = std::map<ValueId, Tensor>;

/// Adds a tensor to `known` for each of a model's inputs that it lacks: from a file, say, or as the user chose.
using InputSource = std::function<Status(const Document& document, std::span<const CutEnd> inputs, Inputs& known)>;

/// Gives a plan that computes all that a model computes. A training program is run as for inference.
Result<Plan> planToWatch(const Document& document);

/// Adds what the source gives for the inputs that `known` lacks.
Result<Inputs> completeInputs(const Document& document, const InputSource& source, Inputs known = {});

/// Runs the plan for the sake of `options.onValue`, which sees only inputs and what ops wrote or failed to write.
Status watchRun(const Document& document, const Plan& plan, const Inputs& inputs, engines::RunOptions options);

} // namespace shears::compare
