#include "core/analysis/structure/parts.h"

#include "core/analysis/structure/scopes.h"

#include <algorithm>
#include <map>

// Only the layers and a few telling steps are given a part by what they are. Every other step goes with the latest part
// that it reads from, or, if it only prepares data, with the earliest that reads it.

namespace shears::structure {
namespace {

class PartFinder {
public:
    PartFinder(const Program& program, const Network& network, std::span<const Scale> scales)
        : m_network(network),
          m_sequence(network.sequence()),
          m_scales(scales),
          m_trunk(findTrunk(program, network, scales)),
          m_parts(network.size(), Part::None)
    {
    }

    std::vector<Part> find() &&
    {
        markTraining();
        if (any(layers())) {
            markEmbeddings();
            give(layers(m_trunk.backbone), Part::Backbone);
            give(m_network.where([&](Position at) { return m_trunk.neck[at] && !m_trunk.backbone[at] && tells(at); }),
                 Part::Neck);
            markProposals();
            markEncoder();
            markRepeatedEnd();
            give(layers(), Part::Head);
            followScopes();
            markEnd();
        } else if (has(Part::Backward) || has(Part::Optimizer)) {
            give(m_network.where([](Position) { return true; }), Part::Encoder);
        }
        const std::vector<Part> given = m_parts;
        followWriters();
        followReaders(given);
        markPreProcessing();
        return std::move(m_parts);
    }

private:
    bool has(Part part) const { return std::ranges::count(m_parts, part) > 0; }
    bool tells(Position position) const
    {
        return m_network.isLayer(position) || (m_sequence.isJoin(position) && m_network.hasLayerAbove(position));
    }

    StepSet layers() const
    {
        return m_network.where([this](Position at) { return m_network.isLayer(at); });
    }

    StepSet layers(const StepSet& among) const
    {
        return m_network.where([&](Position at) { return m_network.isLayer(at) && among[at]; });
    }

    /// A step keeps the part that it was given first.
    void give(const StepSet& steps, Part part)
    {
        for (const Position position : m_network.positions()) {
            m_parts[position] = steps[position] && m_parts[position] == Part::None ? part : m_parts[position];
        }
    }

    void markTraining()
    {
        for (const Position position : m_network.positions()) {
            if (const Step& step = m_network[position]; step.isTraining) {
                m_parts[position] = step.updatesWeights ? Part::Optimizer : Part::Backward;
            }
        }
    }

    /// These are the tables that ids are looked up in, a convolution that cuts a picture into patches, and the dense
    /// layers that turn points into a picture.
    void markEmbeddings()
    {
        const bool hasBackbone = any(m_trunk.backbone);
        const StepSet feedsAttention =
            m_network.withAncestors(m_network.where([this](Position at) { return m_network.isAttention(at); }));
        const StepSet embeds = m_network.where([&](Position at) {
            const Step& step = m_network[at];
            if (!m_network.isLayer(at) || step.holdsLayers) {
                return false;
            }
            return hasBackbone
                       ? m_trunk.backbone[at] && m_scales[at].convolutions == 0
                       : m_scales[at].layers == 1 && (isEmbedding(step) || (isConvolution(step) && feedsAttention[at]));
        });
        give(embeds, Part::Embeddings);
    }

    void markProposals()
    {
        const StepSet picksBoxes = m_network.where([this](Position at) {
            return m_network[at].category == Category::Detection && m_network.hasLayerAbove(at) &&
                   m_network.hasLayerBelow(at);
        });
        const StepSet followsBoxes = m_network.withDescendants(picksBoxes);
        StepSet features(m_network.size());
        for (const Position position : m_network.positions()) {
            for (const Position writer : m_network.writers(position)) {
                features[writer] = features[writer] || (poolsRegions(m_network[position]) && !followsBoxes[writer]);
            }
        }
        give(layers(m_network.withAncestors(std::move(features))), Part::Neck);
        const StepSet leadsToBoxes = m_network.withAncestors(picksBoxes);
        give(layers(m_network.where([&](Position at) { return leadsToBoxes[at] && !followsBoxes[at]; })),
             Part::ProposalHead);
        give(picksBoxes, Part::Proposals);
    }

