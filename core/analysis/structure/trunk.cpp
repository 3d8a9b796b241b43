#include "core/analysis/structure/trunk.h"

#include <algorithm>
#include <bit>

// The main path leads to the convolution with the smallest maps. Along it the blocks get wider, say 64, 128, 256 and
// 512 channels, and then a lateral convolution gives 96. The backbone ends with the last block of 512. The values that
// leave it are its taps. A join of values that come from different taps is a fusion, and what leads to one is the neck.

namespace shears::structure {
namespace {

constexpr std::int64_t largestStride = 1 << 20;

bool isTransposed(const Step& step)
{
    return step.job.find("transpose") != std::string_view::npos;
}

bool enlarges(const Step& step)
{
    return isResize(step) || step.job == "pixel_shuffle" || step.type == "DepthToSpace" ||
           (isConvolution(step) && isTransposed(step));
}

void addStrides(const Program& program, const Step& step, Scale& scale)
{
    const std::vector<Attribute> attributes = program.attributes(step.op);
    if (step.type.starts_with("Global") || isSet(attributes, "global_pooling") || isSet(attributes, "adaptive")) {
        scale.isPooled = true;
        return;
    }
    std::vector<std::int64_t> strides;
    if (const Attribute* found = findAttribute(attributes, "strides")) {
        for (const Scalar& item : found->items) {
            const auto* stride = std::get_if<std::int64_t>(&item);
            strides.push_back(std::clamp<std::int64_t>(stride != nullptr ? *stride : 1, 1, largestStride));
        }
    }
    if (!strides.empty()) {
        scale.stride = std::min(scale.stride * std::ranges::max(strides), largestStride);
        scale.isSquare = scale.isSquare && std::ranges::min(strides) == std::ranges::max(strides);
    }
}

std::int64_t channelsOf(const Program& program, const Step& convolution)
{
    const std::optional<Shape>& shape = convolution.weight ? program.typeOf(convolution.weight).shape : std::nullopt;
    return shape && !shape->empty() ? shape->front().size : 0;
}

StepSet only(const Network& network, Position position)
{
    return network.where([position](Position other) { return other == position; });
}

class TrunkFinder {
public:
    TrunkFinder(const Program& program, const Network& network, std::span<const Scale> scales)
        : m_program(program), m_network(network), m_scales(scales)
    {
    }

    Trunk find() const
    {
        const Position deepest = findDeepest();
        if (deepest == nowhere) {
            return {StepSet(m_network.size()), StepSet(m_network.size())};
        }
        const StepSet path = m_network.withAncestors(only(m_network, endOfBlock(deepest)));
        StepSet backbone = withSideBranches(m_network.withAncestors(only(m_network, backboneEnd(path))));
        StepSet fusions = findFusions(backbone);
        if (keepsSeveralScales(backbone)) {
            return {m_network.withAncestors(std::move(fusions)), StepSet(m_network.size())};
        }
        StepSet neck = any(fusions) ? neckAround(fusions) : furtherScales(path, backbone);
        return {std::move(backbone), std::move(neck)};
    }

private:
    bool isPlainConvolution(Position position) const
    {
        return m_network.isLayer(position) && isConvolution(m_network[position]) && !m_scales[position].isUpsampled &&
               !m_scales[position].isPooled;
    }

    bool isStrided(Position position) const
    {
        const std::span<const Position> writers = m_network.writers(position);
        return isConvolution(m_network[position]) && !writers.empty() &&
               m_scales[position].stride > m_scales[writers.front()].stride;
    }

    /// One convolution alone is no trunk. It may cut a picture into patches, say.
    Position findDeepest() const
    {
        Position deepest = nowhere;
        const auto rankOf = [this](Position at) { return std::pair(m_scales[at].stride, m_scales[at].layers); };
        for (const Position position : m_network.positions()) {
            if (isPlainConvolution(position) && m_scales[position].convolutions > 1 &&
                (deepest == nowhere || rankOf(position) > rankOf(deepest))) {
                deepest = position;
            }
        }
        return deepest;
    }

