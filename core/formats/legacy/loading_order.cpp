#include "core/formats/legacy/loading_order.h"

#include "core/formats/legacy/draft.h"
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

bool isExportersScale(const Program& program, ValueId value)
{
    const OpId writer = program.values[value].writer;
    return writer && program.ops[writer].type == "scale" && program.ops[writer].block == topBlock &&
           program.variableOf(value).name.starts_with(exportedOutputPrefix);
}

bool changesNothing(const Program& program, OpId scale)
{
    const std::vector<Attribute> attributes = program.attributes(scale);
    const auto has = [&attributes](std::string_view name, double neutral) {
        const Attribute* found = findAttribute(attributes, name);
        return found == nullptr || found->items.empty() || realOf(found->items.front()) == neutral;
    };
    const auto isFactor = [](const Input& input) { return input.value && input.slot != "X"; };
    return has("scale", 1) && has("bias", 0) && std::ranges::none_of(program.ops[scale].inputs, isFactor);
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

OpId markOf(const Program& program, const Endpoint& output)
{
    return isExportersScale(program, output.value) ? program.values[output.value].writer : output.op;
}

std::vector<ValueId> findMistakenOutputs(const Program& program)
{
    std::vector<ValueId> found;
    for (const ValueId value : program.values.ids()) {
        const OpId writer = program.values[value].writer;
        if (!writer || !program.variableOf(value).name.starts_with(exportedOutputPrefix)) {
            continue;
        }
        const bool isOutput = std::ranges::count(program.outputs, value, &Endpoint::value) > 0;
        if (isExportersScale(program, value) ? !isOutput || !changesNothing(program, writer) : isOutput) {
            found.push_back(value);
        }
    }
    return found;
}

std::vector<OpId> inLoadingOrder(const Program& program)
{
    std::vector<OpId> ops = program.blocks[topBlock].ops;
    orderFeeds(program, ops);
    orderFetches(program, ops);
    return ops;
}

} // namespace shears::legacy
