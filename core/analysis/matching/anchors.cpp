#include "core/analysis/matching/anchors.h"

#include "core/analysis/matching/landmarks.h"
#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/program/names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

// Suppose a recipe's target is the relu of the third of twelve equal layers, and the new export has another head. All
// the hashes above that relu still agree, which no other relu's did in the first model, so it is found. Had the stem
// changed too, the near hashes would fit all twelve. It would then be found by having hardly moved, or by being the
// third of twelve. With thirteen layers neither is certain, and the anchor is refused with its candidates.

namespace shears {
namespace {

using namespace compare;

/// So many hashes agree if all ops on that side do.
constexpr std::size_t wholeSide = landmarkLevels - 1;
/// The numbers of hashes that `Anchor::among` has an entry for.
constexpr std::array<std::size_t, 4> countedLevels{2, 3, 4, 5};
/// The numbers of hashes above and below that `Anchor::spacing` has an entry for.
constexpr auto spacedLevels = std::to_array<std::pair<std::size_t, std::size_t>>(
    {{1, 1}, {2, 2}, {3, 3}, {4, 4}, {0, 2}, {2, 0}, {0, 4}, {4, 0}});
/// That there are as many as before is no sign of anything if they are fewer.
constexpr std::size_t leastSeries = 3;
/// More than "a few ops" have come or gone before it, if it has moved further.
constexpr double mostShift = 32;

/// How many of an anchor's hashes a landmark shares.
struct Similarity {
    LandmarkId id;
    std::uint32_t above = 0;
    std::uint32_t below = 0;
    /// These are copied from the landmark.
    std::uint32_t depth = 0;
    std::uint32_t height = 0;

    bool reaches(std::size_t level) const { return above >= level && below >= level; }
    bool beats(const Similarity& other) const
    {
        return above >= other.above && below >= other.below && above + below > other.above + other.below;
    }
};

/// How much deeper it lies than the anchor did, and how much higher. In doubles, since an anchor may hold any number.
std::pair<double, double> shiftOf(const Similarity& similarity, const Anchor& anchor)
{
    return {similarity.depth - static_cast<double>(anchor.depth),
            similarity.height - static_cast<double>(anchor.height)};
}

/// Whether another is more like the anchor on one side, and about as far from that end of the model.
bool contests(const Similarity& other, const Similarity& best, const Anchor& anchor)
{
    const auto [down, up] = shiftOf(other, anchor);
    return (other.above > best.above && std::abs(down) <= mostShift) ||
           (other.below > best.below && std::abs(up) <= mostShift);
}

std::uint32_t sharedLevels(const LandmarkHashes& a, const LandmarkHashes& b)
{
    return static_cast<std::uint32_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::string hashesText(const LandmarkHashes& hashes)
{
    return fmt::format("{:016x}", fmt::join(hashes, " "));
}

std::optional<LandmarkHashes> parseHashes(std::string_view text)
{
    constexpr int hexadecimal = 16;
    const std::vector<std::string_view> words = partsOf(text, ' ');
    LandmarkHashes hashes{};
    if (words.size() != hashes.size()) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
        const char* end = words[i].data() + words[i].size();
        if (const auto parsed = std::from_chars(words[i].data(), end, hashes[i], hexadecimal);
            parsed.ec != std::errc() || parsed.ptr != end) {
            return std::nullopt;
        }
    }
    return hashes;
}

template <typename Map>
const typename Map::mapped_type& entryOf(const Map& map, const typename Map::key_type& key)
{
    static const typename Map::mapped_type none;
    const auto found = map.find(key);
    return found == map.end() ? none : found->second;
}

} // namespace

class Anchors::Finder {
public:
    explicit Finder(const Program& program)
        : m_program(program),
          m_landmarks(program),
          m_all(m_landmarks.all),
          m_inputs(positionsBy(program.inputs, &Endpoint::name))
    {
        for (const ValueId value : program.values.ids()) {
            m_byName[labelOf(program, value)] = m_landmarks.ofValue[value];
        }
        std::map<Crowd, std::size_t> sizes;
        for (const LandmarkId id : m_all.ids()) {
            const Landmark& own = m_all[id];
            const Entry entry{id, own.depth, own.height, own.above, own.below};
            const Crowd crowd{own.type, own.depth, own.height, own.above[wholeSide - 1], own.below[wholeSide - 1]};
            m_byType[own.type].push_back(entry);
            if (++sizes[crowd] <= 2) {
                m_samples[own.type].push_back(entry);
                continue;
            }
            m_crowds[own.type].insert(crowd);
            for (const Trait& trait : traitsOf(crowd, own.above, own.below, shapeOf(id))) {
                if (std::vector<Entry>& peers = m_peers[trait]; peers.size() < 2) {
                    peers.push_back(entry);
                }
            }
        }
    }

