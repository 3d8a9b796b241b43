#include "core/jobs/compare/merged_ops.h"

#include "core/jobs/compare/layouts.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

namespace shears::compare {
namespace {

/// Gives the one operand of an op that is no constant, if nothing else reads that.
ValueId soleOperandOf(const Document& document, OpId op)
{
    const DataFlow& flow = document.flow();
    if (!op || document.program().ops[op].kind != OpKind::Compute || !document.program().ops[op].blocks.empty()) {
        return {};
    }
    std::vector<ValueId> reads(flow.reads(op).begin(), flow.reads(op).end());
    std::erase_if(reads, [&flow](ValueId read) { return flow.isConstant(read); });
    return reads.size() == 1 && flow.readers(reads.front()).size() == 1 ? reads.front() : ValueId();
}

/// Lists the values before and after one that follow from each other alone, as far as no array stands for them.
std::vector<ValueId> neighboursOf(const Document& document, ValueId value, const std::set<ValueId>& matched)
{
    const Program& program = document.program();
    const DataFlow& flow = document.flow();
    std::vector<ValueId> found;
    for (ValueId at = soleOperandOf(document, program.values[value].writer);
         at && program.values[at].origin == Origin::Result && !matched.contains(at);
         at = soleOperandOf(document, program.values[at].writer)) {
        found.push_back(at);
    }
    for (ValueId at = value; flow.readers(at).size() == 1 && soleOperandOf(document, flow.readers(at).front()) == at;) {
        const std::vector<ValueId> results = resultsOf(program, flow.readers(at).front());
        const auto next =
            std::ranges::find_if(results, [&flow](ValueId result) { return !flow.readers(result).empty(); });
        if (next == results.end() || matched.contains(*next)) {
            break;
        }
        found.push_back(at = *next);
    }
    return found;
}

} // namespace

std::optional<Tensor> standInFor(const Program& program, const DumpMatch& match)
{
    const Tensor& array = match.array;
    const Value& value = program.values[match.value];
    const Type& type = program.typeOf(match.value);
    const bool fits =
        value.origin == Origin::Result && value.block == topBlock && type.dtype != DType::Unknown &&
        elementSize(array.dtype) > 0 &&
        (type.shape ? type.shape->size() == array.rank() : match.gap.mismatch.empty() && array.rank() != 1);
    return fits ? std::optional(converted(inUsualOrder(array), type.dtype)) : std::nullopt;
}

Result<PinnedKeys> findMergedOps(const Document& document, const Plan& plan, const Inputs& inputs, const Dump& dump,
                                 const DumpComparison& comparison, const Progress& progress)
{
    std::set<ValueId> matched;
    for (const DumpMatch& match : comparison.matches) {
        matched.insert(match.value);
    }
    std::multimap<ValueId, const DumpMatch*> candidates;
    engines::RunOptions run{.isWatched = [&candidates](ValueId value) { return candidates.contains(value); },
                            .progress = progress};
    for (const DumpMatch& match : comparison.matches) {
        std::vector<ValueId> values = match.differs && !dump.outputs.contains(match.key)
                                          ? neighboursOf(document, match.value, matched)
                                          : std::vector<ValueId>();
        if (!values.empty()) {
            values.push_back(match.value);
            std::ranges::for_each(values, [&](ValueId value) { candidates.emplace(value, &match); });
        } else if (auto standIn = standInFor(document.program(), match)) {
            run.replacements.emplace(match.value, std::move(*standIn));
        }
    }
    if (candidates.empty()) {
        return PinnedKeys();
    }
    std::map<const DumpMatch*, std::pair<double, ValueId>> nearest;
    run.onValue = [&](ValueId value, const Datum& datum) {
        for (auto [entry, end] = candidates.equal_range(value); entry != end && datum.tensor.hasData(); ++entry) {
            const DumpMatch* match = entry->second;
            const Tensor array = arrayLike(datum.tensor, dump, match->key);
            // Only what is clearly nearer takes an array from the tensor that it has.
            const double handicap = value == match->value ? 1 : 2;
            const double error = handicap * likenessOf(datum.tensor, array).relativeError;
            auto& best = nearest.try_emplace(match, error, value).first->second;
            best =
                error < best.first || (error == best.first && value == match->value) ? std::pair(error, value) : best;
        }
        return true;
    };
    SHEARS_TRY(watchRun(document, plan, inputs, std::move(run)));
    PinnedKeys moved;
    for (const auto& [match, best] : nearest) {
        if (best.second != match->value) {
            moved.emplace(match->key, best.second);
        }
    }
    return moved;
}

} // namespace shears::compare
