#include "core/jobs/check/check.h"

#include "core/base/text.h"
#include "core/engines/inputs.h"
#include "core/engines/native/executor.h"
#include "core/jobs/export/product.h"
#include "core/platform/temporary_folder.h"
#include "core/tensor/rearrange.h"
#include "core/tensor/statistics.h"

#include <cmath>

namespace shears::engines {
namespace {

void compare(const Datum& expected, const Datum& actual, const std::string& target, Verdict& verdict)
{
    Difference worst;
    if (expected.tensors().size() != actual.tensors().size()) {
        worst = {std::numeric_limits<double>::infinity(), false};
    }
    for (std::size_t i = 0; worst.isTolerable && i < expected.tensors().size(); ++i) {
        if (const Tensor& tensor = expected.tensors()[i]; tensor.hasData()) {
            const Difference difference = differenceOf(inUsualOrder(tensor), actual.tensors()[i]);
            worst = {std::max(worst.largest, difference.largest), difference.isTolerable};
            verdict.comparedNumbers = verdict.comparedNumbers || statisticsOf(tensor).finite > 0;
        }
    }
    if (verdict.passed && (!worst.isTolerable || worst.largest > verdict.largestDifference)) {
        verdict.target = target;
    }
    verdict.passed = verdict.passed && worst.isTolerable;
    verdict.largestDifference = std::max(verdict.largestDifference, worst.largest);
}

/// The three parts of a check as one.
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
    const auto files = saveCut(*m_document, *m_cut, folder->path() / "cut", {.progress = third(progress, 1)});
    SHEARS_TRY(files);
    const auto saved = Document::open(files->folder / files->program);
    SHEARS_TRY(saved);
    const auto plan = (*saved)->plan({});
    SHEARS_TRY(plan);
    std::vector<Tensor> fed;
    for (const CutEnd& input : plan->inputs) {
        const auto own = std::ranges::find(m_cut->inputs, input.name, &CutEnd::name);
        if (own == m_cut->inputs.end()) {
            return fail("The saved cut also needs {}, which is not one of its inputs.", quote(input.name));
        }
        const auto tensor = fitted(input, inputs[static_cast<std::size_t>(own - m_cut->inputs.begin())].tensor);
        if (!tensor) {
            return fail("The saved cut cannot take the original's value: {}.", tensor.error().message);
        }
        fed.push_back(*tensor);
    }
    return Executor::create(**saved, *plan).and_then([&](Executor&& executor) {
        return executor.runWhole(fed, {.progress = third(progress, 2)});
    });
}

Result<Verdict> CutCheck::run(std::span<const Tensor> inputs, const Progress& progress) const
{
    const auto original = Executor::create(reference(), m_original).and_then([&](Executor&& executor) {
        return executor.runWhole(inputs, {.keepsOrder = true, .progress = third(progress, 0)});
    });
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
            compare(expected[i], (*actual)[i], m_cut->outputs[i].source, verdict);
        }
        return verdict;
    });
}

} // namespace shears::engines
