#include "core/jobs/compare/pairing.h"

#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/jobs/compare/layouts.h"
#include "core/jobs/compare/suspects.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"
#include "core/tensor/statistics.h"

#include <cmath>
#include <ranges>
#include <unordered_set>

// An array whose key names a variable is compared with that. One that names none, or that differs from the variable of
// its name, is held against every tensor of its size in a second run: first by a sample, then whole. A converter may
// well merge a bias into a convolution and keep the convolution's name.

namespace shears::compare {
namespace {

/// An array that differs from a tensor counts as that tensor only above the first correlation, and is read whole only
/// if their samples reach the second.
constexpr double leastCorrelation = 0.9;
constexpr double leastSampleCorrelation = 0.4;

/// A few elements from all over a tensor, by which most candidates are ruled out without reading them whole.
std::vector<double> sampleOf(const Tensor& tensor)
{
    constexpr std::int64_t sampleSize = 64;
    constexpr std::int64_t stride = 2'654'435'761; // A prime, so that no period of the tensor matches it.
    std::vector<double> sample(static_cast<std::size_t>(std::min(tensor.count(), sampleSize)));
    for (std::int64_t i = 0; i < std::ssize(sample); ++i) {
        readNumbers(tensor, i * stride % tensor.count(), std::span(sample).subspan(static_cast<std::size_t>(i), 1));
    }
    return sample;
}

/// Sums the squared differences of the elements that are finite in both.
double distanceBetween(std::span<const double> a, std::span<const double> b)
{
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += std::isfinite(a[i] - b[i]) ? (a[i] - b[i]) * (a[i] - b[i]) : 0;
    }
    return sum;
}

/// Gives NaN if either is constant, or if they are so few that chance could explain any.
double correlationOf(std::span<const double> a, std::span<const double> b)
{
    constexpr double leastCount = 16;
    double count = 0;
    double meanA = 0;
    double meanB = 0;
    double squaresA = 0;
    double squaresB = 0;
    double products = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (std::isfinite(a[i] - b[i])) {
            const double stepA = a[i] - meanA;
            const double stepB = b[i] - meanB;
            meanA += stepA / ++count;
            meanB += stepB / count;
            squaresA += stepA * (a[i] - meanA);
            squaresB += stepB * (b[i] - meanB);
            products += stepA * (b[i] - meanB);
        }
    }
    return count >= leastCount ? products / std::sqrt(squaresA * squaresB) : NAN;
}

constexpr double allButZero = 1e-6;

struct Candidate {
    /// The run had shown so many values before it.
    std::size_t serial = 0;
    DumpMatch match;
    /// The array had other sizes than the tensor, so a twin of its own sizes is the better partner.
    bool isReshaped = false;
};

/// An array with the tensors that it may be.
struct SoughtArray {
    std::string_view key;
    std::vector<double> sample;
    std::vector<Candidate> candidates;
    double nearestSample = std::numeric_limits<double>::infinity();
};

class DumpMatcher {
public:
    DumpMatcher(const Document& document, const Dump& dump, const PinnedKeys& pinned, double tolerance)
        : m_document(document), m_dump(dump), m_pinned(pinned), m_tolerance(tolerance)
    {
        for (const Endpoint& output : document.program().outputs) {
            m_outputs.insert(output.value);
        }
    }

    Status sortKeys()
    {
        const Program& program = m_document.program();
        WeightLoader loader(m_document.model());
        for (const std::string& key : m_dump.tensors | std::views::keys) {
            Diagnostics otherWrites;
            const auto pinned = m_pinned.find(key);
            const auto value = pinned != m_pinned.end()
                                   ? pinned->second
                                   : m_document.names().findValue(key, Purpose::Target, otherWrites);
            if (value && program.values[*value].origin == Origin::Weight) {
                const auto weight = loader.load(program.variableOf(*value));
                SHEARS_TRY(weight);
                m_matches[key] = compareArray(key, *value, true, *weight);
            } else if (value) {
                m_keysByValue.emplace(*value, key);
            }
        }
        return {};
    }

    bool noteNamed(ValueId value, const Datum& datum)
    {
        ++m_serial;
        DumpComparison& result = m_pairing.comparison;
        if (datum.failure && result.warnings.empty()) {
            result.warnings.push_back(
                diagnostic({"not-compared"}, "{}. What depends on it was not compared.", *datum.failure));
        }
        if (datum.failure && m_keysByValue.contains(value)) {
            m_uncomputed.insert(value);
        }
        if (datum.tensor.hasData()) {
            m_seen[value].count = datum.tensor.count();
        }
        if (!m_dump.isWhole && m_outputs.contains(value) && datum.tensor.rank() == 2 && isTableOfBoxes(datum.tensor)) {
            m_tables.push_back({m_serial, value, datum.tensor});
        }
        for (auto [entry, end] = m_keysByValue.equal_range(value); entry != end && datum.tensor.hasData(); ++entry) {
            m_matches[entry->second] = compareArray(entry->second, value, true, datum.tensor);
        }
        return true;
    }

