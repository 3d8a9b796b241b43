#pragma once

#include "core/analysis/graph/data_flow.h"

#include <ranges>

namespace shears::structure {

/// Counts steps. As a boundary, it lies just before the step of that number.
using Position = std::size_t;
inline constexpr Position nowhere = std::numeric_limits<Position>::max();

struct Span {
    Position begin = 0;
    Position end = 0;

    std::size_t size() const { return end - begin; }
    bool contains(Position position) const { return begin <= position && position < end; }
    auto positions() const { return std::views::iota(begin, end); }
};

/// Divides a span at each boundary inside it for which `isBoundary` holds.
template <typename Test>
std::vector<Span> splitAt(Span span, const Test& isBoundary)
{
    std::vector<Span> parts;
    for (Position begin = span.begin, end = begin + 1; end <= span.end; ++end) {
        if (end == span.end || isBoundary(end)) {
            parts.push_back({std::exchange(begin, end), end});
        }
    }
    return parts;
}

/// A read of something other than a weight or a constant.
struct Operand {
    ValueId value;
    /// Which of its writer's results it is.
    std::uint32_t result = 0;
    /// It is `nowhere` for what comes from outside the block, or from a feed.
    Position writer = nowhere;
    /// The last step before this one that wrote or read the value.
    Position lastUse = nowhere;
};

/// An op together with the constants and lists that only it reads.
struct Step {
    OpId op;
    /// It is equal for two steps exactly if they are made of the same ops, put together in the same way.
    std::uint32_t label = 0;
    std::uint32_t firstOperand = 0;
    std::uint32_t operandCount = 0;
    std::string_view type;
    /// Its type, or that of the Paddle op that does the same.
    std::string_view job;
    std::string_view scope;
    /// Of the constants that it reads, this one has the most axes.
    ValueId weight;
    /// The last step that reads it. It is `nowhere` if that is an output of the block, or none.
    Position lastReader = nowhere;
    Category category = Category::Other;
    bool readsConstant = false;
    bool ownsBlocks = false;
    /// One of its blocks has a layer.
    bool holdsLayers = false;
    /// It is such a loop.
    bool repeatsLayers = false;
    bool isRecurrent = false;
    /// It gives the sizes of its operand.
    bool takesSizes = false;
    /// It is a part of the backward pass or of the optimizer.
    bool isTraining = false;
    bool updatesWeights = false;
    /// No fold may hold a pinned step.
    bool isPinned = false;
    /// The step only finishes the work of the step before it, as a bias, a norm or an activation does.
    bool isFinish = false;
    /// It is drawn on the same card as the step before it, at the level of layers.
    bool isInLayer = false;
};

/// The steps of one block, each after all that it reads. Every fold is a span of this one order, which is why closing
/// folds can never make a cycle.
struct Sequence {
    std::vector<Step> steps;
    std::vector<Operand> operands;

    Span whole() const { return {0, steps.size()}; }
    std::span<const Step> stepsIn(Span span) const { return std::span(steps).subspan(span.begin, span.size()); }
    std::span<const Operand> operandsOf(Position position) const
    {
        return std::span(operands).subspan(steps[position].firstOperand, steps[position].operandCount);
    }

    /// Whether the step reads two values or more.
    bool isJoin(Position position) const;
    bool hasJoin(Span span) const;

    /// Counts, for each boundary from the span's beginning to its end, the values that it uses on both sides.
    /// A value does not count while it waits more than `longestWait` steps for its next reader.
    std::vector<int> crossings(Span span, std::size_t longestWait = nowhere) const;
};

/// Whether the step does the kind of work that a network is made of, as opposed to preparing or decoding.
bool isHeavy(const Step& step);
bool isConvolution(const Step& step);
bool isEmbedding(const Step& step);
bool isResize(const Step& step);
bool isDepthwise(const Step& step);
/// Whether it reshapes, transposes or casts, or is a dropout, which then does nothing.
bool movesElements(const Step& step);
bool poolsRegions(const Step& step);
bool suppressesBoxes(const Step& step);
/// Whether it picks elements by their values, as NMS and argmax do.
bool selects(const Step& step);

/// Gives these steps in this order, which must have writers before their readers.
Sequence rearranged(const Sequence& sequence, std::span<const Position> order);

/// Tells, for the boundary before each step of the span, whether it parts a depthwise convolution from the convolution
/// that completes it. A gate between the two does not complete it.
std::vector<bool> withinSeparable(const Sequence& sequence, Span span);

/// Tells, for the boundary before each step of the span, whether one block may end there and the next begin: a single
/// value passes, apart from those that are bound for far away, and nothing is left half done.
std::vector<bool> findWaists(const Sequence& sequence, Span span);

} // namespace shears::structure
