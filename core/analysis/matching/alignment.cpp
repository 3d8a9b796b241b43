#include "core/analysis/matching/alignment.h"

#include <algorithm>

namespace shears::compare {
namespace {

constexpr std::ptrdiff_t mostEdits = 400;

/// One round of Myers' search, from the beginning of both sequences.
class Search {
public:
    Search(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) : m_a(a), m_b(b) {}

    /// Goes as far as `mostEdits` allow. Appends the pairs on the way, moved by `offset`, and returns where it got to.
    PositionPair advance(PositionPair offset, std::vector<PositionPair>& pairs)
    {
        std::ptrdiff_t edits = 0;
        std::ptrdiff_t diagonal = extend(0);
        while (edits < mostEdits && 2 * reach(edits, diagonal) - diagonal < std::ssize(m_a) + std::ssize(m_b)) {
            diagonal = extend(++edits);
        }
        const PositionPair end(reach(edits, diagonal), reach(edits, diagonal) - diagonal);
        const auto first = std::ssize(pairs);
        for (; edits >= 0; --edits) {
            const Edit edit = editInto(edits, diagonal);
            for (std::ptrdiff_t x = reach(edits, diagonal) - 1; x >= edit.x; --x) {
                pairs.emplace_back(offset.first + x, offset.second + x - diagonal);
            }
            diagonal = edit.from;
        }
        std::reverse(pairs.begin() + first, pairs.end());
        return end;
    }

private:
    static constexpr std::ptrdiff_t nowhere = -1;

    struct Edit {
        std::ptrdiff_t x = nowhere;
        std::ptrdiff_t from = 0;
    };

    /// Tells how far into `a` so many edits lead, on the diagonal where that is `diagonal` ahead of the position in
    /// `b`.
    std::ptrdiff_t reach(std::ptrdiff_t edits, std::ptrdiff_t diagonal) const
    {
        return std::abs(diagonal) > edits ? nowhere : m_reaches[edits * (edits + 1) / 2 + (diagonal + edits) / 2];
    }

    Edit editInto(std::ptrdiff_t edits, std::ptrdiff_t diagonal) const
    {
        if (edits == 0) {
            return {0, 0};
        }
        Edit edit;
        if (const auto x = reach(edits - 1, diagonal + 1); x != nowhere && x - diagonal <= std::ssize(m_b)) {
            edit = {x, diagonal + 1};
        }
        if (const auto x = reach(edits - 1, diagonal - 1); x != nowhere && x < std::ssize(m_a) && x >= edit.x) {
            edit = {x + 1, diagonal - 1};
        }
        return edit;
    }

    /// Returns the diagonal that gets furthest.
    std::ptrdiff_t extend(std::ptrdiff_t edits)
    {
        std::ptrdiff_t best = 0;
        std::ptrdiff_t furthest = nowhere;
        for (std::ptrdiff_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
            std::ptrdiff_t x = editInto(edits, diagonal).x;
            while (x != nowhere && x < std::ssize(m_a) && x - diagonal < std::ssize(m_b) &&
                   m_a[x] == m_b[x - diagonal]) {
                ++x;
            }
            m_reaches.push_back(x);
            if (x != nowhere && 2 * x - diagonal > furthest) {
                furthest = 2 * x - diagonal;
                best = diagonal;
            }
        }
        return best;
    }

    std::span<const std::uint64_t> m_a;
    std::span<const std::uint64_t> m_b;
    std::vector<std::ptrdiff_t> m_reaches;
};

} // namespace

std::vector<PositionPair> commonSubsequence(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b)
{
    std::vector<PositionPair> pairs;
    PositionPair at;
    while (at.first < a.size() && at.second < b.size()) {
        const PositionPair end = Search(a.subspan(at.first), b.subspan(at.second)).advance(at, pairs);
        at = {at.first + end.first, at.second + end.second};
    }
    return pairs;
}

} // namespace shears::compare
