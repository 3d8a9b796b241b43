#include "core/picture/layout/spatial_index.h"

#include <cmath>

namespace shears::layout {

SpatialIndex::SpatialIndex(const std::vector<Rect>& rects)
{
    m_entries.reserve(rects.size() + rects.size() / (fanOut - 1) + mostLevels);
    for (const Rect& rect : rects) {
        m_entries.push_back({rect, static_cast<std::uint32_t>(m_entries.size())});
    }
    for (std::size_t first = 0; m_entries.size() - first > 1;) {
        tile(first);
        const std::size_t end = m_entries.size();
        while (first < end) {
            Entry parent{m_entries[first].rect, static_cast<std::uint32_t>(first)};
            for (; first < end && parent.childCount < fanOut; ++first, ++parent.childCount) {
                parent.rect = parent.rect.united(m_entries[first].rect);
            }
            m_entries.push_back(parent);
        }
    }
}

/// Sorts the entries from `first` on into strips and then along each strip. The number of strips follows the shape of
/// the picture, which may be thousands of times taller than wide, so that groups come out roughly square.
void SpatialIndex::tile(std::size_t first)
{
    Rect all = m_entries[first].rect;
    for (std::size_t i = first; i < m_entries.size(); ++i) {
        all = all.united(m_entries[i].rect);
    }
    const double groups = std::ceil(static_cast<double>(m_entries.size() - first) / fanOut);
    const double strips = std::clamp(std::sqrt(groups * (all.height() + 1) / (all.width() + 1)), 1.0, groups);
    const std::size_t stripSize = static_cast<std::size_t>(std::ceil(groups / strips)) * fanOut;

    Entry* const entries = m_entries.data();
    std::sort(entries + first, entries + m_entries.size(),
              [](const Entry& a, const Entry& b) { return a.rect.centre().y < b.rect.centre().y; });
    for (; first < m_entries.size(); first += stripSize) {
        std::sort(entries + first, entries + std::min(first + stripSize, m_entries.size()),
                  [](const Entry& a, const Entry& b) { return a.rect.centre().x < b.rect.centre().x; });
    }
}

} // namespace shears::layout
