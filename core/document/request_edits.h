#pragma once

#include "core/document/document.h"

// Each change that people make to a cut is a function from one request to the next. A value is pinned if the request
// lists it as a feed or as a target.

namespace shears {

/// Returns the request's feeds or its targets.
template <typename AnyRequest>
auto& picksOf(AnyRequest& request, Purpose purpose)
{
    return purpose == Purpose::Feed ? request.feeds : request.targets;
}

bool isPinned(const Request& request, ValueId value, Purpose purpose);

/// Appends the values that are not pinned yet, in their order.
Request withPinned(const Document& document, Request request, std::span<const ValueId> values, Purpose purpose);
Request withoutPinned(Request request, std::span<const ValueId> values, Purpose purpose);
/// `to` takes the place of the target `from`.
Request withTargetMoved(const Document& document, Request request, ValueId from, ValueId to);
/// Adds a target without losing the model's own outputs, if those are the outputs so far.
Request withExtraOutput(const Document& document, Request request, ValueId value);
Request withReordered(Request request, Purpose purpose, std::size_t from, std::size_t to);

enum class OpCut { Before, After, StartHere, SplitHere };

/// Returns the values that a cut at `op` pins.
std::vector<ValueId> valuesOf(const Document& document, OpCut cut, OpId op);
/// Targets that lie below the op would defeat a cut there, so they give way.
Request withCutAt(const Document& document, Request request, OpCut cut, OpId op);

/// Narrows a cut to its largest front part without the `avoided` ops, as frontBoundary() finds it. Returns nothing if
/// no op would be left.
std::optional<Request> withoutOps(const Document& document, Request request, const Plan& plan,
                                  std::span<const OpId> avoided);

/// Returns the pinned targets that are computed from `value`.
std::vector<ValueId> targetsBelow(const Document& document, const Request& request, ValueId value);

/// Returns what a cut after each op of block 0 that has the type of `op` would target.
std::vector<ValueId> resultsOfType(const Document& document, OpId op);

} // namespace shears
