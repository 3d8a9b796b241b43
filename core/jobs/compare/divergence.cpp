#include "core/jobs/compare/divergence.h"

#include "core/base/group_by.h"
#include "core/tensor/statistics.h"

// The first model runs and leaves its tensors in a batch. The second then runs, and each of its tensors is compared
// with the one that waits for it. With a budget of two tensors, a chain a → b → c → d → e takes three rounds: {a, b},
// {c, d} and {e}. The first round that finds a difference is the last.

namespace shears::compare {
namespace {

/// As many consecutive tensors of the first model's run as fit the budget, kept until the second model gets there.
class Batch {
public:
    Batch(const Grouped<ValueId, ValueId>& counterparts, std::size_t start, const DivergenceOptions& options)
        : m_counterparts(counterparts), m_start(start), m_end(start), m_options(options)
    {
    }

    bool keep(ValueId value, const Datum& datum)
    {
        const std::size_t iteration = m_iterationsOfFirst[value]++;
        if (m_seen++ < m_start) {
            return true;
        }
        for (const ValueId counterpart : m_counterparts[value]) {
            m_waiting.emplace(std::pair(counterpart, iteration), Kept{m_end, value, datum});
        }
        ++m_end;
        m_bytes += sizeof(Kept) + bytesOf(datum);
        return !isFull();
    }

    bool check(ValueId value, const Datum& datum)
    {
        const std::size_t iteration = m_iterationsOfSecond[value]++;
        const bool wasAlike = !m_first;
        for (auto [entry, end] = m_waiting.equal_range({value, iteration}); entry != end;
             entry = m_waiting.erase(entry)) {
            const Kept& kept = entry->second;
            if (kept.datum.failure && datum.failure) {
                m_failure = m_failure ? m_failure : kept.datum.failure;
            } else if (!m_first || kept.serial < m_firstSerial) {
                Difference gap = differenceOf(kept.datum, datum, Strictness::Numbers);
                if (gap.isWithin(m_options.tolerance)) {
                    m_agreeing.push_back(kept.serial);
                } else {
                    m_first = {{kept.value, value}, std::move(gap), iteration};
                    m_firstSerial = kept.serial;
                }
            }
        }
        if (wasAlike && m_first) {
            // The run need only go on for what the first model computed earlier.
            std::erase_if(m_waiting, [this](const auto& entry) { return entry.second.serial > m_firstSerial; });
        }
        return !m_waiting.empty();
    }

    bool isFull() const { return m_bytes > m_options.budgetBytes; }
    std::size_t end() const { return m_end; }

    void addTo(RunComparison& result) const
    {
        result.first = m_first;
        result.agreeing += static_cast<std::size_t>(std::ranges::count_if(
            m_agreeing, [this](std::size_t serial) { return !m_first || serial < m_firstSerial; }));
        if (m_failure && result.warnings.empty()) {
            result.warnings.push_back(
                diagnostic({"not-compared"}, "{}. What depends on it was not compared.", *m_failure));
        }
    }

private:
    struct Kept {
        /// The first model's run had shown so many tensors before it.
        std::size_t serial = 0;
        ValueId value;
        Datum datum;
    };

    const Grouped<ValueId, ValueId>& m_counterparts;
    std::size_t m_start;
    std::size_t m_end;
    const DivergenceOptions& m_options;
    std::size_t m_seen = 0;
    std::size_t m_bytes = 0;
    std::unordered_map<ValueId, std::size_t> m_iterationsOfFirst;
    std::unordered_map<ValueId, std::size_t> m_iterationsOfSecond;
    /// The key is the value of the second model that each waits for, and the iteration.
    std::multimap<std::pair<ValueId, std::size_t>, Kept> m_waiting;
    std::vector<std::size_t> m_agreeing;
    std::optional<Divergence> m_first;
    std::size_t m_firstSerial = 0;
    std::shared_ptr<const std::string> m_failure;
};

} // namespace

Inputs inputsOfSecond(const Comparison& comparison, const Inputs& ofFirst)
{
    Inputs inputs;
    for (const auto& [a, b] : comparison.values) {
        if (const auto given = ofFirst.find(a); given != ofFirst.end()) {
            inputs.emplace(b, given->second);
        }
    }
    return inputs;
}

Result<RunComparison> findDivergence(const Document& first, const Inputs& ofFirst, const Document& second,
                                     const Inputs& ofSecond, const Comparison& comparison,
                                     const DivergenceOptions& options)
{
    const auto planA = planToWatch(first);
    SHEARS_TRY(planA);
    const auto planB = planToWatch(second);
    SHEARS_TRY(planB);
    const auto counterparts = groupBy(first.program().values.size(), comparison.values, &ValuePair::a, &ValuePair::b);
    const auto hasCounterpart = [&](ValueId value) { return !counterparts[value].empty(); };

    RunComparison result;
    for (std::optional<std::size_t> start = 0; start && !result.first;) {
        Batch batch(counterparts, *start, options);
        SHEARS_TRY(watchRun(first, *planA, ofFirst,
                            {.isWatched = hasCounterpart,
                             .onValue = std::bind_front(&Batch::keep, &batch),
                             .progress = options.progress}));
        SHEARS_TRY(watchRun(second, *planB, ofSecond,
                            {.onValue = std::bind_front(&Batch::check, &batch), .progress = options.progress}));
        batch.addTo(result);
        start = batch.isFull() ? std::optional(batch.end()) : std::nullopt;
    }
    return result;
}

Result<RunComparison> compareRuns(const Document& first, const Document& second, const Comparison& comparison,
                                  const InputSource& source, const DivergenceOptions& options)
{
    const auto ofFirst = completeInputs(first, source);
    SHEARS_TRY(ofFirst);
    const auto ofSecond = completeInputs(second, source, inputsOfSecond(comparison, *ofFirst));
    SHEARS_TRY(ofSecond);
    return findDivergence(first, *ofFirst, second, *ofSecond, comparison, options);
}

} // namespace shears::compare
