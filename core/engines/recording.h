#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/tensor/tensor.h"

namespace shears::engines {

/// What one run of a whole model left behind, to be looked at.
struct Recording {
    /// A value in a loop is that of the last iteration. Tensors beyond the budget are outlines, and the others may have
    /// their channels last. Weights are not recorded.
    Table<ValueId, Datum> data;
    /// An op's time is the sum over all its runs, and includes the ops of its blocks.
    Table<OpId, double> seconds;
    /// An op's size is that of its results, when they were largest.
    Table<OpId, double> bytes;
    double totalSeconds = 0;
    /// The first op to give a NaN, and the result that holds it.
    OpId firstNanOp;
    ValueId firstNan;
    /// The ops that could not run, each with a clause, without those that only depend on them.
    std::vector<std::pair<OpId, std::string>> failures;
    /// What `remarksOnRunning` says of this run.
    Diagnostics remarks;
};

/// Gives a plan that computes every value of block 0, and has no outputs.
Result<Plan> planForEverything(const Document& document, bool forInference);

struct RecordingOptions {
    std::size_t budgetBytes = std::size_t{1} << 30;
    /// This value is kept whatever the budget, as the outputs are.
    ValueId wanted;
    Progress progress;
};

Result<Recording> record(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                         const RecordingOptions& options);

} // namespace shears::engines
