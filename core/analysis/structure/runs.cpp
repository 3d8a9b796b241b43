#include "core/analysis/structure/runs.h"

#include "core/analysis/structure/periods.h"
#include "core/analysis/structure/waists.h"

#include <algorithm>
#include <numeric>

#include <queue>

namespace shears::structure {
namespace {

/// Where the ops repeat but their wiring does not, it may still repeat after a few periods.
constexpr std::size_t mostMultiples = 6;
/// A value that is read again within so many steps is a shortcut, and not a tap for another part of the model.
constexpr std::size_t longestShortcut = 24;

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

    /// For each step of one period, how many values pass from copy to copy if copies begin there.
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

    /// Where the first copy of a stretch most naturally begins.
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
        std::size_t best = 0;
        for (std::size_t phase = 1; phase < period; ++phase) {
            best = rankOf(phase) < rankOf(best) ? phase : best;
        }
        return beginOf(best);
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

    /// Strangers that merely alternate in the file are no copy of anything.
    bool isOnePiece(const Copies& copies) const
    {
        const std::vector<int> crossings =
            m_sequence.crossings(copies.areChained ? Span{copies.begin, copies.copy(1).end} : copies.copy(0));
        return std::ranges::count(std::span(crossings).subspan(1, crossings.size() - 2), 0) == 0;
    }

    /// The boundaries at which a shortcut leaves a run: what follows them is the inside of a residual block.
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
                propose(partOf(copies, first, number));
                first = isTorn ? number + 1 : number;
            }
        }
        propose(partOf(copies, first, copies.count));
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

    static Copies partOf(const Copies& copies, std::size_t first, std::size_t end)
    {
        return {copies.copy(first).begin, copies.period, end - first, copies.areChained};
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
                    const Copies part = partOf(copies, std::exchange(first, number + 1), number);
                    if (isWorthFolding(part)) {
                        m_proposals.push(part);
                    }
                }
            }
        }
        std::ranges::sort(chosen, {}, &Copies::begin);
        return chosen;
    }

    struct HidesLess {
        bool operator()(const Copies& a, const Copies& b) const
        {
            return std::tuple(a.repeatedSteps(), a.count, b.begin) < std::tuple(b.repeatedSteps(), b.count, a.begin);
        }
    };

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
    std::priority_queue<Copies, std::vector<Copies>, HidesLess> m_proposals;
};

} // namespace

std::vector<Copies> findRuns(const Sequence& sequence, const Scopes& scopes, Span span)
{
    return RunFinder(sequence, scopes, span).find();
}

} // namespace shears::structure
