#pragma once

#include <cstddef>
#include <unordered_map>

namespace shears {

template <typename Key>
using Positions = std::unordered_map<Key, std::size_t>;

/// Maps each value of `member` to the position of the first item that has it. A model can have tens of thousands of
/// inputs and outputs, so a loop over one such list looks into another through this, and never by searching it.
template <typename Items, typename Key, typename Item>
Positions<Key> positionsBy(const Items& items, Key Item::* member)
{
    Positions<Key> positions;
    positions.reserve(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        positions.try_emplace(items[i].*member, i);
    }
    return positions;
}

} // namespace shears