    Anchor of(ValueId value) const
    {
        const LandmarkId id = m_landmarks.ofValue[value];
        Anchor anchor = of(id);
        anchor.name = labelOf(m_program, value);
        if (m_all[id].op) {
            const auto results = namedResults(m_program, m_all[id].op);
            anchor.result = std::ranges::find(results, value, [](const auto& result) { return result.first; })->second;
        }
        return anchor;
    }

    Anchor of(OpId op) const
    {
        Anchor anchor = of(m_landmarks.ofOp[op]);
        anchor.name = placeOf(m_program, op);
        return anchor;
    }

    Result<Found<ValueId>> findValue(const Anchor& anchor) const
    {
        const auto named = m_inputs.find(anchor.name);
        const ValueId input = named == m_inputs.end() ? ValueId() : m_program.inputs[named->second].value;
        if (input && m_all[m_landmarks.ofValue[input]].type == anchor.type) {
            return Found<ValueId>{input};
        }
        const auto id = find(anchor);
        SHEARS_TRY(id);
        const ValueId value = valueOf(*id, anchor);
        if (!value) {
            return fail("{} is no result of {} any more", quote(anchor.name), textOf(*id, anchor));
        }
        return Found<ValueId>{value, labelOf(m_program, value) == anchor.name};
    }

    Result<Found<OpId>> findOp(const Anchor& anchor) const
    {
        const auto id = find(anchor);
        SHEARS_TRY(id);
        if (const OpId op = m_all[*id].op) {
            return Found<OpId>{op, placeOf(m_program, op) == anchor.name};
        }
        return fail("{} is no op", quote(anchor.name));
    }

private:
    /// A landmark is copied, since a search reads all of one type from end to end.
    struct Entry {
        LandmarkId id;
        std::uint32_t depth = 0;
        std::uint32_t height = 0;
        LandmarkHashes above;
        LandmarkHashes below;
    };

    /// The landmarks of a crowd share their type, depth, height and wiring, and differ only in the model's ends that
    /// they lead to. A model with thousands of inputs has a few large crowds.
    using Crowd = std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::uint64_t, std::uint64_t>;
    /// Picks out the members of a crowd that have this last hash above, last hash below or shape, where one is given.
    using Trait = std::tuple<Crowd, std::uint64_t, std::uint64_t, std::string>;

    static std::array<Trait, 4> traitsOf(const Crowd& crowd, const LandmarkHashes& above, const LandmarkHashes& below,
                                         const std::string& shape)
    {
        return {{{crowd, above.back(), below.back(), ""},
                 {crowd, above.back(), 0, ""},
                 {crowd, 0, below.back(), ""},
                 {crowd, 0, 0, shape}}};
    }

