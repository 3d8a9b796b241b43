#include "core/structure/op_roles.h"

#include <algorithm>

namespace shears::structure {
namespace {

Grouped<OpId, OpId> findReaders(const Program& program, const DataFlow& flow)
{
    Grouped<OpId, OpId>::Pairs pairs;
    pairs.reserve(2 * program.ops.size());
    for (const OpId op : program.ops.ids()) {
        for (const ValueId value : flow.reads(op)) {
            if (const OpId writer = localWriter(program, op, value)) {
                pairs.emplace_back(writer, op);
            }
        }
    }
    return {program.ops.size(), pairs};
}

bool makesConstant(const Op& op, const DataFlow& flow)
{
    const auto isConstant = [&](const Output& output) { return !output.value || flow.isConstant(output.value); };
    return op.blocks.empty() && std::ranges::all_of(op.outputs, isConstant);
}

Role roleOf(const Program& program, const DataFlow& flow, const OpRoles& roles, OpId id)
{
    const Op& op = program.ops[id];
    const std::span<const OpId> readers = roles.readers[id];
    const auto isEnd = [&](OpId reader) {
        return program.ops[reader].kind == OpKind::Fetch || program.ops[reader].kind == OpKind::Yield;
    };
    const auto isWrittenHere = [&](ValueId value) { return static_cast<bool>(localWriter(program, id, value)); };
    const auto isReadyAtOnce = [&](ValueId value) {
        const OpId writer = localWriter(program, id, value);
        return !writer || roles.role[writer] == Role::Constant || roles.role[writer] == Role::Source;
    };

    if (op.kind == OpKind::Feed || op.kind == OpKind::Parameter) {
        return std::ranges::any_of(flow.reads(id), isWrittenHere) ? Role::Pinned : Role::Source;
    }
    if (isEnd(id)) {
        return readers.empty() ? Role::Sink : Role::Pinned;
    }
    if (makesConstant(op, flow) && !std::ranges::all_of(readers, isEnd) &&
        std::ranges::all_of(flow.reads(id), isReadyAtOnce)) {
        return Role::Constant;
    }
    const auto packs = [&](OpId candidate) { return flow.entry(candidate).behaviour == Behaviour::Packs; };
    const bool isList = packs(id) && readers.size() == 1 && !packs(readers[0]) && !isEnd(readers[0]);
    return isList ? Role::List : Role::Step;
}

OpId soleHost(const OpRoles& roles, OpId op)
{
    const auto hostOf = [&](OpId reader) { return roles.isStep(reader) ? reader : roles.host[reader]; };
    const std::span<const OpId> readers = roles.readers[op];
    const OpId first = hostOf(readers.front());
    return std::ranges::all_of(readers, [&](OpId reader) { return hostOf(reader) == first; }) ? first : OpId();
}

} // namespace

OpId localWriter(const Program& program, OpId reader, ValueId value)
{
    const OpId writer = program.values[value].writer;
    const Op& op = program.ops[reader];
    return writer && program.ops[writer].block == op.block && program.ops[writer].position < op.position ? writer
                                                                                                         : OpId();
}

OpRoles findRoles(const Program& program, const DataFlow& flow)
{
    OpRoles roles{
        .role = Table<OpId, Role>(program.ops.size(), Role::Step),
        .host = Table<OpId, OpId>(program.ops.size()),
        .readers = findReaders(program, flow),
    };
    for (const Block& block : program.blocks) {
        for (const OpId op : block.ops) {
            roles.role[op] = roleOf(program, flow, roles, op);
        }
        for (auto op = block.ops.rbegin(); op != block.ops.rend(); ++op) {
            if (roles.role[*op] == Role::Constant || roles.role[*op] == Role::List) {
                roles.host[*op] = soleHost(roles, *op);
            }
        }
    }
    return roles;
}

} // namespace shears::structure
