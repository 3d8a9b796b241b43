#include "core/jobs/compare/watching.h"

#include "core/base/text.h"
#include "core/engines/inputs.h"
#include "core/engines/recording.h"

namespace shears::compare {

Result<Plan> planToWatch(const Document& document)
{
    SHEARS_TRY(engines::engineFor(document));
    return engines::planForEverything(document, isTrainingProgram(document.program()));
}

Result<Inputs> completeInputs(const Document& document, const InputSource& source, Inputs known)
{
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    SHEARS_TRY(source(document, plan->inputs, known));
    return known;
}

Status watchRun(const Document& document, const Plan& plan, const Inputs& inputs, engines::RunOptions options)
{
    std::vector<Tensor> fed;
    for (const CutEnd& input : plan.inputs) {
        const auto given = inputs.find(input.value);
        const auto tensor = given == inputs.end() ? fail("the input {} is not given", quote(input.source))
                                                  : engines::fitted(input, given->second);
        if (!tensor) {
            return tl::unexpected(document.inFile(tensor.error()));
        }
        fed.push_back(*tensor);
    }
    options.onValue = [&document, show = std::move(options.onValue)](ValueId value, const Datum& datum) {
        const bool isArgument = document.program().values[value].origin == Origin::Argument;
        return isArgument || (datum.kind == Datum::Kind::Unset && !datum.failure) || show(value, datum);
    };
    const auto runner = engines::makeRunner(document, plan);
    SHEARS_TRY(runner);
    SHEARS_TRY((*runner)->run(fed, options));
    return {};
}

} // namespace shears::compare
