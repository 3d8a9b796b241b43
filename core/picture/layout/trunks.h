#pragma once

#include "core/picture/layout/problem.h"

#include <numeric>

namespace shears::layout {

/// The links that leave by one exit of one box. They carry the same value, and run together until each turns off.
using TrunkId = Index<struct TrunkTag>;

/// Numbers the exits that links leave by.
class Trunks {
public:
    Trunks(std::size_t boxCount, const Table<LinkId, Link>& links) : m_firsts(boxCount + 1, 0)
    {
        for (const Link& link : links) {
            std::uint32_t& exitCount = m_firsts[link.from.get() + 1];
            exitCount = std::max(exitCount, link.exit + 1);
        }
        std::partial_sum(m_firsts.begin(), m_firsts.end(), m_firsts.begin());
    }

    std::size_t size() const { return m_firsts.back(); }
    TrunkId of(const Link& link) const { return TrunkId(m_firsts[link.from.get()] + link.exit); }

private:
    std::vector<std::uint32_t> m_firsts;
};

} // namespace shears::layout
