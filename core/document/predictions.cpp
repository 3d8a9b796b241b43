#include "core/document/predictions.h"

#include "core/analysis/structure/contents.h"

namespace shears {
namespace {

class LossFinder {
public:
    LossFinder(const Program& program, const DataFlow& flow, const Folds& folds)
        : m_program(program), m_flow(flow), m_folds(folds), m_isInNetwork(program.ops.size(), false)
    {
        std::ranges::copy_if(program.blocks[topBlock].ops, std::back_inserter(m_ops),
                             [this](OpId op) { return isOfForwardPass(op); });
    }

    std::vector<ValueId> find()
    {
        markWhatServesWeights();
        markEndsOfLayers();
        const auto isOfLoss = [this](OpId reader) {
            return isOfForwardPass(reader) && !m_isInNetwork[reader] &&
                   m_flow.definition(reader).knownValues != KnownValues::Sizes;
        };
        std::vector<ValueId> values;
        for (const OpId op : m_ops) {
            std::ranges::copy_if(resultsOf(m_program, op), std::back_inserter(values), [&](ValueId value) {
                return m_isInNetwork[op] && std::ranges::any_of(m_flow.readers(value), isOfLoss);
            });
        }
        return values;
    }

private:
    Part partAt(OpId op) const { return partAround(m_folds, m_folds.innermost[op]); }
    bool isDrawnInNetwork(OpId op) const { return partAt(op) < Part::Loss || partAt(op) == Part::Forward; }

    bool isOfForwardPass(OpId op) const
    {
        return m_program.ops[op].block == topBlock && m_program.ops[op].kind == OpKind::Compute &&
               (isDrawnInNetwork(op) || partAt(op) == Part::Loss);
    }

    bool isOneOf(OpId op, std::initializer_list<std::string_view> types) const
    {
        return std::ranges::find(types, m_flow.definition(op).legacy) != types.end();
    }

    /// If a loss reads the logits too, those are the predictions.
    bool givesProbabilities(OpId op) const
    {
        const auto isOther = [&](OpId reader) {
            return reader != op && m_program.ops[reader].block == topBlock && partAt(reader) == Part::Loss;
        };
        return isOneOf(op, {"softmax", "sigmoid"}) && !m_flow.reads(op).empty() &&
               std::ranges::none_of(m_flow.readers(m_flow.reads(op).front()), isOther);
    }

    /// A loss without labels begins with one of these.
    bool isPenalty(OpId op) const
    {
        const std::span<const ValueId> operands = m_program.operands[op];
        return isOneOf(op, {"square", "pow", "log", "abs"}) ||
               (isOneOf(op, {"elementwise_mul"}) && operands.size() == 2 && operands[0] == operands[1]);
    }

    /// Whatever applies a weight or gives probabilities without a label is of the network, and so is all that it needs.
    void markWhatServesWeights()
    {
        Table<OpId, bool> needsNoLabel(m_program.ops.size(), false);
        const auto isFree = [&](ValueId value) {
            const Value& read = m_program.values[value];
            return m_flow.isConstant(value) || (read.origin == Origin::Result && needsNoLabel[read.writer]);
        };
        for (const OpId op : m_ops) {
            needsNoLabel[op] = isDrawnInNetwork(op) || (m_flow.definition(op).category != Category::Loss &&
                                                        std::ranges::all_of(m_flow.reads(op), isFree));
        }
        const auto isWeight = [this](ValueId value) { return m_program.values[value].origin == Origin::Weight; };
        const auto isServed = [this](ValueId value) {
            return std::ranges::any_of(m_flow.readers(value),
                                       [this](OpId reader) -> bool { return m_isInNetwork[reader]; });
        };
        for (const OpId op : m_ops | std::views::reverse) {
            m_isInNetwork[op] =
                needsNoLabel[op] && (std::ranges::any_of(m_flow.reads(op), isWeight) || givesProbabilities(op) ||
                                     std::ranges::any_of(resultsOf(m_program, op), isServed));
        }
    }

    void markEndsOfLayers()
    {
        const auto isOfLoss = [this](ValueId value) {
            const Value& read = m_program.values[value];
            return read.origin == Origin::Result && !m_flow.isConstant(value) && !m_isInNetwork[read.writer];
        };
        for (const OpId op : m_ops) {
            m_isInNetwork[op] = m_isInNetwork[op] || (isDrawnInNetwork(op) && !isPenalty(op) &&
                                                      std::ranges::none_of(m_flow.reads(op), isOfLoss));
        }
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Folds& m_folds;
    /// These are the ops of block 0 that belong neither to the backward pass nor to the optimizer.
    std::vector<OpId> m_ops;
    Table<OpId, bool> m_isInNetwork;
};

} // namespace

std::vector<ValueId> valuesIntoLoss(const Program& program, const DataFlow& flow, const Folds& folds)
{
    return LossFinder(program, flow, folds).find();
}

} // namespace shears
