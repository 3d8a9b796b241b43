#include "core/analysis/structure/titles.h"

#include "core/analysis/structure/scopes.h"
#include "core/base/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace shears::structure {
namespace {

/// More ops than this make a title too long for a card.
constexpr std::size_t mostTypesListed = 4;

/// These counts tell the well-known blocks apart.
struct Makeup {
    std::size_t layers = 0;
    std::size_t convolutions = 0;
    std::size_t depthwise = 0;
    std::size_t embeddings = 0;
    std::size_t attentions = 0;
    /// A shortcut is a sum of two computed values.
    std::size_t shortcuts = 0;
    /// A projection is a shortcut that has a layer on both paths.
    std::size_t projections = 0;
    /// A gate is a product with what was pooled from the other factor.
    std::size_t gates = 0;
    std::size_t otherJoins = 0;
    std::size_t resizes = 0;
    std::size_t activations = 0;
};

Makeup makeupOf(const Sequence& sequence, Span span)
{
    Makeup makeup;
    bool hasPooled = false;
    bool hasScored = false;
    std::vector<bool> followsLayer(span.size(), false);
    const auto comesFromLayer = [&](const Operand& operand) {
        return span.contains(operand.writer) && followsLayer[operand.writer - span.begin];
    };
    for (Position position = span.begin; position < span.end; ++position) {
        const Step& step = sequence.steps[position];
        const std::string_view name = step.job;
        const bool isLayer = step.category == Category::Layer;
        followsLayer[position - span.begin] =
            isLayer || std::ranges::any_of(sequence.operandsOf(position), comesFromLayer);
        makeup.layers += isLayer && step.readsConstant;
        makeup.convolutions += isConvolution(step);
        makeup.depthwise += isDepthwise(step);
        makeup.embeddings += isEmbedding(step);
        makeup.resizes += isResize(step);
        makeup.activations += step.category == Category::Activation && name != "softmax";
        makeup.attentions += name == "flash_attn";
        hasPooled = hasPooled || name == "pool2d" || name == "mean";
        hasScored = hasScored || name == "softmax";
        if (!sequence.isJoin(position)) {
            continue;
        }
        if (isLayer && std::exchange(hasScored, false)) {
            ++makeup.attentions;
        } else if (name == "add") {
            ++makeup.shortcuts;
            makeup.projections += std::ranges::all_of(sequence.operandsOf(position), comesFromLayer);
        } else if (name == "multiply" && std::exchange(hasPooled, false)) {
            ++makeup.gates;
        } else if (name != "multiply") {
            ++makeup.otherJoins;
        }
    }
    return makeup;
}

std::string_view convolutionalName(const Makeup& makeup)
{
    // A gate brings two small layers of its own.
    const std::size_t layers = makeup.layers - std::min(makeup.layers, 2 * makeup.gates);
    if (makeup.resizes > 0) {
        return makeup.shortcuts + makeup.otherJoins > 0 && layers <= 12 ? phrase("feature fusion") : "";
    }
    if (makeup.shortcuts > 1 && 2 * makeup.projections > makeup.shortcuts && makeup.otherJoins == 0 &&
        makeup.activations <= 2 + 2 * makeup.gates) {
        return phrase("multi-branch convolution");
    }
    if (makeup.otherJoins > 0 || makeup.gates > 1 || makeup.shortcuts > 1 || layers > 5) {
        return {};
    }
    if (makeup.shortcuts == 1) {
        const bool isDeep = layers >= 3 + makeup.projections;
        if (makeup.depthwise > 0) {
            return isDeep && makeup.depthwise == 1 ? phrase("inverted residual block")
                                                   : phrase("separable residual block");
        }
        return isDeep ? phrase("residual bottleneck") : phrase("residual block");
    }
    if (makeup.depthwise == 1 && (layers == 2 || layers == 3)) {
        if (layers == 2) {
            return makeup.gates == 1 ? phrase("gated separable convolution") : phrase("separable convolution");
        }
        return phrase("inverted bottleneck");
    }
    if (makeup.gates == 1 && layers <= 1) {
        return layers == 0 ? phrase("squeeze and excitation") : phrase("gated convolution");
    }
    return {};
}

/// Returns an empty name if the steps are no well-known block.
std::string_view familiarName(const Makeup& makeup)
{
    if (makeup.embeddings > 0 && makeup.embeddings == makeup.layers) {
        return phrase("embeddings");
    }
    if ((makeup.attentions == 1 || makeup.attentions == 2) && makeup.layers <= 8 * makeup.attentions) {
        return makeup.shortcuts >= 2 && makeup.activations > 0 ? phrase("transformer layer") : phrase("attention");
    }
    if (makeup.convolutions > 0) {
        return convolutionalName(makeup);
    }
    if (makeup.shortcuts == 1 && makeup.otherJoins == 0 && makeup.layers > 0 && makeup.layers <= 3) {
        return makeup.layers >= 2 && makeup.activations > 0 ? phrase("feed-forward block") : phrase("residual block");
    }
    return {};
}

/// Weighs how much an op of the category says about the steps around it.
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

std::string listMainTypes(std::span<const Step> steps)
{
    constexpr std::size_t shown = 3;
    std::map<std::string_view, std::size_t> weights;
    for (const Step& step : steps) {
        weights[step.type] += weightOf(step.category);
    }
    const auto keys = std::views::keys(weights);
    std::vector<std::string_view> types(keys.begin(), keys.end());
    std::ranges::stable_sort(types, std::greater(), [&](std::string_view type) { return weights[type]; });
    return fmt::format("{}{}", fmt::join(types | std::views::take(shown), ", "), types.size() > shown ? ", …" : "");
}

/// Names a span of several well-known blocks as "residual block stack", or after both if there are two.
std::string nameBlocks(const Sequence& sequence, Span span)
{
    const std::vector<bool> isWaist = findWaists(sequence, span);
    std::vector<std::string> names;
    std::map<std::string, std::size_t> shares;
    for (const Span block : splitAt(span, [&](Position boundary) { return isWaist[boundary - span.begin]; })) {
        names.push_back(translated(familiarName(makeupOf(sequence, block))));
        shares[names.back()] += block.size();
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
        return fmt::format("{}", fmt::join(steps | std::views::transform(&Step::type), " + "));
    }
    std::string name = translated(familiarName(makeupOf(sequence, span)));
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
        if (isName && isMost && familiarName(makeupOf(sequence, span)).empty()) {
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
