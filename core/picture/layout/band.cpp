#include "core/picture/layout/band.h"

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
    std::vector<bool> isSeen(order.size(), false);
    std::uint32_t first = 0;
    for (const std::uint32_t size : band.rowSizes) {
        for (std::uint32_t place = first; place < first + size; ++place) {
            const std::uint32_t node = order[place];
            if (node < first || node >= first + size || isSeen[node]) {
                return false;
            }
            isSeen[node] = true;
        }
        first += size;
    }
    return true;
}

} // namespace shears::layout
