#include "core/jobs/compare/dump.h"

#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>
#include <unordered_set>

namespace shears::compare {
namespace {

/// How many tensors stay in the running for each key without a name.
constexpr std::size_t mostCandidates = 8;
/// For an array that differs from a tensor to count as that tensor, and for it to be read whole.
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

/// The sum of the squared differences, of the elements that are finite in both.
double distanceBetween(std::span<const double> a, std::span<const double> b)
{
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += std::isfinite(a[i] - b[i]) ? (a[i] - b[i]) * (a[i] - b[i]) : 0;
    }
    return sum;
}

/// NaN if either is constant, or if they are so few that chance could explain any.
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

struct Sighting {
    /// Its place in the run.
    std::size_t serial = 0;
    DumpMatch match;
    double distance = 0;
};

/// An array whose key names nothing, with the tensors that it may be, the nearest first.
struct Stray {
    std::string_view key;
    const Tensor* tensor = nullptr;
    std::vector<double> sample;
    std::vector<Sighting> candidates;
    /// Of the nearest samples so far, in ascending order.
    std::vector<double> sampleDistances;
};

class DumpMatcher {
public:
    DumpMatcher(const Document& document, const NamedTensors& dump, double tolerance)
        : m_document(document), m_dump(dump), m_tolerance(tolerance)
    {
    }

    Status sortKeys()
    {
        const Program& program = m_document.program();
        WeightLoader loader(m_document.model());
        for (const auto& [key, tensor] : m_dump) {
            std::vector<std::string> otherWrites;
            const auto value = m_document.names().findValue(key, Purpose::Target, otherWrites);
            if (value && program.values[*value].origin == Origin::Weight) {
                const auto weight = loader.load(program.variableOf(*value));
                SHEARS_TRY(weight);
                m_sightings[key] = sight(key, *value, true, *weight);
            } else if (value) {
                m_keysByValue.emplace(*value, key);
            } else if (auto sample = unlessRefused([&] { return sampleOf(tensor); }); sample && !sample->empty()) {
                m_strays[padded(tensor.dims, 1)].push_back({key, &tensor, std::move(*sample)});
            }
        }
        return {};
    }

    bool look(ValueId value, const Datum& datum)
    {
        ++m_serial;
        const auto [first, end] = m_keysByValue.equal_range(value);
        if (datum.failure && m_result.warnings.empty()) {
            m_result.warnings.push_back(say("{}. What depends on it was not compared.", *datum.failure));
        }
        if (datum.kind != Datum::Kind::Tensor || !datum.tensor.hasData()) {
            return true;
        }
        for (auto entry = first; entry != end; ++entry) {
            m_sightings[entry->second] = sight(entry->second, value, true, datum.tensor);
        }
        const auto strays = m_strays.find(padded(datum.tensor.dims, 1));
        if (strays != m_strays.end()) {
            // A tensor of a type that has no numbers is no candidate.
            std::ignore = unlessRefused([&] { offer(strays->second, value, inUsualOrder(datum.tensor)); });
        }
        return true;
    }

    DumpComparison finish()
    {
        placeStrays();
        std::vector<Sighting> sightings;
        for (const auto& entry : m_dump) {
            if (const auto found = m_sightings.find(entry.first); found != m_sightings.end()) {
                sightings.push_back(std::move(found->second));
            } else {
                m_result.unmatched.push_back(entry.first);
            }
        }
        std::ranges::stable_sort(sightings, {}, &Sighting::serial);
        for (Sighting& sighting : sightings) {
            m_result.comparedResults |= m_document.program().values[sighting.match.value].origin == Origin::Result;
            m_result.matches.push_back(std::move(sighting.match));
        }
        return std::move(m_result);
    }

private:
    Sighting sight(std::string_view key, ValueId value, bool isByName, const Tensor& computed) const
    {
        Tensor dumped = m_dump.find(key)->second;
        // Devices often dump a tensor as a bare list of numbers.
        if (dumped.rank() == 1 && dumped.count() == computed.count()) {
            dumped.dims = computed.dims;
        }
        const Gap gap = gapBetween(computed, dumped);
        return {m_serial, {std::string(key), value, isByName, gap, !gap.isWithin(m_tolerance)}};
    }

