#include "core/analysis/structure/sequence.h"

#include <algorithm>
#include <numeric>

namespace shears::structure {

bool Sequence::isJoin(Position position) const
{
    const std::span<const Operand> read = operandsOf(position);
    return std::ranges::any_of(read, [&](const Operand& operand) { return operand.value != read.front().value; });
}

bool Sequence::hasJoin(Span span) const
{
    for (Position position = span.begin; position < span.end; ++position) {
        if (isJoin(position)) {
            return true;
        }
    }
    return false;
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

} // namespace shears::structure
