#include "core/engines/native/schedule.h"

#include "core/program/names.h"

namespace shears::engines {
namespace {

void prepare(const Program& program, const Plan& plan, Step& step)
{
    const Op& op = program.ops[step.op];
    if (!op.blocks.empty()) {
        const bool isPlainBranch =
            !program.format->rewritesNames || isSet(program.attributes(step.op), "is_scalar_condition");
        require(op.control == Control::Loop || (op.control == Control::Branch && op.type != "pylayer" && isPlainBranch),
                "Shears does not run blocks of this kind");
    } else if (op.kind == OpKind::Compute) {
        step.kernel = Kernels::all().find(*step.definition);
        require(step.kernel != nullptr || !isRandom(op, *step.definition), "its result is random");
        require(step.kernel != nullptr, "Shears has no kernel for this type of op");
        step.binding.emplace(program, step.op, *step.definition, plan.forInference);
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
    Table<OpId, Step*> steps(program.ops.size(), nullptr);
    for (std::vector<Step>& block : schedule) {
        for (Step& step : block) {
            steps[step.op] = &step;
            for (const Input& input : step.runs ? program.ops[step.op].inputs : std::span<const Input>()) {
                use(input.variable, step.op);
            }
            for (const Output& output : program.ops[step.op].outputs) {
                use(output.variable, step.op);
            }
        }
    }
    for (const CutEnd& output : plan.outputs) {
        lastUsers[program.storageOf(output.value)] = {};
    }
    for (const VariableId variable : program.variables.ids()) {
        // The owner reads what a yield hands on after the block has ended.
        if (const OpId last = lastUsers[variable];
            last && steps[last] != nullptr && program.ops[last].kind != OpKind::Yield) {
            steps[last]->expiring.push_back(variable);
        }
    }
}

} // namespace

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
            Step& step = schedule[block].emplace_back(Step{
                .op = op, .runs = plan.keeps(op), .definition = &flow.definition(op), .touchesEnds = touchesEnds[op]});
            if (const Status prepared = step.runs ? unlessRefused([&] { prepare(program, plan, step); }) : Status();
                !prepared) {
                step.failure = failureOf(program, op, prepared.error().message);
            }
        }
    }
    markExpiries(program, plan, schedule);
    return schedule;
}

std::shared_ptr<const std::string> failureOf(const Program& program, OpId op, std::string_view cause)
{
    return std::make_shared<const std::string>(say("{} cannot run: {}", describe(program, op), cause));
}

} // namespace shears::engines
