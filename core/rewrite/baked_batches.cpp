#include "core/rewrite/baked_batches.h"

#include "core/base/text.h"
#include "core/program/names.h"
#include "core/prune/boundaries.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

// The shapes are inferred a second time with the old batch, so that whatever differs between the two is due to the
// batch. With a batch that goes from 1 to 4:
//
//   op                              old          new
//   Reshape(x, [-1, 8])             6×8          24×8         follows
//   Reshape(x, [1, -1, 8])          1×6×8        1×24×8       runs the samples together
//   Resize(x, [1, 3, 16, 16])       1×3×16×16    1×3×16×16    loses three of them

namespace shears {
namespace {

struct BatchChange {
    std::int64_t old = 0;
    std::int64_t now = 0;
};

class BatchComparison {
public:
    BatchComparison(const Program& program, const DataFlow& flow, const Shapes& old, const Shapes& now,
                    BatchChange batch)
        : m_program(program), m_flow(flow), m_old(old), m_now(now), m_batch(batch)
    {
    }

    /// Gives a clause if the op has the old batch baked in.
    std::optional<std::string> bakedInto(OpId id) const
    {
        const Op& op = m_program.ops[id];
        const std::vector<ValueId> results = resultsOf(m_program, id);
        if (op.kind != OpKind::Compute || !op.blocks.empty() || results.empty() || m_now.failures.contains(id)) {
            return std::nullopt;
        }
        const ValueId result = results.front();
        for (const ValueId operand : m_flow.reads(id)) {
            const std::optional<std::size_t> axis = batchAxisOf(operand);
            if (axis && m_now.facts[result].dims() && (changesRank(result) || losesBatch(id, operand, *axis, result))) {
                return clauseOn(operand, result);
            }
        }
        return std::nullopt;
    }

    /// An inner tensor may hold the samples side by side for a while, but an output may not. This finds the op at which
    /// that began, however the op is made, with its clause.
    std::optional<ShapeTrouble> spreaderOf(ValueId output) const
    {
        const auto isSpread = [this](ValueId value) {
            return keepsOldBatch(value, 0) && hasChanged(value) && !batchAxisOf(value);
        };
        for (ValueId value = output; isSpread(value) && m_program.values[value].writer;) {
            const OpId op = m_program.values[value].writer;
            const std::vector<ValueId> operands = throughLists(m_program, m_flow, m_flow.reads(op));
            const auto spread =
                std::ranges::find_if(operands, [&](ValueId one) { return one < value && isSpread(one); });
            if (spread == operands.end()) {
                const auto changed = std::ranges::find_if(operands, [this](ValueId one) { return hasChanged(one); });
                return changed == operands.end() ? std::nullopt
                                                 : std::optional(ShapeTrouble{op, clauseOn(*changed, value)});
            }
            value = *spread;
        }
        return std::nullopt;
    }

    /// Adds to a conflict the constant that the old batch comes from, and how that could follow the new one.
    void addHolder(ShapeTrouble& conflict, bool isOpen) const
    {
        const OpId op = conflict.op;
        std::unordered_set<OpId> seen;
        std::string weight;
        for (std::vector<OpId> stack{op}; !stack.empty();) {
            const OpId id = stack.back();
            stack.pop_back();
            const std::vector<ValueId> operands = operandsWithOldBatch(id);
            const bool takesSizes =
                std::ranges::any_of(operands, [this](ValueId value) { return listsOldBatch(value); });
            if (const std::string attribute = takesSizes ? "" : attributeWithOldBatch(id); !attribute.empty()) {
                conflict.text +=
                    say("; the attribute {} of {} holds the old batch", quote(attribute), describe(m_program, id));
                const std::vector<Attribute> attributes = m_program.attributes(id);
                const auto sizes = collect(findAttribute(attributes, attribute)->items, [](const Scalar& item) {
                    return std::holds_alternative<std::int64_t>(item) ? std::get<std::int64_t>(item) : 0;
                });
                conflict.remedy = {{}, id, attribute, id == op ? withNewBatch(op, sizes, isOpen) : ""};
                return;
            }
            for (const ValueId value : operands) {
                const OpId writer = m_program.values[value].writer;
                const bool isLeaf = !writer || m_flow.reads(writer).empty();
                const std::string clause =
                    say("; the constant {} holds the old batch", quote(labelOf(m_program, value)));
                if (isLeaf && listsOldBatch(value)) {
                    conflict.text += clause;
                    const auto sizes = collect(*m_old.facts[value].elements,
                                               [](const Element& element) { return element.integer.value_or(0); });
                    conflict.remedy = {.constant = value, .json = id == op ? withNewBatch(op, sizes, isOpen) : ""};
                    return;
                }
                if (!writer && m_flow.isConstant(value) && weight.empty()) {
                    weight = clause;
                } else if (writer && (!takesSizes || listsOldBatch(value)) && seen.insert(writer).second) {
                    stack.push_back(writer);
                }
            }
        }
        conflict.text += weight;
    }

private:
    /// Only where the batch comes first is it sure which size is meant. Only a reshape can leave one open.
    std::string withNewBatch(OpId op, Dims sizes, bool isOpen) const
    {
        const bool reshapes = m_flow.definition(op).has(Trait::Reshapes);
        if (sizes.empty() || sizes.front() != m_batch.old || (isOpen && !reshapes) ||
            !(reshapes || m_flow.definition(op).has(Trait::Resizes))) {
            return {};
        }
        // A reshape has one size to infer, and copies those that are 0 from its operand.
        sizes.front() = !reshapes ? m_batch.now : std::ranges::count(sizes, -1) > 0 ? 0 : -1;
        return fmt::format("[{}]", fmt::join(sizes, ","));
    }

