#include "core/analysis/structure/titles.h"

#include "core/analysis/structure/scopes.h"
#include "core/analysis/structure/waists.h"
#include "core/base/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace shears::structure {
namespace {

/// More ops than this make a title too long for a card.
constexpr std::size_t mostTypesListed = 4;

/// What tells the well-known blocks apart.
struct Traits {
    std::size_t layers = 0;
    std::size_t convolutions = 0;
    std::size_t depthwise = 0;
    std::size_t embeddings = 0;
    std::size_t attentions = 0;
    /// Sums of two computed values.
    std::size_t shortcuts = 0;
    /// Those of them that have a layer on both paths.
    std::size_t projections = 0;
    /// Products with what was pooled from the other factor.
    std::size_t gates = 0;
    std::size_t otherJoins = 0;
    std::size_t resizes = 0;
    std::size_t activations = 0;
};

Traits traitsOf(const Sequence& sequence, Span span)
{
    Traits traits;
    bool hasPooled = false;
    bool hasScored = false;
    std::vector<bool> followsLayer(span.size(), false);
    const auto comesFromLayer = [&](const Operand& operand) {
        return span.contains(operand.writer) && followsLayer[operand.writer - span.begin];
    };
    for (Position position = span.begin; position < span.end; ++position) {
        const Step& step = sequence.steps[position];
        const std::string_view name = lookUp(step.job).pir;
        const bool isLayer = step.category == Category::Layer;
        followsLayer[position - span.begin] =
            isLayer || std::ranges::any_of(sequence.operandsOf(position), comesFromLayer);
        traits.layers += isLayer && step.readsConstant;
        traits.convolutions += isConvolution(step);
        traits.depthwise += isDepthwise(step);
        traits.embeddings += isEmbedding(step);
        traits.resizes += isResize(step);
        traits.activations += step.category == Category::Activation && name != "softmax";
        traits.attentions += name == "flash_attn" || name == "fused_attention" || name == "multihead_matmul";
        hasPooled = hasPooled || name == "pool2d" || name == "mean" || step.type == "reduce_mean";
        hasScored = hasScored || name == "softmax";
        if (!sequence.isJoin(position)) {
            continue;
        }
        if (isLayer && std::exchange(hasScored, false)) {
            ++traits.attentions;
        } else if (name == "add") {
            ++traits.shortcuts;
            traits.projections += std::ranges::all_of(sequence.operandsOf(position), comesFromLayer);
        } else if (name == "multiply" && std::exchange(hasPooled, false)) {
            ++traits.gates;
        } else if (name != "multiply") {
            ++traits.otherJoins;
        }
    }
    return traits;
}

std::string_view convolutionalName(const Traits& traits)
{
    // A gate brings two small layers of its own.
    const std::size_t layers = traits.layers - std::min(traits.layers, 2 * traits.gates);
    if (traits.resizes > 0) {
        return traits.shortcuts + traits.otherJoins > 0 && layers <= 12 ? phrase("feature fusion") : "";
    }
    if (traits.shortcuts > 1 && 2 * traits.projections > traits.shortcuts && traits.otherJoins == 0 &&
        traits.activations <= 2 + 2 * traits.gates) {
        return phrase("multi-branch convolution");
    }
    if (traits.otherJoins > 0 || traits.gates > 1 || traits.shortcuts > 1 || layers > 5) {
        return {};
    }
    if (traits.shortcuts == 1) {
        const bool isDeep = layers >= 3 + traits.projections;
        if (traits.depthwise > 0) {
            return isDeep && traits.depthwise == 1 ? phrase("inverted residual block")
                                                   : phrase("separable residual block");
        }
        return isDeep ? phrase("residual bottleneck") : phrase("residual block");
    }
    if (traits.depthwise == 1 && (layers == 2 || layers == 3)) {
        if (layers == 2) {
            return traits.gates == 1 ? phrase("gated separable convolution") : phrase("separable convolution");
        }
        return phrase("inverted bottleneck");
    }
    if (traits.gates == 1 && layers <= 1) {
        return layers == 0 ? phrase("squeeze and excitation") : phrase("gated convolution");
    }
    return {};
}

/// Empty if the steps are no well-known block.
std::string_view familiarName(const Traits& traits)
{
    if (traits.embeddings > 0 && traits.embeddings == traits.layers) {
        return phrase("embeddings");
    }
    if ((traits.attentions == 1 || traits.attentions == 2) && traits.layers <= 8 * traits.attentions) {
        return traits.shortcuts >= 2 && traits.activations > 0 ? phrase("transformer layer") : phrase("attention");
    }
    if (traits.convolutions > 0) {
        return convolutionalName(traits);
    }
    if (traits.shortcuts == 1 && traits.otherJoins == 0 && traits.layers > 0 && traits.layers <= 3) {
        return traits.layers >= 2 && traits.activations > 0 ? phrase("feed-forward block") : phrase("residual block");
    }
    return {};
}

/// How much an op of the category says about the steps around it.
std::size_t weightOf(Category category)
{
    switch (category) {
    case Category::Layer:
    case Category::Detection:
    case Category::Sequence:
    case Category::Control:
        return 16;
    case Category::Gradient:
    case Category::Optimizer:
    case Category::Loss:
        return 8;
    case Category::Pooling:
        return 4;
    case Category::Shape:
    case Category::Constant:
    case Category::Quantisation:
        return 1;
    default:
        return 2;
    }
}

std::string listTypes(std::span<const Step> steps)
{
    std::vector<std::string_view> types;
    for (const Step& step : steps) {
        types.push_back(step.type);
    }
    return fmt::format("{}", fmt::join(types, " + "));
}

std::string listMainTypes(std::span<const Step> steps)
{
    constexpr std::size_t shown = 3;
    std::map<std::string_view, std::size_t> weights;
    for (const Step& step : steps) {
        weights[step.type] += weightOf(step.category);
    }
    std::vector<std::string_view> types;
    for (const auto& [type, weight] : weights) {
        types.push_back(type);
    }
    std::ranges::stable_sort(types, std::greater(), [&](std::string_view type) { return weights[type]; });
    const bool hasMore = types.size() > shown;
    types.resize(std::min(types.size(), shown));
    return fmt::format("{}{}", fmt::join(types, ", "), hasMore ? ", …" : "");
}

/// For a span of several well-known blocks: "residual block stack", or the names of both if there are two.
std::string nameBlocks(const Sequence& sequence, Span span)
{
    const std::vector<bool> isWaist = findWaists(sequence, span);
    std::vector<std::string> names;
    std::map<std::string, std::size_t> shares;
    Position begin = span.begin;
    for (Position end = begin + 1; end <= span.end; ++end) {
        if (end == span.end || isWaist[end - span.begin]) {
            const Span block{std::exchange(begin, end), end};
            names.push_back(translated(familiarName(traitsOf(sequence, block))));
            shares[names.back()] += block.size();
        }
    }
    if (names.size() == 2 && shares.size() == 2 && !shares.contains({})) {
        return fmt::format("{}", fmt::join(names, " + "));
    }
    for (const auto& [name, share] : shares) {
        if (!name.empty() && 2 * share > span.size()) {
            return std::ranges::count(names, name) > 1 ? say("{} stack", name) : name;
        }
    }
    return {};
}

} // namespace

