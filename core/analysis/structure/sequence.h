#pragma once

#include "core/analysis/graph/data_flow.h"

namespace shears::structure {

/// Counts steps. As a boundary, it lies just before the step of that number.
using Position = std::size_t;
inline constexpr Position nowhere = std::numeric_limits<Position>::max();

struct Span {
    Position begin = 0;
    Position end = 0;

    std::size_t size() const { return end - begin; }
    bool contains(Position position) const { return begin <= position && position < end; }
};

/// A read of something other than a weight or a constant.
struct Operand {
    ValueId value;
    /// Which of its writer's results it is.
    std::uint32_t result = 0;
    /// Nowhere for what comes from outside the block, or from a feed.
    Position writer = nowhere;
    /// The last step before this one that wrote or read the value.
    Position lastUse = nowhere;
};

/// An op together with the constants and lists that only it reads.
struct Step {
    OpId op;
    /// Equal for two steps exactly if they are made of the same ops, put together in the same way.
    std::uint32_t label = 0;
    std::uint32_t firstOperand = 0;
    std::uint32_t operandCount = 0;
    std::string_view type;
    /// Its type, or that of the Paddle op that does the same.
    std::string_view job;
    std::string_view scope;
    Category category = Category::Other;
    bool readsConstant = false;
    bool ownsBlocks = false;
    /// May be in no fold at all.
    bool isPinned = false;
    /// Only finishes the work of the step before it, as a bias, a norm or an activation does.
    bool isFinish = false;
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

    /// For each boundary from the span's beginning to its end, how many values the span uses on both sides of it.
    /// A value does not count while it waits more than `longestWait` steps for its next reader.
    std::vector<int> crossings(Span span, std::size_t longestWait = nowhere) const;
};

/// Whether the step does the kind of work that a network is made of, as opposed to preparing or decoding.
bool isHeavy(const Step& step);
bool isConvolution(const Step& step);
bool isEmbedding(const Step& step);
bool isResize(const Step& step);
bool isDepthwise(const Step& step);

} // namespace shears::structure
