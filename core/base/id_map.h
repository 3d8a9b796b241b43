#pragma once

#include "core/base/index.h"

#include <bit>

namespace shears {

/// Finds indices by key. All entries lie in one allocation, which makes it several times as fast as
/// `std::unordered_map` for the hundreds of thousands of names in a large program.
template <typename Key, typename Id>
class IdMap {
public:
    /// None if the key is not there.
    Id find(const Key& key) const { return m_slots.empty() ? Id() : m_slots[positionOf(key, hashOf(key))].id; }

    /// The key's index. For a new key that is none, and the caller must set it.
    Id& operator[](const Key& key)
    {
        reserve(m_count + 1);
        const std::uint32_t hash = hashOf(key);
        Slot& slot = m_slots[positionOf(key, hash)];
        if (!slot.id) {
            slot = {key, hash};
            ++m_count;
        }
        return slot.id;
    }

    void reserve(std::size_t count)
    {
        const std::size_t wanted = count + count / 2 + 1;
        if (wanted <= m_slots.size()) {
            return;
        }
        for (const Slot& slot : std::exchange(m_slots, std::vector<Slot>(std::bit_ceil(wanted)))) {
            if (slot.id) {
                m_slots[positionOf(slot.key, slot.hash)] = slot;
            }
        }
    }

    bool empty() const { return m_count == 0; }

private:
    struct Slot {
        Key key{};
        std::uint32_t hash = 0;
        Id id;
    };

    /// The standard hash of an integer is the integer itself, whose low bits alone may all be alike.
    static std::uint32_t hashOf(const Key& key)
    {
        constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
        return static_cast<std::uint32_t>((std::hash<Key>()(key) * goldenRatio) >> 32U);
    }

    /// Where the key is, or else the free slot that it would get.
    std::size_t positionOf(const Key& key, std::uint32_t hash) const
    {
        const std::size_t mask = m_slots.size() - 1;
        std::size_t position = hash & mask;
        while (m_slots[position].id && (m_slots[position].hash != hash || m_slots[position].key != key)) {
            position = (position + 1) & mask;
        }
        return position;
    }

    std::vector<Slot> m_slots;
    std::size_t m_count = 0;
};

} // namespace shears