    /// Only the best rivals matter, and whether they are alone, so two of each kind stand for a whole crowd.
    std::vector<Similarity> rivals(std::string_view type, const LandmarkHashes& above, const LandmarkHashes& below,
                                   const std::string& shape) const
    {
        std::vector<Entry> found = entryOf(m_samples, type);
        std::set<LandmarkId> seen;
        for (const Crowd& crowd : entryOf(m_crowds, type)) {
            for (const Trait& trait : traitsOf(crowd, above, below, shape)) {
                std::ranges::copy_if(entryOf(m_peers, trait), std::back_inserter(found),
                                     [&seen](const Entry& entry) { return seen.insert(entry.id).second; });
            }
        }
        return similarities(found, above, below);
    }

    std::string programText() const { return fmt::format("{:016x}", m_landmarks.programHash); }

    ValueId valueOf(LandmarkId id, const Anchor& anchor) const
    {
        if (m_all[id].op) {
            for (const auto& [value, text] : namedResults(m_program, m_all[id].op)) {
                if (text == anchor.result) {
                    return value;
                }
            }
        }
        return m_all[id].value;
    }

    std::string shapeOf(LandmarkId id) const
    {
        const std::vector<ValueId> results =
            m_all[id].op ? resultsOf(m_program, m_all[id].op) : std::vector{m_all[id].value};
        return results.empty() ? "" : sizesArgument(m_program.typeOf(results.front()).shape.value_or(Shape()));
    }

    std::string textOf(LandmarkId id, const Anchor& anchor) const
    {
        const ValueId value = valueOf(id, anchor);
        std::string name = value ? quote(labelOf(m_program, value)) : "";
        if (!m_all[id].op) {
            return name;
        }
        const std::string op = describe(m_program, m_all[id].op);
        return value ? say("{} of {}", name, op) : op;
    }

    static std::vector<Similarity> similarities(std::span<const Entry> entries, const LandmarkHashes& above,
                                                const LandmarkHashes& below)
    {
        return collect(entries, [&](const Entry& entry) {
            return Similarity{entry.id, sharedLevels(entry.above, above), sharedLevels(entry.below, below), entry.depth,
                              entry.height};
        });
    }

    /// Lists those that share so many hashes on both sides, if they follow each other in the graph as they do in the
    /// file.
    std::vector<LandmarkId> seriesOf(std::span<const Similarity> similarities, std::size_t level) const
    {
        std::vector<LandmarkId> series;
        std::uint32_t depth = 0;
        for (const Similarity& similarity : similarities) {
            if (similarity.reaches(level)) {
                if (std::exchange(depth, similarity.depth) >= similarity.depth && !series.empty()) {
                    return {};
                }
                series.push_back(similarity.id);
            }
        }
        return series;
    }

    /// Follows first readers to one that is computed from an input, and returns the last that it gets to.
    LandmarkId findReader(LandmarkId id, std::string& route) const
    {
        constexpr std::size_t mostSteps = 8;
        for (std::size_t i = 0; i < mostSteps && !m_all[id].dependsOnInput && !m_landmarks.readers[id].empty(); ++i) {
            const LandmarkEdge& edge = m_landmarks.readers[id].front();
            route = route.empty() ? edge.text() : fmt::format("{} {}", edge.text(), route);
            id = edge.to;
        }
        return id;
    }

    std::string spacingOf(LandmarkId id, std::span<const Similarity> all, const Anchor& anchor) const
    {
        std::array<double, spacedLevels.size()> nearest{};
        nearest.fill(HUGE_VAL);
        for (const Similarity& other : all) {
            const auto [down, up] = shiftOf(other, anchor);
            const double distance = std::abs(down) + std::abs(up);
            for (std::size_t i = 0; i < nearest.size() && other.id != id; ++i) {
                if (distance < nearest[i] && other.above >= spacedLevels[i].first &&
                    other.below >= spacedLevels[i].second) {
                    nearest[i] = distance;
                }
            }
        }
        const auto text = [](double distance) { return std::isinf(distance) ? "-" : fmt::format("{:.0f}", distance); };
        return fmt::format("{}", fmt::join(nearest | std::views::transform(text), " "));
    }

