#include "core/picture/layout/plain_solver.h"

#include "core/picture/layout/arrangement.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace shears::layout {
namespace {

constexpr int mostSweeps = 8;
// The effort of shaking is counted and not timed, so that a picture is the same on every machine.
constexpr std::size_t shakesPerEdge = 6;
constexpr std::size_t mostEdgeVisits = 400'000;
constexpr std::size_t furthestShakenRow = 12;

} // namespace

Result<BandOrder> solvePlainly(const Band& band, const std::stop_token& stop)
{
    return untangle(band, readingOrder(band), stop);
}

BandOrder untangle(const Band& band, BandOrder order, const std::stop_token& stop)
{
    const std::size_t rowCount = band.rowSizes.size();
    std::iota(order.begin(), order.begin() + band.pinnedCount, 0);
    Arrangement arrangement(band, order);
    std::uint64_t fewest = arrangement.crossings();
    for (int sweep = 0; sweep <= mostSweeps && fewest > 0 && !stop.stop_requested(); ++sweep) {
        if (sweep % 2 == 1) {
            arrangement.sweepDown(0, rowCount);
        } else if (sweep > 0) {
            arrangement.sweepUp(0, rowCount);
        }
        arrangement.swapNeighbours(0, rowCount);
        if (const std::uint64_t crossings = arrangement.crossings(); crossings < fewest) {
            fewest = crossings;
            order = arrangement.order();
        }
    }
    return order;
}

BandOrder shake(const Band& band, BandOrder order, const std::stop_token& stop)
{
    Arrangement arrangement(band, order);
    std::uint64_t fewest = arrangement.crossings();
    BandOrder current = order;
    std::minstd_rand random;
    const std::size_t size = band.edges.size();
    const std::size_t shakeCount = std::min(size * shakesPerEdge, mostEdgeVisits / (size + order.size() + 1));
    for (std::size_t i = 0; i < shakeCount && fewest > 0 && !stop.stop_requested(); ++i) {
        const auto place = static_cast<std::uint32_t>(random() % order.size());
        const std::size_t row = arrangement.displace(place, static_cast<std::uint32_t>(random()));
        const std::size_t first = row - std::min<std::size_t>(row, random() % furthestShakenRow);
        const std::size_t end = std::min<std::size_t>(row + 1 + random() % furthestShakenRow, band.rowSizes.size());
        arrangement.sweepUp(first, row);
        arrangement.sweepDown(row + 1, end);
        arrangement.swapNeighbours(first, end);

        // An equally good order is a place to search on from, but no reason to give up the tidier one at hand.
        const std::uint64_t crossings = arrangement.crossings();
        if (crossings > fewest) {
            arrangement.setOrder(current);
            continue;
        }
        current = arrangement.order();
        if (crossings < fewest) {
            fewest = crossings;
            order = current;
        }
    }
    return order;
}

std::uint64_t countCrossings(const Band& band, const BandOrder& order)
{
    return Arrangement(band, order).crossings();
}

} // namespace shears::layout
