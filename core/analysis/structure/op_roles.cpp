#include "core/analysis/structure/op_roles.h"

#include <algorithm>
#include <ranges>

namespace shears::structure {
namespace {

void digest(const Program& program, const DataFlow& flow, OpRoles& roles)
{
    roles.digests.reserve(program.ops.size());
    for (const Op& op : program.ops) {
        roles.digests.add(
            {.block = op.block, .position = op.position, .kind = op.kind, .isConstant = op.blocks.empty()});
    }
    roles.writers.reserve(program.values.size());
    roles.resultNumbers.reserve(program.values.size());
    for (const ValueId value : program.values.ids()) {
        const OpId writer = program.values[value].writer;
        roles.writers.add(writer);
        roles.resultNumbers.add(writer ? roles.digests[writer].resultCount++ : 0);
        if (writer && !flow.isConstant(value)) {
            roles.digests[writer].isConstant = false;
        }
    }
}

Grouped<OpId, OpId> findReaders(const DataFlow& flow, const OpRoles& roles)
{
    Grouped<OpId, OpId>::Pairs pairs;
    pairs.reserve(2 * roles.digests.size());
    for (const OpId op : roles.digests.ids()) {
        for (const ValueId value : flow.reads(op)) {
            if (const OpId writer = roles.localWriter(op, value)) {
                pairs.emplace_back(writer, op);
            }
        }
    }
    return {roles.digests.size(), pairs};
}

Role roleOf(const DataFlow& flow, const OpRoles& roles, OpId id)
{
    const OpDigest& op = roles.digests[id];
    const std::span<const OpId> readers = roles.readers[id];
    const auto isEnd = [&](OpId reader) {
        return roles.digests[reader].kind == OpKind::Fetch || roles.digests[reader].kind == OpKind::Yield;
    };
    const auto isWrittenHere = [&](ValueId value) { return static_cast<bool>(roles.localWriter(id, value)); };
    const auto isReadyAtOnce = [&](ValueId value) {
        const OpId writer = roles.localWriter(id, value);
        return !writer || roles.role[writer] == Role::Constant || roles.role[writer] == Role::Source;
    };

    if (op.kind == OpKind::Feed || op.kind == OpKind::Parameter) {
        return std::ranges::any_of(flow.reads(id), isWrittenHere) ? Role::Pinned : Role::Source;
    }
    if (isEnd(id)) {
        return readers.empty() ? Role::Sink : Role::Pinned;
    }
    if (op.isConstant && !std::ranges::all_of(readers, isEnd) && std::ranges::all_of(flow.reads(id), isReadyAtOnce)) {
        return Role::Constant;
    }
    const auto packs = [&](OpId candidate) { return flow.definition(candidate).behaviour == Behaviour::Packs; };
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

OpRoles findRoles(const Program& program, const DataFlow& flow)
{
    OpRoles roles{
        .role = Table<OpId, Role>(program.ops.size(), Role::Step),
        .host = Table<OpId, OpId>(program.ops.size()),
    };
    digest(program, flow, roles);
    roles.readers = findReaders(flow, roles);
    for (const Block& block : program.blocks) {
        for (const OpId op : block.ops) {
            roles.role[op] = roleOf(flow, roles, op);
        }
        for (const OpId op : block.ops | std::views::reverse) {
            if (roles.role[op] == Role::Constant || roles.role[op] == Role::List) {
                roles.host[op] = soleHost(roles, op);
            }
        }
    }
    return roles;
}

} // namespace shears::structure