    Anchor of(LandmarkId own) const
    {
        Anchor anchor{.type = std::string(m_all[own].type), .program = programText(), .index = own.get()};
        const LandmarkId id = findReader(own, anchor.route);
        const Landmark& landmark = m_all[id];
        anchor.arms = armsAround(own);
        anchor.reader = id == own ? "" : landmark.type;
        anchor.above = hashesText(landmark.above);
        anchor.below = hashesText(landmark.below);
        anchor.depth = landmark.depth;
        anchor.height = landmark.height;
        anchor.peers = std::ssize(entryOf(m_byType, landmark.type));

        const std::string shape = shapeOf(id);
        const std::vector<Similarity> others = rivals(landmark.type, landmark.above, landmark.below, shape);
        anchor.unique.assign(landmarkLevels + 1, '0');
        for (const Similarity& other : others) {
            if (other.id != id) {
                char& digit = anchor.unique[other.above];
                digit = std::max(digit, static_cast<char>('1' + other.below));
            }
        }
        for (std::size_t level = landmarkLevels; level > 0; --level) {
            anchor.unique[level - 1] = std::max(anchor.unique[level - 1], anchor.unique[level]);
        }
        const auto isTwin = [&](const Similarity& other) { return other.id != id && other.reaches(wholeSide); };
        const auto isSameShape = [&](const Similarity& other) { return isTwin(other) && shapeOf(other.id) == shape; };
        if (std::ranges::any_of(others, isTwin) && std::ranges::none_of(others, isSameShape)) {
            anchor.shape = shape;
        }
        anchor.spacing = spacingOf(id, others, anchor);
        for (const std::size_t level : countedLevels) {
            const std::vector<LandmarkId> series = seriesOf(others, level);
            anchor.among += anchor.among.empty() ? "" : " ";
            anchor.among += series.empty() ? "-"
                                           : fmt::format("{}/{}", std::ranges::find(series, id) - series.begin() + 1,
                                                         series.size());
        }
        return anchor;
    }

    /// Whether it shares two steps at least, or all that it has. What leads to an input is alike for all inputs.
    bool hasEvidence(const Similarity& similarity) const
    {
        const auto steps = [](std::size_t levels, std::uint32_t length) {
            return levels == 0 ? 0
                               : std::min(length, levels > landmarkRadii.size() ? length : landmarkRadii[levels - 1]);
        };
        const std::uint32_t shared =
            steps(similarity.above, similarity.depth) + steps(similarity.below, similarity.height);
        return shared >= 2 || (shared > 0 && similarity.reaches(wholeSide));
    }

    /// Lists those that are more like the anchor than any other was in its own model, unless another beats them.
    std::vector<Similarity> outstanding(std::span<const Similarity> all, const Anchor& anchor) const
    {
        std::vector<Similarity> best;
        for (const Similarity& similarity : all) {
            const auto isBetter = [&](const Similarity& other) { return other.beats(similarity); };
            if (static_cast<char>('0' + similarity.below) >= anchor.unique[similarity.above] &&
                hasEvidence(similarity) && std::ranges::none_of(best, isBetter)) {
                std::erase_if(best, [&](const Similarity& other) { return similarity.beats(other); });
                best.push_back(similarity);
            }
        }
        return best;
    }

    static bool isDoubtful(const Similarity& similarity, std::span<const Similarity> all, const Anchor& anchor)
    {
        const auto [down, up] = shiftOf(similarity, anchor);
        if (similarity.above >= wholeSide) {
            return false;
        }
        // Counting back from the end of a stack of equal layers is right only if the stack is as high as it was.
        const bool isRepeated = anchor.unique[3] > '3';
        if (similarity.below >= wholeSide) {
            return isRepeated && std::abs(down) > mostShift;
        }
        return std::abs(down) + std::abs(up) > mostShift ||
               std::ranges::any_of(all, [&](const Similarity& other) { return contests(other, similarity, anchor); });
    }

