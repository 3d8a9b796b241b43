#include "core/analysis/structure/runs.h"

#include "core/analysis/structure/hashing.h"
#include "core/analysis/structure/piece.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <unordered_set>

// The steps add, conv, relu, add, conv, relu, add repeat with the period 3, but that does not say where a copy begins.
// The boundary that the fewest values cross is chosen, which here lies after an add. The copies are then confirmed
// operand by operand. Confirmed runs may overlap, and those that hide the most steps win.

namespace shears::structure {
namespace {

/// Where the ops repeat but their wiring does not, it may still repeat after a few periods.
constexpr std::size_t mostMultiples = 6;
/// A value that is read again within so many steps is a shortcut, and not a tap for another part of the model.
constexpr std::size_t longestShortcut = 24;

/// A stretch, at least two periods long, in which each step has the label of the step one period before it.
struct Periodic {
    Span span;
    std::size_t period = 0;
};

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

/// Finds the greatest length up to a limit that passes a test, in time that grows with the logarithm of the answer.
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

/// Finds all periodic stretches that cannot be made longer, by rising period, and each with its shortest period alone:
/// in xababab, the last six steps with the period 2. They are found by hashing, so they are only candidates.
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

/// Whether `test` holds for each pair of operands that correspond in two copies, which must have the same labels.
template <typename Test>
bool allOperands(const Sequence& sequence, Span model, Span other, const Test& test)
{
    for (std::size_t offset = 0; offset < model.size(); ++offset) {
        if (sequence.steps[model.begin + offset].label != sequence.steps[other.begin + offset].label ||
            !std::ranges::equal(sequence.operandsOf(model.begin + offset), sequence.operandsOf(other.begin + offset),
                                test)) {
            return false;
        }
    }
    return true;
}

bool isShifted(const Operand& model, const Operand& other, std::size_t shift)
{
    return other.writer == model.writer + shift && other.result == model.result;
}

/// The first copy has none before it, so any values may stand in for what the second takes from the first. But it
/// must be one value for each.
bool matchFirstTwo(const Sequence& sequence, Copies& copies)
{
    const Span first = copies.copy(0);
    const Span second = copies.copy(1);
    std::vector<std::pair<ValueId, ValueId>> standIns;
    const auto matches = [&](const Operand& early, const Operand& late) {
        if (first.contains(early.writer)) {
            return isShifted(early, late, copies.period);
        }
        if (first.contains(late.writer)) {
            standIns.emplace_back(late.value, early.value);
        }
        return !second.contains(late.writer);
    };
    if (!allOperands(sequence, first, second, matches)) {
        return false;
    }
    copies.areChained = !standIns.empty();
    std::ranges::sort(standIns);
    const auto disagree = [](const auto& a, const auto& b) { return a.first == b.first && a.second != b.second; };
    return std::ranges::adjacent_find(standIns, disagree) == standIns.end();
}

bool matchesSecond(const Sequence& sequence, const Copies& copies, std::size_t number)
{
    const Span all{copies.begin, copies.copy(number).end};
    return allOperands(sequence, copies.copy(1), copies.copy(number), [&](const Operand& model, const Operand& other) {
        return all.contains(model.writer) ? isShifted(model, other, copies.period * (number - 1))
                                          : !all.contains(other.writer);
    });
}

/// Compares op by op and operand by operand, for as many copies as match and fit into the span: at least one.
Copies confirmCopies(const Sequence& sequence, Span span, std::size_t period)
{
    Copies copies{.begin = span.begin, .period = period, .count = 1};
    const std::size_t room = span.size() / period;
    if (room >= 2 && matchFirstTwo(sequence, copies)) {
        copies.count = 2;
        while (copies.count < room && matchesSecond(sequence, copies, copies.count)) {
            ++copies.count;
        }
    }
    return copies;
}

class RunFinder {
public:
    RunFinder(const Sequence& sequence, const Scopes& scopes, Span span)
        : m_sequence(sequence),
          m_scopes(scopes),
          m_span(span),
          m_depth(scopes.depthOf(span)),
          m_copiesAround(span.size() + 1)
    {
    }

