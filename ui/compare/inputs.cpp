#include "ui/compare/inputs.h"

#include "core/analysis/shapes/shapes.h"
#include "core/base/text.h"
#include "ui/state/trial.h"

namespace shears::ui {
namespace {

using namespace compare;

/// Adds what the user chose, or else made-up data, for each input that `known` lacks.
Result<Inputs> completed(Inputs known, const Document& document, InputChoices choices)
{
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    // Made-up inputs such as `im_shape` describe the known ones.
    for (const auto& [input, tensor] : known) {
        choices[input] = {.dims = tensor.dims};
    }
    const auto tensors = Trial::tensorsFor(document, plan->inputs, choices);
    SHEARS_TRY(tensors);
    for (std::size_t i = 0; i < tensors->size(); ++i) {
        known.emplace(plan->inputs[i].value, (*tensors)[i]);
    }
    return known;
}

/// Made-up data gets the sizes that only the second model fixes, so that both can take it.
InputChoices suitingBoth(InputChoices choices, const Program& first, const Program& second,
                         const Comparison& comparison)
{
    for (const auto& [a, b] : comparison.values) {
        if (first.values[a].origin == Origin::Input && second.typeOf(b).shape && !choices.contains(a)) {
            choices[a].dims = engines::likelyDims(refined(first.typeOf(a), dimsOf(*second.typeOf(b).shape)));
        }
    }
    return choices;
}

} // namespace

Result<RunComparison> runBothOn(const InputChoices& choices, const Document& first, const Document& second,
                                const Comparison& comparison, const Progress& progress)
{
    const auto ofFirst = completed({}, first, suitingBoth(choices, first.program(), second.program(), comparison));
    SHEARS_TRY(ofFirst);
    const auto ofSecond = completed(inputsOfSecond(comparison, *ofFirst), second, {});
    SHEARS_TRY(ofSecond);
    return findDivergence(first, *ofFirst, second, *ofSecond, comparison, {.progress = progress});
}

Result<DumpComparison> compareDumpOn(const InputChoices& choices, const Document& document, const Path& dump,
                                     const Progress& progress)
{
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    const auto arrays = readArrays(dump);
    SHEARS_TRY(arrays);
    const Inputs dumped = inputsInDump(*plan, *arrays);
    for (const CutEnd& input : plan->inputs) {
        // No device has computed anything from data that Shears made up.
        const auto choice = choices.find(input.value);
        if (!dumped.contains(input.value) &&
            (choice == choices.end() || choice->second.kind == InputChoice::Kind::MadeUp)) {
            return fail("The dump lacks the input {}. Drop the inputs that it was made from on the window.",
                        quote(input.source));
        }
    }
    return completed(dumped, document, choices).and_then([&](const Inputs& inputs) {
        return compareWithDump(document, inputs, *arrays, usualTolerance, progress);
    });
}

} // namespace shears::ui