    /// In a stack of equal layers with changes both before and after it, finds the layer that has moved less than
    /// halfway to the next.
    LandmarkId findByPlace(std::span<const Similarity> all, const Anchor& anchor) const
    {
        const std::vector<std::string_view> entries = partsOf(anchor.spacing, ' ');
        std::array<std::uint32_t, spacedLevels.size()> spacings{};
        for (std::size_t i = 0; i < std::min(entries.size(), spacings.size()); ++i) {
            std::from_chars(entries[i].data(), entries[i].data() + entries[i].size(), spacings[i]);
        }
        std::vector<LandmarkId> found;
        for (const Similarity& similarity : all) {
            const auto [down, up] = shiftOf(similarity, anchor);
            const double shift = std::abs(down) + std::abs(up);
            // Growing on one side and shrinking on the other is just how the next layer looks.
            for (std::size_t i = 0; i < spacings.size() && down * up >= 0 && shift <= mostShift; ++i) {
                if (similarity.above >= spacedLevels[i].first && similarity.below >= spacedLevels[i].second &&
                    2 * shift < spacings[i] && hasEvidence(similarity)) {
                    found.push_back(similarity.id);
                    break;
                }
            }
        }
        return found.size() == 1 ? found.front() : LandmarkId();
    }

    /// Finds a layer of such a stack by its number, if there are as many layers as before.
    LandmarkId findByCounting(std::span<const Similarity> all, const Anchor& anchor) const
    {
        const std::vector<std::string_view> entries = partsOf(anchor.among, ' ');
        LandmarkId found;
        for (std::size_t i = 0; i < std::min(entries.size(), countedLevels.size()); ++i) {
            const char* end = entries[i].data() + entries[i].size();
            std::size_t number = 0;
            std::size_t count = 0;
            const char* slash = std::from_chars(entries[i].data(), end, number).ptr;
            if (slash == end || std::from_chars(slash + 1, end, count).ec != std::errc() || number == 0 ||
                number > count) {
                continue;
            }
            const std::vector<LandmarkId> series = seriesOf(all, countedLevels[i]);
            if (series.size() > count || (series.size() == count && found && found != series[number - 1])) {
                return {};
            }
            found = series.size() == count && count >= leastSeries ? series[number - 1] : found;
        }
        return found && std::abs(m_all[found].depth - static_cast<double>(anchor.depth)) <= mostShift ? found
                                                                                                      : LandmarkId();
    }

    /// Follows the anchor's route back from a reader. Gives none if it leads nowhere, or to something else.
    LandmarkId follow(LandmarkId id, const Anchor& anchor) const
    {
        for (const std::string_view step : partsOf(anchor.route, ' ')) {
            const auto edges = m_landmarks.operands[id];
            const auto edge = std::ranges::find(edges, step, &LandmarkEdge::text);
            if (edge == edges.end()) {
                return {};
            }
            id = edge->from;
        }
        return m_all[id].type == anchor.type ? id : LandmarkId();
    }

    /// Lists the candidates for the op that the hashes describe. A lone one is certain if `isCertain` stays set.
    std::vector<Similarity> candidatesFor(const Anchor& anchor, std::vector<Similarity> all, bool& isCertain) const
    {
        std::vector<Similarity> best = outstanding(all, anchor);
        if (best.size() == 1 && !anchor.shape.empty() && shapeOf(best.front().id) != anchor.shape) {
            std::ranges::copy_if(all, std::back_inserter(best), [&](const Similarity& other) {
                return other.reaches(wholeSide) && shapeOf(other.id) == anchor.shape;
            });
        }
        if (best.size() > 1 || (best.size() == 1 && !isDoubtful(best.front(), all, anchor))) {
            return best;
        }
        const LandmarkId placed = findByPlace(all, anchor);
        const LandmarkId counted = findByCounting(all, anchor);
        for (const LandmarkId id : {placed, counted}) {
            if (id) {
                best.push_back({id});
            }
        }
        isCertain = placed || counted;
        if (!best.empty()) {
            return best;
        }
        std::erase_if(all, [this](const Similarity& similarity) { return !hasEvidence(similarity); });
        const auto levelsOf = [](const Similarity& similarity) { return similarity.above + similarity.below; };
        const std::uint32_t most = all.empty() ? 0 : levelsOf(std::ranges::max(all, {}, levelsOf));
        std::erase_if(all, [&](const Similarity& similarity) { return levelsOf(similarity) < most; });
        return all;
    }