    std::vector<Copies> find()
    {
        for (const Periodic& stretch : findPeriodic(m_sequence, m_span)) {
            if (stretch.span.size() - stretch.period < smallestFold) {
                continue;
            }
            const std::size_t longest = std::min(stretch.span.size() / 2, stretch.period * mostMultiples);
            for (std::size_t period = stretch.period; period <= longest; period += stretch.period) {
                if (2 * confirm({stretch.span, period}) >= stretch.span.size()) {
                    break;
                }
            }
        }
        return chooseDisjoint();
    }

private:
    bool tears(Position boundary) const
    {
        return boundary != m_span.begin && boundary != m_span.end && m_scopes.tears(boundary, m_depth);
    }

    /// Counts, for each step of one period, how many values pass from copy to copy if copies begin there.
    std::vector<int> crossingsByPhase(Span sample) const
    {
        const std::size_t period = sample.size();
        std::vector<int> counts(2 * period + 1, 0);
        for (Position position = sample.begin; position < sample.end; ++position) {
            for (const Operand& operand : m_sequence.operandsOf(position)) {
                if (operand.writer != nowhere && position - operand.writer <= period) {
                    ++counts[operand.lastUse + 1 + period - sample.begin];
                    --counts[position + 1 + period - sample.begin];
                }
            }
        }
        std::partial_sum(counts.begin(), counts.end(), counts.begin());
        for (std::size_t phase = 0; phase < period; ++phase) {
            counts[phase] += counts[phase + period];
        }
        counts.resize(period);
        return counts;
    }

    /// Finds where the first copy of a stretch most naturally begins.
    Position firstBoundary(const Periodic& stretch) const
    {
        const Span span = stretch.span;
        const std::size_t period = stretch.period;
        const Position middle = span.begin + std::max(period, (span.size() - period) / 2);
        const std::vector<int> crossings = crossingsByPhase({middle, middle + period});
        const std::vector<bool> separates = withinSeparable(m_sequence, {middle - period, middle + period});
        const auto beginOf = [&](std::size_t phase) { return span.begin + (middle + phase - span.begin) % period; };
        const auto rankOf = [&](std::size_t phase) {
            const std::size_t lostCopies = span.size() / period - (span.end - beginOf(phase)) / period;
            return std::tuple(tears(middle + phase), crossings[phase], m_sequence.steps[middle + phase].isFinish,
                              separates[period + phase], lostCopies, beginOf(phase));
        };
        return beginOf(std::ranges::min(std::views::iota(std::size_t{0}, period), {}, rankOf));
    }

    /// What feeds one of several branches may look like another of them, and would end their set too early.
    Copies longestFrom(Span rest, std::size_t period) const
    {
        const Copies copies = confirmCopies(m_sequence, rest, period);
        if (copies.areChained || copies.count < 2) {
            return copies;
        }
        const Copies later = confirmCopies(m_sequence, {rest.begin + period, rest.end}, period);
        return !later.areChained && later.count >= copies.count ? later : copies;
    }

    /// Returns how many of the stretch's steps are in true copies.
    std::size_t confirm(const Periodic& stretch)
    {
        std::size_t confirmed = 0;
        Span rest{firstBoundary(stretch), stretch.span.end};
        while (rest.size() >= 2 * stretch.period) {
            const Copies copies = longestFrom(rest, stretch.period);
            if (copies.count > 1 && isOnePiece(copies)) {
                confirmed += copies.count > 2 || rest.size() < 3 * stretch.period ? copies.span().size() : 0;
                proposeUntorn(copies);
            }
            // The last copy may also be the first of a run that is wired in another way.
            rest.begin = copies.copy(std::max<std::size_t>(copies.count - 1, 1)).begin;
        }
        return confirmed;
    }

    /// Unconnected ops that merely alternate in the file are no copy of anything.
    bool isOnePiece(const Copies& copies) const
    {
        const std::vector<int> crossings =
            m_sequence.crossings(copies.areChained ? Span{copies.begin, copies.copy(1).end} : copies.copy(0));
        return std::ranges::count(std::span(crossings).subspan(1, crossings.size() - 2), 0) == 0;
    }

