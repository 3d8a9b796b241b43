#include "core/jobs/check/check.h"

#include "core/base/text.h"
#include "core/engines/engine.h"
#include "core/engines/inputs.h"
#include "core/jobs/export/save.h"
#include "core/platform/temporary_folder.h"
#include "core/tensor/difference.h"
#include "core/tensor/statistics.h"

#include <cmath>
#include <unordered_map>

namespace shears::engines {
namespace {

void addTarget(const Datum& expected, const Datum& actual, const std::string& target, Verdict& verdict)
{
    const Difference difference = differenceOf(expected, actual, Strictness::Types);
    const bool agrees = difference.isWithin(usualTolerance);
    if (verdict.passed && (!agrees || difference.largest > verdict.largestDifference)) {
        verdict.target = target;
    }
    verdict.passed = verdict.passed && agrees;
    verdict.largestDifference = std::max(verdict.largestDifference, difference.largest);
    const auto holdsNumber = [](const Tensor& tensor) { return tensor.hasData() && statisticsOf(tensor).finite > 0; };
    verdict.comparedNumbers = verdict.comparedNumbers || std::ranges::any_of(expected.tensors(), holdsNumber);
}

Result<std::vector<Datum>> runOnce(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                                   const RunOptions& options)
{
    return makeRunner(document, plan).and_then([&](const auto& runner) { return runner->runWhole(inputs, options); });
}

/// Saves the cut into a folder, as a user would, and opens what was saved.
Result<std::shared_ptr<const Document>> savedCopy(const Document& document, const Plan& cut, const Path& folder,
                                                  const Progress& progress)
{
    const auto save = prepareExport(document, cut).and_then([&](const Export& prepared) {
        return Save::plan(prepared, {folder / "cut"});
    });
    SHEARS_TRY(save);
    SHEARS_TRY(save->commit(false, progress));
    return Document::open(save->programs().front());
}

/// Reports one of the three parts of a check as a third of the whole.
Progress third(const Progress& progress, std::uint64_t index)
{
    constexpr std::uint64_t steps = 100;
    return [progress, index](std::uint64_t done, std::uint64_t total) {
        return !progress || progress(index * steps + steps * done / std::max<std::uint64_t>(total, 1), 3 * steps);
    };
}

std::string sentenceOf(const Verdict& verdict)
{
    const auto& [passed, largestDifference, target, comparedNumbers, isEdited] = verdict;
    if (!passed) {
        return std::isinf(largestDifference)
                   ? say("The saved cut gives {} another shape, or other NaNs.", quote(target))
                   : say("The saved cut differs from the original in {}, by up to {:.3g}.", quote(target),
                         largestDifference);
    }
    if (!comparedNumbers) {
        return say("The saved cut agrees with the original, but on these inputs the targets hold no finite number.");
    }
    return largestDifference == 0
               ? say("The saved cut computes exactly the original's values.")
               : say("The saved cut computes the original's values; the largest difference is {:.3g}, in {}.",
                     largestDifference, quote(target));
}

} // namespace

std::string Verdict::sentence() const
{
    return isEdited ? say("{} Both ran with the edited attributes.", sentenceOf(*this)) : sentenceOf(*this);
}

Result<CutCheck> CutCheck::create(const Document& document, const Plan& cut)
{
    SHEARS_TRY(engineFor(document));
    if (cut.outputs.empty()) {
        return fail("The cut has no outputs to compare.");
    }
    Request request{.forInference = cut.forInference};
    for (const std::vector<CutEnd>* ends : {&cut.inputs, &cut.outputs}) {
        for (const CutEnd& end : *ends) {
            // A feed may be a value that the original never computes, and is then an input of both.
            const Origin origin = document.program().values[end.value].origin;
            if (ends == &cut.inputs && (origin == Origin::Input || origin == Origin::Unset)) {
                request.feeds.push_back({end.value, end.source, {}, end.type.dtype, end.type.shape});
            }
            request.targets.push_back({end.value, end.source});
        }
    }
    CutCheck check(document, cut);
    if (Edits edits = document.edits(); std::exchange(edits.foldsShapes, false)) {
        auto unfolded = document.withEdits(edits);
        SHEARS_TRY(unfolded);
        check.m_unfolded = std::move(*unfolded);
    }
    return check.reference().plan(request).map([&](Plan&& original) {
        check.m_original = std::move(original);
        return std::move(check);
    });
}

Result<std::vector<Datum>> CutCheck::runSaved(std::span<const Datum> inputs, const Progress& progress) const
{
    const auto folder = TemporaryFolder::create();
    SHEARS_TRY(folder);
    const auto saved = savedCopy(*m_document, *m_cut, folder->path(), third(progress, 1));
    SHEARS_TRY(saved);
    const auto plan = (*saved)->plan({});
    SHEARS_TRY(plan);
    std::unordered_map<std::string_view, const Tensor*> byName;
    for (std::size_t i = 0; i < m_cut->inputs.size(); ++i) {
        byName.emplace(m_cut->inputs[i].name, &inputs[i].tensor);
    }
    std::vector<Tensor> fed;
    for (const CutEnd& input : plan->inputs) {
        const auto own = byName.find(input.name);
        if (own == byName.end()) {
            return fail("The saved cut also needs {}, which is not one of its inputs.", quote(input.name));
        }
        const auto tensor = fitted(input, *own->second);
        if (!tensor) {
            return fail("The saved cut cannot take the original's value: {}.", tensor.error().message);
        }
        fed.push_back(*tensor);
    }
    return runOnce(**saved, *plan, fed, {.progress = third(progress, 2)});
}

Result<Verdict> CutCheck::run(std::span<const Tensor> inputs, const Progress& progress) const
{
    const auto original =
        runOnce(reference(), m_original, inputs, {.keepsOrder = true, .progress = third(progress, 0)});
    SHEARS_TRY(original);
    const std::span<const Datum> expected = std::span(*original).subspan(m_cut->inputs.size());
    const auto actual = runSaved(*original, progress);
    SHEARS_TRY(actual);
    if (actual->size() != expected.size()) {
        return fail("The saved cut has {} instead of {}.", counted(actual->size(), "output"), expected.size());
    }
    return unlessRefused([&] {
        Verdict verdict{.isEdited = !m_document->edits().attributes.empty()};
        for (std::size_t i = 0; i < expected.size(); ++i) {
            addTarget(expected[i], (*actual)[i], m_cut->outputs[i].source, verdict);
        }
        return verdict;
    });
}

} // namespace shears::engines
