#include "core/jobs/check/verdict.h"

#include "core/base/collect.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace shears::engines {
namespace {

std::string findingOf(const Verdict& verdict)
{
    const std::string saved = verdict.isCut ? say("The saved cut") : say("The saved model");
    const std::string target = quote(verdict.target);
    if (verdict.outcome == Verdict::Outcome::Undecided) {
        return say("There is no verdict: {} is empty or holds no finite number, so that agreeing proves nothing. Try "
                   "inputs that are more like real ones.",
                   target);
    }
    if (!verdict.failure.empty()) {
        return say("{} does not run where the original does. {}", saved, verdict.failure);
    }
    if (verdict.outcome == Verdict::Outcome::Differs) {
        return std::isinf(verdict.largestDifference) ? say("{} gives {} another shape, or other NaNs.", saved, target)
                                                     : say("{} differs from the original in {}, by up to {:.3g}.",
                                                           saved, target, verdict.largestDifference);
    }
    if (verdict.isAmplified) {
        return say("{} passes, since every op gives the original's result from the same operands.", saved) +
               (std::isinf(verdict.largestDifference)
                    ? say(" Rounding adds or drops a few boxes in {}.", target)
                    : say(" Later ops amplify rounding in {}; the largest difference is {:.3g}.", target,
                          verdict.largestDifference));
    }
    return verdict.largestDifference == 0
               ? say("{} computes exactly the original's values.", saved)
               : say("{} computes the original's values; the largest difference is {:.3g}, in {}.", saved,
                     verdict.largestDifference, target);
}

std::string remarksOn(const Verdict& verdict)
{
    std::string remarks;
    if (!verdict.forcedOp.empty()) {
        remarks += say(" That is with {} made to run a block that the inputs leave out.", verdict.forcedOp);
    }
    if (!verdict.opAtFault.empty()) {
        remarks += say(" The op at fault is {}.", verdict.opAtFault);
    }
    constexpr double tiny = 1e-5;
    if (verdict.outcome == Verdict::Outcome::Differs && verdict.inputs.empty() && verdict.largestDifference < tiny) {
        remarks += say(" Made-up data leaves it near zero, where rounding cannot be told from a fault. Try inputs that "
                       "are more like real ones.");
    }
    if (verdict.passed() && !verdict.constantTargets.empty()) {
        remarks += say(" No input changed {}.", listed(collect(verdict.constantTargets, quote), 4));
    }
    if (verdict.passed() && !verdict.untested.empty()) {
        remarks += say(" The check could not enter every block of {}.",
                       listed(collect(verdict.untested, &std::pair<OpId, std::string>::second), 4));
    }
    for (const Diagnostic& remark : verdict.remarks) {
        remarks += " " + remark.message();
    }
    return remarks;
}

std::string methodOf(const Verdict& verdict)
{
    const std::string engines =
        listed(collect(verdict.engines, [](const auto& engine) { return translated(engine.second); }));
    const std::string inputs = verdict.inputs.empty() ? say("made-up data") : verdict.inputs;
    return verdict.isEdited ? say(" Both ran on {} in {}, with the edited values.", inputs, engines)
                            : say(" Both ran on {} in {}.", inputs, engines);
}

} // namespace

std::string Verdict::text() const
{
    return findingOf(*this) + remarksOn(*this) + methodOf(*this);
}

double Verdicts::largestDifference() const
{
    return std::ranges::max(parts, {}, &Verdict::largestDifference).largestDifference;
}

std::string Verdicts::text() const
{
    return parts.size() == 1
               ? parts.front().text()
               : say("Head: {} Tail: {}", findingOf(parts.front()) + remarksOn(parts.front()), parts.back().text());
}

} // namespace shears::engines
