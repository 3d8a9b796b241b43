#pragma once

#include "core/picture/layout/geometry.h"

#include <array>
#include <cstdint>
#include <vector>

namespace shears::layout {

/// A packed R-tree: built once, then safe to query from any thread. An item is a position in the vector given.
class SpatialIndex {
public:
    SpatialIndex() = default;
    explicit SpatialIndex(const std::vector<Rect>& rects);

    /// Gives the rectangle around all items, or an empty one at the origin when there are none.
    Rect bounds() const { return m_entries.empty() ? Rect() : m_entries.back().rect; }

    /// Calls `visit(std::uint32_t item)` for each item that touches `area`, in no particular order.
    template <typename Visit>
    void forEach(const Rect& area, Visit visit) const
    {
        if (m_entries.empty() || !bounds().intersects(area)) {
            return;
        }
        std::array<std::uint32_t, fanOut * mostLevels> stack;
        std::size_t depth = 0;
        stack[depth++] = static_cast<std::uint32_t>(m_entries.size() - 1);
        while (depth > 0) {
            const Entry& entry = m_entries[stack[--depth]];
            if (entry.childCount == 0) {
                visit(entry.first);
            }
            for (std::uint32_t child = entry.first; child < entry.first + entry.childCount; ++child) {
                if (m_entries[child].rect.intersects(area)) {
                    stack[depth++] = child;
                }
            }
        }
    }

private:
    static constexpr std::size_t fanOut = 16;
    static constexpr std::size_t mostLevels = 9;

    struct Entry {
        Rect rect;
        /// The first child, or the item when there are no children.
        std::uint32_t first = 0;
        std::uint32_t childCount = 0;
    };

    void tile(std::size_t first);

    /// The entries lie level by level, from the items to the root.
    std::vector<Entry> m_entries;
};

} // namespace shears::layout
