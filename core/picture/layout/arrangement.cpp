#include "core/picture/layout/arrangement.h"

#include <algorithm>
#include <numeric>

namespace shears::layout {
namespace {

constexpr int mostSwapPasses = 4;
/// Comparing two neighbours costs the product of their degrees.
constexpr std::size_t mostPairsPerSwap = 4096;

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

} // namespace

Arrangement::Arrangement(const Band& band, const BandOrder& order)
    : m_band(band),
      m_edgesIn(groupEdges(band, &BandEdge::to)),
      m_edgesOut(groupEdges(band, &BandEdge::from)),
      m_rowStarts(band.rowSizes.size() + 1, 0),
      m_places(order.size())
{
    std::partial_sum(band.rowSizes.begin(), band.rowSizes.end(), m_rowStarts.begin() + 1);
    setOrder(order);
}

Arrangement::EdgesByNode Arrangement::groupEdges(const Band& band, std::uint32_t BandEdge::* end)
{
    EdgesByNode::Pairs pairs;
    pairs.reserve(band.edges.size());
    for (const BandEdge& edge : band.edges) {
        pairs.emplace_back(Slot(edge.*end), edge);
    }
    return {band.nodeCount(), pairs};
}

void Arrangement::setOrder(const BandOrder& order)
{
    m_order = order;
    for (std::uint32_t place = 0; place < m_order.size(); ++place) {
        m_places[m_order[place]] = place;
    }
}

std::uint64_t Arrangement::crossings() const
{
    Tally earlierEnds(m_order.size());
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

/// The port adds a fraction, so that it orders the edges of one node and no others.
double Arrangement::start(const BandEdge& edge) const
{
    return m_places[edge.from] + edge.port / (edge.port + 8.0);
}

/// Sorts by the mean place of the neighbours on one side. Nodes that have none stay where they are.
template <typename FarEnd>
void Arrangement::sortRow(std::size_t row, const EdgesByNode& edgesByNode, FarEnd farEnd)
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

void Arrangement::sweepDown(std::size_t first, std::size_t end)
{
    for (std::size_t row = skipPinned(first); row < end; ++row) {
        sortRow(row, m_edgesIn, [this](const BandEdge& edge) { return start(edge); });
    }
}

void Arrangement::sweepUp(std::size_t first, std::size_t end)
{
    for (std::size_t row = end; row-- > skipPinned(first);) {
        sortRow(row, m_edgesOut, [this](const BandEdge& edge) { return m_places[edge.to]; });
    }
}

void Arrangement::swapNeighbours(std::size_t first, std::size_t end)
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

std::size_t Arrangement::displace(std::uint32_t place, std::uint32_t pick)
{
    const auto rowEnd = std::upper_bound(m_rowStarts.begin(), m_rowStarts.end(), place);
    const auto row = static_cast<std::size_t>(rowEnd - m_rowStarts.begin() - 1);
    const std::uint32_t target = place < m_band.pinnedCount ? place : m_rowStarts[row] + pick % m_band.rowSizes[row];
    for (; place < target; ++place) {
        swapWithNext(place);
    }
    for (; place > target; --place) {
        swapWithNext(place - 1);
    }
    return row;
}

int Arrangement::gainOfSwap(Slot left, Slot right) const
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

void Arrangement::swapWithNext(std::uint32_t place)
{
    std::swap(m_places[m_order[place]], m_places[m_order[place + 1]]);
    std::swap(m_order[place], m_order[place + 1]);
}

} // namespace shears::layout
