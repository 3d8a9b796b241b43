#include "core/analysis/structure/contents.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace shears {

std::vector<OpId> opsIn(const Program& program, const Folds& folds, FoldId fold)
{
    Table<FoldId, bool> isWithin;
    for (const FoldId id : folds.all.ids()) {
        const FoldId parent = folds.all[id].parent;
        isWithin.add(id == fold || (parent && isWithin[parent]));
    }
    std::vector<OpId> ops;
    std::ranges::copy_if(program.blocks[folds.all[fold].block].ops, std::back_inserter(ops),
                         [&](OpId op) { return folds.innermost[op] && isWithin[folds.innermost[op]]; });
    return ops;
}

std::vector<ValueId> resultsOf(const Program& program, const DataFlow& flow, const Folds& folds, FoldId fold)
{
    const std::vector<OpId> ops = opsIn(program, folds, fold);
    const std::unordered_set<OpId> inside(ops.begin(), ops.end());
    const BlockId block = folds.all[fold].block;
    const auto isOutside = [&](OpId reader) { return !inside.contains(reader) && program.ops[reader].block == block; };
    std::vector<ValueId> results;
    for (const OpId op : ops) {
        for (const Output& output : program.ops[op].outputs) {
            if (output.value && output.write != Write::None &&
                std::ranges::any_of(flow.readers(output.value), isOutside)) {
                results.push_back(output.value);
            }
        }
    }
    return results;
}

Grouped<FoldId, ValueId> resultsOfFolds(const Program& program, const DataFlow& flow, const Folds& folds)
{
    Grouped<FoldId, ValueId>::Pairs pairs;
    for (const ValueId value : program.values.ids()) {
        const OpId writer = program.values[value].writer;
        for (FoldId fold = writer ? folds.innermost[writer] : FoldId(); fold; fold = folds.all[fold].parent) {
            const auto isOutside = [&](OpId reader) {
                return program.ops[reader].block == folds.all[fold].block && !holds(folds, fold, reader);
            };
            if (std::ranges::none_of(flow.readers(value), isOutside)) {
                break;
            }
            pairs.emplace_back(fold, value);
        }
    }
    return {folds.all.size(), pairs};
}

bool holds(const Folds& folds, FoldId fold, OpId op)
{
    FoldId inner = folds.innermost[op];
    while (inner && fold < inner) {
        inner = folds.all[inner].parent;
    }
    return inner == fold;
}

Part partAround(const Folds& folds, FoldId fold)
{
    while (fold && folds.all[fold].kind != Fold::Kind::Part) {
        fold = folds.all[fold].parent;
    }
    return fold ? folds.all[fold].part : Part::None;
}

OpCounts countOps(const Program& program, const Folds& folds, const std::function<bool(OpId)>& isIncluded)
{
    OpCounts counts{Table<FoldId, std::size_t>(folds.all.size(), 0), {}};
    const auto addToFoldOf = [&](OpId op, std::size_t count) {
        if (const FoldId fold = folds.innermost[op]) {
            counts.inFolds[fold] += count;
        }
    };
    for (const Block& block : program.blocks) {
        std::size_t count = 0;
        for (const OpId op : block.ops) {
            if (isIncluded(op)) {
                ++count;
                addToFoldOf(op, 1);
            }
        }
        counts.inBlocks.add(count);
        for (OpId owner = block.owner; owner; owner = program.blocks[program.ops[owner].block].owner) {
            addToFoldOf(owner, count);
        }
    }
    for (std::size_t index = folds.all.size(); index-- > 0;) {
        if (const FoldId parent = folds.all[FoldId(index)].parent) {
            counts.inFolds[parent] += counts.inFolds[FoldId(index)];
        }
    }
    return counts;
}

std::vector<TypeCount> countTypes(const Program& program, std::span<const OpId> ops)
{
    std::vector<TypeCount> counts;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const OpId op : ops) {
        if (isCounted(program.ops[op])) {
            const auto [position, isNew] = positions.try_emplace(program.ops[op].type, counts.size());
            ++(isNew ? counts.emplace_back(TypeCount{op}) : counts[position->second]).count;
        }
    }
    std::ranges::stable_sort(counts, std::greater(), &TypeCount::count);
    return counts;
}

} // namespace shears
