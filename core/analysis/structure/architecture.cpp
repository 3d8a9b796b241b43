#include "core/analysis/structure/architecture.h"

#include "core/analysis/structure/part_titles.h"
#include "core/analysis/structure/parts.h"
#include "core/analysis/structure/scopes.h"
#include "core/analysis/structure/titles.h"
#include "core/base/collect.h"
#include "core/base/disjoint_sets.h"
#include "core/base/words.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

namespace shears::structure {
namespace {

/// More branches than this are alike, and are found as a parallel set.
constexpr std::size_t mostBranches = 8;

/// What is known of a step, which moves with it when the steps are sorted.
struct Placed {
    Position position = 0;
    Part part = Part::None;
    /// The first layer of the branch or the head that it belongs to.
    Position branch = 0;
    Scale scale;
    bool isLayer = false;
    bool isAttention = false;
    /// The layers of a later part read it.
    bool isTap = false;
};

/// A branch of classes and one of boxes are one head if they read the same map, and other heads read other maps.
void joinHeadsByMap(const Network& network, std::span<const Part> parts, DisjointSets& branches)
{
    std::map<Position, std::vector<std::uint32_t>> readers;
    for (const Position position : network.positions()) {
        for (const Position writer : network.writers(position)) {
            if (parts[position] == Part::Head && parts[writer] != Part::Head) {
                readers[writer].push_back(static_cast<std::uint32_t>(position));
            }
        }
    }
    for (const auto& [map, heads] : readers) {
        for (const std::uint32_t head : readers.size() > 1 ? heads : std::vector<std::uint32_t>()) {
            branches.join(heads.front(), head);
        }
    }
}

std::vector<Placed> placeSteps(const Program& program, const Sequence& sequence)
{
    const Network network(sequence);
    const std::vector<Scale> scales = findScales(program, network);
    const std::vector<Part> parts = findParts(program, network, scales);
    DisjointSets branches(network.size());
    std::vector<Placed> placed;
    placed.reserve(network.size());
    for (const Position position : network.positions()) {
        placed.push_back(
            {position, parts[position], 0, scales[position], network.isLayer(position), network.isAttention(position)});
        for (const Operand& operand : sequence.operandsOf(position)) {
            if (operand.writer != nowhere && parts[operand.writer] == parts[position]) {
                branches.join(static_cast<std::uint32_t>(position), static_cast<std::uint32_t>(operand.writer));
            }
        }
        for (const Position writer : network.writers(position)) {
            placed[writer].isTap |= parts[writer] != parts[position] && network.hasLayerBelow(position);
        }
    }
    joinHeadsByMap(network, parts, branches);
    const auto branchOf = [&](const Placed& step) { return branches.find(static_cast<std::uint32_t>(step.position)); };
    std::vector<Position> firstLayers(network.size(), nowhere);
    std::map<Part, Position> firstOfParts;
    for (const Placed& step : placed) {
        if (step.isLayer) {
            firstLayers[branchOf(step)] = std::min(firstLayers[branchOf(step)], step.position);
            firstOfParts.try_emplace(step.part, step.position);
        }
    }
    for (Placed& step : placed) {
        if (step.part == Part::Backbone || step.part == Part::Head) {
            step.branch =
                firstLayers[branchOf(step)] == nowhere ? firstOfParts[step.part] : firstLayers[branchOf(step)];
        }
    }
    const auto keyOf = [](const Placed& step) { return std::pair(step.part, step.branch); };
    if (!std::ranges::is_sorted(placed, {}, keyOf)) {
        std::ranges::stable_sort(placed, {}, keyOf);
    }
    return placed;
}

std::string scaleText(const Scale& scale)
{
    return scale.isSquare && !scale.isUpsampled && scale.stride > 1 ? fmt::format("1/{}", scale.stride) : "";
}

std::string joinedNotes(const std::string& a, const std::string& b)
{
    return a.empty() || b.empty() ? a + b : fmt::format("{} · {}", a, b);
}

class Architect {
public:
    Architect(const Sequence& sequence, std::vector<Placed> placed)
        : m_sequence(sequence), m_scopes(sequence), m_placed(std::move(placed))
    {
        for (const Placed& step : m_placed) {
            m_layersBefore.push_back(m_layersBefore.back() + (step.isLayer ? 1 : 0));
        }
    }

