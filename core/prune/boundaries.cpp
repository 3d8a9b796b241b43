#include "core/prune/boundaries.h"

#include <algorithm>
#include <unordered_set>

namespace shears {
namespace {

std::vector<ValueId> elementsOf(const Program& program, const DataFlow& flow, ValueId list)
{
    const OpId writer = program.values[list].writer;
    if (writer && flow.definition(writer).behaviour == Behaviour::Packs) {
        return {flow.reads(writer).begin(), flow.reads(writer).end()};
    }
    // The ops that take a list apart read nothing else, and belong to the same domain as the one that makes lists.
    std::vector<ValueId> elements;
    for (const OpId reader : flow.readers(list)) {
        if (program.ops[reader].domain == "builtin" && program.ops[reader].block == program.values[list].block) {
            std::ranges::copy(resultsOf(program, reader), std::back_inserter(elements));
        }
    }
    return elements;
}

std::vector<ValueId> onlyComputed(const Program& program, const DataFlow& flow, std::span<const ValueId> values)
{
    std::vector<ValueId> computed = throughLists(program, flow, values);
    std::erase_if(computed, [&](ValueId value) {
        const Origin origin = program.values[value].origin;
        return origin == Origin::Input || origin == Origin::Unset || flow.isConstant(value) ||
               program.typeOf(value).kind == TypeKind::Opaque;
    });
    return computed;
}

std::vector<ValueId> listedReads(const Program& program, const DataFlow& flow, OpId op)
{
    const std::unordered_set<ValueId> real(flow.reads(op).begin(), flow.reads(op).end());
    std::vector<ValueId> values;
    for (const Input& input : program.ops[op].inputs) {
        if (real.contains(input.value)) {
            values.push_back(input.value);
        }
    }
    return values;
}

} // namespace

std::vector<ValueId> throughLists(const Program& program, const DataFlow& flow, std::span<const ValueId> values)
{
    std::vector<ValueId> flat;
    std::unordered_set<ValueId> seen;
    std::vector<ValueId> stack(values.rbegin(), values.rend());
    while (!stack.empty()) {
        const ValueId value = stack.back();
        stack.pop_back();
        if (!seen.insert(value).second) {
            continue;
        }
        if (program.typeOf(value).kind != TypeKind::List) {
            flat.push_back(value);
            continue;
        }
        const std::vector<ValueId> elements = elementsOf(program, flow, value);
        stack.insert(stack.end(), elements.rbegin(), elements.rend());
    }
    return flat;
}

std::vector<ValueId> keptReads(const DataFlow& flow, const Plan& plan, OpId op)
{
    std::vector<ValueId> reads;
    for (const ValueId value : flow.reads(op)) {
        if (plan.isNeeded[plan.standIn(value)]) {
            reads.push_back(plan.standIn(value));
        }
    }
    return reads;
}

std::vector<ValueId> valuesBefore(const Program& program, const DataFlow& flow, OpId op)
{
    return onlyComputed(program, flow, listedReads(program, flow, op));
}

std::vector<ValueId> valuesAfter(const Program& program, const DataFlow& flow, OpId op)
{
    if (program.ops[op].kind == OpKind::Fetch) {
        return {program.ops[op].inputs.front().value};
    }
    std::vector<ValueId> results = resultsOf(program, op);
    if (std::ranges::any_of(results, [&](ValueId value) { return program.typeOf(value).kind == TypeKind::List; })) {
        results = throughLists(program, flow, results);
    }
    std::erase_if(results, [&](ValueId value) { return program.typeOf(value).kind == TypeKind::Opaque; });
    const auto isUnread = [&flow](ValueId value) { return flow.readers(value).empty(); };
    if (std::ranges::all_of(results, isUnread)) {
        results.resize(std::min<std::size_t>(results.size(), 1));
    } else {
        std::erase_if(results, isUnread);
    }
    return results;
}

std::vector<ValueId> valuesToStartAt(const Program& program, const DataFlow& flow, OpId op)
{
    std::vector<ValueId> values = listedReads(program, flow, op);
    values.insert(values.end(), flow.reads(op).begin(), flow.reads(op).end());
    values = onlyComputed(program, flow, values);
    std::erase_if(values, [&](ValueId value) { return program.typeOf(value).kind != TypeKind::Tensor; });
    return values;
}

std::vector<ValueId> valuesAcross(const Program& program, const DataFlow& flow, OpId op)
{
    const Op& last = program.ops[op];
    std::unordered_set<ValueId> returned;
    for (const Endpoint& output : program.outputs) {
        returned.insert(output.value);
    }
    const auto isLater = [&](OpId reader) {
        return program.ops[reader].block == last.block && program.ops[reader].position > last.position;
    };
    std::vector<ValueId> crossing;
    for (const OpId writer : std::span(program.blocks[last.block].ops).first(last.position + 1)) {
        for (const ValueId value : resultsOf(program, writer)) {
            if (returned.contains(value) || std::ranges::any_of(flow.readers(value), isLater)) {
                crossing.push_back(value);
            }
        }
    }
    return onlyComputed(program, flow, crossing);
}

std::vector<ValueId> outerResultsOf(const Program& program, const DataFlow& flow, ValueId value)
{
    Grouped<ValueId, ValueId>::Pairs pairs;
    for (const ValueId merged : program.values.ids()) {
        for (const ValueId source : program.sources[merged]) {
            pairs.emplace_back(source, merged);
        }
    }
    for (const Block& block : program.blocks) {
        // A condition decides every result of its loop.
        const OpId yield = block.owner ? program.yieldOf(block.original) : OpId();
        const bool yieldsCondition = yield && program.ops[block.owner].handover.firstYielded > 0;
        if (const ValueId condition = yieldsCondition ? program.ops[yield].inputs.front().value : block.condition) {
            for (const ValueId result : resultsOf(program, block.owner)) {
                pairs.emplace_back(condition, result);
            }
        }
    }
    const Grouped<ValueId, ValueId> flowsInto(program.values.size(), pairs);

    std::vector<ValueId> reached;
    std::unordered_set<ValueId> seen{value};
    for (std::vector<ValueId> stack{value}; !stack.empty();) {
        const ValueId current = stack.back();
        stack.pop_back();
        if (program.values[current].block == topBlock) {
            reached.push_back(current);
            continue;
        }
        std::vector<ValueId> next(flowsInto[current].begin(), flowsInto[current].end());
        for (const OpId reader : flow.readers(current)) {
            const auto isUsed = [&](const Input& input) { return input.value == current && !input.isPassedOn; };
            if (std::ranges::any_of(program.ops[reader].inputs, isUsed)) {
                std::ranges::copy(resultsOf(program, reader), std::back_inserter(next));
            }
        }
        std::ranges::copy_if(next, std::back_inserter(stack), [&](ValueId other) { return seen.insert(other).second; });
    }
    std::erase_if(reached, [&](ValueId result) { return program.typeOf(result).kind == TypeKind::Opaque; });
    // What the rest of the model reads is the likelier choice.
    std::ranges::sort(reached, {}, [&](ValueId result) { return std::pair(flow.readers(result).empty(), result); });
    return reached;
}

} // namespace shears
