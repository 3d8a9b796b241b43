#include "core/picture/layout/plain_solver.h"

#include "core/base/group_by.h"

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

constexpr int mostSwapPasses = 4;
/// Comparing two neighbours costs the product of their degrees.
constexpr std::size_t mostPairsPerSwap = 4096;

/// Counts how many of the numbers added so far exceed a given one.
class FenwickTree {
public:
    explicit FenwickTree(std::size_t limit) : m_sums(limit + 1, 0) {}

    void add(std::size_t number)
    {
        for (std::size_t i = number; i > 0; i &= i - 1) {
            ++m_sums[i];
        }
    }

    std::uint64_t countAbove(std::size_t number) const
    {
        std::uint64_t count = 0;
        for (std::size_t i = number + 1; i < m_sums.size(); i += i & (~i + 1)) {
            count += m_sums[i];
        }
        return count;
    }

private:
    std::vector<std::uint32_t> m_sums;
};

/// An order of a band, with the moves that remove crossings. No move touches the pinned row.
class Arrangement {
public:
    Arrangement(const Band& band, const BandOrder& order)
        : m_band(band),
          m_edgesIn(groupBy(order.size(), band.edges, [](const BandEdge& edge) { return Slot(edge.to); })),
          m_edgesOut(groupBy(order.size(), band.edges, [](const BandEdge& edge) { return Slot(edge.from); })),
          m_rowStarts(band.rowSizes.size() + 1, 0),
          m_places(order.size())
    {
        std::partial_sum(band.rowSizes.begin(), band.rowSizes.end(), m_rowStarts.begin() + 1);
        setOrder(order);
    }

    const BandOrder& order() const { return m_order; }

    void setOrder(const BandOrder& order)
    {
        m_order = order;
        for (std::uint32_t place = 0; place < m_order.size(); ++place) {
            m_places[m_order[place]] = place;
        }
    }

    std::uint64_t crossings() const
    {
        FenwickTree earlierEnds(m_order.size());
        std::uint64_t count = 0;
        for (const std::uint32_t node : m_order) {
            // Edges from one port meet there and do not cross, so all are counted before any is added.
            for (auto edges = m_edgesOut[Slot(node)]; !edges.empty();) {
                std::size_t size = 0;
                for (; size < edges.size() && edges[size].port == edges.front().port; ++size) {
                    count += earlierEnds.countAbove(m_places[edges[size].to]);
                }
                for (const BandEdge& edge : edges.first(size)) {
                    earlierEnds.add(m_places[edge.to]);
                }
                edges = edges.subspan(size);
            }
        }
        return count;
    }

    /// Sorts each of the rows from `first` up to `end` by the row above it.
    void sweepDown(std::size_t first, std::size_t end)
    {
        for (std::size_t row = skipPinned(first); row < end; ++row) {
            sortRow(row, m_edgesIn, [this](const BandEdge& edge) { return start(edge); });
        }
    }

    /// Sorts each of the same rows by the row below it, from the bottom up.
    void sweepUp(std::size_t first, std::size_t end)
    {
        for (std::size_t row = end; row-- > skipPinned(first);) {
            sortRow(row, m_edgesOut, [this](const BandEdge& edge) { return m_places[edge.to]; });
        }
    }

    /// Swaps neighbours in those rows wherever that removes crossings.
    void swapNeighbours(std::size_t first, std::size_t end)
    {
        bool hasSwapped = true;
        for (int pass = 0; pass < mostSwapPasses && hasSwapped; ++pass) {
            hasSwapped = false;
            for (std::size_t row = skipPinned(first); row < end; ++row) {
                for (std::uint32_t place = m_rowStarts[row]; place + 1 < m_rowStarts[row + 1]; ++place) {
                    if (gainOfSwap(Slot(m_order[place]), Slot(m_order[place + 1])) > 0) {
                        swapWithNext(place);
                        hasSwapped = true;
                    }
                }
            }
        }
    }

    /// Moves the node at `place` to one of the places of its row, chosen by `pick`. Returns the row.
    std::size_t displace(std::uint32_t place, std::uint32_t pick)
    {
        const auto rowEnd = std::upper_bound(m_rowStarts.begin(), m_rowStarts.end(), place);
        const auto row = static_cast<std::size_t>(rowEnd - m_rowStarts.begin() - 1);
        const std::uint32_t target =
            place < m_band.pinnedCount ? place : m_rowStarts[row] + pick % m_band.rowSizes[row];
        for (; place < target; ++place) {
            swapWithNext(place);
        }
        for (; place > target; --place) {
            swapWithNext(place - 1);
        }
        return row;
    }

private:
    using Slot = Index<struct SlotTag>;
    using EdgesByNode = Grouped<Slot, BandEdge>;

    std::size_t skipPinned(std::size_t row) const { return row == 0 && m_band.pinnedCount > 0 ? 1 : row; }

    /// The port adds a fraction, so that it orders the edges of one node and no others.
    double start(const BandEdge& edge) const { return m_places[edge.from] + edge.port / (edge.port + 8.0); }

    /// Sorts by the mean place of the neighbours on one side. Nodes that have none stay where they are.
    template <typename FarEnd>
    void sortRow(std::size_t row, const EdgesByNode& edgesByNode, FarEnd farEnd)
    {
        m_keys.clear();
        for (std::uint32_t place = m_rowStarts[row]; place < m_rowStarts[row + 1]; ++place) {
            if (const auto edges = edgesByNode[Slot(m_order[place])]; !edges.empty()) {
                double sum = 0;
                for (const BandEdge& edge : edges) {
                    sum += farEnd(edge);
                }
                m_keys.emplace_back(sum / static_cast<double>(edges.size()), place);
            }
        }
        std::sort(m_keys.begin(), m_keys.end());
        for (auto& [mean, placeThenNode] : m_keys) {
            placeThenNode = m_order[placeThenNode];
        }
        auto next = m_keys.begin();
        for (std::uint32_t place = m_rowStarts[row]; place < m_rowStarts[row + 1]; ++place) {
            if (!edgesByNode[Slot(m_order[place])].empty()) {
                m_order[place] = (next++)->second;
                m_places[m_order[place]] = place;
            }
        }
    }

    int gainOfSwap(Slot left, Slot right) const
    {
        if (m_edgesIn[left].size() * m_edgesIn[right].size() > mostPairsPerSwap ||
            m_edgesOut[left].size() * m_edgesOut[right].size() > mostPairsPerSwap) {
            return 0;
        }
        const auto compare = [](double a, double b) { return (a > b ? 1 : 0) - (a < b ? 1 : 0); };
        int gain = 0;
        for (const BandEdge& a : m_edgesIn[left]) {
            for (const BandEdge& b : m_edgesIn[right]) {
                gain += compare(start(a), start(b));
            }
        }
        for (const BandEdge& a : m_edgesOut[left]) {
            for (const BandEdge& b : m_edgesOut[right]) {
                gain += compare(m_places[a.to], m_places[b.to]);
            }
        }
        return gain;
    }

    void swapWithNext(std::uint32_t place)
    {
        std::swap(m_places[m_order[place]], m_places[m_order[place + 1]]);
        std::swap(m_order[place], m_order[place + 1]);
    }

    const Band& m_band;
    EdgesByNode m_edgesIn;
    EdgesByNode m_edgesOut;
    std::vector<std::uint32_t> m_rowStarts;
    BandOrder m_order;
    std::vector<std::uint32_t> m_places;
    std::vector<std::pair<double, std::uint32_t>> m_keys;
};

} // namespace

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
