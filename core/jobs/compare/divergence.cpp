#include "core/jobs/compare/divergence.h"

#include "core/base/text.h"

namespace shears::compare {
namespace {

/// A stretch of the first model's run, held until the second model gets there.
class Stretch {
public:
    Stretch(const Grouped<ValueId, ValueId>& counterparts, std::size_t start, const DivergenceOptions& options)
        : m_counterparts(counterparts), m_start(start), m_end(start), m_options(options)
    {
    }

    bool keep(ValueId value, const Datum& datum)
    {
        if (m_counterparts[value].empty()) {
            return true;
        }
        const std::size_t turn = m_turnsOfFirst[value]++;
        if (m_seen++ < m_start) {
            return true;
        }
        for (const ValueId counterpart : m_counterparts[value]) {
            m_waiting.emplace(std::pair(counterpart, turn), Kept{m_end, value, datum});
        }
        ++m_end;
        m_bytes += sizeof(Kept);
        for (const Tensor& tensor : datum.tensors()) {
            m_bytes += tensor.hasData() ? tensor.byteCount() : 0;
        }
        return !isFull();
    }

    bool check(ValueId value, const Datum& datum)
    {
        const std::size_t turn = m_turnsOfSecond[value]++;
        const bool wasAlike = !m_first;
        for (auto [entry, end] = m_waiting.equal_range({value, turn}); entry != end; entry = m_waiting.erase(entry)) {
            const Kept& kept = entry->second;
            if (kept.datum.failure && datum.failure) {
                m_failure = m_failure ? m_failure : kept.datum.failure;
            } else if (!m_first || kept.serial < m_firstSerial) {
                judge(kept, {{kept.value, value}, gapBetween(kept.datum, datum), turn});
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
    const std::shared_ptr<const std::string>& failure() const { return m_failure; }

    void addTo(RunComparison& result) const
    {
        result.first = m_first;
        result.agreeing += static_cast<std::size_t>(std::ranges::count_if(
            m_agreeing, [this](std::size_t serial) { return !m_first || serial < m_firstSerial; }));
    }

private:
    struct Kept {
        /// Its place in the first model's run.
        std::size_t serial = 0;
        ValueId value;
        Datum datum;
    };

    void judge(const Kept& kept, Divergence found)
    {
        if (found.gap.isWithin(m_options.tolerance)) {
            m_agreeing.push_back(kept.serial);
            return;
        }
        m_first = std::move(found);
        m_firstSerial = kept.serial;
    }

    const Grouped<ValueId, ValueId>& m_counterparts;
    std::size_t m_start;
    std::size_t m_end;
    const DivergenceOptions& m_options;
    std::size_t m_seen = 0;
    std::size_t m_bytes = 0;
    std::unordered_map<ValueId, std::size_t> m_turnsOfFirst;
    std::unordered_map<ValueId, std::size_t> m_turnsOfSecond;
    /// By the value of the second model and its turn.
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
    Grouped<ValueId, ValueId>::Pairs pairs;
    for (const auto& [a, b] : comparison.values) {
        pairs.emplace_back(a, b);
    }
    const Grouped<ValueId, ValueId> counterparts(first.program().values.size(), pairs);

    RunComparison result;
    std::shared_ptr<const std::string> failure;
    for (std::optional<std::size_t> start = 0; start && !result.first;) {
        Stretch stretch(counterparts, *start, options);
        SHEARS_TRY(watchRun(first, *planA, ofFirst, std::bind_front(&Stretch::keep, &stretch), options.progress));
        SHEARS_TRY(watchRun(second, *planB, ofSecond, std::bind_front(&Stretch::check, &stretch), options.progress));
        stretch.addTo(result);
        failure = failure ? failure : stretch.failure();
        start = stretch.isFull() ? std::optional(stretch.end()) : std::nullopt;
    }
    if (failure) {
        result.warnings.push_back(say("{}. What depends on it was not compared.", *failure));
    }
    return result;
}

} // namespace shears::compare
