#include "core/formats/legacy/loading_order.h"

#include "core/formats/legacy/legacy.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace shears::legacy {
namespace {

/// The loader takes the feed ops from last to first. They stay as they are if other ops stand between them.
void orderFeeds(const Program& program, std::vector<OpId>& ops)
{
    const auto isFeed = [&program](OpId op) { return program.ops[op].kind == OpKind::Feed; };
    const auto first = std::ranges::find_if(ops, isFeed);
    const auto end = std::find_if_not(first, ops.end(), isFeed);
    const std::vector<OpId> wanted = collect(program.inputs | std::views::reverse, &Endpoint::op);
    if (std::set(first, end) == std::set(wanted.begin(), wanted.end()) && end - first == std::ssize(wanted)) {
        std::ranges::copy(wanted, first);
    }
}

/// The loader takes an output where it meets its fetch op, or else where it meets the `scale` that the exporter added.
OpId markOf(const Program& program, const Endpoint& output)
{
    const OpId writer = program.values[output.value].writer;
    const bool isExported = writer && program.ops[writer].type == "scale" && program.ops[writer].block == topBlock &&
                            program.variableOf(output.value).name.starts_with(exportedOutputPrefix);
    return isExported ? writer : output.op;
}

/// Tells whether these ops compute the same at the end of the block.
bool mayComeLast(const Program& program, const std::set<OpId>& moved)
{
    std::set<VariableId> read;
    std::set<VariableId> written;
    for (const OpId id : program.blocks[topBlock].ops) {
        const Op& op = program.ops[id];
        const bool isMoved = moved.contains(id);
        for (const Input& input : op.inputs) {
            if (written.contains(input.variable) && (!isMoved || op.kind != OpKind::Fetch)) {
                return false;
            }
            if (isMoved) {
                read.insert(input.variable);
            }
        }
        for (const Output& output : op.outputs) {
            if (output.variable && (read.contains(output.variable) || written.contains(output.variable))) {
                return false;
            }
            if (isMoved && output.variable) {
                written.insert(output.variable);
            }
        }
    }
    return true;
}

void orderFetches(const Program& program, std::vector<OpId>& ops)
{
    std::vector<std::uint32_t> positions;
    std::vector<OpId> tail;
    for (const Endpoint& output : program.outputs) {
        if (!output.op) {
            return;
        }
        const OpId mark = markOf(program, output);
        positions.push_back(program.ops[mark].position);
        if (mark != output.op) {
            tail.push_back(mark);
        }
        tail.push_back(output.op);
    }
    const std::set<OpId> moved(tail.begin(), tail.end());
    const bool isInOrder = std::ranges::adjacent_find(positions, std::greater_equal()) == positions.end();
    if (!isInOrder && mayComeLast(program, moved)) {
        std::erase_if(ops, [&moved](OpId op) { return moved.contains(op); });
        ops.insert(ops.end(), tail.begin(), tail.end());
    }
}

} // namespace

std::vector<OpId> inLoadingOrder(const Program& program)
{
    std::vector<OpId> ops = program.blocks[topBlock].ops;
    orderFeeds(program, ops);
    orderFetches(program, ops);
    return ops;
}

} // namespace shears::legacy