    /// A gate or a shortcut may still follow a block's last convolution.
    Position endOfBlock(Position convolution) const
    {
        StepSet follows = only(m_network, convolution);
        Position end = convolution;
        for (const Position position : m_network.positions() | std::views::drop(convolution + 1)) {
            const Step& step = m_network[position];
            const Scale& scale = m_scales[position];
            follows[position] =
                !scale.isUpsampled && !scale.isPooled && !m_network.isLayer(position) &&
                std::ranges::any_of(m_network.writers(position), [&](Position at) -> bool { return follows[at]; });
            const bool isJoin = (step.job == "add" || step.job == "multiply") && m_network.sequence().isJoin(position);
            if (follows[position] &&
                ((isJoin && m_network.hasLayerBelow(position)) || m_network.closesBlock(position) ||
                 (end + 1 == position && (step.isFinish || step.isInLayer)))) {
                end = position;
            }
        }
        return end;
    }

    /// Finds the first step of the path from which data goes to layers off it.
    Position firstTap(const StepSet& path) const
    {
        Position first = nowhere;
        for (const Position position : m_network.positions()) {
            for (const Position writer : m_network.writers(position)) {
                if (path[writer] && !path[position] && m_network.hasLayerBelow(position) &&
                    m_network.hasLayerAbove(writer)) {
                    first = std::min(first, writer);
                }
            }
        }
        return first;
    }

    Position backboneEnd(const StepSet& path) const
    {
        std::vector<Position> order;
        std::ranges::copy_if(m_network.positions(), std::back_inserter(order), [&](Position at) { return path[at]; });
        const Sequence alone = rearranged(m_network.sequence(), order);
        const std::vector<bool> isWaist = findWaists(alone, alone.whole());
        std::int64_t widest = -1;
        bool isInWidest = false;
        Position end = order.back();
        Position lastInner = order.back();
        for (const Span block : splitAt(alone.whole(), [&](Position boundary) { return isWaist[boundary]; })) {
            Position last = nowhere;
            for (const Position step : block.positions()) {
                last = isPlainConvolution(order[step]) ? order[step] : last;
            }
            // The layer that gives an output may be as wide as it likes.
            if (last == nowhere || (!m_network.feedsLayer(last) && !alone.hasJoin(block) && widest >= 0)) {
                continue;
            }
            const std::int64_t channels = channelsOf(m_program, m_network[last]);
            isInWidest = channels > widest || (isInWidest && channels == widest);
            widest = std::max(widest, channels);
            lastInner = order[block.end - 1];
            end = isInWidest ? lastInner : end;
        }
        const auto isAttention = [&](Position at) { return at > end && m_network.isAttention(at); };
        return firstTap(path) <= end || std::ranges::any_of(order, isAttention) ? end : lastInner;
    }

    /// Adds the convolutions that work on the input without anything from the main path.
    StepSet withSideBranches(const StepSet& main) const
    {
        const StepSet below =
            m_network.withDescendants(m_network.where([&](Position at) { return main[at] && m_network.isLayer(at); }));
        StepSet all = m_network.withAncestors(
            m_network.where([&](Position at) { return main[at] || (!below[at] && isPlainConvolution(at)); }));
        for (const Position position : m_network.positions() | std::views::drop(1)) {
            all[position] = all[position] || (m_network[position].isInLayer && all[position - 1]);
        }
        return all;
    }

    StepSet findFusions(const StepSet& backbone) const
    {
        const StepSet followsBoxes = m_network.withDescendants(
            m_network.where([this](Position at) { return m_network[at].category == Category::Detection; }));
        // Each tap has a bit, and each step has the bits of the taps that it comes from.
        std::vector<std::uint64_t> taps(m_network.size(), 0);
        std::uint64_t nextBit = 1;
        StepSet fusions(m_network.size());
        for (const Position position : m_network.positions()) {
            for (const Position writer :
                 backbone[position] ? std::span<const Position>() : m_network.writers(position)) {
                if (backbone[writer] && taps[writer] == 0 && m_network.hasLayerAbove(writer)) {
                    taps[writer] = std::exchange(nextBit, std::rotl(nextBit, 1));
                }
                if (taps[writer] != 0 && taps[position] != 0 && taps[writer] != taps[position]) {
                    fusions[position] = m_network.hasLayerBelow(position) && !followsBoxes[position];
                }
                taps[position] |= taps[writer];
            }
        }
        return fusions;
    }

