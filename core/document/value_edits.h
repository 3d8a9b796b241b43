#pragma once

#include "core/program/model.h"
#include "core/rewrite/apply_edits.h"

namespace shears {

/// Makes the edits that change what a model computes: it freezes values, sets weights, bypasses ops and drops simulated
/// quantisation. `flow` is that of the model as it is given. An error is a clause.
Result<ChangedValues> editValues(Model& model, const DataFlow& flow, const Edits& edits);

/// Fails with a clause unless the value can be given contents.
Status checkFreezable(const Program& program, ValueId value);

} // namespace shears
