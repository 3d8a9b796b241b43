#include "core/rewrite/shape_folding.h"

#include "core/analysis/shapes/records.h"
#include "core/ops/binding.h"
#include "core/program/format.h"
#include "core/program/value_numbering.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears {
namespace {

ShapeQuery queryFor(const Program& program, const Folding& folding, const ShapeReport& report)
{
    ShapeQuery query{.given = folding.feeds, .derivedOnly = true, .stop = folding.stop};
    // An arm that fails on the inputs' shapes may well take those of a feed.
    if (folding.feeds.empty() && program.format->checksUntakenArms()) {
        query.assumedArms = report.onlyArms;
    }
    // A run begins with what the last one left in a weight. Statistics and optimizers keep the sizes, but others may
    // not.
    for (const Value& value : program.values) {
        const Op* writer = value.writer ? &program.ops[value.writer] : nullptr;
        if (writer == nullptr || !value.previous || program.values[value.previous].origin != Origin::Weight) {
            continue;
        }
        const Category category = writer->definition->category;
        if (!writer->isTraining && category != Category::Normalisation && category != Category::Quantisation) {
            query.given.emplace(value.previous, onlyRank(program.typeOf(value.previous).shape));
        }
    }
    return query;
}

class Folder {
public:
    Folder(Program& program, const DataFlow& flow, const Folding& folding, ShapeReport& report)
        : m_program(program),
          m_flow(flow),
          m_folding(folding),
          m_report(report),
          m_shapes(inferShapes(program, queryFor(program, folding, report))),
          m_isChangedLater(program.values.size(), false)
    {
        for (const Op& op : program.ops) {
            for (const Output& output : op.outputs) {
                const ValueId before = output.value ? program.values[output.value].previous : ValueId();
                if (before && output.write == Write::InPlace && op.semantics == Semantics::Paddle3) {
                    m_isChangedLater[before] = true;
                }
            }
        }
    }

    void run()
    {
        decideBranches();
        for (const OpId id : m_program.ops.ids()) {
            const Op& op = m_program.ops[id];
            if ((m_folding.foldsAll || !m_report.frozen.empty()) && op.kind == OpKind::Compute && op.blocks.empty() &&
                !op.isBypassed && mayRun(id)) {
                fold(id);
            }
        }
        relink(m_program);
        m_report.changedCount += recordTypes(m_program, m_shapes, Recording::All);
    }

private:
    bool mayRun(OpId op) const { return shears::mayRun(m_program, m_shapes, op); }

    /// The blocks of an owner that Shears cannot see into stay as they are.
    bool isInWholeBlock(OpId op) const
    {
        for (OpId owner = m_program.blocks[m_program.ops[op].block].owner; owner;) {
            if (m_program.ops[owner].control == Control::Whole) {
                return true;
            }
            owner = m_program.blocks[m_program.ops[owner].block].owner;
        }
        return false;
    }

    /// Not every format can copy a list or an array, which an arm that only hands one on would need.
    bool canBeInlined(BlockId arm) const
    {
        if (arm && std::ranges::any_of(m_program.blocks[arm].ops, [this](OpId op) { return needsPlainKernel(op); })) {
            return false;
        }
        const OpId yield = arm ? m_program.yieldOf(arm) : OpId();
        return !yield || std::ranges::all_of(m_program.ops[yield].inputs, [&](const Input& input) {
            const Variable* variable = input.variable ? &m_program.variables[input.variable] : nullptr;
            return variable == nullptr || variable->type.kind == TypeKind::Tensor || variable->block == arm;
        });
    }

