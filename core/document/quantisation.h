#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/program/model.h"
#include "core/tensor/tensor.h"

namespace shears {

/// The edits that leave a model without its simulated quantisation.
struct FloatForm {
    /// Each op comes with the operand that its readers get.
    std::map<OpId, ValueId> bypasses;
    /// These weights are stored as whole steps, and get the numbers that those stand for.
    std::map<ValueId, std::shared_ptr<const Tensor>> contents;
};

bool isQuantised(const Program& program);

/// Fails with a clause that names an op if the model computes with integers for real, or quantises in an unknown way.
Result<FloatForm> findFloatForm(const Model& model, const DataFlow& flow);

} // namespace shears
