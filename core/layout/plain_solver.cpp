#include "core/layout/plain_solver.h"

#include "core/base/grouped.h"

#include <algorithm>
#include <numeric>

namespace shears::layout {
namespace {

constexpr int mostSweeps = 8;
constexpr int mostSwapPasses = 4;
/// Comparing two neighbours costs the product of their degrees.
constexpr std::size_t mostPairsPerSwap = 4096;

using Slot = Index<struct SlotTag>;
using EdgesByNode = Grouped<Slot, BandEdge>;

EdgesByNode groupEdges(const Band& band, std::uint32_t BandEdge::* end)
{
    EdgesByNode::Pairs pairs;
    pairs.reserve(band.edges.size());
    for (const BandEdge& edge : band.edges) {
        pairs.emplace_back(Slot(edge.*end), edge);
    }
    return {band.nodeCount(), pairs};
}

/// Counts how many of the numbers added so far exceed a given one, as a Fenwick tree.
class Tally {
public:
    explicit Tally(std::size_t limit) : m_sums(limit + 1, 0) {}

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

/// An order of a band that can be changed row by row.
class Arrangement {
public:
    Arrangement(const Band& band, BandOrder order)
        : m_band(band),
          m_edgesIn(groupEdges(band, &BandEdge::to)),
          m_edgesOut(groupEdges(band, &BandEdge::from)),
          m_rowStarts(band.rowSizes.size() + 1, 0),
          m_order(std::move(order)),
          m_places(m_order.size()),
          m_keys(m_order.size())
    {
        std::partial_sum(band.rowSizes.begin(), band.rowSizes.end(), m_rowStarts.begin() + 1);
        for (std::uint32_t place = 0; place < m_order.size(); ++place) {
            m_places[m_order[place]] = place;
        }
    }

    const BandOrder& order() const { return m_order; }

    std::uint64_t crossings() const
    {
        std::vector<std::pair<double, std::uint32_t>> ends;
        ends.reserve(m_band.edges.size());
        for (const BandEdge& edge : m_band.edges) {
            ends.emplace_back(start(edge), m_places[edge.to]);
        }
        std::sort(ends.begin(), ends.end());
        Tally tally(m_order.size());
        std::uint64_t count = 0;
        for (const auto& end : ends) {
            count += tally.countAbove(end.second);
            tally.add(end.second);
        }
        return count;
    }

    void sweepDown()
    {
        for (std::size_t row = 1; row < rowCount(); ++row) {
            sortRow(row, m_edgesIn, [this](const BandEdge& edge) { return start(edge); });
        }
    }

    void sweepUp()
    {
        for (std::size_t row = rowCount(); row-- > firstFreeRow();) {
            sortRow(row, m_edgesOut, [this](const BandEdge& edge) { return m_places[edge.to]; });
        }
    }

    void swapNeighbours()
    {
        bool hasSwapped = true;
        for (int pass = 0; pass < mostSwapPasses && hasSwapped; ++pass) {
            hasSwapped = false;
            for (std::size_t row = firstFreeRow(); row < rowCount(); ++row) {
                for (std::uint32_t place = m_rowStarts[row]; place + 1 < m_rowStarts[row + 1]; ++place) {
                    if (gainOfSwap(Slot(m_order[place]), Slot(m_order[place + 1])) > 0) {
                        std::swap(m_places[m_order[place]], m_places[m_order[place + 1]]);
                        std::swap(m_order[place], m_order[place + 1]);
                        hasSwapped = true;
                    }
                }
            }
        }
    }

private:
    std::size_t rowCount() const { return m_band.rowSizes.size(); }
    std::size_t firstFreeRow() const { return m_band.pinnedCount > 0 ? 1 : 0; }

    /// The port adds a fraction, so that it orders the edges of one node and no others.
    double start(const BandEdge& edge) const { return m_places[edge.from] + edge.port / (edge.port + 8.0); }

    /// Sorts by the mean place of the neighbours on one side. Nodes that have none stay where they are.
    template <typename FarEnd>
    void sortRow(std::size_t row, const EdgesByNode& edgesByNode, FarEnd farEnd)
    {
        std::vector<std::uint32_t> nodes;
        for (std::uint32_t place = m_rowStarts[row]; place < m_rowStarts[row + 1]; ++place) {
            const std::uint32_t node = m_order[place];
            const auto edges = edgesByNode[Slot(node)];
            if (!edges.empty()) {
                double sum = 0;
                for (const BandEdge& edge : edges) {
                    sum += farEnd(edge);
                }
                m_keys[node] = sum / static_cast<double>(edges.size());
                nodes.push_back(node);
            }
        }
        std::sort(nodes.begin(), nodes.end(), [this](std::uint32_t a, std::uint32_t b) {
            return std::pair(m_keys[a], m_places[a]) < std::pair(m_keys[b], m_places[b]);
        });
        auto next = nodes.begin();
        for (std::uint32_t place = m_rowStarts[row]; place < m_rowStarts[row + 1]; ++place) {
            if (!edgesByNode[Slot(m_order[place])].empty()) {
                m_order[place] = *next++;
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

    const Band& m_band;
    EdgesByNode m_edgesIn;
    EdgesByNode m_edgesOut;
    std::vector<std::uint32_t> m_rowStarts;
    BandOrder m_order;
    std::vector<std::uint32_t> m_places;
    std::vector<double> m_keys;
};

} // namespace

Result<BandOrder> solvePlainly(const Band& band, const std::stop_token& stop)
{
    return untangle(band, readingOrder(band), stop);
}

BandOrder untangle(const Band& band, BandOrder order, const std::stop_token& stop)
{
    std::iota(order.begin(), order.begin() + band.pinnedCount, 0);
    Arrangement arrangement(band, order);
    std::uint64_t fewest = arrangement.crossings();
    for (int sweep = 0; sweep <= mostSweeps && fewest > 0 && !stop.stop_requested(); ++sweep) {
        if (sweep % 2 == 1) {
            arrangement.sweepDown();
        } else if (sweep > 0) {
            arrangement.sweepUp();
        }
        arrangement.swapNeighbours();
        if (const std::uint64_t crossings = arrangement.crossings(); crossings < fewest) {
            fewest = crossings;
            order = arrangement.order();
        }
    }
    return order;
}

std::uint64_t countCrossings(const Band& band, const BandOrder& order)
{
    return Arrangement(band, order).crossings();
}

} // namespace shears::layout
