#include "core/analysis/structure/contents.h"

#include <algorithm>
#include <unordered_map>

namespace shears {
namespace {

class Membership {
public:
    Membership(const Folds& folds, FoldId fold) : m_folds(folds)
    {
        for (const FoldId id : folds.all.ids()) {
            const FoldId parent = folds.all[id].parent;
            m_isInside.add(id == fold || (parent && m_isInside[parent]));
        }
    }

    bool operator()(OpId op) const { return m_folds.innermost[op] && m_isInside[m_folds.innermost[op]]; }

private:
    const Folds& m_folds;
    Table<FoldId, bool> m_isInside;
};

} // namespace

std::vector<OpId> opsIn(const Program& program, const Folds& folds, FoldId fold)
{
    std::vector<OpId> ops;
    std::ranges::copy_if(program.blocks[folds.all[fold].block].ops, std::back_inserter(ops), Membership(folds, fold));
    return ops;
}

std::vector<ValueId> resultsOf(const Program& program, const DataFlow& flow, const Folds& folds, FoldId fold)
{
    const Membership isInside(folds, fold);
    const BlockId block = folds.all[fold].block;
    const auto isOutside = [&](OpId reader) { return !isInside(reader) && program.ops[reader].block == block; };
    std::vector<ValueId> results;
    for (const OpId op : program.blocks[block].ops) {
        if (!isInside(op)) {
            continue;
        }
        for (const Output& output : program.ops[op].outputs) {
            if (output.value && output.write != Write::None &&
                std::ranges::any_of(flow.readers(output.value), isOutside)) {
                results.push_back(output.value);
            }
        }
    }
    return results;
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