    std::vector<Piece> parts() const
    {
        const auto isBoundary = [this](Position at) {
            return m_placed[at].part != m_placed[at - 1].part || m_sequence.steps[at].isPinned ||
                   m_sequence.steps[at - 1].isPinned;
        };
        std::vector<Piece> pieces;
        for (const Span span : splitAt(m_sequence.whole(), isBoundary)) {
            if (!m_sequence.steps[span.begin].isPinned && m_placed[span.begin].part != Part::None) {
                pieces.push_back(partOf(span));
            }
        }
        if (pieces.size() == 1) {
            return std::move(pieces.front().inner);
        }
        return withForward(std::move(pieces));
    }

private:
    std::span<const Placed> placedIn(Span span) const { return std::span(m_placed).subspan(span.begin, span.size()); }
    std::size_t layersIn(Span span) const { return m_layersBefore[span.end] - m_layersBefore[span.begin]; }

    Piece makePart(Span span, std::string title, std::string note = {}) const
    {
        return {.kind = Fold::Kind::Part,
                .part = m_placed[span.begin].part,
                .span = span,
                .title = std::move(title),
                .note = std::move(note),
                .category = mainCategory(m_sequence, span)};
    }

    /// Gives the name of the outermost scope that holds these layers and no others.
    std::string_view ownName(Span span) const
    {
        while (span.size() > 0 && !m_placed[span.begin].isLayer) {
            ++span.begin;
        }
        while (span.size() > 0 && !m_placed[span.end - 1].isLayer) {
            --span.end;
        }
        if (span.size() < 2 && (span.size() == 0 || m_scopes.depthOf(span) < 2)) {
            return {};
        }
        // The framework's own name for one layer, such as Conv2D, says less than what the part does.
        const std::size_t deepest = m_scopes.depthOf(span) - (span.size() == 1 ? 1 : 0);
        Span wider = span;
        for (; wider.begin > 0 && layersIn({wider.begin, span.begin}) == 0; --wider.begin) {
        }
        for (; wider.end < m_placed.size() && layersIn({span.end, wider.end}) == 0; ++wider.end) {
        }
        const auto sharedWith = [this](Span other, Span both) {
            return layersIn(other) > 0 ? m_scopes.depthOf(both) : 0;
        };
        const std::size_t shared = std::max(sharedWith({wider.begin, span.begin}, {wider.begin, span.end}),
                                            sharedWith({span.end, wider.end}, {span.begin, wider.end}));
        return shared < deepest ? m_scopes.nameOf(span, shared) : std::string_view();
    }

    Piece partOf(Span span) const
    {
        const Part part = m_placed[span.begin].part;
        const std::vector<Span> branches =
            splitAt(span, [this](Position at) { return m_placed[at].branch != m_placed[at - 1].branch; });
        const bool isBranched = branches.size() > 1 && branches.size() <= mostBranches &&
                                std::ranges::all_of(branches, [this](Span branch) { return layersIn(branch) > 0; });
        const auto holds = [&](bool Placed::* flag) { return std::ranges::any_of(placedIn(span), flag); };
        const PartContext context{.branches = branches.size() > 1 && holds(&Placed::isLayer) ? branches.size() : 1,
                                  .hasAttention = holds(&Placed::isAttention),
                                  .followsBackbone = has(Part::Backbone) && !has(Part::Neck) && !has(Part::Encoder) &&
                                                     !has(Part::Decoder),
                                  .isPooled = m_placed[span.end - 1].scale.isPooled,
                                  .followsNeck = has(Part::Neck),
                                  .makesOneMap = makesOneMap()};
        Piece piece = makePart(span, titleOfPart(m_sequence, span, part, context), noteOnPart(m_sequence, span, part));
        if (part == Part::Backbone) {
            piece.note = tapsOf(span);
            piece.isTapped = std::ranges::count_if(placedIn(span), &Placed::isTap) > 1;
            piece.inner = isBranched ? std::vector<Piece>() : stagesOf(span);
        }
        for (std::size_t i = 0; isBranched && i < branches.size(); ++i) {
            piece.inner.push_back(part == Part::Head
                                      ? makePart(branches[i], say("head {}", i + 1))
                                      : makePart(branches[i], say("branch {}", i + 1), tapsOf(branches[i])));
        }
        if (const std::string_view name = ownName(span); !name.empty()) {
            piece.note = joinedNotes(std::exchange(piece.title, name), piece.note);
        } else if (std::vector<Piece> modules = modulesOf(span); part == Part::Backbone && !modules.empty()) {
            piece.inner = std::move(modules);
        }
        return piece;
    }

    /// Gives the few outermost scopes that a span consists of, if each has a name of its own.
    std::vector<Piece> modulesOf(Span span) const
    {
        constexpr std::size_t most = 4;
        std::vector<Piece> modules;
        std::set<std::string_view> names;
        const std::size_t depth = m_scopes.depthOf(span);
        for (const Span scope : splitAt(span, [&](Position at) { return !m_scopes.tears(at, depth); })) {
            if (layersIn(scope) == 0) {
                continue;
            }
            const std::string_view name = m_scopes.nameOf(scope, depth);
            if (scope.size() < smallestFold || name.empty() || !names.insert(withoutNumber(name)).second ||
                names.size() > most) {
                return {};
            }
            const Position begin = modules.empty() ? span.begin : modules.back().span.end;
            modules.push_back(makePart({begin, scope.end}, std::string(name)));
        }
        if (modules.size() < 2) {
            return {};
        }
        modules.back().span.end = span.end;
        return modules;
    }

