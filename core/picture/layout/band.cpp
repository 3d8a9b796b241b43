#include "core/picture/layout/band.h"

#include <algorithm>
#include <numeric>

namespace shears::layout {

std::uint32_t Band::nodeCount() const
{
    return std::accumulate(rowSizes.begin(), rowSizes.end(), std::uint32_t{0});
}

BandOrder readingOrder(const Band& band)
{
    BandOrder order(band.nodeCount());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

bool isOrderOf(const Band& band, const BandOrder& order)
{
    if (order.size() != band.nodeCount()) {
        return false;
    }
    BandOrder sorted = order;
    auto row = sorted.begin();
    for (const std::uint32_t size : band.rowSizes) {
        std::sort(row, row + size);
        row += size;
    }
    return sorted == readingOrder(band);
}

} // namespace shears::layout
