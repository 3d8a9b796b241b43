#include "core/analysis/structure/titles.h"

#include "core/analysis/structure/scopes.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace shears::structure {
namespace {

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
    if (makeup.embeddings > 0 && makeup.embeddings >= makeup.layers) {
        return makeup.embeddings == 1 ? phrase("embedding") : phrase("embeddings");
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

/// Names what is no well-known block by the kind of work that most of it does.
std::string nameByWork(const Sequence& sequence, Span span)
{
    // These are in the order of the categories.
    constexpr std::array<const char*, categoryCount> names{
        phrase("matrix products"),  phrase("activations"),  phrase("pooling"),
        phrase("normalisation"),    phrase("arithmetic"),   phrase("selection"),
        phrase("reshaping"),        phrase("indexing"),     phrase("box decoding"),
        phrase("sequence pooling"), phrase("quantisation"), phrase("control flow"),
        phrase("constants"),        phrase("loss"),         phrase("gradients"),
        phrase("weight updates"),   phrase("other ops")};
    const std::span<const Step> steps = sequence.stepsIn(span);
    const Makeup makeup = makeupOf(sequence, span);
    if (std::ranges::any_of(steps, &Step::isRecurrent)) {
        return say("recurrent layers");
    }
    if (makeup.convolutions > 0) {
        return makeup.convolutions == 1 ? say("convolution") : say("convolutions");
    }
    if (makeup.layers > 0 && steps.size() > 10 * makeup.layers) {
        return say("arithmetic");
    }
    if (makeup.layers > 0) {
        return makeup.layers == 1 ? say("dense layer") : say("dense layers");
    }
    const bool isOneType =
        std::ranges::all_of(steps, [&](const Step& step) { return step.type == steps.front().type; });
    return isOneType ? std::string(steps.front().type)
                     : translated(names[static_cast<std::size_t>(mainCategory(sequence, span))]);
}

/// Names a span of several well-known blocks as "residual block stack".
std::string nameBlocks(const Sequence& sequence, Span span)
{
    const std::vector<bool> isWaist = findWaists(sequence, span);
    std::vector<std::string> names;
    std::map<std::string, std::size_t> shares;
    for (const Span block : splitAt(span, [&](Position boundary) { return isWaist[boundary - span.begin]; })) {
        names.push_back(translated(familiarName(makeupOf(sequence, block))));
        shares[names.back()] += block.size();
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
    std::string name = translated(familiarName(makeupOf(sequence, span)));
    if (name.empty()) {
        name = nameBlocks(sequence, span);
    }
    return name.empty() ? nameByWork(sequence, span) : name;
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
        const bool isMost = share.copies > 1 && 3 * share.steps >= 2 * span.size();
        if (isMost && familiarName(makeupOf(sequence, span)).empty()) {
            return title.ends_with(say("{} stack", "")) ? std::string(title) : say("{} stack", title);
        }
    }
    return describe(sequence, span);
}

std::string countBlocks(const Sequence& sequence, std::span<const Span> blocks)
{
    std::map<std::string, std::size_t> counts;
    std::size_t total = 0;
    for (const Span block : blocks) {
        if (std::ranges::any_of(sequence.stepsIn(block), isHeavy)) {
            ++counts[describe(sequence, block)];
            ++total;
        }
    }
    if (counts.size() == 1 && !counts.contains(say("convolutions"))) {
        return total == 1 ? counts.begin()->first : fmt::format("{} × {}", total, counts.begin()->first);
    }
    return total == 0 ? ""
                      : counted(static_cast<std::size_t>(std::ranges::count_if(
                                    sequence.stepsIn({blocks.front().begin, blocks.back().end}), isHeavy)),
                                "layer");
}

std::string noteOnRun(const Piece& part)
{
    for (const Piece& piece : part.inner) {
        if (piece.copies > 1 && piece.category == Category::Layer && piece.title != say("convolutions") &&
            2 * piece.span.size() > part.span.size()) {
            return fmt::format("{} × {}", withThousands(piece.copies), piece.title);
        }
    }
    return {};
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
