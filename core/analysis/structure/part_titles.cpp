#include "core/analysis/structure/part_titles.h"

#include "core/analysis/structure/titles.h"
#include "core/base/text.h"

#include <algorithm>

namespace shears::structure {
namespace {

std::string titleOfEncoder(std::span<const Step> steps, const PartContext& context)
{
    if (context.hasAttention) {
        return context.followsNeck ? say("transformer decoder") : say("transformer");
    }
    if (std::ranges::any_of(steps, &Step::isRecurrent)) {
        return say("recurrent layers");
    }
    return std::ranges::any_of(steps, isConvolution) ? say("encoder") : say("dense layers");
}

bool isDense(const Step& step)
{
    return step.category == Category::Layer && step.readsConstant && !isConvolution(step);
}

std::string titleOfEmbeddings(std::span<const Step> steps)
{
    if (std::ranges::any_of(steps, isEmbedding)) {
        return say("embeddings");
    }
    return std::ranges::any_of(steps, isConvolution) ? say("patch embedding") : say("feature encoder");
}

} // namespace

std::string titleOfPart(const Sequence& sequence, Span span, Part part, const PartContext& context)
{
    const std::span<const Step> steps = sequence.stepsIn(span);
    switch (part) {
    case Part::PreProcessing:
        return mainCategory(sequence, span) == Category::Sequence ? say("sequence pooling") : say("pre-processing");
    case Part::Embeddings:
        return titleOfEmbeddings(steps);
    case Part::Backbone:
        return say("backbone");
    case Part::Neck:
        return context.makesOneMap ? say("decoder") : say("neck");
    case Part::ProposalHead:
        return say("proposal head");
    case Part::Proposals:
        return std::ranges::any_of(steps, poolsRegions) ? say("proposals and RoI pooling") : say("proposals");
    case Part::Encoder:
        return titleOfEncoder(steps, context);
    case Part::Decoder:
        return say("decoding loop");
    case Part::Head:
        if (context.branches > 1) {
            return say("{} heads", context.branches);
        }
        return context.followsBackbone && (context.isPooled || std::ranges::any_of(steps, isDense)) ? say("classifier")
                                                                                                    : say("head");
    case Part::PostProcessing:
        return say("post-processing");
    case Part::Loss:
        return say("loss");
    case Part::Backward:
        return say("backward");
    case Part::Optimizer:
        return say("optimizer");
    case Part::Forward:
    case Part::None:
        break;
    }
    return say("forward");
}

std::string noteOnPart(const Sequence& sequence, Span span, Part part)
{
    const std::span<const Step> steps = sequence.stepsIn(span);
    const auto typeOfFirst = [&steps](const auto& holds) {
        const auto found = std::ranges::find_if(steps, holds);
        return found == steps.end() ? std::string() : std::string(found->type);
    };
    const auto isOf = [](Category category) {
        return [category](const Step& step) { return step.category == category; };
    };
    switch (part) {
    case Part::Embeddings: {
        const auto lookups = static_cast<std::size_t>(std::ranges::count_if(steps, isEmbedding));
        return lookups > 1 ? counted(lookups, "lookup") : "";
    }
    case Part::Neck:
        return std::ranges::any_of(steps, isResize) ? say("feature pyramid") : "";
    case Part::Encoder:
        return typeOfFirst([](const Step& step) { return step.isRecurrent; });
    case Part::PostProcessing:
        return std::ranges::any_of(steps, suppressesBoxes) ? say("box decoding and NMS") : typeOfFirst(selects);
    case Part::Loss:
        return typeOfFirst(isOf(Category::Loss));
    case Part::Optimizer:
        return typeOfFirst(isOf(Category::Optimizer));
    default:
        return {};
    }
}

} // namespace shears::structure