    /// Tells whether any array is left to be sought by its values.
    bool beginSeeking()
    {
        m_serial = 0;
        for (const auto& [key, tensor] : m_dump.tensors) {
            const auto named = m_matches.find(key);
            const bool isSettled = named != m_matches.end() && (!named->second.match.differs || m_pinned.contains(key));
            // A tensor of a type that has no numbers is no candidate.
            auto sample = unlessRefused([&tensor = tensor] { return sampleOf(tensor); });
            if (!isSettled && sample && !sample->empty()) {
                m_sought[sizeOf(tensor)].push_back({key, std::move(*sample)});
            }
        }
        return !m_sought.empty();
    }

    bool noteAny(ValueId value, const Datum& datum)
    {
        ++m_serial;
        if (const auto arrays = m_sought.find(sizeOf(datum.tensor));
            arrays != m_sought.end() && datum.tensor.hasData()) {
            std::ignore = unlessRefused([&] { offer(arrays->second, value, inUsualOrder(datum.tensor)); });
        }
        return true;
    }

    Pairing finish()
    {
        placeSought();
        placeTables();
        DumpComparison& result = m_pairing.comparison;
        result.uncomputed = m_uncomputed.size();
        std::vector<Candidate> ordered;
        for (const std::string& key : m_dump.tensors | std::views::keys) {
            if (const auto found = m_matches.find(key); found != m_matches.end()) {
                ordered.push_back(std::move(found->second));
            } else {
                result.unmatched.push_back(key);
            }
        }
        std::ranges::stable_sort(ordered, {}, &Candidate::serial);
        for (Candidate& candidate : ordered) {
            result.comparedResults |= isTelling(candidate.match.value);
            result.matches.push_back(std::move(candidate.match));
        }
        if (!m_dump.isWhole && !result.unmatched.empty()) {
            result.suspects = findSuspects(m_document, m_dump, result, m_seen);
        }
        return std::move(m_pairing);
    }

private:
    /// A constant is right on a device that gets everything else wrong.
    bool isTelling(ValueId value) const
    {
        const auto isConstant = [this](ValueId one) { return m_document.flow().isConstant(one); };
        return m_document.program().values[value].origin == Origin::Result &&
               (m_dump.isWhole || !isConstant(value) || std::ranges::all_of(m_outputs, isConstant));
    }

    /// Only a tensor and an array for which this is equal can be the same.
    Dims sizeOf(const Tensor& tensor) const { return m_dump.isWhole ? padded(tensor.dims, 1) : Dims{tensor.count()}; }

    Candidate compareArray(std::string_view key, ValueId value, bool isByName, const Tensor& computed)
    {
        const Tensor array = arrayLike(computed, m_dump, key);
        const Difference gap = differenceOf(computed, array, Strictness::Numbers);
        m_seen[value].isInDump |= gap.isWithin(m_tolerance);
        if (gap.isWithin(m_tolerance) && vouchesForOperands(computed)) {
            m_pairing.confirmed.insert(value);
        }
        const Likeness likeness = likenessOf(computed, array);
        return {m_serial,
                {std::string(key), array, value, isByName, gap, likeness, exceeds(gap, m_tolerance)},
                padded(array.dims, 1) != padded(m_dump.tensors.find(key)->second.dims, 1)};
    }

    void offer(std::vector<SoughtArray>& arrays, ValueId value, const Tensor& computed)
    {
        // A sample may put the right tensor a little behind another.
        constexpr double slack = 2;
        const std::vector<double> usual = sampleOf(computed);
        const bool mayBeTurned = !m_dump.isWhole && computed.rank() == 4;
        const std::vector<double> turned = mayBeTurned ? sampleOf(asNhwc(computed)) : usual;
        for (SoughtArray& array : arrays) {
            const auto& sample =
                distanceBetween(turned, array.sample) < distanceBetween(usual, array.sample) ? turned : usual;
            const double distance = distanceBetween(sample, array.sample);
            if (distance > slack * array.nearestSample ||
                correlationOf(sample, array.sample) < leastSampleCorrelation) {
                continue;
            }
            const Candidate candidate = compareArray(array.key, value, false, computed);
            // Both sides were given the same inputs, so an array that differs from one is something else.
            const bool isInput = m_dump.isWhole && m_document.program().values[value].origin == Origin::Input;
            if (candidate.match.differs &&
                (isInput || !resembles(candidate.match.array, computed, candidate.match.likeness))) {
                continue;
            }
            array.nearestSample = std::min(array.nearestSample, distance);
            array.candidates.insert(std::ranges::upper_bound(array.candidates, rankOf(candidate), {}, rankOf),
                                    candidate);
        }
    }

