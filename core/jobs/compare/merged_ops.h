#pragma once

#include "core/jobs/compare/pairing.h"

namespace shears::compare {

/// A converter merges a bias, a norm or an activation into the op before it, and may keep any of their names. Where all
/// tensors differ a little, only a run that goes on from the dump's own tensors tells which of them an array is. This
/// makes that run, and gives the keys that turn out to stand for another value than `comparison` says.
Result<PinnedKeys> findMergedOps(const Document& document, const Plan& plan, const Inputs& inputs, const Dump& dump,
                                 const DumpComparison& comparison, const Progress& progress);

/// Gives an array in the form in which the model can go on from it, if it can.
std::optional<Tensor> standInFor(const Program& program, const DumpMatch& match);

} // namespace shears::compare