    void offer(std::vector<Stray>& strays, ValueId value, const Tensor& computed) const
    {
        const std::vector<double> sample = sampleOf(computed);
        std::vector<double> numbers;
        for (Stray& stray : strays) {
            const double sampleDistance = distanceBetween(sample, stray.sample);
            std::vector<double>& nearest = stray.sampleDistances;
            const bool isSettled = stray.candidates.size() == mostCandidates && !stray.candidates.back().match.differs;
            if (isSettled || (nearest.size() == mostCandidates && sampleDistance > nearest.back()) ||
                correlationOf(sample, stray.sample) < leastSampleCorrelation) {
                continue;
            }
            nearest.insert(std::ranges::upper_bound(nearest, sampleDistance), sampleDistance);
            nearest.resize(std::min(nearest.size(), mostCandidates));

            Sighting sighting = sight(stray.key, value, false, computed);
            if (numbers.empty()) {
                numbers = computed.numbers();
            }
            const std::vector<double> dumped = stray.tensor->numbers();
            if (sighting.match.differs && !(correlationOf(numbers, dumped) > leastCorrelation)) {
                continue;
            }
            sighting.distance = distanceBetween(numbers, dumped);
            stray.candidates.insert(std::ranges::upper_bound(stray.candidates, rankOf(sighting), {}, rankOf), sighting);
            stray.candidates.resize(std::min(stray.candidates.size(), mostCandidates));
        }
    }

    static std::pair<bool, double> rankOf(const Sighting& sighting)
    {
        return {sighting.match.differs, sighting.distance};
    }

    /// Those that agree with a tensor choose first. One that differs cannot have a tensor that is taken.
    void placeStrays()
    {
        std::unordered_set<ValueId> taken;
        for (const auto& entry : m_sightings) {
            taken.insert(entry.second.match.value);
        }
        for (const bool differs : {false, true}) {
            for (const auto& entry : m_strays) {
                for (const Stray& stray : entry.second) {
                    if (stray.candidates.empty() || stray.candidates.front().match.differs != differs) {
                        continue;
                    }
                    const auto free = std::ranges::find_if(stray.candidates, [&](const Sighting& candidate) {
                        return candidate.match.differs == differs && !taken.contains(candidate.match.value);
                    });
                    if (free != stray.candidates.end() || !differs) {
                        m_sightings[stray.key] = free != stray.candidates.end() ? *free : stray.candidates.front();
                        taken.insert(m_sightings[stray.key].match.value);
                    }
                }
            }
        }
    }

    const Document& m_document;
    const NamedTensors& m_dump;
    double m_tolerance;
    std::size_t m_serial = 0;
    std::multimap<ValueId, std::string_view> m_keysByValue;
    /// By their shapes.
    std::map<Dims, std::vector<Stray>> m_strays;
    /// By their keys. In a loop, of the last turn.
    std::map<std::string_view, Sighting> m_sightings;
    DumpComparison m_result;
};

} // namespace

const DumpMatch* DumpComparison::firstDivergence() const
{
    const auto found = std::ranges::find_if(matches, &DumpMatch::differs);
    return found == matches.end() ? nullptr : &*found;
}

std::string DumpComparison::summary() const
{
    const auto differing = static_cast<std::size_t>(std::ranges::count_if(matches, &DumpMatch::differs));
    if (differing > 0) {
        return say("{} of {} {}", withThousands(differing), counted(matches.size(), "tensor"),
                   differing == 1 ? say("differs") : say("differ"));
    }
    if (!comparedResults) {
        return say("No array matches a tensor that the model computes");
    }
    return say("No difference in {}", counted(matches.size(), "tensor"));
}

Inputs inputsInDump(const Plan& plan, const NamedTensors& dump)
{
    Inputs inputs;
    for (const CutEnd& input : plan.inputs) {
        if (const auto array = dump.find(dump.contains(input.source) ? input.source : input.name);
            array != dump.end()) {
            inputs.emplace(input.value, array->second);
        }
    }
    return inputs;
}

Result<DumpComparison> compareWithDump(const Document& document, const Inputs& inputs, const NamedTensors& dump,
                                       double tolerance, const Progress& progress)
{
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    DumpMatcher matcher(document, dump, tolerance);
    SHEARS_TRY(matcher.sortKeys());
    SHEARS_TRY(watchRun(document, *plan, inputs, std::bind_front(&DumpMatcher::look, &matcher), progress));
    return matcher.finish();
}

} // namespace shears::compare