    void markEncoder()
    {
        const auto isOpen = [this](Position at) { return m_parts[at] == Part::None && !m_trunk.neck[at]; };
        const StepSet attends = m_network.where(
            [&](Position at) { return isOpen(at) && !m_trunk.backbone[at] && m_network.isAttention(at); });
        const StepSet followsAttention = m_network.withDescendants(attends);
        // A layer of a transformer ends with the shortcut around its dense layers.
        StepSet last = m_network.where([&](Position at) {
            const bool isShortcut = m_network[at].job == "add" && m_sequence.isJoin(at) && followsAttention[at];
            return attends[at] || (isShortcut && (m_network.hasLayerBelow(at) || m_network.closesBlock(at))) ||
                   (isOpen(at) && m_network[at].isRecurrent);
        });
        const StepSet loops = m_network.where([&](Position at) { return isOpen(at) && m_network[at].repeatsLayers; });
        const bool isSequenceModel = any(last) || any(loops);
        give(loops, Part::Decoder);
        const StepSet feedsLoop = m_network.withAncestors(loops);
        if (has(Part::Neck)) {
            give(m_network.where([&](Position at) { return feedsLoop[at] && isConvolution(m_network[at]); }),
                 Part::Neck);
        }
        give(layers(m_network.withAncestors(last)), Part::Encoder);
        give(last, Part::Encoder);
        give(layers(feedsLoop), has(Part::Encoder) ? Part::Encoder : Part::Decoder);
        markFirstNorm(followsAttention);
        if (!isSequenceModel && !any(m_trunk.backbone)) {
            const StepSet isInBlock =
                m_network.withAncestors(m_network.where([this](Position at) { return m_network.closesBlock(at); }));
            give(layers(m_network.where([&](Position at) { return m_network.feedsLayer(at) || isInBlock[at]; })),
                 Part::Encoder);
        }
    }

    /// What a shortcut passes by is the inside of a layer, though no layer's weights come before it.
    void markFirstNorm(const StepSet& followsAttention)
    {
        StepSet isPassedBy(m_network.size());
        for (const Position position : m_network.positions()) {
            for (const Position writer : m_network.writers(position)) {
                isPassedBy[writer] =
                    isPassedBy[writer] || (followsAttention[position] && m_network[position].job == "add" &&
                                           !followsAttention[writer] && m_network.hasLayerAbove(writer));
            }
        }
        give(m_network.where([&](Position at) {
            return m_network.hasLayerBelow(at) && !m_trunk.backbone[at] &&
                   std::ranges::any_of(m_network.writers(at), [&](Position writer) { return isPassedBy[writer]; });
        }),
             Part::Encoder);
    }

    /// Last layers that only repeat the steps before them, down to the activation, are one more copy and no head.
    void markRepeatedEnd()
    {
        constexpr std::size_t longestPeriod = 256;
        const StepSet open =
            m_network.where([this](Position at) { return m_network.isLayer(at) && m_parts[at] == Part::None; });
        const auto first = static_cast<Position>(std::ranges::find(open, true) - open.begin());
        const auto repeats = [this](Position at, std::size_t period) {
            return at < m_network.size() && m_network[at].label == m_network[at - period].label;
        };
        for (std::size_t period = 1; first < open.size() && period <= std::min(longestPeriod, first / 2); ++period) {
            const Part part = m_parts[first - period];
            if ((part != Part::Backbone && part != Part::Encoder) ||
                !std::ranges::all_of(std::views::iota(first - period, first),
                                     [&](Position at) { return repeats(at, period); })) {
                continue;
            }
            Position end = first;
            while (repeats(end, period)) {
                ++end;
            }
            const auto goesOn = [this](Position at) { return at < m_network.size() && m_network[at].isInLayer; };
            // A last layer may also look like the first of several that stand side by side in a copy.
            const bool isChained = std::ranges::count(m_network.writers(end - period), end - period - 1) > 0;
            if (end > first && isChained && !goesOn(end) && !goesOn(end - period) &&
                std::find(open.begin() + static_cast<long>(end), open.end(), true) == open.end()) {
                give(m_network.where([&](Position at) { return first <= at && at < end; }), part);
                return;
            }
        }
    }

    /// Where the source code has a module that is mostly one part, all its layers are that part.
    void followScopes()
    {
        const Scopes scopes(m_sequence);
        std::map<Part, std::size_t> totals;
        for (const Position position : m_network.positions()) {
            totals[m_parts[position]] += m_network.isLayer(position) ? 1 : 0;
        }
        for (std::vector<Span> pending{m_sequence.whole()}; !pending.empty();) {
            const Span span = pending.back();
            pending.pop_back();
            const std::size_t depth = scopes.depthOf(span);
            if (depth > 0 && joinModule(span, totals)) {
                continue;
            }
            for (const Span inner : splitAt(span, [&](Position boundary) { return !scopes.tears(boundary, depth); })) {
                if (inner.size() > 1) {
                    pending.push_back(inner);
                }
            }
        }
    }

    /// Fails if the module has no main part, or if it holds the whole of another.
    bool joinModule(Span span, const std::map<Part, std::size_t>& totals)
    {
        std::map<Part, std::size_t> counts;
        std::size_t count = 0;
        for (const Position position : span.positions()) {
            if (m_network.isLayer(position)) {
                ++counts[m_parts[position]];
                ++count;
            }
        }
        if (counts.size() < 2) {
            return true;
        }
        const auto [main, most] = *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
        const auto isSwallowed = [&, main = main](const auto& entry) {
            return entry.first != main && entry.second == totals.at(entry.first);
        };
        if (3 * most < 2 * count || std::ranges::any_of(counts, isSwallowed)) {
            return false;
        }
        for (const Position position : span.positions()) {
            m_parts[position] =
                m_parts[position] == Part::None || m_network[position].isTraining ? m_parts[position] : main;
        }
        return true;
    }

