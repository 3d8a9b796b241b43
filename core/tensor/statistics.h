#pragma once

#include "core/tensor/tensor.h"

namespace shears {

/// The extremes, the mean and the deviation are those of the finite elements.
struct Statistics {
    std::int64_t finite = 0;
    std::int64_t nans = 0;
    std::int64_t infinities = 0;
    double least = 0;
    double most = 0;
    double mean = 0;
    double deviation = 0;
};

Statistics statisticsOf(const Tensor& tensor);
/// Counts the elements in bins of equal width, from the least to the greatest. A small range of integers gets a bin
/// for each.
Dims histogramOf(const Tensor& tensor, const Statistics& statistics, std::int64_t mostBins);

bool holdsNan(const Tensor& tensor);

/// Counts the bytes of the elements that a datum holds, of which an outline has none.
std::size_t bytesOf(const Datum& datum);

} // namespace shears
