#include "core/document/request_edits.h"

#include "core/base/positions.h"
#include "core/prune/boundaries.h"
#include "core/prune/front_part.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace shears {
namespace {

/// Returns the pinned targets that are written by `ops` or by any op that depends on them.
std::vector<ValueId> targetsFrom(const Document& document, const Request& request, std::span<const OpId> ops)
{
    const Program& program = document.program();
    std::vector<ValueId> below;
    if (request.targets.empty()) {
        return below;
    }
    Table<OpId, bool> isBelow(program.ops.size(), false);
    const auto mark = [&isBelow](OpId op) {
        isBelow[op] = true;
        return true;
    };
    for (const OpId op : ops) {
        if (!isBelow[op] && mark(op)) {
            document.graph().visitAllPendingOps(op, mark).value();
        }
    }
    for (const Pick& target : request.targets) {
        if (const OpId writer = program.values[target.value].writer; writer && isBelow[writer]) {
            below.push_back(target.value);
        }
    }
    return below;
}

} // namespace

bool isPinned(const Request& request, ValueId value, Purpose purpose)
{
    return std::ranges::count(picksOf(request, purpose), value, &Pick::value) > 0;
}

Request withPinned(const Document& document, Request request, std::span<const ValueId> values, Purpose purpose)
{
    std::vector<Pick>& picks = picksOf(request, purpose);
    Positions<ValueId> pinned = positionsBy(picks, &Pick::value);
    for (const ValueId value : values) {
        if (pinned.try_emplace(value, picks.size()).second) {
            picks.push_back({value, document.opened().names().spell(value, purpose)});
        }
    }
    return request;
}

Request withoutPinned(Request request, std::span<const ValueId> values, Purpose purpose)
{
    const std::unordered_set<ValueId> dropped(values.begin(), values.end());
    std::vector<Pick>& picks = picksOf(request, purpose);
    std::unordered_set<OpId> droppedOps;
    for (const Pick& pick : picks) {
        if (dropped.contains(pick.value)) {
            droppedOps.insert(pick.op);
        }
    }
    std::erase_if(request.targetOps, [&droppedOps](OpId op) { return droppedOps.contains(op); });
    std::erase_if(picks, [&dropped](const Pick& pick) { return dropped.contains(pick.value); });
    request.keepOutputs = request.keepOutputs && request.hasTargets();
    return request;
}

Request withTargetMoved(const Document& document, Request request, ValueId from, ValueId to)
{
    const auto position = std::ranges::find(request.targets, from, &Pick::value);
    if (!isPinned(request, to, Purpose::Target)) {
        request.targets.insert(position, {to, document.opened().names().spell(to, Purpose::Target)});
    }
    return withoutPinned(std::move(request), {&from, 1}, Purpose::Target);
}

Request withExtraOutput(const Document& document, Request request, ValueId value)
{
    request.keepOutputs = request.keepOutputs || !request.hasTargets();
    return withPinned(document, std::move(request), {&value, 1}, Purpose::Target);
}

Request withReordered(Request request, Purpose purpose, std::size_t from, std::size_t to)
{
    std::vector<Pick>& picks = picksOf(request, purpose);
    Pick moved = std::move(picks.at(from));
    picks.erase(picks.begin() + static_cast<long>(from));
    picks.insert(picks.begin() + static_cast<long>(std::min(to, picks.size())), std::move(moved));
    return request;
}

std::vector<ValueId> valuesOf(const Document& document, OpCut cut, OpId op)
{
    // The finders stand in the order of OpCut.
    constexpr std::array finders{valuesBefore, valuesAfter, valuesToStartAt, valuesAcross};
    return finders[static_cast<std::size_t>(cut)](document.program(), document.flow(), op);
}

Request withCutAt(const Document& document, Request request, OpCut cut, OpId op)
{
    const std::vector<ValueId> values = valuesOf(document, cut, op);
    if (cut == OpCut::StartHere) {
        return withPinned(document, std::move(request), values, Purpose::Feed);
    }
    const std::vector<ValueId> below = targetsFrom(document, request, {&op, 1});
    request = withoutPinned(std::move(request), below, Purpose::Target);
    request.keepOutputs = false;
    if (cut == OpCut::After && values.empty() && std::ranges::count(request.targetOps, op) == 0) {
        request.targetOps.push_back(op);
    }
    return withPinned(document, std::move(request), values, Purpose::Target);
}

std::optional<Request> withoutOps(const Document& document, Request request, const Plan& plan,
                                  std::span<const OpId> avoided)
{
    if (std::ranges::none_of(avoided, [&plan](OpId op) { return plan.keeps(op); })) {
        // The ops that no output needs may be among the avoided ones, and only a cut drops them.
        request.targets = request.hasTargets() ? request.targets : effectiveTargets(document.program(), request);
        return request;
    }
    const std::vector<ValueId> boundary = frontBoundary(document.program(), document.flow(), plan, avoided);
    if (boundary.empty()) {
        return std::nullopt;
    }
    request.targets.clear();
    request.targetOps.clear();
    request.keepOutputs = false;
    return withPinned(document, std::move(request), boundary, Purpose::Target);
}

std::vector<ValueId> targetsBelow(const Document& document, const Request& request, ValueId value)
{
    return targetsFrom(document, request, document.flow().readers(value));
}

std::vector<ValueId> resultsOfType(const Document& document, OpId op)
{
    const Program& program = document.program();
    std::vector<ValueId> results;
    for (const OpId other : program.blocks[topBlock].ops) {
        const bool isDefinedAlike = &document.flow().definition(other) == &document.flow().definition(op);
        if (isDefinedAlike && program.ops[other].type == program.ops[op].type) {
            std::ranges::copy(valuesAfter(program, document.flow(), other), std::back_inserter(results));
        }
    }
    return results;
}

} // namespace shears
