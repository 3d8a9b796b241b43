#include "core/backends/caveats.h"

#include "core/base/text.h"
#include "core/engines/native/schedule.h"

namespace shears::backends {
namespace {

/// Returns an empty text if the executor would run the op.
std::string executorRefusal(const Candidate& candidate)
{
    const Op& op = candidate.op();
    const OpDefinition& definition = candidate.definition();
    if (op.kind != OpKind::Compute) {
        return {};
    }
    if (!op.blocks.empty()) {
        const bool isPlain =
            op.control == Control::Loop || engines::hasScalarCondition(candidate.program, candidate.id);
        return isPlain ? "" : say("Shears does not run a branch that has no scalar condition.");
    }
    const Status checked = unlessRefused([&] {
        const Binding binding(candidate.program, candidate.id, definition, candidate.forInference);
        const bool entersTestMode = candidate.forInference && definition.behaviour == Behaviour::RandomInTraining;
        require(!isRandom(op, definition) || entersTestMode, "its result is random");
        for (const Binding::Source& source : binding.sources) {
            const DType dtype = candidate.program.variables[source.variable].type.dtype;
            require(definition.category != Category::Layer || dtype != DType::Float64 || definition.has(Trait::Embeds),
                    "it reads {}, and layers compute in float32", nameOf(dtype));
        }
    });
    return checked ? "" : say("It cannot run: {}.", checked.error().message);
}

} // namespace

Caveat toolCaveat(const OpTable& tool, const Model& model, const Program& program, const DataFlow& flow)
{
    return [finder = std::make_shared<const Finder>(rulesOf(tool), model, program, flow)](const Candidate& candidate) {
        return foremost(finder->at(candidate.id));
    };
}

Caveat executorCaveat()
{
    return [](const Candidate& candidate) {
        std::string reason = executorRefusal(candidate);
        return reason.empty() ? std::nullopt : std::optional(Finding{Harm::Fails, std::move(reason)});
    };
}

} // namespace shears::backends