std::string describe(const Sequence& sequence, Span span)
{
    const std::span<const Step> steps = sequence.stepsIn(span);
    if (steps.size() <= mostTypesListed) {
        return listTypes(steps);
    }
    std::string name = translated(familiarName(traitsOf(sequence, span)));
    if (name.empty()) {
        name = nameBlocks(sequence, span);
    }
    return name.empty() ? listMainTypes(steps) : name;
}

std::string summarise(const Sequence& sequence, Span span, const std::vector<Piece>& pieces)
{
    struct Share {
        std::size_t steps = 0;
        std::size_t copies = 0;
    };
    std::map<std::string_view, Share> shares;
    for (const Piece& piece : pieces) {
        Share& share = shares[withoutNumber(piece.title)];
        share.steps += piece.span.size();
        share.copies += piece.copies;
    }
    for (const auto& [title, share] : shares) {
        const bool isName = title.find_first_of("+,") == std::string_view::npos;
        const bool isMost = share.copies > 1 && 3 * share.steps >= 2 * span.size();
        if (isName && isMost && familiarName(traitsOf(sequence, span)).empty()) {
            return title.ends_with(say("{} stack", "")) ? std::string(title) : say("{} stack", title);
        }
    }
    return describe(sequence, span);
}

Category mainCategory(const Sequence& sequence, Span span)
{
    std::array<std::size_t, categoryCount> weights{};
    for (const Step& step : sequence.stepsIn(span)) {
        weights[static_cast<std::size_t>(step.category)] += weightOf(step.category);
    }
    return static_cast<Category>(std::ranges::max_element(weights) - weights.begin());
}

} // namespace shears::structure
