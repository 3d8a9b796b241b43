#include "core/program/program.h"

#include "core/program/format.h"

#include <algorithm>

namespace shears {

std::string_view Program::keep(std::string text)
{
    auto kept = std::make_shared<const std::string>(std::move(text));
    buffers.push_back(kept);
    return *kept;
}

OpId Program::addOp(BlockId block, Op op)
{
    op.block = block;
    op.position = static_cast<std::uint32_t>(blocks[block].ops.size());
    const OpId id = ops.add(std::move(op));
    blocks[block].ops.push_back(id);
    return id;
}

VariableId Program::addVariable(Variable variable)
{
    if (!variable.storage) {
        variable.storage = VariableId(variables.size());
    }
    return variables.add(std::move(variable));
}

std::vector<Attribute> Program::attributes(OpId id) const
{
    const Op& op = ops[id];
    std::vector<Attribute> all = op.source.empty() ? std::vector<Attribute>() : format->decodeAttributes(op);
    for (const Attribute& change : op.changes) {
        const auto old = std::ranges::find(all, change.name, &Attribute::name);
        if (old == all.end()) {
            all.push_back(change);
        } else {
            *old = change;
        }
    }
    return all;
}

OpId Program::enclosingOp(OpId op, BlockId block) const
{
    while (op && ops[op].block != block) {
        op = blocks[ops[op].block].owner;
    }
    return op;
}

OpId Program::yieldOf(BlockId block) const
{
    const std::vector<OpId>& inside = blocks[block].ops;
    return !inside.empty() && ops[inside.back()].kind == OpKind::Yield ? inside.back() : OpId();
}

bool isCounted(const Op& op)
{
    return op.kind != OpKind::Feed && op.kind != OpKind::Fetch && op.kind != OpKind::Parameter && !op.isImplied;
}

std::span<const OpId> listedOps(const Program& program, BlockId block)
{
    const std::vector<OpId>& ops = program.blocks[block].ops;
    return {ops.begin(), std::ranges::partition_point(ops, [&](OpId op) { return !program.ops[op].isImplied; })};
}

std::size_t countedOps(const Program& program)
{
    return static_cast<std::size_t>(std::count_if(program.ops.begin(), program.ops.end(), isCounted));
}

bool isTrainingProgram(const Program& program)
{
    return std::any_of(program.ops.begin(), program.ops.end(), [](const Op& op) { return op.isTraining; });
}

} // namespace shears
