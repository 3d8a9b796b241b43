#include "core/analysis/structure/sequence.h"

#include <algorithm>
#include <numeric>

namespace shears::structure {
namespace {

/// A value that waits longer for its next reader passes a block by, and is no part of it.
constexpr std::size_t longestWaitInBlock = 48;

/// Whether a block from one waist to the next is the rest of an inverted bottleneck: it begins with a depthwise
/// convolution, and no activation follows its last layer.
bool lacksExpansion(std::span<const Step> steps)
{
    std::size_t layers = 0;
    bool isActivated = false;
    for (const Step& step : steps) {
        layers += step.category == Category::Layer;
        isActivated = step.category == Category::Activation || (isActivated && step.category != Category::Layer);
    }
    return isDepthwise(steps.front()) && layers > 1 && !isActivated;
}

bool isLoneConvolution(const Sequence& sequence, Span span)
{
    const std::span<const Step> steps = sequence.stepsIn(span);
    return span.size() > 0 && isConvolution(steps.front()) && !isDepthwise(steps.front()) &&
           std::ranges::all_of(steps.subspan(1), &Step::isFinish);
}

} // namespace

bool Sequence::isJoin(Position position) const
{
    const std::span<const Operand> read = operandsOf(position);
    return std::ranges::any_of(read, [&](const Operand& operand) { return operand.value != read.front().value; });
}

bool Sequence::hasJoin(Span span) const
{
    return std::ranges::any_of(span.positions(), [this](Position position) { return isJoin(position); });
}

std::vector<int> Sequence::crossings(Span span, std::size_t longestWait) const
{
    std::vector<int> counts(span.size() + 1, 0);
    for (Position position = span.begin; position < span.end; ++position) {
        for (const Operand& operand : operandsOf(position)) {
            if (span.contains(operand.lastUse) && position - operand.lastUse <= longestWait) {
                ++counts[operand.lastUse + 1 - span.begin];
                --counts[position + 1 - span.begin];
            }
        }
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
}

bool isHeavy(const Step& step)
{
    switch (step.category) {
    case Category::Layer:
    case Category::Sequence:
        return step.readsConstant;
    case Category::Gradient:
    case Category::Optimizer:
        return true;
    default:
        return step.ownsBlocks;
    }
}

bool isConvolution(const Step& step)
{
    return step.category == Category::Layer && step.job.find("conv") != std::string_view::npos;
}

bool isEmbedding(const Step& step)
{
    return step.category == Category::Layer && (step.job == "embedding" || step.job.starts_with("lookup_table"));
}

bool isResize(const Step& step)
{
    return step.job.find("_interp") != std::string_view::npos;
}

bool isDepthwise(const Step& step)
{
    return step.category == Category::Layer && step.job.starts_with("depthwise");
}

std::vector<bool> withinSeparable(const Sequence& sequence, Span span)
{
    std::vector<bool> isWithin(span.size(), false);
    bool isOpen = false;
    bool isInGate = false;
    for (Position position = span.begin; position < span.end; ++position) {
        const Step& step = sequence.steps[position];
        isWithin[position - span.begin] = isOpen;
        if (isDepthwise(step)) {
            isOpen = true;
            isInGate = false;
        } else if (step.category == Category::Pooling) {
            isInGate = true;
        } else if (sequence.isJoin(position)) {
            isInGate = false;
        } else if (step.category == Category::Layer && !isInGate) {
            isOpen = false;
        }
    }
    return isWithin;
}

std::vector<bool> findWaists(const Sequence& sequence, Span span)
{
    const std::vector<int> crossings = sequence.crossings(span, longestWaitInBlock);
    const std::vector<bool> separates = withinSeparable(sequence, span);
    std::vector<bool> isWaist(span.size(), false);
    Span previous{span.begin, span.begin};
    for (Position position = span.begin + 1; position <= span.end; ++position) {
        const std::size_t offset = position - span.begin;
        if (position < span.end) {
            const Step& step = sequence.steps[position];
            isWaist[offset] = crossings[offset] <= 1 && !step.isFinish && (!separates[offset] || isDepthwise(step));
            if (!isWaist[offset]) {
                continue;
            }
        }
        const Span block{previous.end, position};
        if (isLoneConvolution(sequence, previous) && lacksExpansion(sequence.stepsIn(block))) {
            isWaist[block.begin - span.begin] = false;
        }
        previous = block;
    }
    return isWaist;
}

} // namespace shears::structure
