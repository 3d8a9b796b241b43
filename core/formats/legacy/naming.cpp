#include "core/prune/naming.h"
#include "core/base/text.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/program/step_block.h"

#include <algorithm>
#include <set>

namespace shears::legacy {
namespace {

/// Gives each value of the top block a name, such that no two values that must exist at once share one.
class Renamer {
public:
    Renamer(const Program& program, const DataFlow& flow, const Table<ValueId, OpId>& takeovers, Plan& plan)
        : m_program(program),
          m_takeovers(takeovers),
          m_plan(plan),
          m_written(program.values.size()),
          m_read(program.values.size()),
          m_pool(&program.variablesByName)
    {
        findContested(flow);
    }

    void run()
    {
        addInputs();
        const std::set<std::pair<OpId, VariableId>> innerWrites = findInnerWrites();
        for (const OpId op : m_involved) {
            if (m_program.ops[op].block == topBlock && m_program.ops[op].kind == OpKind::Compute) {
                addWrites(op, innerWrites);
            }
        }
        extendToReads();
        const std::vector<RangeId> outputs = addOutputs();
        resolveClashes();
        if (std::ranges::all_of(m_ranges, [](const LiveRange& range) { return range.name.empty(); })) {
            return;
        }
        for (CutEnd& input : m_plan.inputs) {
            rename(input.name, m_read[input.value]);
        }
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            rename(m_plan.outputs[i].name, outputs[i]);
        }
        for (const ValueId value : m_contested) {
            if (const RangeId range = rangeWrittenAs(value); range && !m_ranges[range].name.empty()) {
                m_plan.renamed.emplace(value, m_ranges[range].name);
            }
        }
    }

private:
    using RangeId = Index<struct LiveRangeTag>;
    using Time = std::int64_t;

    /// Decides which live range keeps a name. The first is the highest.
    enum class Priority { Original, Feed, Target, Needed, Unread };

    /// The time for which one piece of memory is in use: one value, or several that replace one another in place.
    struct LiveRange {
        VariableId storage;
        Time start;
        Time end;
        Priority priority;
        /// This is empty while the range has the variable's own name.
        std::string name;
    };

    static constexpr Time beforeAll = -1;
    static constexpr Time afterAll = std::numeric_limits<Time>::max();

    /// The time of an op is odd, which leaves room for a copy before each op.
    Time timeOf(OpId op) const { return 2 * Time{m_program.ops[op].position} + 1; }

    RangeId begin(ValueId value, Time start, Priority priority)
    {
        return m_ranges.add({m_program.storageOf(value), start, start, priority});
    }

    void extend(RangeId range, Time end, Priority priority = Priority::Unread)
    {
        if (range) {
            m_ranges[range].end = std::max(m_ranges[range].end, end);
            m_ranges[range].priority = std::min(m_ranges[range].priority, priority);
        }
    }

    /// Only a variable that is written again, or fed, can have two live ranges. In most programs there are few.
    void findContested(const DataFlow& flow)
    {
        Table<VariableId, bool> isContested(m_program.variables.size(), false);
        for (const ValueId id : m_program.values.ids()) {
            if (m_program.values[id].previous || m_plan.isFed[id]) {
                isContested[m_program.values[id].variable] = true;
            }
        }
        Table<OpId, bool> isInvolved(m_program.ops.size(), false);
        for (const ValueId id : m_program.values.ids()) {
            const Value& value = m_program.values[id];
            if (!isContested[value.variable]) {
                continue;
            }
            m_contested.push_back(id);
            if (value.writer) {
                isInvolved[value.writer] = true;
            }
            for (const OpId reader : flow.readers(id)) {
                isInvolved[reader] = true;
            }
        }
        for (const OpId op : m_program.ops.ids()) {
            if (isInvolved[op] && m_plan.keeps(op)) {
                m_involved.push_back(op);
            }
        }
    }

    void addInputs()
    {
        for (const ValueId id : m_contested) {
            const Value& value = m_program.values[id];
            if (!m_plan.isNeeded[id] || value.block != topBlock) {
                continue;
            }
            if (value.origin == Origin::Input || value.origin == Origin::Weight) {
                m_read[id] = begin(id, beforeAll, Priority::Original);
            } else if (m_plan.isFed[id]) {
                m_read[id] = begin(id, beforeAll, Priority::Feed);
            } else if (value.origin == Origin::Unset) {
                m_read[id] = m_written[id] = begin(id, beforeAll, Priority::Needed);
            }
        }
    }