    bool has(Part part) const { return std::ranges::binary_search(m_placed, part, {}, &Placed::part); }

    /// A segmenter has one head, which ends in one layer, and no boxes.
    bool makesOneMap() const
    {
        const auto head = std::ranges::equal_range(m_placed, Part::Head, {}, &Placed::part);
        std::uint32_t layers = 0;
        for (const Placed& step : head) {
            if (step.isLayer && std::exchange(layers, step.scale.layers) >= step.scale.layers) {
                return false;
            }
        }
        const auto findsBoxes = [](const Step& step) { return step.category == Category::Detection; };
        return !head.empty() && head.front().branch == head.back().branch && head.back().scale.isUpsampled &&
               std::ranges::none_of(m_sequence.steps, findsBoxes);
    }

    std::string tapsOf(Span span) const
    {
        std::set<std::int64_t> strides;
        std::vector<std::string> texts;
        for (const Placed& step : placedIn(span)) {
            if (step.isTap && !scaleText(step.scale).empty() && strides.insert(step.scale.stride).second) {
                texts.push_back(scaleText(step.scale));
            }
        }
        return fmt::format("{}", fmt::join(texts, "  "));
    }

    /// A stage is the blocks that work at one size. The stem is what brings the picture down to a half or a quarter.
    std::vector<Piece> stagesOf(Span span) const
    {
        const std::vector<bool> isWaist = findWaists(m_sequence, span);
        std::vector<std::vector<Span>> stages;
        std::int64_t stride = 0;
        for (const Span block : splitAt(span, [&](Position at) { return isWaist[at - span.begin]; })) {
            const std::int64_t own = m_placed[block.end - 1].scale.stride;
            if (stages.empty() || (layersIn(block) > 0 && stride > 0 && own > stride)) {
                stages.emplace_back();
            }
            stride = layersIn(block) > 0 ? std::max(own, stride) : stride;
            stages.back().push_back(block);
        }
        if (stages.size() < 2) {
            return {};
        }
        std::vector<Piece> pieces;
        std::size_t number = 0;
        for (const std::vector<Span>& blocks : stages) {
            const Span stage{blocks.front().begin, blocks.back().end};
            const auto steps = placedIn(stage);
            constexpr std::size_t manyStages = 5;
            const bool isStem = pieces.empty() && (stages.size() >= manyStages ||
                                                   std::ranges::find(steps, true, &Placed::isLayer)->scale.stride > 1);
            const Scale& scale = std::ranges::find(steps | std::views::reverse, true, &Placed::isLayer)->scale;
            pieces.push_back(
                makePart(stage, isStem ? say("stem") : say("stage {}", ++number),
                         joinedNotes(scaleText(isStem ? steps.back().scale : scale), countBlocks(m_sequence, blocks))));
        }
        return pieces;
    }

    std::vector<Piece> withForward(std::vector<Piece> pieces) const
    {
        const auto end = std::ranges::find_if(pieces, [](const Piece& piece) { return piece.part >= Part::Loss; });
        if (end == pieces.begin() || pieces.back().part < Part::Backward) {
            return pieces;
        }
        const Span span{pieces.front().span.begin, std::prev(end)->span.end};
        if (std::ranges::any_of(m_sequence.stepsIn(span), &Step::isPinned)) {
            return pieces;
        }
        Piece forward = makePart(span, say("forward"));
        forward.part = Part::Forward;
        if (end - pieces.begin() > 1) {
            forward.inner.assign(std::make_move_iterator(pieces.begin()), std::make_move_iterator(end));
        }
        pieces.insert(pieces.erase(pieces.begin(), end), std::move(forward));
        return pieces;
    }

    const Sequence& m_sequence;
    Scopes m_scopes;
    std::vector<Placed> m_placed;
    std::vector<std::size_t> m_layersBefore{0};
};

} // namespace

std::vector<Piece> arrangeParts(const Program& program, Sequence& sequence)
{
    std::vector<Placed> placed = placeSteps(program, sequence);
    if (!std::ranges::is_sorted(placed, {}, &Placed::position)) {
        sequence = rearranged(sequence, collect(placed, &Placed::position));
    }
    return placed.empty() ? std::vector<Piece>() : Architect(sequence, std::move(placed)).parts();
}

} // namespace shears::structure
