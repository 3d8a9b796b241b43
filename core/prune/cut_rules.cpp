#include "core/prune/cut_rules.h"

#include "core/base/text.h"

namespace shears {

Status CutRules::walkAsPaddle(const Program&, const Request&, std::span<const Pick>, Plan&) const
{
    return tl::unexpected(Error{say("Paddle's rules are for legacy programs only"), code::noPaddleRules});
}

std::vector<ValueId> CutRules::requiredResults(const Program&, const Plan&, OpId) const
{
    return {};
}

Status CutRules::applyStatedType(const Pick& target, CutEnd& output) const
{
    // The rank matters to a tail, which takes this output as its input.
    if (output.type.shape || target.dtype != DType::Unknown) {
        return notAFeed(target.source);
    }
    output.type.shape = target.shape;
    return {};
}

Result<std::optional<Program>> CutRules::guardAgainstPasses(const Program& /*made*/, const Program& /*opened*/) const
{
    return std::nullopt;
}

Diagnostics CutRules::checkEndTypes(const Plan& plan) const
{
    Diagnostics found;
    for (const CutEnd& input : plan.inputs) {
        if (input.isFeed && input.type.dtype != DType::Unknown && !input.type.shape) {
            found.push_back(diagnostic({code::unknownRank, {}, Severity::Error, input.source},
                                       "The rank of the feed {} is not known, and a runtime cannot load it without.",
                                       quote(input.source)));
        }
    }
    return found;
}

Result<std::unique_ptr<VariableMap>> CutRules::mapVariables(const Program& program, const Plan& plan,
                                                            const Table<BlockId, BlockId>& blocks,
                                                            Program& pruned) const
{
    return std::make_unique<VariableMap>(program, plan, blocks, pruned);
}

Endpoint CutRules::addBlockOutput(Program& program, VariableId variable, std::string_view suggested) const
{
    return {suggested, program.format->addOutput(program, variable)};
}

tl::unexpected<Error> notAFeed(std::string_view variable)
{
    return tl::unexpected(
        Error{say("{} is given a type, but it is not a feed", quote(variable)), code::notAFeed, std::string(variable)});
}

} // namespace shears