    /// Paddle 2 runs the top block in oneDNN, whose slice fails on a start before the beginning of its axis.
    bool needsPlainKernel(OpId id) const
    {
        const Op& op = m_program.ops[id];
        if (op.semantics != Semantics::Paddle2 || op.type != "slice") {
            return false;
        }
        const auto binding = unlessRefused([&] { return Binding(m_program, id, *op.definition, false); });
        if (!binding) {
            return false;
        }
        const auto integersOf = [&](std::string_view name) {
            std::vector<double> numbers;
            const auto operand = std::ranges::find(binding->operands, name, &Binding::Operand::name);
            for (std::size_t i = 0; operand != binding->operands.end() && i < operand->count; ++i) {
                const ValueId value = binding->sources[operand->first + i].value;
                const auto known = value ? m_shapes.facts[value].numbers() : std::nullopt;
                std::ranges::copy(known.value_or(std::vector{0.0}), std::back_inserter(numbers));
            }
            const Attribute* stated = numbers.empty() ? findAttribute(binding->attributes, name) : nullptr;
            for (const Scalar& item : stated != nullptr ? stated->items : std::vector<Scalar>()) {
                numbers.push_back(
                    std::holds_alternative<std::int64_t>(item) ? static_cast<double>(std::get<std::int64_t>(item)) : 0);
            }
            return numbers;
        };
        const std::vector<double> axes = integersOf("axes");
        const std::vector<double> starts = integersOf("starts");
        const auto sliced = std::ranges::find(op.inputs, "Input", &Input::slot);
        const Dims dims =
            sliced != op.inputs.end() && sliced->value ? m_shapes.facts[sliced->value].dims().value_or(Dims()) : Dims();
        for (std::size_t i = 0; i < std::min(axes.size(), starts.size()); ++i) {
            const auto axis = static_cast<std::size_t>(
                axes[i] < 0 ? std::max(axes[i] + static_cast<double>(dims.size()), 0.0) : axes[i]);
            if (axis < dims.size() && isKnown(dims[axis]) && starts[i] < static_cast<double>(-dims[axis])) {
                return true;
            }
        }
        return false;
    }

    void decideBranches()
    {
        for (const auto& [branch, arm] : m_shapes.takenArms) {
            const bool isWanted =
                m_folding.foldsAll || m_report.unloadable.contains(branch) || m_report.frozen.contains(branch);
            if (isWanted && mayRun(branch) && canBeInlined(arm) && !isInWholeBlock(branch)) {
                m_program.ops[branch].takenArm = arm;
                m_report.decided.push_back(branch);
            }
        }
    }

    void fold(OpId id)
    {
        const Op& op = m_program.ops[id];
        const std::vector<ValueId> results = resultsOf(m_program, id);
        if (results.empty()) {
            return;
        }
        const auto isUnread = [this](ValueId value) { return m_flow.readers(value).empty(); };
        const Output output = *std::ranges::find(op.outputs, results.front(), &Output::value);
        const bool isAlone = output.write == Write::Whole && std::all_of(results.begin() + 1, results.end(), isUnread);
        if (isAlone && ((m_folding.foldsAll && makeConstant(id, output)) || makeCopy(id, output))) {
            ++m_report.foldedCount;
        } else if (m_folding.foldsAll && op.definition->knownValues == KnownValues::Sizes &&
                   !m_folding.feeds.contains(output.value)) {
            m_report.unfolded.push_back(id);
        }
    }

    bool makeConstant(OpId id, const Output& output)
    {
        const Fact& fact = m_shapes.facts[output.value];
        const auto elements = fact.numbers();
        // Paddle 3 merges equal constants, even if one of them is then changed in place.
        return elements && !m_flow.isConstant(output.value) && !m_isChangedLater[output.value] &&
               m_program.format->makeConstant(m_program, id, output,
                                              {.dtype = fact.type.dtype, .shape = fact.type.shape}, *elements);
    }

    /// Makes an op that chooses between the results of two arms a copy of the one that it is known to choose.
    bool makeCopy(OpId id, const Output& output)
    {
        const OpDefinition& definition = *m_program.ops[id].definition;
        if (!definition.has(Trait::Selects)) {
            return false;
        }
        const auto binding = unlessRefused([&] { return Binding(m_program, id, definition, false); });
        const auto mask = binding && binding->operands.size() == 2 && binding->sources.front().value
                              ? m_shapes.facts[binding->sources.front().value].numbers()
                              : std::nullopt;
        if (!mask || mask->size() != 1 || mask->front() < 0 ||
            mask->front() >= static_cast<double>(binding->operands.back().count)) {
            return false;
        }
        const std::size_t chosen = binding->operands.back().first + static_cast<std::size_t>(mask->front());
        m_program.format->makeCopy(m_program, id, binding->sources[chosen].value, output);
        return true;
    }

    Program& m_program;
    const DataFlow& m_flow;
    const Folding& m_folding;
    ShapeReport& m_report;
    const Shapes m_shapes;
    Table<ValueId, bool> m_isChangedLater;
};

} // namespace

void foldShapes(Program& program, const DataFlow& flow, const Folding& folding, ShapeReport& report)
{
    Folder(program, flow, folding, report).run();
}

} // namespace shears