    std::string clauseOn(ValueId operand, ValueId result) const
    {
        return say("it has the batch of {} baked in, and would turn {} into {}", m_batch.old,
                   dimsText(*m_now.facts[operand].dims()), dimsText(*m_now.facts[result].dims()));
    }

    bool hasChanged(ValueId value) const
    {
        const std::optional<Dims> old = m_old.facts[value].dims();
        const std::optional<Dims> now = m_now.facts[value].dims();
        return old && now && !mayBeEqual(*old, *now);
    }

    /// A squeeze without axes drops the batch if that is 1.
    bool changesRank(ValueId value) const
    {
        return hasChanged(value) && m_old.facts[value].dims()->size() != m_now.facts[value].dims()->size();
    }

    std::optional<std::size_t> batchAxisOf(ValueId value) const
    {
        const std::optional<Dims> old = m_old.facts[value].dims();
        const std::optional<Dims> now = m_now.facts[value].dims();
        for (std::size_t axis = 0; old && now && old->size() == now->size() && axis < old->size(); ++axis) {
            if ((*old)[axis] == m_batch.old && (*now)[axis] == m_batch.now) {
                return axis;
            }
        }
        return std::nullopt;
    }

    bool keepsOldBatch(ValueId value, std::size_t axis) const
    {
        const auto isOld = [&](const Shapes& shapes) {
            const std::optional<Dims> dims = shapes.facts[value].dims();
            return dims && axis < dims->size() && (*dims)[axis] == m_batch.old;
        };
        return isOld(m_old) && isOld(m_now);
    }

    bool losesBatch(OpId id, ValueId operand, std::size_t axis, ValueId result) const
    {
        const OpDefinition& definition = m_flow.definition(id);
        const Dims from = *m_old.facts[operand].dims();
        const Dims to = m_old.facts[result].dims().value_or(Dims());
        const bool picks = definition.knownValues == KnownValues::Slice ||
                           definition.knownValues == KnownValues::Gather ||
                           m_program.ops[id].type == "GatherElements" || definition.pir == "take_along_axis";
        if (definition.has(Trait::Reshapes)) {
            return runsSamplesTogether(from, axis, result);
        }
        if (picks && m_batch.old == 1) {
            // The axis may be dropped, which for one sample loses nothing.
            const bool keepsRank = from.size() == to.size();
            return m_now.facts[result].dims() == to &&
                   (keepsRank ? keepsOldBatch(result, axis) : from.size() == to.size() + 1);
        }
        // Broadcasting repeats one sample as often as another operand has them.
        const auto hasOldBatch = [&](ValueId other) { return keepsOldBatch(other, axis); };
        const bool repeats = m_batch.now == 1 && std::ranges::any_of(m_flow.reads(id), hasOldBatch) &&
                             (definition.category == Category::Arithmetic || definition.category == Category::Logic);
        return (picks || repeats || definition.has(Trait::Resizes)) && from.size() == to.size() &&
               keepsOldBatch(result, axis);
    }

