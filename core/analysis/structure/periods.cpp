#include "core/analysis/structure/periods.h"

#include "core/analysis/structure/hashing.h"

#include <unordered_set>

namespace shears::structure {
namespace {

/// Compares any two stretches of labels in constant time.
class LabelHashes {
public:
    explicit LabelHashes(std::span<const Step> steps)
    {
        constexpr std::uint64_t base = 0xd6e8feb86659fd93;
        m_prefixes.reserve(steps.size() + 1);
        m_powers.reserve(steps.size() + 1);
        m_labels.reserve(steps.size());
        for (const Step& step : steps) {
            m_labels.push_back(step.label);
            m_prefixes.push_back(m_prefixes.back() * base + extendHash(0, step.label));
            m_powers.push_back(m_powers.back() * base);
        }
    }

    bool areEqual(std::size_t a, std::size_t b) const { return m_labels[a] == m_labels[b]; }
    bool areEqual(std::size_t a, std::size_t b, std::size_t length) const { return of(a, length) == of(b, length); }

private:
    std::uint64_t of(std::size_t begin, std::size_t length) const
    {
        return m_prefixes[begin + length] - m_prefixes[begin] * m_powers[length];
    }

    std::vector<std::uint32_t> m_labels;
    std::vector<std::uint64_t> m_prefixes{0};
    std::vector<std::uint64_t> m_powers{1};
};

/// The greatest length up to a limit that passes a test, in time that grows with the logarithm of the answer.
template <typename Test>
std::size_t longestPassing(std::size_t limit, const Test& passes)
{
    std::size_t length = 0;
    std::size_t stride = 1;
    for (; length + stride <= limit && passes(length + stride); stride *= 2) {
        length += stride;
    }
    for (stride /= 2; stride > 0; stride /= 2) {
        if (length + stride <= limit && passes(length + stride)) {
            length += stride;
        }
    }
    return length;
}

} // namespace

std::vector<Periodic> findPeriodic(const Sequence& sequence, Span span)
{
    const std::size_t count = span.size();
    const LabelHashes hashes(sequence.stepsIn(span));
    std::vector<Periodic> found;
    std::unordered_set<std::uint64_t> seen;
    for (std::size_t period = 1; 2 * period <= count; ++period) {
        // The first period of any such stretch holds a multiple of the period, so only those need a look.
        for (std::size_t left = 0; left + period < count; left += period) {
            const std::size_t right = left + period;
            // Such a stretch also covers half a period on one side of that multiple, which rules out most at once.
            const std::size_t half = period / 2;
            const auto matchesFrom = [&](std::size_t begin) {
                return begin + period + half <= count && hashes.areEqual(begin, begin + period, half);
            };
            if (!hashes.areEqual(left, right) || !(matchesFrom(left) || (left >= half && matchesFrom(left - half)))) {
                continue;
            }
            const std::size_t ahead =
                longestPassing(count - right, [&](std::size_t length) { return hashes.areEqual(left, right, length); });
            const std::size_t behind = longestPassing(
                left, [&](std::size_t length) { return hashes.areEqual(left - length, right - length, length); });
            const Span stretch{span.begin + left - behind, span.begin + right + ahead};
            if (ahead + behind >= period && seen.insert(std::uint64_t{stretch.begin} << 32 | stretch.end).second) {
                found.push_back({stretch, period});
            }
            left += ahead / period * period;
        }
    }
    return found;
}

} // namespace shears::structure
