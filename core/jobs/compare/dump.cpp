#include "core/jobs/compare/dump.h"

#include "core/base/text.h"
#include "core/jobs/compare/harmless.h"
#include "core/jobs/compare/layouts.h"
#include "core/jobs/compare/merged_ops.h"

// An error travels, so nearly every tensor after a fault differs. To tell which op adds it, the model runs once more,
// and goes on from the dump's own tensor wherever it has one. What then still differs is that op's own doing.

namespace shears::compare {
namespace {

class FaultFinder {
public:
    FaultFinder(const Document& document, const Plan& plan, const Dump& dump, Pairing pairing)
        : m_document(document),
          m_plan(plan),
          m_dump(dump),
          m_result(std::move(pairing.comparison)),
          m_isCleared(m_program.values.size(), false)
    {
        for (const ValueId value : pairing.confirmed) {
            m_isCleared[value] = true;
        }
        clearHealed(m_isCleared, {});
    }

    Result<DumpComparison> find(const Inputs& inputs, const DumpOptions& options) &&
    {
        for (DumpMatch& match : m_result.matches) {
            match.ownGap = match.gap;
            m_matches.emplace(match.value, &match);
            if (match.differs && m_isCleared[match.value]) {
                dismiss(match);
            }
        }
        noteLayouts();
        if (std::ranges::none_of(m_result.matches, &DumpMatch::differs)) {
            return std::move(m_result);
        }
        SHEARS_TRY(runOnDump(inputs, options, m_dismissed));
        if (m_result.firstDivergence() != nullptr) {
            SHEARS_TRY(dismissWhatHeals(inputs, options));
        }
        for (const ValueId value : m_reordered) {
            m_result.warnings.push_back(diagnostic({"other-order"},
                                                   "{} has the same rows in both, but in another order.",
                                                   quote(labelOf(m_program, value))));
        }
        if (const DumpMatch* first = m_result.firstDivergence()) {
            noteAddedOps(*first);
            const ValueId earliest = firstUnconfirmedBefore(first->value);
            m_result.fault = m_dump.isWhole ? earliest : first->value;
            if (m_result.fault != earliest) {
                m_result.warnings.push_back(diagnostic(
                    {"not-compared"}, "The dump lacks the tensors just before {}, so the fault may lie as early as {}.",
                    describe(m_program, m_program.values[first->value].writer),
                    describe(m_program, m_program.values[earliest].writer)));
            }
        }
        return std::move(m_result);
    }

private:
    using Matches = std::set<const DumpMatch*>;

    bool isNamedByDevice(const DumpMatch& match) const { return match.isByName && !m_dump.isWhole; }

    void dismiss(DumpMatch& match)
    {
        // An output counts whatever agrees before it, since a converter may have added an op at the end.
        if (m_dump.outputs.contains(match.key)) {
            return;
        }
        // A device that fuses ops may give a tensor another meaning, but that does not explain a NaN.
        if (isNamedByDevice(match) && match.gap.count > 0 && !match.gap.mismatch.empty()) {
            return;
        }
        if (isNamedByDevice(match)) {
            m_result.healed.push_back(match.key);
        }
        match.differs = false;
        m_isCleared[match.value] = true;
        m_dismissed.insert(&match);
    }

    /// If a program reads such an output in the model's order, that is the very fault that is sought.
    void noteLayouts()
    {
        std::vector<std::string> keys;
        for (const DumpMatch& match : m_result.matches) {
            if (match.array.isChannelsLast) {
                keys.push_back(quote(match.key));
            }
        }
        if (!keys.empty()) {
            m_result.warnings.push_back(diagnostic(
                {"channels-last"}, "Unlike the model, the dump has the channels last in {}.", listed(keys, 4)));
        }
    }

    void noteAddedOps(const DumpMatch& faulty)
    {
        const auto isRight = [&](const DumpMatch& other) { return other.value == faulty.value && !other.differs; };
        if (const auto right = std::ranges::find_if(m_result.matches, isRight);
            right != m_result.matches.end() && m_dump.outputs.contains(faulty.key)) {
            m_result.warnings.push_back(
                diagnostic({"added-at-end"},
                           "The other side has the right values in {}, and changes them on the way to its output {}.",
                           quote(right->key), quote(faulty.key)));
        }
    }

