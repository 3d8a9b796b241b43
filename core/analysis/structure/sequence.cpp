#include "core/analysis/structure/sequence.h"

#include "core/analysis/structure/part.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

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
    return step.job.find("embedding") != std::string_view::npos || step.job.starts_with("lookup_table") ||
           (step.job.starts_with("pull_") && step.job.find("sparse") != std::string_view::npos);
}

bool isResize(const Step& step)
{
    return step.job.find("_interp") != std::string_view::npos;
}

bool isDepthwise(const Step& step)
{
    return step.category == Category::Layer && step.job.starts_with("depthwise");
}

bool movesElements(const Step& step)
{
    return (step.category == Category::Shape && !step.takesSizes) || step.job == "dropout" || step.job == "Dropout";
}

bool poolsRegions(const Step& step)
{
    return step.category == Category::Detection &&
           (step.job.find("roi_") != std::string_view::npos || step.job.find("Roi") != std::string_view::npos);
}

bool suppressesBoxes(const Step& step)
{
    return isSuppression(step.job);
}

bool selects(const Step& step)
{
    return isSelection(step.job);
}

Sequence rearranged(const Sequence& sequence, std::span<const Position> order)
{
    std::vector<Position> places(sequence.steps.size(), nowhere);
    Sequence made;
    made.steps.reserve(order.size());
    std::unordered_map<ValueId, Position> lastReads(order.size());
    for (const Position old : order) {
        const Position position = places[old] = made.steps.size();
        Step& step = made.steps.emplace_back(sequence.steps[old]);
        step.firstOperand = static_cast<std::uint32_t>(made.operands.size());
        const bool hasItsNeighbour = position > 0 && order[position - 1] + 1 == old;
        step.isFinish = step.isFinish && hasItsNeighbour;
        step.isInLayer = step.isInLayer && hasItsNeighbour;
        for (Operand operand : sequence.operandsOf(old)) {
            operand.writer = operand.writer == nowhere ? nowhere : places[operand.writer];
            operand.lastUse =
                std::exchange(lastReads.try_emplace(operand.value, operand.writer).first->second, position);
            if (operand.writer != nowhere && made.steps[operand.writer].lastReader != nowhere) {
                made.steps[operand.writer].lastReader = position;
            }
            made.operands.push_back(operand);
        }
    }
    return made;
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
            isWaist[offset] = crossings[offset] <= 1 && !step.isFinish && !step.isInLayer &&
                              (!separates[offset] || isDepthwise(step));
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
