#include "core/picture/layout/band_cache.h"

#include "core/picture/layout/plain_solver.h"

#include <algorithm>

namespace shears::layout {
namespace {

/// The time that dot takes grows with the square of a row's size, and it shuffles wide rows for little gain.
constexpr std::uint32_t widestRowForSolver = 128;
/// Pairs of edges in the same gap. This many cost dot a few tenths of a second.
constexpr std::size_t mostEdgePairsForSolver = 250'000;

bool suitsSolver(const Band& band)
{
    const auto freeRows = band.rowSizes.begin() + (band.pinnedCount > 0 ? 1 : 0);
    const auto widest = std::max_element(freeRows, band.rowSizes.end());
    return widest != band.rowSizes.end() && *widest > 1 && *widest <= widestRowForSolver &&
           band.edges.size() * band.edges.size() / band.rowSizes.size() <= mostEdgePairsForSolver;
}

} // namespace

const BandOrder& BandCache::orderOf(Band band, const std::stop_token& stop)
{
    std::unique_lock tableLock(m_mutex);
    auto& [key, entry] = *m_entries.try_emplace(std::move(band)).first;
    tableLock.unlock();

    const std::lock_guard entryLock(entry.mutex);
    if (entry.order.empty()) {
        entry.order = solve(key, stop);
    }
    return entry.order;
}

BandOrder BandCache::solve(const Band& band, const std::stop_token& stop) const
{
    BandOrder plain = untangle(band, readingOrder(band), stop);
    if (!m_solver || !suitsSolver(band)) {
        return plain;
    }
    Result<BandOrder> answer = m_solver(band, stop);
    if (!answer || !isOrderOf(band, *answer)) {
        return plain;
    }
    // A tie goes to the order nearer the program's own, which also keeps all skips on the same side.
    BandOrder solved = untangle(band, std::move(*answer), stop);
    const BandOrder& better = countCrossings(band, solved) < countCrossings(band, plain) ? solved : plain;
    // Below a seam, what shaking gains in one band is lost again in the next.
    return band.pinnedCount > 1 ? better : shake(band, better, stop);
}

} // namespace shears::layout