    /// A few light steps after the last layers belong to those. More are a part of their own.
    void markEnd()
    {
        constexpr std::ptrdiff_t fewestSteps = 6;
        StepSet isInNetwork = layers();
        for (const Position position : m_network.positions() | std::views::drop(1)) {
            isInNetwork[position] =
                isInNetwork[position] || (m_network[position].isInLayer && isInNetwork[position - 1]);
        }
        // Sizes count here, since nothing that a layer waits for may come after it.
        for (const Position position : m_network.positions() | std::views::reverse) {
            for (const Operand& operand : m_sequence.operandsOf(position)) {
                if (isInNetwork[position] && operand.writer != nowhere) {
                    isInNetwork[operand.writer] = true;
                }
            }
        }
        const StepSet end = m_network.where([&](Position at) { return !isInNetwork[at]; });
        const auto count = [&](const auto& holds) {
            return std::ranges::count_if(m_network.positions(),
                                         [&](Position at) { return end[at] && holds(m_network[at]); });
        };
        const auto computes = [](const Step& step) {
            return !movesElements(step) && !step.takesSizes && step.category != Category::Activation &&
                   step.lastReader != nowhere;
        };
        if (count([](const Step& step) { return step.category == Category::Loss; }) > 0 || has(Part::Backward)) {
            give(end, Part::Loss);
        } else if (count([](const Step& step) { return step.category == Category::Detection || selects(step); }) > 0 ||
                   count(computes) >= fewestSteps) {
            // What a recommender computes from its embeddings, beside its layers, is a part of the prediction.
            const bool interacts = !has(Part::Backbone) && count(selects) == 0 && has(Part::Embeddings);
            give(end, interacts ? Part::Head : Part::PostProcessing);
        }
    }

    void followWriters()
    {
        for (const Position position : m_network.positions()) {
            for (const Operand& operand : m_sequence.operandsOf(position)) {
                if (operand.writer != nowhere) {
                    m_parts[position] = std::max(m_parts[position], m_parts[operand.writer]);
                }
            }
        }
    }

    bool onlyPrepares(Position position) const
    {
        const Step& step = m_network[position];
        const bool gathers = step.category == Category::Pooling || step.category == Category::Tensor;
        return !m_network.hasLayerAbove(position) ||
               ((movesElements(step) || gathers) && !step.isInLayer && m_network.writers(position).size() == 1);
    }

    void followReaders(const std::vector<Part>& given)
    {
        const Part last = std::ranges::max(m_parts);
        std::vector<std::optional<Part>> earliest(m_network.size());
        for (const Position position : m_network.positions() | std::views::reverse) {
            const std::optional<Part> reader = earliest[position];
            const bool opensLayer = position + 1 < m_network.size() && m_network[position + 1].isInLayer &&
                                    m_network[position].category == Category::Quantisation;
            if (reader && given[position] == Part::None && (onlyPrepares(position) || opensLayer)) {
                m_parts[position] = *reader;
            } else if (m_parts[position] == Part::None) {
                m_parts[position] = reader.value_or(std::min(last, Part::Head));
            }
            for (const Operand& operand : m_sequence.operandsOf(position)) {
                if (operand.writer != nowhere) {
                    earliest[operand.writer] = std::min(m_parts[position], earliest[operand.writer].value_or(last));
                }
            }
        }
    }

    void markPreProcessing()
    {
        constexpr std::ptrdiff_t fewestSteps = 5;
        const Part first = std::ranges::min(m_parts);
        StepSet prepares(m_network.size());
        for (const Position position : m_network.positions()) {
            const auto isPrepared = [&](const Operand& operand) {
                return operand.writer == nowhere || prepares[operand.writer];
            };
            prepares[position] = m_parts[position] == first && !m_network.isLayer(position) &&
                                 std::ranges::all_of(m_sequence.operandsOf(position), isPrepared);
        }
        const bool looksUp = std::ranges::any_of(m_sequence.steps, isEmbedding);
        if (any(layers()) && !looksUp && std::ranges::count(prepares, true) >= fewestSteps) {
            for (const Position position : m_network.positions()) {
                m_parts[position] = prepares[position] ? Part::PreProcessing : m_parts[position];
            }
        }
    }

    const Network& m_network;
    const Sequence& m_sequence;
    std::span<const Scale> m_scales;
    Trunk m_trunk;
    std::vector<Part> m_parts;
};

} // namespace

std::vector<Part> findParts(const Program& program, const Network& network, std::span<const Scale> scales)
{
    return network.size() == 0 ? std::vector<Part>() : PartFinder(program, network, scales).find();
}

} // namespace shears::structure