    /// HRNet and its like exchange data between scales all the way, and all of that is their backbone.
    bool keepsSeveralScales(const StepSet& backbone) const
    {
        constexpr std::ptrdiff_t manyWaysDown = 6;
        const auto count = [this](const auto& holds) { return std::ranges::count_if(m_network.positions(), holds); };
        const auto own = count([&](Position at) { return backbone[at] && m_network.isLayer(at); });
        return count([this](Position at) { return m_scales[at].isUpsampled && isStrided(at); }) >= manyWaysDown &&
               3 * own < count([this](Position at) { return m_network.isLayer(at); });
    }

    /// The last fusion is followed by as many layers of the neck as the others are, before the heads read from them.
    StepSet neckAround(const StepSet& fusions) const
    {
        StepSet neck = m_network.withAncestors(fusions);
        constexpr int none = -1;
        std::vector<int> sinceFusion(m_network.size(), none);
        // A level that is only added at the end is fused by another kind of op, and has no such layers.
        std::vector<std::string_view> fusedBy(m_network.size());
        StepSet leadsOn(m_network.size());
        for (const Position position : m_network.positions()) {
            for (const Position writer : m_network.writers(position)) {
                fusedBy[position] = sinceFusion[writer] > sinceFusion[position] ? fusedBy[writer] : fusedBy[position];
                sinceFusion[position] = std::max(sinceFusion[position], sinceFusion[writer]);
                leadsOn[writer] = leadsOn[writer] || neck[position];
            }
            sinceFusion[position] += sinceFusion[position] != none && m_network.isLayer(position) ? 1 : 0;
            sinceFusion[position] = fusions[position] ? 0 : sinceFusion[position];
            fusedBy[position] = fusions[position] ? m_network[position].job : fusedBy[position];
        }
        std::map<std::string_view, int> lengths;
        for (const Position position : m_network.positions()) {
            for (const Position writer : m_network.writers(position)) {
                if (leadsOn[writer] && !neck[position] && m_network.hasLayerBelow(position) &&
                    sinceFusion[writer] != none) {
                    int& length = lengths.try_emplace(fusedBy[writer], sinceFusion[writer]).first->second;
                    length = std::min(length, sinceFusion[writer]);
                }
            }
        }
        for (const Position position : m_network.positions()) {
            neck[position] = neck[position] ||
                             (m_network.isLayer(position) && m_network.feedsLayer(position) &&
                              sinceFusion[position] != none && sinceFusion[position] <= lengths[fusedBy[position]]);
        }
        return m_network.withAncestors(std::move(neck));
    }

    /// A single-shot detector adds layers with ever smaller maps to its backbone.
    StepSet furtherScales(const StepSet& path, const StepSet& backbone) const
    {
        return m_network.withAncestors(
            m_network.where([&](Position at) { return path[at] && !backbone[at] && isStrided(at); }));
    }

    const Program& m_program;
    const Network& m_network;
    std::span<const Scale> m_scales;
};

} // namespace

std::vector<Scale> findScales(const Program& program, const Network& network)
{
    std::vector<Scale> scales(network.size());
    for (const Position position : network.positions()) {
        const Step& step = network[position];
        Scale& scale = scales[position];
        scale.isPooled = !network.writers(position).empty();
        for (const Position writer : network.writers(position)) {
            const Scale& before = scales[writer];
            scale = {std::max(scale.stride, before.stride),   scale.isSquare && before.isSquare,
                     scale.isUpsampled || before.isUpsampled, scale.isPooled && before.isPooled,
                     std::max(scale.layers, before.layers),   std::max(scale.convolutions, before.convolutions)};
        }
        scale.layers += network.isLayer(position) ? 1 : 0;
        scale.convolutions += isConvolution(step) ? 1 : 0;
        if (enlarges(step)) {
            scale.isUpsampled = network.hasLayerAbove(position);
            scale.isPooled = false;
        } else if (!step.isTraining && !scale.isPooled && (isConvolution(step) || step.job.starts_with("pool"))) {
            addStrides(program, step, scale);
        }
    }
    return scales;
}

Trunk findTrunk(const Program& program, const Network& network, std::span<const Scale> scales)
{
    return TrunkFinder(program, network, scales).find();
}

} // namespace shears::structure
