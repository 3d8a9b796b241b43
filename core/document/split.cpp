#include "core/document/split.h"

#include "core/base/text.h"
#include "core/prune/front_part.h"
#include "core/prune/naming.h"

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

/// The tail is given the head's outputs and the model's inputs together, so no name may stand for one of each.
void renameNamesakes(const Program& program, Plan& head, const Plan& tail)
{
    std::unordered_set<std::string_view> inputNames;
    for (const CutEnd& input : tail.inputs) {
        if (!input.isFeed) {
            inputNames.insert(program.variableOf(input.value).name);
        }
    }
    NamePool pool(&program.variablesByName);
    for (const Plan* plan : {&std::as_const(head), &tail}) {
        std::ranges::for_each(plan->inputs, [&](const CutEnd& end) { pool.reserve(end.name); });
        std::ranges::for_each(plan->outputs, [&](const CutEnd& end) { pool.reserve(end.name); });
        std::ranges::for_each(plan->renamed, [&](const auto& entry) { pool.reserve(entry.second); });
    }
    for (CutEnd& output : head.outputs) {
        if (inputNames.contains(output.name)) {
            const std::string name = pool.claim(output.name);
            head.warnings.push_back(
                diagnostic({"renamed-end"}, "{} is saved as {}, because the tail takes the model's input of that name.",
                           quote(output.source), quote(name)));
            output.name = name;
            output.isCopied = true;
        }
    }
}

} // namespace

Result<Tail> tailOf(const Document& whole, Plan& head)
{
    const Program& program = whole.program();
    Request request{.forInference = head.forInference};
    std::unordered_set<ValueId> fed;
    for (const CutEnd& output : head.outputs) {
        if (checkFeed(program, output.value) && fed.insert(output.value).second) {
            request.feeds.push_back({output.value, output.source, {}, output.type.dtype, output.type.shape});
        }
    }
    const auto refolded = whole.forRequest(request);
    SHEARS_TRY(refolded);
    const Document& document = **refolded;
    // Document::plan() would apply the order of inputs and outputs that was asked for, which is meant for the head.
    auto plan = makePlan(document.program(), document.flow(), request);
    if (const Status typed = plan.and_then(checkInputTypes); !typed) {
        return tl::unexpected(document.inFile({say("for the tail, {}", typed.error().message)}));
    }
    Tail tail{std::move(*plan), *refolded};
    renameNamesakes(program, head, tail.plan);
    std::unordered_map<ValueId, std::string> names;
    for (const CutEnd& output : head.outputs) {
        names.emplace(output.value, output.name);
    }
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
    if (tail.plan.opCount == 0) {
        tail.warnings.push_back(
            diagnostic({"empty-tail"}, "The head computes all the outputs, so the tail only hands them on."));
    }
    return tail;
}

} // namespace shears
