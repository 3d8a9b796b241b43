#include "core/jobs/compare/box_tables.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace shears::compare {

Difference gapBetween(const Tensor& computed, const Tensor& array)
{
    // Each row has a class, a score and four coordinates.
    constexpr std::int64_t width = 6;
    Difference whole = differenceOf(computed, array, Strictness::Numbers);
    if (whole.count == 0 || !whole.mismatch.empty() || whole.magnitude <= 1 || computed.rank() != 2 ||
        computed.dims[1] != width) {
        return whole;
    }
    const std::vector<double> own = computed.numbers();
    const std::vector<double> other = array.numbers();
    Difference ofScores{.magnitude = 1, .count = whole.count};
    for (std::size_t row = 0; row < own.size(); row += width) {
        if (own[row] != std::round(own[row]) || own[row + 1] < 0 || own[row + 1] > 1) {
            return whole;
        }
        if (own[row] != std::round(other[row]) && ofScores.mismatch.empty()) {
            ofScores.largest = HUGE_VAL;
            ofScores.mismatch = say("has class {:g} where the other has class {:g}", own[row], other[row]);
        }
        ofScores.largest = std::max(ofScores.largest, std::abs(own[row + 1] - other[row + 1]));
    }
    return ofScores.largest > whole.largest / whole.magnitude ? ofScores : whole;
}

} // namespace shears::compare
