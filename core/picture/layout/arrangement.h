#pragma once

#include "core/base/grouped.h"
#include "core/picture/layout/band.h"

namespace shears::layout {

/// An order of a band, with the moves that remove crossings. No move touches the pinned row.
class Arrangement {
public:
    Arrangement(const Band& band, const BandOrder& order);

    const BandOrder& order() const { return m_order; }
    void setOrder(const BandOrder& order);

    std::uint64_t crossings() const;

    /// Sorts each of the rows from `first` up to `end` by the row above it.
    void sweepDown(std::size_t first, std::size_t end);
    /// Sorts each of the same rows by the row below it, from the bottom up.
    void sweepUp(std::size_t first, std::size_t end);
    /// Swaps neighbours in those rows wherever that removes crossings.
    void swapNeighbours(std::size_t first, std::size_t end);

    /// Moves the node at `place` to one of the places of its row, chosen by `pick`. Returns the row.
    std::size_t displace(std::uint32_t place, std::uint32_t pick);

private:
    using Slot = Index<struct SlotTag>;
    using EdgesByNode = Grouped<Slot, BandEdge>;

    static EdgesByNode groupEdges(const Band& band, std::uint32_t BandEdge::* end);

    std::size_t skipPinned(std::size_t row) const { return row == 0 && m_band.pinnedCount > 0 ? 1 : row; }
    double start(const BandEdge& edge) const;
    template <typename FarEnd>
    void sortRow(std::size_t row, const EdgesByNode& edgesByNode, FarEnd farEnd);
    int gainOfSwap(Slot left, Slot right) const;
    void swapWithNext(std::uint32_t place);

    const Band& m_band;
    EdgesByNode m_edgesIn;
    EdgesByNode m_edgesOut;
    std::vector<std::uint32_t> m_rowStarts;
    BandOrder m_order;
    std::vector<std::uint32_t> m_places;
    std::vector<std::pair<double, std::uint32_t>> m_keys;
};

} // namespace shears::layout
