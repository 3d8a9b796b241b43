#pragma once

#include "core/prune/plan.h"

namespace shears {

/// Other targets that do without an input.
struct Retargeting {
    Request request;
    std::vector<ValueId> added;
    /// The inputs that are no longer needed then.
    std::vector<ValueId> dropped;
};

/// Finds the values just before `input` joins the model's main path, if they are few and most of the cut stays.
std::optional<Retargeting> retargetWithout(const Program& program, const DataFlow& flow, const Request& request,
                                           const Plan& plan, ValueId input);

/// Where side paths lead around the feeds, so that the inputs above them are still needed: the fewest and then the
/// smallest further feeds that close those paths. Empty if there are no such paths, or if an input would stay all the
/// same.
std::vector<ValueId> feedsToComplete(const Program& program, const DataFlow& flow, const Plan& plan);

/// Lists the inputs that a feed was meant to replace, and that the cut needs all the same.
std::vector<ValueId> inputsAboveFeeds(const Program& program, const DataFlow& flow, const Plan& plan);

} // namespace shears
