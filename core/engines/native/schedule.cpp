#include "core/engines/native/schedule.h"

#include "core/engines/native/fusion.h"
#include "core/program/names.h"

namespace shears::engines {
namespace {

void prepare(const Program& program, const Plan& plan, ScheduledOp& scheduled)
{
    const Op& op = program.ops[scheduled.op];
    if (!op.blocks.empty()) {
        const bool isPlainBranch = op.control == Control::Branch && !scheduled.definition->has(Trait::Unconditional) &&
                                   hasScalarCondition(program, scheduled.op);
        require(op.control == Control::Loop || isPlainBranch, "Shears does not run blocks of this kind");
    } else if (op.kind == OpKind::Compute) {
        scheduled.kernel = Kernels::all().find(*scheduled.definition);
        require(scheduled.kernel != nullptr || !isRandom(op, *scheduled.definition), "its result is random");
        require(scheduled.kernel != nullptr, "Shears has no kernel for this type of op");
        scheduled.binding.emplace(program, scheduled.op, *scheduled.definition, plan.forInference);
    }
}

/// An owner counts as using whatever its blocks use.
void markExpiries(const Program& program, const Plan& plan, Schedule& schedule)
{
    Table<VariableId, OpId> lastUsers(program.variables.size());
    const auto use = [&](VariableId named, OpId op) {
        const VariableId variable = named ? program.variables[named].storage : named;
        if (variable && !program.variables[variable].isPersistent) {
            const OpId user = program.enclosingOp(op, program.variables[variable].block);
            OpId& last = lastUsers[variable];
            last = user && (!last || program.ops[last].position < program.ops[user].position) ? user : last;
        }
    };
    Table<OpId, ScheduledOp*> byOp(program.ops.size(), nullptr);
    for (std::vector<ScheduledOp>& block : schedule) {
        for (ScheduledOp& scheduled : block) {
            byOp[scheduled.op] = &scheduled;
            if (scheduled.runs) {
                for (const Input& input : program.ops[scheduled.op].inputs) {
                    use(input.variable, scheduled.op);
                }
            }
            for (const Output& output : program.ops[scheduled.op].outputs) {
                use(output.variable, scheduled.op);
            }
        }
    }
    for (const CutEnd& output : plan.outputs) {
        lastUsers[program.storageOf(output.value)] = {};
    }
    for (const VariableId variable : program.variables.ids()) {
        // The owner reads what a yield hands on after the block has ended.
        if (const OpId last = lastUsers[variable];
            last && byOp[last] != nullptr && program.ops[last].kind != OpKind::Yield) {
            byOp[last]->expiring.push_back(variable);
        }
    }
}

std::vector<OpId> keptReadersOf(const DataFlow& flow, const Plan& plan, ValueId value)
{
    std::vector<OpId> readers;
    std::ranges::copy_if(flow.readers(value), std::back_inserter(readers),
                         [&plan](OpId reader) { return plan.keeps(reader); });
    return readers;
}

/// Finds the op that reads the first result, if nothing else could tell that this result was never stored.
OpId soleReaderOf(const Program& program, const DataFlow& flow, const Plan& plan, const ScheduledOp& scheduled)
{
    const Op& op = program.ops[scheduled.op];
    const Output* result = firstResultOf(program, scheduled);
    if (scheduled.touchesEnds || result == nullptr || !result->value) {
        return {};
    }
    const Variable& storage = program.variables[program.storageOf(result->value)];
    const std::vector<OpId> readers = keptReadersOf(flow, plan, result->value);
    const bool isSole = readers.size() == 1 && !storage.isPersistent && storage.block == op.block &&
                        program.ops[readers.front()].block == op.block &&
                        std::ranges::count(program.ops[readers.front()].inputs, result->value, &Input::value) == 1;
    return isSole ? readers.front() : OpId();
}

/// A fused op gives its first result alone.
bool needsFurtherResults(const Program& program, const DataFlow& flow, const Plan& plan, const ScheduledOp& scheduled)
{
    const Output* first = firstResultOf(program, scheduled);
    const auto isNeeded = [&](const Output& output) {
        const bool isFurther = &output != first && output.value && program.values[output.value].writer == scheduled.op;
        return isFurther && (scheduled.touchesEnds || !keptReadersOf(flow, plan, output.value).empty());
    };
    return first == nullptr || std::ranges::any_of(program.ops[scheduled.op].outputs, isNeeded);
}

void markFusions(const Program& program, const DataFlow& flow, const Plan& plan, std::vector<ScheduledOp>& block)
{
    // These results come from a convolution, through ops that it could absorb.
    std::unordered_map<OpId, ScheduledOp*> producers;
    for (ScheduledOp& scheduled : block) {
        const FusionRole role = scheduled.binding ? fusionRoleOf(*scheduled.definition) : FusionRole::None;
        const auto producer = producers.find(scheduled.op);
        if (role == FusionRole::None || needsFurtherResults(program, flow, plan, scheduled) ||
            (role != FusionRole::Convolution && producer == producers.end())) {
            continue;
        }
        if (role != FusionRole::Convolution) {
            // An op that only lists the value, and takes no notice of it, must not get its outline.
            const ValueId value = firstResultOf(program, *producer->second)->value;
            if (std::ranges::count(scheduled.binding->sources, value, &Binding::Source::value) != 1) {
                continue;
            }
            producer->second->fusesWith = scheduled.op;
        }
        if (const OpId reader = soleReaderOf(program, flow, plan, scheduled);
            reader && role != FusionRole::Activation) {
            producers.try_emplace(reader, &scheduled);
        }
    }
}

} // namespace

const Output* firstResultOf(const Program& program, const ScheduledOp& scheduled)
{
    const std::vector<Binding::Destination>& destinations = scheduled.binding->destinations;
    const auto first = std::ranges::find(destinations, 0U, &Binding::Destination::result);
    return first != destinations.end() ? &program.ops[scheduled.op].outputs[first->output] : nullptr;
}

bool hasScalarCondition(const Program& program, OpId branch)
{
    return program.ops[branch].semantics != Semantics::Paddle2 ||
           isSet(program.attributes(branch), "is_scalar_condition");
}

Schedule scheduleOf(const Program& program, const DataFlow& flow, const Plan& plan)
{
    Table<OpId, bool> touchesEnds(program.ops.size(), false);
    for (const std::vector<CutEnd>* ends : {&plan.inputs, &plan.outputs}) {
        for (const CutEnd& end : *ends) {
            if (const OpId writer = program.values[end.value].writer) {
                touchesEnds[writer] = true;
            }
        }
    }
    Schedule schedule(program.blocks.size());
    for (const BlockId block : plan.blockMap) {
        for (const OpId op : program.blocks[block].ops) {
            if (!plan.keeps(op) && !touchesEnds[op]) {
                continue;
            }
            ScheduledOp& scheduled = schedule[block].emplace_back(ScheduledOp{
                .op = op, .runs = plan.keeps(op), .definition = &flow.definition(op), .touchesEnds = touchesEnds[op]});
            if (const Status prepared =
                    scheduled.runs ? unlessRefused([&] { prepare(program, plan, scheduled); }) : Status();
                !prepared) {
                scheduled.failure = failureOf(program, op, prepared.error().message);
            }
        }
        markFusions(program, flow, plan, schedule[block]);
    }
    markExpiries(program, plan, schedule);
    return schedule;
}

std::shared_ptr<const std::string> failureOf(const Program& program, OpId op, std::string_view cause)
{
    return std::make_shared<const std::string>(say("{} cannot run: {}", describe(program, op), cause));
}

} // namespace shears::engines