    /// Measures what each op adds, in a run that goes on from every array but those left out. It gives the values
    /// that then turn out to be in order.
    Result<Table<ValueId, bool>> runOnDump(const Inputs& inputs, const DumpOptions& options, const Matches& leftOut)
    {
        engines::RunOptions run{.isWatched = [this](ValueId value) { return m_matches.contains(value); },
                                .progress = options.progress};
        std::set<ValueId> replaced;
        for (DumpMatch& match : m_result.matches) {
            match.isFaulty = match.differs;
            auto standIn = standInFor(m_program, match);
            if (standIn && !leftOut.contains(&match)) {
                replaced.insert(match.value);
                run.replacements.emplace(match.value, std::move(*standIn));
            }
        }
        Table<ValueId, bool> isInOrder(m_program.values.size(), false);
        run.onValue = [&](ValueId value, const Datum& datum) {
            for (auto [entry, end] = m_matches.equal_range(value); entry != end && datum.tensor.hasData(); ++entry) {
                const bool agrees = measure(*entry->second, datum.tensor, options.tolerance);
                entry->second->isFaulty = entry->second->differs && !agrees;
                isInOrder[value] = agrees && vouchesForOperands(datum.tensor);
            }
            return true;
        };
        SHEARS_TRY(watchRun(m_document, m_plan, inputs, std::move(run)));
        clearHealed(isInOrder, replaced);
        return isInOrder;
    }

    /// After a first difference, an array may be taken for a tensor that it only resembles. The model then does well
    /// without it.
    Status dismissWhatHeals(const Inputs& inputs, const DumpOptions& options)
    {
        Matches leftOut = m_dismissed;
        std::ranges::copy(m_result.worst(), std::inserter(leftOut, leftOut.end()));
        const auto isInOrder = runOnDump(inputs, options, leftOut);
        SHEARS_TRY(isInOrder);
        for (DumpMatch& match : m_result.matches) {
            if (match.isFaulty && leftOut.contains(&match) && (*isInOrder)[match.value]) {
                dismiss(match);
            }
        }
        SHEARS_TRY(runOnDump(inputs, options, m_dismissed));
        return {};
    }

    /// Tells whether the array is what the op computes, but for rounding.
    bool measure(DumpMatch& match, const Tensor& computed, double tolerance)
    {
        const Tensor array = arrayLike(computed, m_dump, match.key);
        match.ownGap = differenceOf(computed, array, Strictness::Numbers);
        match.addedError = likenessOf(computed, array).relativeError;
        if (!exceeds(match.ownGap, tolerance) || isRoundingNearZero(match.ownGap, tolerance)) {
            return true;
        }
        const OpId writer = m_program.values[match.value].writer;
        const bool isOfNms = writer && m_program.ops[writer].type.find("nms") != std::string_view::npos;
        // A dump may hold the boxes only as the ops after the NMS pass them on.
        if ((isOfNms || (!m_dump.isWhole && isTableOfBoxes(computed))) && haveSameRows(computed, array, tolerance)) {
            match.differs = false;
            m_reordered.insert(match.value);
            return true;
        }
        return writer && m_flow.definition(writer).category == Category::Quantisation &&
               differInFewSteps(computed, array, match.ownGap);
    }

    /// A value is in order if all that is computed from it is. Nothing is computed from one that was replaced.
    void clearHealed(Table<ValueId, bool>& isCleared, const std::set<ValueId>& replaced) const
    {
        const auto isInOrder = [&](OpId reader) {
            const Op& op = m_program.ops[reader];
            if (!m_plan.keeps(reader) || op.definition->knownValues == KnownValues::Sizes) {
                return true;
            }
            std::vector<ValueId> results = resultsOf(m_program, reader);
            // A result that nothing reads, such as the mean of a norm, says nothing either way.
            const bool hasOne = std::ranges::any_of(results, [&](ValueId result) { return isCleared[result]; });
            std::erase_if(results, [&](ValueId result) { return isCleared[result] || m_flow.readers(result).empty(); });
            return op.kind == OpKind::Compute && hasOne && results.empty();
        };
        const auto readsData = [this](OpId reader) {
            return m_plan.keeps(reader) && m_program.ops[reader].definition->knownValues != KnownValues::Sizes;
        };
        for (const OpId op : m_program.blocks[topBlock].ops | std::views::reverse) {
            for (const ValueId value : resultsOf(m_program, op)) {
                std::vector<OpId> readers(m_flow.readers(value).begin(), m_flow.readers(value).end());
                std::erase_if(readers, [this](OpId reader) { return m_program.ops[reader].block != topBlock; });
                const bool isOutput = std::ranges::count(m_dump.outputs | std::views::values, value) > 0;
                if (!isOutput && !replaced.contains(value) && std::ranges::any_of(readers, readsData) &&
                    std::ranges::all_of(readers, isInOrder)) {
                    isCleared[value] = true;
                }
            }
        }
    }

