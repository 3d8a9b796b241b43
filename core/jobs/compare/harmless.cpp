#include "core/jobs/compare/harmless.h"

#include <algorithm>
#include <cmath>

namespace shears::compare {

bool isRoundingNearZero(const Difference& gap, double tolerance)
{
    constexpr double amplification = 100;
    return gap.largest <= std::min(tolerance, usualTolerance) && gap.isWithin(amplification * tolerance);
}

bool differInFewSteps(const Tensor& first, const Tensor& second, const Difference& gap)
{
    if (!gap.mismatch.empty()) {
        return false;
    }
    const std::vector<double> a = first.numbers();
    const std::vector<double> b = second.numbers();
    double step = std::numeric_limits<double>::infinity();
    std::size_t moved = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        step = a[i] != 0 ? std::min(step, std::abs(a[i])) : step;
        moved += std::abs(a[i] - b[i]) > usualTolerance * gap.magnitude ? 1 : 0;
    }
    return moved <= 2 + a.size() / 200 && gap.largest <= 1.01 * step;
}

bool haveSameRows(const Tensor& first, const Tensor& second, double tolerance)
{
    constexpr std::int64_t mostRows = 10'000;
    if (first.dims != second.dims || first.rank() != 2 || first.dims[0] > mostRows || first.count() == 0) {
        return false;
    }
    const std::vector<double> wanted = first.numbers();
    std::vector<double> left = second.numbers();
    const std::int64_t width = first.dims[1];
    const double slack = isFloating(first.dtype) ? tolerance : 0;
    const bool areBoxes = isTableOfBoxes(first);
    const double magnitude = std::abs(std::ranges::max(wanted, {}, [](double number) { return std::abs(number); }));
    const auto areNear = [&](auto row, auto twin) {
        for (std::int64_t i = 0; i < width; ++i) {
            // A box's class and score come first, and its coordinates share one scale.
            const double scale = !areBoxes ? std::abs(row[i]) : i < 2 ? 1 : magnitude;
            if (!(std::abs(row[i] - twin[i]) <= slack * std::max(1.0, scale))) {
                return false;
            }
        }
        return true;
    };
    for (auto row = wanted.begin(); row != wanted.end(); row += width) {
        auto twin = left.begin();
        while (twin != left.end() && !areNear(row, twin)) {
            twin += width;
        }
        if (twin == left.end()) {
            return false;
        }
        left.erase(twin, twin + width);
    }
    return true;
}

} // namespace shears::compare
