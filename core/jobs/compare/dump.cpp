#include "core/jobs/compare/dump.h"

#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>
#include <ranges>
#include <unordered_set>

// A dump {"conv1.tmp_0": A, "layer7": B} is matched in one run of the model. A names a variable, and is compared with
// it. B names none, so it is held against every tensor of its shape: first by a sample, then whole. It keeps its few
// nearest candidates, and when the run is over it takes the best that no other array has.

namespace shears::compare {
namespace {

/// How many tensors stay in the running for each key without a name.
constexpr std::size_t mostCandidates = 8;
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

struct Candidate {
    /// The run had shown so many values before it.
    std::size_t serial = 0;
    DumpMatch match;
    double distance = 0;
};

/// An array whose key names nothing, with the tensors that it may be, the nearest first.
struct UnnamedArray {
    std::string_view key;
    const Tensor* tensor = nullptr;
    std::vector<double> sample;
    std::vector<Candidate> candidates;
    /// The distances of the nearest samples so far, in ascending order.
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
            Diagnostics otherWrites;
            const auto value = m_document.names().findValue(key, Purpose::Target, otherWrites);
            if (value && program.values[*value].origin == Origin::Weight) {
                const auto weight = loader.load(program.variableOf(*value));
                SHEARS_TRY(weight);
                m_matches[key] = compareArray(key, *value, true, *weight);
            } else if (value) {
                m_keysByValue.emplace(*value, key);
            } else if (auto sample = unlessRefused([&] { return sampleOf(tensor); }); sample && !sample->empty()) {
                m_unnamed[padded(tensor.dims, 1)].push_back({key, &tensor, std::move(*sample)});
            }
        }
        return {};
    }

    bool noteValue(ValueId value, const Datum& datum)
    {
        ++m_serial;
        if (datum.failure && m_result.warnings.empty()) {
            m_result.warnings.push_back(
                diagnostic({"not-compared"}, "{}. What depends on it was not compared.", *datum.failure));
        }
        if (datum.failure && m_keysByValue.contains(value)) {
            m_uncomputed.insert(value);
        }
        if (datum.kind != Datum::Kind::Tensor || !datum.tensor.hasData()) {
            return true;
        }
        for (auto [entry, end] = m_keysByValue.equal_range(value); entry != end; ++entry) {
            m_matches[entry->second] = compareArray(entry->second, value, true, datum.tensor);
        }
        const auto arrays = m_unnamed.find(padded(datum.tensor.dims, 1));
        if (arrays != m_unnamed.end()) {
            // A tensor of a type that has no numbers is no candidate.
            std::ignore = unlessRefused([&] { offer(arrays->second, value, inUsualOrder(datum.tensor)); });
        }
        return true;
    }

    DumpComparison finish()
    {
        placeUnnamed();
        m_result.uncomputed = m_uncomputed.size();
        std::vector<Candidate> ordered;
        for (const auto& entry : m_dump) {
            if (const auto found = m_matches.find(entry.first); found != m_matches.end()) {
                ordered.push_back(std::move(found->second));
            } else {
                m_result.unmatched.push_back(entry.first);
            }
        }
        std::ranges::stable_sort(ordered, {}, &Candidate::serial);
        for (Candidate& candidate : ordered) {
            m_result.comparedResults |= m_document.program().values[candidate.match.value].origin == Origin::Result;
            m_result.matches.push_back(std::move(candidate.match));
        }
        return std::move(m_result);
    }

private:
    Candidate compareArray(std::string_view key, ValueId value, bool isByName, const Tensor& computed) const
    {
        Tensor dumped = m_dump.find(key)->second;
        // Devices often dump a tensor as a bare list of numbers.
        if (dumped.rank() == 1 && dumped.count() == computed.count()) {
            dumped.dims = computed.dims;
        }
        const Difference gap = differenceOf(computed, dumped, Strictness::Numbers);
        return {m_serial, {std::string(key), value, isByName, gap, !gap.isWithin(m_tolerance)}};
    }

    void offer(std::vector<UnnamedArray>& arrays, ValueId value, const Tensor& computed) const
    {
        const std::vector<double> sample = sampleOf(computed);
        std::vector<double> numbers;
        for (UnnamedArray& array : arrays) {
            const double sampleDistance = distanceBetween(sample, array.sample);
            std::vector<double>& nearest = array.sampleDistances;
            const bool isSettled = array.candidates.size() == mostCandidates && !array.candidates.back().match.differs;
            if (isSettled || (nearest.size() == mostCandidates && sampleDistance > nearest.back()) ||
                correlationOf(sample, array.sample) < leastSampleCorrelation) {
                continue;
            }
            nearest.insert(std::ranges::upper_bound(nearest, sampleDistance), sampleDistance);
            nearest.resize(std::min(nearest.size(), mostCandidates));

            Candidate candidate = compareArray(array.key, value, false, computed);
            if (numbers.empty()) {
                numbers = computed.numbers();
            }
            const std::vector<double> dumped = array.tensor->numbers();
            if (candidate.match.differs && !(correlationOf(numbers, dumped) > leastCorrelation)) {
                continue;
            }
            candidate.distance = distanceBetween(numbers, dumped);
            array.candidates.insert(std::ranges::upper_bound(array.candidates, rankOf(candidate), {}, rankOf),
                                    candidate);
            array.candidates.resize(std::min(array.candidates.size(), mostCandidates));
        }
    }

    static std::pair<bool, double> rankOf(const Candidate& candidate)
    {
        return {candidate.match.differs, candidate.distance};
    }

    /// Those that agree with a tensor choose first. One that differs cannot have a tensor that is taken.
    void placeUnnamed()
    {
        std::unordered_set<ValueId> taken;
        for (const auto& entry : m_matches) {
            taken.insert(entry.second.match.value);
        }
        for (const bool differs : {false, true}) {
            for (const UnnamedArray& array : m_unnamed | std::views::values | std::views::join) {
                if (array.candidates.empty() || array.candidates.front().match.differs != differs) {
                    continue;
                }
                const auto free = std::ranges::find_if(array.candidates, [&](const Candidate& candidate) {
                    return candidate.match.differs == differs && !taken.contains(candidate.match.value);
                });
                if (free != array.candidates.end() || !differs) {
                    m_matches[array.key] = free != array.candidates.end() ? *free : array.candidates.front();
                    taken.insert(m_matches[array.key].match.value);
                }
            }
        }
    }

    const Document& m_document;
    const NamedTensors& m_dump;
    double m_tolerance;
    std::size_t m_serial = 0;
    std::multimap<ValueId, std::string_view> m_keysByValue;
    /// The key is the shape, since only a tensor of that shape can be the array.
    std::map<Dims, std::vector<UnnamedArray>> m_unnamed;
    /// The tensor found for each array's key. In a loop, the last iteration counts.
    std::map<std::string_view, Candidate> m_matches;
    std::unordered_set<ValueId> m_uncomputed;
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
    if (uncomputed > 0) {
        return say("{} of the dump could not be computed, and so not compared", counted(uncomputed, "tensor"));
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
    SHEARS_TRY(watchRun(document, *plan, inputs,
                        {.onValue = std::bind_front(&DumpMatcher::noteValue, &matcher), .progress = progress}));
    return matcher.finish();
}

} // namespace shears::compare
