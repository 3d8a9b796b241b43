#include "core/prune/plan.h"

#include "core/base/text.h"
#include "core/program/names.h"
#include "core/program/value_numbering.h"
#include "core/prune/cut_rules.h"
#include "core/prune/steps.h"
#include "core/tensor/tensor.h"

#include <algorithm>
#include <unordered_set>

namespace shears {
namespace {

Status checkPlace(const Program& program, ValueId value)
{
    if (const OpId writer = program.values[value].writer; writer && program.ops[writer].kind == OpKind::Fetch) {
        return fail("{} is the result of {}; pick the value that it fetches", quote(labelOf(program, value)),
                    describe(program, writer));
    }
    const BlockId block = program.values[value].block;
    if (block == topBlock) {
        return {};
    }
    const OpId owner = program.blocks[block].owner;
    return fail("{} exists only inside block {}{}, and a cut takes values of block 0", quote(labelOf(program, value)),
                block.get(), owner ? say(" of {}", describe(program, owner)) : "");
}

/// Whether the format lets what is no tensor be an input or output, and its type is known well enough to declare it.
bool isDeclarableEnd(const Program& program, ValueId value)
{
    return program.format->canBeEnd(program.typeOf(value)) &&
           (program.typeOf(value).kind == TypeKind::Array || program.values[value].origin == Origin::Input ||
            std::ranges::count(program.outputs, value, &Endpoint::value) > 0);
}

Plan emptyPlan(const Program& program, const Request& request)
{
    Plan plan{.rules = request.rules,
              .forInference = request.forInference,
              .fates = Table<OpId, Fate>(program.ops.size(), Fate::Unneeded),
              .isNeeded = Table<ValueId, bool>(program.values.size(), false),
              .isFed = Table<ValueId, bool>(program.values.size(), false)};
    if (!request.forInference) {
        return plan;
    }
    Table<ValueId, bool> isUnwritten(program.values.size(), false);
    for (const OpId id : program.ops.ids()) {
        const Op& op = program.ops[id];
        plan.fates[id] = op.isTraining ? Fate::Training : Fate::Unneeded;
        for (const Output& output : op.outputs) {
            if (output.value && output.write != Write::None && (op.isTraining || output.write == Write::Statistics)) {
                isUnwritten[output.value] = true;
            }
        }
    }
    for (const ValueId id : program.values.ids()) {
        const ValueId previous = program.values[id].previous;
        plan.standIns.add(isUnwritten[id] && previous ? plan.standIns[previous] : id);
    }
    return plan;
}

Status checkFeeds(const Program& program, const Request& request)
{
    if (request.rules == Rules::Paddle) {
        return program.frozen.empty() ? Status() : fail("Paddle's rules know nothing of frozen values");
    }
    for (const Pick& feed : request.feeds) {
        SHEARS_TRY(checkFeed(program, feed.value));
    }
    return {};
}

Status checkRequest(const Program& program, const Request& request, std::span<const Pick> targets, const Plan& plan)
{
    for (const Pick& target : targets) {
        const ValueId value = plan.standIn(target.value);
        if (plan.isFed[value]) {
            continue;
        }
        SHEARS_TRY(checkTarget(program, value));
        if (plan.forInference && isOnlyForTraining(program, value)) {
            return fail("{} is computed only in training, by {}", quote(target.source),
                        describe(program, program.values[value].writer));
        }
    }
    for (const OpId op : request.targetOps) {
        if (plan.fates[op] == Fate::Training) {
            return fail("{} runs only in training", describe(program, op));
        }
        if (!program.enclosingOp(op, topBlock)) {
            return fail("{} lies in a block that no op runs", describe(program, op));
        }
    }
    return {};
}

CutEnd endOf(const Program& program, ValueId value, const std::string& source)
{
    return {value, exportedName(program.variableOf(value)), source, program.typeOf(value)};
}

Status listOutputs(const Program& program, std::span<const Pick> targets, Plan& plan)
{
    // An output of the model keeps its name, even if the value has another or is fetched under several.
    std::multimap<ValueId, std::string_view> fetchNames;
    for (const Endpoint& output : program.outputs) {
        if (!output.name.empty()) {
            fetchNames.emplace(output.value, output.name);
        }
    }
    for (const Pick& target : targets) {
        if (program.values[target.value].block != topBlock) {
            continue;
        }
        CutEnd& output = plan.outputs.emplace_back(endOf(program, plan.standIn(target.value), target.source));
        if (target.dtype != DType::Unknown || target.shape) {
            SHEARS_TRY(program.format->cutRules().applyStatedType(target, output));
        }
        const auto [first, last] = fetchNames.equal_range(target.value);
        const auto typed = std::find_if(first, last, [&](const auto& name) { return name.second == target.source; });
        if (first != last) {
            output.name = (typed == last ? first : typed)->second;
        }
    }
    return {};
}

/// In a program without feed ops, a tensor that is read before it is first written has to be given too.
std::vector<ValueId> unlistedInputs(const Program& program, const Plan& plan)
{
    std::vector<ValueId> inputs;
    if ((!program.inputs.empty() && program.inputs.front().op) || !needsUnsetValue(program, plan)) {
        return inputs;
    }
    for (const OpId id : program.ops.ids()) {
        for (const Input& input : program.ops[id].inputs) {
            ValueId read = plan.keeps(id) && !input.isPassedOn ? input.value : ValueId();
            while (read && program.values[read].origin == Origin::Argument) {
                read = program.values[read].previous;
            }
            if (read && program.values[read].origin == Origin::Unset && program.values[read].block == topBlock &&
                program.typeOf(read).kind == TypeKind::Tensor && !program.variableOf(read).name.empty()) {
                inputs.push_back(read);
            }
        }
    }
    std::ranges::sort(inputs);
    return inputs;
}

void listInputs(const Program& program, const Request& request, Plan& plan)
{
    std::unordered_set<ValueId> listedValues;
    std::unordered_set<std::string_view> fedNames;
    std::unordered_map<ValueId, Type> fedTypes;
    for (const Pick& feed : request.feeds) {
        const ValueId value = plan.standIn(feed.value);
        const bool isNewName = fedNames.insert(program.variableOf(value).name).second;
        if (!listedValues.insert(value).second || (plan.rules == Rules::Paddle && !isNewName)) {
            continue;
        }
        if (!plan.isNeeded[value] || program.values[value].block != topBlock) {
            plan.unusedFeeds.push_back(feed);
            continue;
        }
        CutEnd& input = plan.inputs.emplace_back(endOf(program, value, feed.source));
        input.isFeed = true;
        input.type.dtype = feed.dtype == DType::Unknown ? input.type.dtype : feed.dtype;
        input.type.shape = feed.shape ? feed.shape : input.type.shape;
        fedTypes.emplace(value, input.type);
    }
    for (CutEnd& output : plan.outputs) {
        if (const auto fed = fedTypes.find(output.value); fed != fedTypes.end()) {
            output.type = fed->second;
        }
    }
    auto originals = collect(program.inputs, &Endpoint::value);
    std::ranges::copy(unlistedInputs(program, plan), std::back_inserter(originals));
    for (const ValueId value : originals) {
        const bool isFedByName = plan.rules == Rules::Paddle && fedNames.contains(program.variableOf(value).name);
        if (plan.isNeeded[value] && !isFedByName && listedValues.insert(value).second) {
            plan.inputs.push_back(endOf(program, value, labelOf(program, value)));
        }
    }
}

/// A weight stays if its stored value is needed.
void listWeights(const Program& program, Plan& plan)
{
    for (const ValueId id : program.values.ids()) {
        if (program.values[id].origin == Origin::Weight && plan.computes(id)) {
            plan.weights.push_back(program.values[id].variable);
        }
    }
    std::ranges::sort(plan.weights);
    plan.weights.erase(std::unique(plan.weights.begin(), plan.weights.end()), plan.weights.end());
}

void settleEndOps(const Program& program, Plan& plan)
{
    std::unordered_set<ValueId> outputs;
    for (const CutEnd& output : plan.outputs) {
        outputs.insert(output.value);
    }
    for (const Endpoint& output : program.outputs) {
        if (output.op && outputs.contains(output.value)) {
            plan.fates[output.op] = Fate::Target;
        }
    }
    for (const Endpoint& input : program.inputs) {
        if (input.op && plan.isNeeded[input.value]) {
            plan.fates[input.op] = Fate::Needed;
        }
    }
}

std::size_t countKeptOps(const Program& program, const DataFlow& flow, const Plan& plan)
{
    const auto isKeptAndCounted = [&](OpId op) { return plan.keeps(op) && flow.isCounted(op); };
    std::size_t count = 0;
    for (const OpId op : program.ops.ids()) {
        count += isKeptAndCounted(op) ? 1 : 0;
    }
    // A decided branch gives way to the ops of its arm.
    for (const BlockId block : program.blocks.ids()) {
        const OpId owner = program.blocks[block].owner;
        if (owner && program.ops[owner].takenArm && program.ops[owner].blocks.front() == block) {
            count -= isKeptAndCounted(owner) ? 1 : 0;
        }
    }
    return count;
}

Request withFrozenAsFeeds(const Program& program, Request request)
{
    for (const auto& [value, tensor] : program.frozen) {
        request.feeds.push_back({value, labelOf(program, value), {}, tensor->dtype, shapeOf(tensor->dims)});
    }
    return request;
}

void setFrozenApart(const Program& program, Plan& plan)
{
    const auto isFrozen = [&program](const auto& end) { return program.frozen.contains(end.value); };
    std::ranges::copy_if(plan.inputs, std::back_inserter(plan.frozen), isFrozen);
    std::erase_if(plan.inputs, isFrozen);
    std::erase_if(plan.unusedFeeds, isFrozen);
}

Result<Plan> planByItsRules(const Program& program, const DataFlow& flow, const Request& request)
{
    Plan plan = emptyPlan(program, request);
    const std::vector<Pick> targets = effectiveTargets(program, request);
    for (const Pick& feed : request.feeds) {
        plan.isFed[plan.standIn(feed.value)] = true;
    }
    const CutRules& rules = program.format->cutRules();
    SHEARS_TRY(listOutputs(program, targets, plan));
    if (request.rules == Rules::Paddle) {
        SHEARS_TRY(rules.walkAsPaddle(program, request, targets, plan));
    } else {
        SHEARS_TRY(checkRequest(program, request, targets, plan));
        walkSafely(program, request.targetOps, plan);
    }
    listInputs(program, request, plan);

    listWeights(program, plan);
    rules.assignNames(program, flow, plan);
    settleEndOps(program, plan);
    plan.opCount = countKeptOps(program, flow, plan);
    return plan;
}

} // namespace

Result<Plan> makePlan(const Program& program, const DataFlow& flow, const Request& request)
{
    SHEARS_TRY(checkFeeds(program, request));
    auto plan = program.frozen.empty() ? planByItsRules(program, flow, request)
                                       : planByItsRules(program, flow, withFrozenAsFeeds(program, request));
    if (!plan) {
        return plan;
    }
    setFrozenApart(program, *plan);
    if (request.rules == Rules::Safe) {
        append(plan->warnings, safeWarnings(program, flow, *plan));
    } else {
        Request safeRequest = request;
        safeRequest.rules = Rules::Safe;
        const auto safe =
            checkFeeds(program, safeRequest).and_then([&] { return planByItsRules(program, flow, safeRequest); });
        plan->warnings =
            safe ? differences(program, *plan, *safe)
                 : std::vector{diagnostic({"paddle-rules-differ"},
                                          "Paddle's rules differ from the safe ones, which refuse this: {}.",
                                          safe.error().message)};
    }
    return plan;
}

Plan withFrozenAsInputs(Plan plan)
{
    std::ranges::move(std::exchange(plan.frozen, {}), std::back_inserter(plan.inputs));
    return plan;
}

std::vector<Pick> effectiveTargets(const Program& program, const Request& request)
{
    if (request.hasTargets() && !request.keepOutputs) {
        return request.targets;
    }
    std::vector<Pick> targets;
    const bool hasFetchOps = !program.outputs.empty() && program.outputs.front().op;
    if (request.forInference && !hasFetchOps) {
        for (const ValueId value : unreadResults(program, true)) {
            if (!program.variableOf(value).isWeight) {
                targets.push_back({value, labelOf(program, value)});
            }
        }
    } else {
        for (const Endpoint& output : program.outputs) {
            if (!request.forInference || !isOnlyForTraining(program, output.value)) {
                targets.push_back(
                    {output.value, output.name.empty() ? labelOf(program, output.value) : std::string(output.name)});
            }
        }
    }
    std::unordered_set<ValueId> own;
    for (const Pick& target : targets) {
        own.insert(target.value);
    }
    std::ranges::copy_if(request.targets, std::back_inserter(targets),
                         [&](const Pick& pick) { return !own.contains(pick.value); });
    return targets;
}

bool isOnlyForTraining(const Program& program, ValueId value)
{
    const OpId writer = program.values[value].writer;
    const auto isDropped = [value](const Output& output) { return output.isForTraining && output.value == value; };
    return writer && (program.ops[writer].isTraining || (program.ops[writer].isTest == false &&
                                                         std::ranges::any_of(program.ops[writer].outputs, isDropped)));
}

Status checkFeed(const Program& program, ValueId value)
{
    SHEARS_TRY(checkPlace(program, value));
    if (program.frozen.contains(value)) {
        return fail("{} is frozen, so it cannot be fed", quote(labelOf(program, value)));
    }
    if (const Type& type = program.typeOf(value); type.kind != TypeKind::Tensor && !isDeclarableEnd(program, value)) {
        return fail("{} is not a tensor ({}), and only tensors can be fed", quote(labelOf(program, value)),
                    briefText(type));
    }
    return {};
}

Status checkTarget(const Program& program, ValueId value)
{
    SHEARS_TRY(checkPlace(program, value));
    const Type& type = program.typeOf(value);
    if ((type.kind == TypeKind::List || type.kind == TypeKind::Opaque) && !isDeclarableEnd(program, value)) {
        return fail("{} is not a tensor ({}), so it cannot be an output", quote(labelOf(program, value)),
                    briefText(type));
    }
    const OpId writer = program.values[value].writer;
    const bool isLeftOut =
        writer && program.ops[writer].isBypassed && program.ops[writer].outputs.front().value != value;
    if (isLeftOut || (program.values[value].origin == Origin::Unset && type.kind == TypeKind::Tensor)) {
        return fail("{} is never given a value, so it cannot be an output", quote(labelOf(program, value)));
    }
    return {};
}

Status checkInputTypes(const Plan& plan)
{
    for (const CutEnd& input : plan.inputs) {
        if (input.isFeed && input.type.dtype == DType::Unknown && input.type.kind != TypeKind::Opaque) {
            return tl::unexpected(Error{say("the file gives no type for the feed {}", quote(input.source)),
                                        code::unknownType, input.source});
        }
    }
    return {};
}

} // namespace shears