    /// What has no wiring at all, such as a weight that nothing reads, has only its name.
    LandmarkId findIsolated(const Anchor& anchor) const
    {
        for (const Entry& entry : entryOf(m_byType, anchor.type)) {
            const ValueId value = entry.depth + entry.height == 0 ? valueOf(entry.id, anchor) : ValueId();
            if (value && m_program.variableOf(value).name == anchor.name) {
                return entry.id;
            }
        }
        return {};
    }

    LandmarkId namesakeOf(const Anchor& anchor) const
    {
        const auto found = m_byName.find(anchor.name);
        return found == m_byName.end() ? LandmarkId() : found->second;
    }

    /// In a model that has lost ops of the type, the anchor's own may be among them, and a cut can make another look
    /// like it: it moves the ends of the model, and takes readers away. Only what lies above a candidate is safe from
    /// that, provided that no other op had the same, and that it does not end at a new input.
    bool mayBeStandIn(const Landmark& candidate, const LandmarkHashes& above, const Anchor& anchor) const
    {
        const double length = static_cast<double>(anchor.depth) + static_cast<double>(anchor.height);
        const bool hasShrunk = anchor.peers > 0 ? std::ssize(entryOf(m_byType, candidate.type)) < anchor.peers
                                                : candidate.depth + candidate.height < length;
        const std::size_t shared = sharedLevels(candidate.above, above);
        const bool endsAtNoInput = shared > 0 && shared < wholeSide && anchor.depth > landmarkRadii[shared - 1];
        return hasShrunk && !(anchor.unique[shared] == '0' && (shared == landmarkLevels || endsAtNoInput));
    }

    /// Finds another that nothing but the order of the outputs tells from a candidate.
    LandmarkId twinOf(LandmarkId candidate, std::span<const Similarity> rivals) const
    {
        const auto own = std::ranges::find(rivals, candidate, &Similarity::id);
        const auto twin = std::ranges::find_if(rivals, [&](const Similarity& other) {
            return own != rivals.end() && other.id != candidate && other.reaches(wholeSide) &&
                   other.above >= own->above && shapeOf(other.id) == shapeOf(candidate);
        });
        return twin == rivals.end() ? LandmarkId() : twin->id;
    }

    std::string armsAround(LandmarkId id) const
    {
        std::vector<std::string_view> labels;
        BlockId block = m_all[id].op ? m_program.ops[m_all[id].op].block : m_program.values[m_all[id].value].block;
        for (; block && m_program.blocks[block].owner; block = m_program.ops[m_program.blocks[block].owner].block) {
            if (!m_program.blocks[block].label.empty()) {
                labels.push_back(m_program.blocks[block].label);
            }
        }
        return printable(fmt::format("{}", fmt::join(labels, " ")));
    }

    Result<LandmarkId> find(const Anchor& anchor) const
    {
        const auto id = findByStructure(anchor);
        return id && !anchor.arms.empty() && armsAround(*id) != anchor.arms ? refusal(anchor, {&*id, 1}) : id;
    }