    /// The samples stay apart if the axis of the result that stands where the batch did has followed it.
    bool runsSamplesTogether(const Dims& from, std::size_t axis, ValueId result) const
    {
        const Dims to = m_old.facts[result].dims().value_or(Dims());
        if (axis == 0) {
            return to.size() > 1 && keepsOldBatch(result, 0);
        }
        bool hasAxis = false;
        for (std::size_t own = 0; own < to.size() && isKnown(from) && isKnown(to); ++own) {
            if (to[own] == m_batch.old && product(to, 0, own) == product(from, 0, axis)) {
                hasAxis = true;
                if (!keepsOldBatch(result, own)) {
                    return false;
                }
            }
        }
        // Axes of size 1 can move anywhere.
        return hasAxis && !batchAxisOf(result);
    }

    bool listsOldBatch(ValueId value) const
    {
        const Fact& old = m_old.facts[value];
        return isIndex(old.type.dtype) && old.elements && old.elements == m_now.facts[value].elements &&
               std::ranges::count(*old.elements, Element{m_batch.old}) > 0;
    }

    /// Lists those that the batch does not change, and that have the old one among their elements or their sizes.
    std::vector<ValueId> operandsWithOldBatch(OpId op) const
    {
        std::vector<ValueId> operands = throughLists(m_program, m_flow, m_flow.reads(op));
        std::erase_if(operands, [this](ValueId value) {
            const std::optional<Dims> dims = m_old.facts[value].dims();
            const bool hasSize = dims && dims->size() > 1 && dims == m_now.facts[value].dims() &&
                                 std::ranges::count(*dims, m_batch.old) > 0;
            return !listsOldBatch(value) && !hasSize;
        });
        return operands;
    }

    std::string attributeWithOldBatch(OpId op) const
    {
        static constexpr std::array listsOfSizes{"shape", "target_shape", "repeat_times", "expand_times", "ends"};
        for (const Attribute& attribute : m_program.attributes(op)) {
            if (std::ranges::count(listsOfSizes, attribute.name) > 0 &&
                std::ranges::count(attribute.items, Scalar(m_batch.old)) > 0) {
                return attribute.name;
            }
        }
        return {};
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Shapes& m_old;
    const Shapes& m_now;
    BatchChange m_batch;
};

/// Puts the old batch back into the query, and tells how it had changed. The first input that has one decides.
std::optional<BatchChange> restoreBatch(const Program& program, ShapeQuery& query)
{
    std::map<ValueId, BatchChange> changes;
    for (auto& [value, shape] : query.given) {
        const std::optional<Shape>& old = program.typeOf(value).shape;
        if (shape && old && shape->size() == old->size() && old->size() > 1 && isKnown(old->front().size) &&
            isKnown(shape->front().size) && shape->front().size != old->front().size) {
            changes[value] = {old->front().size, shape->front().size};
            shape->front() = old->front();
        }
    }
    return changes.empty() ? std::nullopt : std::optional(changes.begin()->second);
}

} // namespace

void addBakedBatches(const Program& program, const DataFlow& flow, const ShapeQuery& query, bool isOpen,
                     const Shapes& shapes, std::vector<ShapeTrouble>& conflicts)
{
    ShapeQuery withOldBatch = query;
    const std::optional<BatchChange> batch = restoreBatch(program, withOldBatch);
    if (!batch) {
        return;
    }
    const Shapes old = inferShapes(program, withOldBatch);
    const BatchComparison comparison(program, flow, old, shapes, *batch);
    for (const OpId op : program.ops.ids()) {
        if (auto clause = mayRun(program, shapes, op) ? comparison.bakedInto(op) : std::nullopt) {
            conflicts.push_back({op, std::move(*clause)});
        }
    }
    for (const Endpoint& output : conflicts.empty() ? std::span(program.outputs) : std::span<const Endpoint>()) {
        if (auto conflict = comparison.spreaderOf(output.value)) {
            conflicts.push_back(std::move(*conflict));
        }
    }
    // Only the first few conflicts are ever shown, and each search may go far.
    constexpr std::size_t mostSearches = 50;
    std::ranges::stable_sort(conflicts, {}, &ShapeTrouble::op);
    for (ShapeTrouble& conflict : std::span(conflicts).first(std::min(conflicts.size(), mostSearches))) {
        if (!old.failures.contains(conflict.op)) {
            comparison.addHolder(conflict, isOpen);
        }
    }
}

} // namespace shears