    /// Marks the boundaries at which a shortcut leaves a run. What follows them is the inside of a residual block.
    std::vector<bool> shortcutStarts(const Copies& copies) const
    {
        std::vector<bool> starts(copies.count + 1, false);
        if (!copies.areChained) {
            return starts;
        }
        const Span span = copies.span();
        const bool isPlain = !m_sequence.hasJoin(copies.copy(0));
        for (Position position = span.end; position < std::min(span.end + longestShortcut, m_span.end); ++position) {
            if (m_sequence.steps[position].category == Category::Gradient) {
                break;
            }
            const bool closesLastCopy = position == span.end && m_sequence.isJoin(position);
            for (const Operand& operand : m_sequence.operandsOf(position)) {
                if (!span.contains(operand.writer)) {
                    continue;
                }
                const std::size_t next = (operand.writer - span.begin) / copies.period + 1;
                if (isPlain ? position - operand.writer <= longestShortcut
                            : closesLastCopy && next + 1 == copies.count) {
                    starts[next] = true;
                }
            }
        }
        return starts;
    }

    void proposeUntorn(const Copies& copies)
    {
        const std::vector<bool> isShortcutStart = shortcutStarts(copies);
        std::size_t first = 0;
        for (std::size_t number = 0; number < copies.count; ++number) {
            const Span copy = copies.copy(number);
            const bool isTorn = tears(copy.begin) || tears(copy.end);
            if (isTorn || isShortcutStart[number]) {
                propose(copies.part(first, number));
                first = isTorn ? number + 1 : number;
            }
        }
        propose(copies.part(first, copies.count));
    }

    void propose(const Copies& copies)
    {
        if (!isWorthFolding(copies)) {
            return;
        }
        // Two stages of unequal length look like two copies if one ends in the middle of its run of blocks.
        for (std::size_t number = 0; number <= copies.count; ++number) {
            if (m_copiesAround[copies.copy(number).begin - m_span.begin].outweighs(copies)) {
                return;
            }
        }
        if (copies.areChained && m_sequence.hasJoin(copies.copy(0))) {
            for (Position boundary = copies.begin + 1; boundary < copies.span().end; ++boundary) {
                Around& around = m_copiesAround[boundary - m_span.begin];
                if (copies.count > around.count) {
                    around = {copies.count, copies.period};
                }
            }
        }
        m_proposals.push(copies);
    }

    /// A few light ops repeat by chance in any large graph.
    bool isWorthFolding(const Copies& copies) const
    {
        if (copies.count < 2) {
            return false;
        }
        const bool doesHeavyWork = std::ranges::any_of(m_sequence.stepsIn(copies.copy(0)), isHeavy);
        return copies.repeatedSteps() >= (doesHeavyWork ? 6 : 8);
    }

    /// Takes first what hides most. A proposal that overlaps it tries again with the copies that it has left.
    std::vector<Copies> chooseDisjoint()
    {
        std::vector<Copies> chosen;
        std::vector<std::uint8_t> taken(m_span.size(), 0);
        const auto marksOf = [&](Span span) {
            return std::span(taken).subspan(span.begin - m_span.begin, span.size());
        };
        const auto isFree = [&](Span span) { return std::ranges::none_of(marksOf(span), std::identity()); };
        while (!m_proposals.empty()) {
            const Copies copies = m_proposals.top();
            m_proposals.pop();
            if (isFree(copies.span())) {
                std::ranges::fill(marksOf(copies.span()), 1);
                chosen.push_back(copies);
                continue;
            }
            std::size_t first = 0;
            for (std::size_t number = 0; number <= copies.count; ++number) {
                if (number == copies.count || !isFree(copies.copy(number))) {
                    const Copies part = copies.part(std::exchange(first, number + 1), number);
                    if (isWorthFolding(part)) {
                        m_proposals.push(part);
                    }
                }
            }
        }
        std::ranges::sort(chosen, {}, &Copies::begin);
        return chosen;
    }

    /// The longest run of branching blocks that a boundary lies within.
    struct Around {
        std::size_t count = 0;
        std::size_t period = 0;

        bool outweighs(const Copies& copies) const { return count >= copies.count && period < copies.period; }
    };

    const Sequence& m_sequence;
    const Scopes& m_scopes;
    Span m_span;
    std::size_t m_depth;
    std::vector<Around> m_copiesAround;
    std::priority_queue<Copies> m_proposals;
};

} // namespace

std::vector<Copies> findRuns(const Sequence& sequence, const Scopes& scopes, Span span)
{
    return RunFinder(sequence, scopes, span).find();
}

} // namespace shears::structure