    /// A whole run also holds tensors at other scales, such as the integers of a quantised one, which stand for
    /// nothing.
    bool resembles(const Tensor& array, const Tensor& computed, const Likeness& likeness) const
    {
        constexpr double mostError = 0.6;
        if (m_dump.isWhole &&
            (isFloating(array.dtype) != isFloating(computed.dtype) || likeness.relativeError > mostError)) {
            return false;
        }
        return array.dims == computed.dims &&
               correlationOf(computed.numbers(), inUsualOrder(array).numbers()) > leastCorrelation;
    }

    static std::tuple<bool, bool, double> rankOf(const Candidate& candidate)
    {
        return {candidate.match.differs, candidate.isReshaped, candidate.match.likeness.relativeError};
    }

    /// The nearest choose first. One that differs cannot have a tensor that is taken, and gives up the variable of its
    /// name only for one that is much nearer.
    void placeSought()
    {
        constexpr double muchNearer = 0.25;
        std::vector<const SoughtArray*> arrays;
        for (const SoughtArray& array : m_sought | std::views::values | std::views::join) {
            if (!array.candidates.empty()) {
                arrays.push_back(&array);
            }
        }
        std::ranges::stable_sort(arrays, {},
                                 [](const SoughtArray* array) { return rankOf(array->candidates.front()); });
        std::multiset<ValueId> taken;
        for (const Candidate& named : m_matches | std::views::values) {
            taken.insert(named.match.value);
        }
        for (const SoughtArray* array : arrays) {
            const Candidate& best = array->candidates.front();
            const auto named = m_matches.find(array->key);
            if (named != m_matches.end() && best.match.differs &&
                !(best.match.likeness.relativeError < muchNearer * named->second.match.likeness.relativeError)) {
                continue;
            }
            const auto free = std::ranges::find_if(array->candidates, [&](const Candidate& candidate) {
                return candidate.match.differs == best.match.differs && candidate.isReshaped == best.isReshaped &&
                       !taken.contains(candidate.match.value);
            });
            if (free == array->candidates.end() && best.match.differs) {
                continue;
            }
            if (named != m_matches.end()) {
                taken.erase(taken.find(named->second.match.value));
            }
            m_matches[array->key] = free != array->candidates.end() ? *free : best;
            taken.insert(m_matches[array->key].match.value);
        }
    }

    /// Boxes that are wrong, or only in another order, resemble nothing. Their six columns still tell what they are.
    void placeTables()
    {
        for (const auto& [serial, value, computed] : m_tables) {
            const auto isPaired = [value = value](const Candidate& one) { return one.match.value == value; };
            const auto free = std::ranges::find_if(m_dump.tensors, [this](const auto& entry) {
                return !m_matches.contains(entry.first) && asTableOfBoxes(entry.second);
            });
            if (free != m_dump.tensors.end() && !m_seen[value].isInDump &&
                std::ranges::none_of(m_matches | std::views::values, isPaired)) {
                m_matches[free->first] = {serial, compareArray(free->first, value, false, computed).match};
            }
        }
    }

    struct TableOfBoxes {
        std::size_t serial = 0;
        ValueId value;
        Tensor computed;
    };

    const Document& m_document;
    const Dump& m_dump;
    const PinnedKeys& m_pinned;
    double m_tolerance;
    std::size_t m_serial = 0;
    std::multimap<ValueId, std::string_view> m_keysByValue;
    std::map<Dims, std::vector<SoughtArray>> m_sought;
    /// The tensor found for each array's key. In a loop, the last iteration counts.
    std::map<std::string_view, Candidate> m_matches;
    std::unordered_set<ValueId> m_uncomputed;
    std::set<ValueId> m_outputs;
    std::vector<TableOfBoxes> m_tables;
    SeenTensors m_seen;
    Pairing m_pairing;
};

} // namespace

Result<Pairing> pairWithDump(const Document& document, const Plan& plan, const Inputs& inputs, const Dump& dump,
                             const PinnedKeys& pinned, const DumpOptions& options)
{
    DumpMatcher matcher(document, dump, pinned, options.tolerance);
    const auto watch = [&](bool (DumpMatcher::*note)(ValueId, const Datum&)) {
        return watchRun(document, plan, inputs,
                        {.onValue = std::bind_front(note, &matcher), .progress = options.progress});
    };
    SHEARS_TRY(matcher.sortKeys());
    SHEARS_TRY(watch(&DumpMatcher::noteNamed));
    SHEARS_TRY(matcher.beginSeeking() ? watch(&DumpMatcher::noteAny) : Status());
    return matcher.finish();
}

bool vouchesForOperands(const Tensor& result)
{
    if (!isFloating(result.dtype)) {
        return false;
    }
    const Statistics statistics = statisticsOf(result);
    return statistics.most - statistics.least > allButZero;
}

bool exceeds(const Difference& gap, double tolerance)
{
    return !gap.isWithin(tolerance) && (gap.largest > allButZero || tolerance == 0);
}

} // namespace shears::compare
