#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/tensor/tensor.h"

namespace shears::engines {

/// What one run of a whole model left behind, to be looked at.
struct Recording {
    /// In a loop, of the last turn. Tensors beyond the budget are outlines; the others may have their channels last.
    /// Weights are not here.
    Table<ValueId, Datum> data;
    /// Of all its runs together. An owner's time is that of its blocks.
    Table<OpId, double> seconds;
    /// Of its results, at their largest.
    Table<OpId, double> bytes;
    double totalSeconds = 0;
    /// The first op to give a NaN, and where.
    OpId firstNanOp;
    ValueId firstNan;
    /// The ops that could not run, each with a clause, without those that only depend on them.
    std::vector<std::pair<OpId, std::string>> failures;
};

/// Computes every value of block 0.
Result<Plan> planForEverything(const Document& document, bool forInference);

struct RecordingOptions {
    std::size_t budgetBytes = std::size_t{1} << 30;
    /// Kept whatever the budget.
    ValueId wanted;
    Progress progress;
};

Result<Recording> record(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                         const RecordingOptions& options);

} // namespace shears::engines