    Result<LandmarkId> findByStructure(const Anchor& anchor) const
    {
        const LandmarkId same(static_cast<std::size_t>(anchor.index));
        if (anchor.program == programText() && m_all.contains(same) && m_all[same].type == anchor.type) {
            return same;
        }
        const auto above = parseHashes(anchor.above);
        const auto below = parseHashes(anchor.below);
        if (!above || !below || anchor.unique.size() != landmarkLevels + 1) {
            return fail("the description of {} is damaged", quote(anchor.name));
        }
        if (const LandmarkId isolated = anchor.depth == 0 && anchor.height == 0 ? findIsolated(anchor) : LandmarkId()) {
            return isolated;
        }
        bool isCertain = true;
        const std::string& type = anchor.reader.empty() ? anchor.type : anchor.reader;
        // A clear winner shows among the rivals. Only a doubt calls for a look at every op of the type.
        const std::vector<Similarity> best = rivals(type, *above, *below, anchor.shape);
        std::vector<Similarity> candidates = outstanding(best, anchor);
        if (candidates.size() != 1 || isDoubtful(candidates.front(), best, anchor) ||
            (!anchor.shape.empty() && shapeOf(candidates.front().id) != anchor.shape)) {
            candidates = candidatesFor(anchor, similarities(entryOf(m_byType, type), *above, *below), isCertain);
        }
        auto ends = collect(candidates, [&](const Similarity& candidate) { return follow(candidate.id, anchor); });
        std::ranges::sort(ends);
        ends.erase(std::ranges::unique(ends).begin(), ends.end());
        if (isCertain && ends.size() == 1 && ends.front()) {
            const LandmarkId namesake = namesakeOf(anchor);
            const ValueId value = valueOf(ends.front(), anchor);
            if (value && labelOf(m_program, value) == anchor.name) {
                return ends.front();
            }
            // Twins differ only in the outputs that they lead to, and those may have changed places.
            if (namesake && anchor.route.empty() && m_all[namesake].type == type &&
                sharedLevels(m_all[namesake].above, *above) >= wholeSide) {
                ends.push_back(namesake);
            } else if (const LandmarkId twin = twinOf(candidates.front().id, best)) {
                ends.push_back(follow(twin, anchor));
            } else if (!mayBeStandIn(m_all[candidates.front().id], *above, anchor)) {
                return ends.front();
            }
        }
        std::erase(ends, LandmarkId());
        return refusal(anchor, ends);
    }

    tl::unexpected<Error> refusal(const Anchor& anchor, std::span<const LandmarkId> candidates) const
    {
        const std::string subject = fmt::format("{} ({})", quote(anchor.name), printable(anchor.type));
        if (candidates.empty()) {
            return fail("nothing takes the place of {}", subject);
        }
        constexpr std::size_t mostListed = 4;
        std::vector<std::string> texts(candidates.size());
        for (std::size_t i = 0; i < std::min(candidates.size(), mostListed + 1); ++i) {
            texts[i] = textOf(candidates[i], anchor);
        }
        return fail("it is not certain what takes the place of {}: the {} {}", subject,
                    texts.size() > 1 ? say("candidates are") : say("nearest is"), listed(texts, mostListed));
    }

    const Program& m_program;
    Landmarks m_landmarks;
    const Table<LandmarkId, Landmark>& m_all;
    Positions<std::string_view> m_inputs;
    /// Of a name that is written several times, this has the last write.
    std::unordered_map<std::string, LandmarkId> m_byName;
    std::map<std::string_view, std::vector<Entry>> m_byType;
    /// Each crowd has its first two members here, and two more for each trait in `m_peers`.
    std::map<std::string_view, std::vector<Entry>> m_samples;
    std::map<std::string_view, std::set<Crowd>> m_crowds;
    std::map<Trait, std::vector<Entry>> m_peers;
};

Anchors::Anchors(const Program& program) : m_finder(std::make_shared<Finder>(program)) {}

Anchor Anchors::of(ValueId value) const
{
    return m_finder->of(value);
}

Anchor Anchors::of(OpId op) const
{
    return m_finder->of(op);
}

Result<Found<ValueId>> Anchors::findValue(const Anchor& anchor) const
{
    return m_finder->findValue(anchor);
}

Result<Found<OpId>> Anchors::findOp(const Anchor& anchor) const
{
    return m_finder->findOp(anchor);
}

} // namespace shears