    std::set<std::pair<OpId, VariableId>> findInnerWrites() const
    {
        std::set<std::pair<OpId, VariableId>> writes;
        for (const OpId id : m_involved) {
            const Op& op = m_program.ops[id];
            if (op.block == topBlock) {
                continue;
            }
            for (const Output& output : op.outputs) {
                if (output.value && output.write != Write::None &&
                    (op.blocks.empty() || output.write == Write::Whole)) {
                    writes.emplace(m_program.enclosingOp(id, topBlock), m_program.storageOf(output.value));
                }
            }
        }
        return writes;
    }

    void addWrites(OpId id, const std::set<std::pair<OpId, VariableId>>& innerWrites)
    {
        const Op& op = m_program.ops[id];
        const bool isTrimmed = op.control == Control::Loop || op.control == Control::Branch;
        for (const Output& output : op.outputs) {
            const ValueId value = output.value;
            if (!value || m_program.values[value].writer != id || m_plan.standIn(value) != value || m_written[value]) {
                continue;
            }
            const ValueId previous = m_program.values[value].previous;
            const Priority priority = m_plan.computes(value) ? Priority::Needed : Priority::Unread;
            if (previous && m_takeovers[m_plan.standIn(previous)] == id) {
                m_written[value] = m_read[m_plan.standIn(previous)];
                extend(m_written[value], timeOf(id), priority);
            } else if (!isTrimmed || output.write == Write::Whole ||
                       innerWrites.contains({id, m_program.storageOf(value)})) {
                m_written[value] = begin(value, timeOf(id), priority);
            }
            if (!m_plan.isFed[value]) {
                m_read[value] = m_written[value];
            }
        }
    }

    void extendToReads()
    {
        for (const OpId id : m_involved) {
            const Op& op = m_program.ops[id];
            const OpId top = m_program.enclosingOp(id, topBlock);
            for (const Input& input : op.inputs) {
                // No op of a step block names the outer sequences and states; the owner reads them.
                if (top && input.value && (!input.isPassedOn || runsSteps(op))) {
                    extend(m_read[m_plan.standIn(input.value)], timeOf(top));
                }
            }
        }
    }

    std::vector<RangeId> addOutputs()
    {
        std::unordered_map<ValueId, RangeId> copies;
        std::vector<RangeId> ranges;
        for (const CutEnd& output : m_plan.outputs) {
            RangeId range = m_read[output.value];
            if (output.copyBefore) {
                const auto [copy, isNew] = copies.try_emplace(output.value);
                if (isNew) {
                    copy->second = begin(output.value, timeOf(output.copyBefore) - 1, Priority::Target);
                }
                range = copy->second;
            }
            extend(range, afterAll, Priority::Target);
            ranges.push_back(range);
        }
        return ranges;
    }

    void resolveClashes()
    {
        std::map<VariableId, std::vector<RangeId>> rangesOf;
        for (const RangeId range : m_ranges.ids()) {
            rangesOf[m_ranges[range].storage].push_back(range);
        }
        for (auto& [variable, ranges] : rangesOf) {
            if (ranges.size() > 1) {
                shareOut(variable, std::move(ranges));
            }
        }
    }

    /// Each live range, by priority, takes the first of `name`, `name_1`, … that is free for all of its time.
    void shareOut(VariableId variable, std::vector<RangeId> ranges)
    {
        struct Name {
            std::string text;
            std::map<Time, Time> busy;

            bool isFreeFor(const LiveRange& range) const
            {
                const auto later = busy.lower_bound(range.start);
                return (later == busy.end() || (later->first > range.start && later->first >= range.end)) &&
                       (later == busy.begin() || std::prev(later)->second <= range.start);
            }
        };
        std::ranges::reverse(ranges);
        std::ranges::stable_sort(ranges, {}, [this](RangeId range) { return m_ranges[range].priority; });
        std::vector<Name> names(1);
        for (const RangeId id : ranges) {
            LiveRange& range = m_ranges[id];
            auto name =
                std::ranges::find_if(names, [&range](const Name& candidate) { return candidate.isFreeFor(range); });
            if (name == names.end()) {
                name = names.insert(names.end(), {m_pool.claim(std::string(m_program.variables[variable].name))});
            }
            name->busy.emplace(range.start, range.end);
            range.name = name->text;
        }
    }

