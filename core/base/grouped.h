#pragma once

#include "core/base/index.h"

#include <span>

namespace shears {

/// A list for each index, all in one allocation. Each list keeps the order in which its pairs were given.
template <typename Id, typename T>
class Grouped {
public:
    using Pairs = std::vector<std::pair<Id, T>>;

    Grouped() = default;

    Grouped(std::size_t count, const Pairs& pairs) : m_starts(count + 2, 0), m_items(pairs.size())
    {
        for (const auto& pair : pairs) {
            ++m_starts[pair.first.get() + 2];
        }
        for (std::size_t i = 2; i < m_starts.size(); ++i) {
            m_starts[i] += m_starts[i - 1];
        }
        for (const auto& [id, item] : pairs) {
            m_items[m_starts[id.get() + 1]++] = item;
        }
    }

    /// Builds the lists one after another, each from the items that `append` adds to the vector that it is given.
    template <typename Append>
    static Grouped inOrder(std::size_t count, const Append& append)
    {
        Grouped lists;
        lists.m_starts.reserve(count + 1);
        lists.m_starts.push_back(0);
        for (const Id id : IndexRange<Id>(count)) {
            append(id, lists.m_items);
            lists.m_starts.push_back(static_cast<std::uint32_t>(lists.m_items.size()));
        }
        return lists;
    }

    std::span<const T> operator[](Id id) const
    {
        return {m_items.data() + m_starts[id.get()], m_items.data() + m_starts[id.get() + 1]};
    }

private:
    std::vector<std::uint32_t> m_starts;
    std::vector<T> m_items;
};

} // namespace shears
