#pragma once

#include "core/analysis/structure/folds.h"
#include "core/document/document.h"

namespace shears {

/// The size and the work of some ops.
struct Amount {
    /// These are the elements of the weights. A weight that several ops read counts for the first.
    std::uint64_t parameters = 0;
    /// A loop counts for one iteration, and a branch for its heaviest arm.
    double multiplyAdds = 0;
    /// Some of the work depends on a size that only a run can tell, which counts as 1.
    bool isLowerBound = false;
    bool hasWorkInLoops = false;

    /// Shares of an amount mean nothing unless it is all the work of a run.
    bool isWhole() const { return !isLowerBound && !hasWorkInLoops; }
    Amount& operator+=(const Amount& other);
};

/// How large a model is and how much it computes, as a whole and in each part.
struct Figures {
    /// The amount of an op includes its blocks.
    Table<OpId, Amount> ops;
    Table<FoldId, Amount> folds;
    Table<BlockId, Amount> blocks;
    /// This includes the weights that nothing reads.
    Amount total;
    /// The inputs that leave a size open, with the sizes that the work is counted at.
    std::vector<std::pair<ValueId, Dims>> assumed;
    /// The ops that do work of their own, with their multiply-adds.
    std::vector<std::pair<OpId, double>> work;
};

Figures countFigures(const Document& document, const Folds& folds, const std::stop_token& stop = {});

/// Gives the share of the multiply-adds that a cut keeps. There is none if the whole is 0, or is not known.
std::optional<double> keptWork(const Figures& figures, const Plan& plan);

/// Gives "912", "48 k", "3.1 M" or "8.7 G".
std::string roundedCount(double count);

/// Rounds the multiply-adds so, with "≥" before a lower bound.
std::string workText(const Amount& amount);

/// Gives "39%", or "<1%" for a share that is small but not 0.
std::string percentText(double share);

/// Gives "image 1×3×224×224", for the first few inputs whose sizes are assumed.
std::string assumedText(const Program& program, const Figures& figures, std::size_t most = 3);

} // namespace shears
