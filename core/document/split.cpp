#include "core/document/split.h"

#include "core/base/text.h"
#include "core/prune/front_part.h"

#include <algorithm>
#include <unordered_map>

namespace shears {
namespace {

using EndsByName = std::unordered_map<std::string, std::vector<CutEnd*>>;

/// Where a name is written several times, head and tail each choose which write gets it. Swapping two names
/// throughout a plan keeps it right.
void giveName(const Document& document, Plan& plan, EndsByName& ends, const CutEnd& input, const std::string& wanted)
{
    const std::string had = input.name;
    const auto swapped = [&](const std::string& name) { return name == had ? wanted : (name == wanted ? had : name); };
    const Program& program = document.program();
    const VariableId variable = program.values[input.value].variable;
    const std::string own(program.variables[variable].name);
    for (const ValueId value : document.names().valuesOf(variable)) {
        const auto old = plan.renamed.find(value);
        const std::string name = swapped(old == plan.renamed.end() ? own : old->second);
        plan.renamed.erase(value);
        if (name != own) {
            plan.renamed.emplace(value, name);
        }
    }
    std::swap(ends[had], ends[wanted]);
    for (const std::string& name : {had, wanted}) {
        for (CutEnd* end : ends[name]) {
            end->name = name;
        }
    }
}

void findShared(const Document& document, const Plan& head, Tail& tail)
{
    const Program& program = document.program();
    const DataFlow& flow = document.flow();
    Table<OpId, bool> isShared(program.ops.size(), false);
    for (const OpId op : program.ops.ids()) {
        const std::vector<ValueId> results =
            head.keeps(op) && tail.plan.keeps(op) ? resultsOf(program, op) : std::vector<ValueId>();
        isShared[op] = program.ops[op].kind == OpKind::Compute && !results.empty() && !flow.isConstant(results.front());
        tail.sharedOps += isShared[op] ? 1 : 0;
    }
    if (tail.sharedOps == 0) {
        return;
    }
    tail.missing = tensorsLeaving(program, flow, tail.plan, std::move(isShared));
    const auto names = collect(
        tail.missing, [&](ValueId value) { return quote(document.opened().names().spell(value, Purpose::Target)); });
    tail.warnings.push_back(
        diagnostic({"shared-ops"}, "The head and the tail would both run {}.{}", counted(tail.sharedOps, "op"),
                   names.empty() ? "" : say(" Targeting {} too would spare the tail that.", listed(names, 12))));
}

} // namespace

Result<Tail> tailOf(const Document& document, const Plan& head)
{
    const Program& program = document.program();
    Request request{.forInference = head.forInference};
    std::unordered_map<ValueId, std::string> names;
    for (const CutEnd& output : head.outputs) {
        if (checkFeed(program, output.value) && names.emplace(output.value, output.name).second) {
            request.feeds.push_back({output.value, output.source, {}, output.type.dtype, output.type.shape});
        }
    }
    // Document::plan() would apply the order of inputs and outputs that was asked for, which is meant for the head.
    auto plan = makePlan(program, document.flow(), request);
    if (const Status typed = plan.and_then(checkInputTypes); !typed) {
        return tl::unexpected(document.inFile({say("for the tail, {}", typed.error().message)}));
    }
    Tail tail{std::move(*plan)};
    EndsByName ends;
    for (std::vector<CutEnd>* side : {&tail.plan.inputs, &tail.plan.outputs}) {
        for (CutEnd& end : *side) {
            ends[end.name].push_back(&end);
        }
    }
    for (const CutEnd& input : tail.plan.inputs) {
        if (!input.isFeed || input.name == names.at(input.value)) {
            continue;
        }
        // A plan lists its weights in ascending order.
        if (!std::ranges::binary_search(tail.plan.weights, program.values[input.value].variable)) {
            giveName(document, tail.plan, ends, input, names.at(input.value));
        } else {
            tail.warnings.push_back(
                diagnostic({"renamed-end"}, "The tail takes the head's output {} as {}, since a weight has that name.",
                           quote(names.at(input.value)), quote(input.name)));
        }
    }
    findShared(document, head, tail);
    if (countKeptOps(program, tail.plan) == 0) {
        tail.warnings.push_back(
            diagnostic({"empty-tail"}, "The head computes all the outputs, so the tail only hands them on."));
    }
    return tail;
}

} // namespace shears