    /// A fault may change a tensor beyond recognition, and then shows only further on.
    ValueId firstUnconfirmedBefore(ValueId faulty) const
    {
        ValueId first = faulty;
        std::set<ValueId> seen;
        for (std::vector pending{faulty}; !pending.empty();) {
            const ValueId value = pending.back();
            pending.pop_back();
            const OpId writer = m_program.values[value].writer;
            const OpDefinition* definition = writer ? &m_flow.definition(writer) : nullptr;
            if (!writer || definition->knownValues == KnownValues::Sizes) {
                continue;
            }
            const bool onlyPassesOn = definition->has(Trait::HandlesList) || definition->has(Trait::Forwards) ||
                                      definition->behaviour == Behaviour::RandomInTraining;
            const auto holdsData = [this](ValueId read) {
                return !m_flow.isConstant(read) && !isIndex(m_program.typeOf(read).dtype);
            };
            if (!onlyPassesOn && std::ranges::any_of(m_flow.reads(writer), holdsData) &&
                writer < m_program.values[first].writer) {
                first = value;
            }
            std::ranges::copy_if(m_flow.reads(writer), std::back_inserter(pending), [&](ValueId read) {
                return holdsData(read) && m_program.values[read].origin == Origin::Result && !m_isCleared[read] &&
                       !m_matches.contains(read) && seen.insert(read).second;
            });
        }
        return first;
    }

    const Document& m_document;
    const Program& m_program = m_document.program();
    const DataFlow& m_flow = m_document.flow();
    const Plan& m_plan;
    const Dump& m_dump;
    DumpComparison m_result;
    Table<ValueId, bool> m_isCleared;
    std::multimap<ValueId, DumpMatch*> m_matches;
    /// These differ, but the difference heals.
    Matches m_dismissed;
    std::set<ValueId> m_reordered;
};

} // namespace

const DumpMatch* DumpComparison::firstDivergence() const
{
    const auto found = std::ranges::find_if(matches, &DumpMatch::isFaulty);
    return found == matches.end() ? nullptr : &*found;
}

std::vector<const DumpMatch*> DumpComparison::worst() const
{
    auto faulty = collect(matches, [](const DumpMatch& match) { return &match; });
    std::erase_if(faulty, [](const DumpMatch* match) { return !match->isFaulty; });
    std::ranges::stable_sort(faulty, std::greater(), &DumpMatch::addedError);
    return faulty;
}

std::string DumpComparison::summary() const
{
    const auto differing = static_cast<std::size_t>(std::ranges::count_if(matches, &DumpMatch::differs));
    if (!fault && uncomputed == 0 && comparedResults && !suspects.empty()) {
        return say("The dump agrees only in part: {} could be a tensor that has gone wrong",
                   listed(collect(suspects, quote), 4));
    }
    if (differing > 0 && !fault) {
        return say("No op is at fault, though rounding grows past the tolerance in {} of {}", withThousands(differing),
                   counted(matches.size(), "tensor"));
    }
    if (differing > 0) {
        return say("{} of {} {}", withThousands(differing), counted(matches.size(), "tensor"),
                   differing == 1 ? say("differs") : say("differ"));
    }
    if (uncomputed > 0) {
        return say("{} could not be computed, and so not compared", counted(uncomputed, "tensor"));
    }
    if (!otherOutputs.empty()) {
        return otherOutputs;
    }
    if (!comparedResults) {
        return say("No array matches a tensor that the model computes");
    }
    if (!healed.empty()) {
        return say("No op is at fault, since later tensors do not show the difference in {}",
                   listed(collect(healed, quote)));
    }
    return say("No difference in {}", counted(matches.size(), "tensor"));
}

Inputs inputsInDump(const Plan& plan, const NamedTensors& dump)
{
    Inputs inputs;
    for (const CutEnd& input : plan.inputs) {
        if (const auto array = dump.find(dump.contains(input.source) ? input.source : input.name);
            array != dump.end()) {
            inputs.emplace(input.value, array->second);
        }
    }
    return inputs;
}

Result<DumpComparison> compareWithDump(const Document& document, const Inputs& inputs, const Dump& dump,
                                       const DumpOptions& options)
{
    const auto plan = options.plan != nullptr ? *options.plan : planToWatch(document);
    SHEARS_TRY(plan);
    auto pairing = pairWithDump(document, *plan, inputs, dump, dump.outputs, options);
    SHEARS_TRY(pairing);
    auto pinned = findMergedOps(document, *plan, inputs, dump, pairing->comparison, options.progress);
    SHEARS_TRY(pinned);
    if (!pinned->empty()) {
        pinned->insert(dump.outputs.begin(), dump.outputs.end());
        pairing = pairWithDump(document, *plan, inputs, dump, *pinned, options);
        SHEARS_TRY(pairing);
    }
    return FaultFinder(document, *plan, dump, std::move(*pairing)).find(inputs, options);
}

} // namespace shears::compare