    /// Inside a loop or a branch, an outer variable has the name of its owner's result.
    RangeId rangeWrittenAs(ValueId value) const
    {
        if (m_program.values[value].block == topBlock) {
            return m_written[value];
        }
        const OpId top = m_program.variableOf(value).block == topBlock ? topOpOf(m_program, value) : OpId();
        if (!top) {
            return {};
        }
        const std::vector<Output>& outputs = m_program.ops[top].outputs;
        const auto result = std::ranges::find(outputs, m_program.storageOf(value), &Output::variable);
        return result == outputs.end() ? RangeId() : m_written[result->value];
    }

    void rename(std::string& name, RangeId range) const
    {
        if (range && !m_ranges[range].name.empty()) {
            name = m_ranges[range].name;
        }
    }

    const Program& m_program;
    const Table<ValueId, OpId>& m_takeovers;
    Plan& m_plan;
    Table<RangeId, LiveRange> m_ranges;
    /// Where a value's op puts it, and where its readers find it. The two differ if it is fed.
    Table<ValueId, RangeId> m_written;
    Table<ValueId, RangeId> m_read;
    NamePool m_pool;
    std::vector<ValueId> m_contested;
    /// The kept ops that read or write those, in program order.
    std::vector<OpId> m_involved;
};

/// A weight also stays if a kept op writes it under its own name, since it may hold a quantisation scale. It goes if an
/// input has taken its name.
void settleWeights(const Program& program, Plan& plan)
{
    Table<VariableId, bool> isKept(program.variables.size(), false);
    for (const VariableId weight : std::exchange(plan.weights, {})) {
        isKept[weight] = true;
    }
    for (const ValueId id : program.values.ids()) {
        const Value& value = program.values[id];
        if (value.previous && program.variables[value.variable].isWeight) {
            const bool isWritten = value.writer && plan.keeps(value.writer) && program.ops[value.writer].blocks.empty();
            if ((plan.computes(id) || isWritten) && !plan.renamed.contains(id)) {
                isKept[value.variable] = true;
            }
        }
    }
    for (const CutEnd& input : plan.inputs) {
        if (input.name == program.variableOf(input.value).name) {
            isKept[program.values[input.value].variable] = false;
        }
    }
    for (const VariableId variable : isKept.ids()) {
        if (isKept[variable]) {
            plan.weights.push_back(variable);
        }
    }
}

/// paddle.jit.load loses an output that has a name of Paddle's exporter without the exporter's op.
void renameFedExports(const Program& program, Plan& plan)
{
    NamePool names(&program.variablesByName);
    for (CutEnd& output : plan.outputs) {
        const bool isInput = plan.isFed[output.value] || program.values[output.value].origin == Origin::Input;
        if (isInput && output.name.starts_with(exportedOutputPrefix)) {
            output.name = names.claim(output.name.substr(exportedOutputPrefix.find('/') + 1));
            output.isCopied = true;
            plan.warnings.push_back(diagnostic({"renamed-end"},
                                               "{} is saved as {}, because paddle.jit.load would lose it otherwise.",
                                               quote(output.source), quote(output.name)));
        }
    }
}

} // namespace

void LegacyFormat::assignNames(const Program& program, const DataFlow& flow, Plan& plan) const
{
    if (plan.rules == Rules::Safe) {
        const Table<ValueId, OpId> takeovers = protectOutputs(program, plan);
        Renamer(program, flow, takeovers, plan).run();
    }
    settleWeights(program, plan);
    for (const auto* ends : {&plan.inputs, &plan.outputs}) {
        for (const CutEnd& end : *ends) {
            if (plan.rules == Rules::Safe && end.name != program.variableOf(end.value).name) {
                plan.warnings.push_back(diagnostic(
                    {"renamed-end"}, "{} is saved as {}, because another value has its name at the same time.",
                    quote(end.source), quote(end.name)));
            }
        }
    }
    if (plan.rules == Rules::Safe) {
        renameFedExports(program, plan);
    }
}

} // namespace shears::legacy
