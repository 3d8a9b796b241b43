#include "core/analysis/shapes/shapes.h"

#include "core/analysis/shapes/hints.h"
#include "core/ops/binding.h"
#include "core/program/inferred.h"
#include "core/program/limits.h"
#include "core/program/step_block.h"

#include <cmath>
#include <map>
#include <numeric>

namespace shears {
namespace {

using Given = std::unordered_map<ValueId, Dims>;

bool hasAllHints(const Tensor& tensor)
{
    return !tensor.knownValues.empty() &&
           std::ranges::none_of(tensor.knownValues, [](double hint) { return std::isnan(hint); });
}

/// What is true of a value that may be either.
Datum eitherOf(const Datum& a, const Datum& b)
{
    if (a.kind != Datum::Kind::Tensor || b.kind != Datum::Kind::Tensor || a.tensor.rank() != b.tensor.rank()) {
        return {};
    }
    return Tensor{.dtype = a.tensor.dtype,
                  .dims = commonDims(a.tensor.dims, b.tensor.dims),
                  .knownValues =
                      a.tensor.knownValues == b.tensor.knownValues ? a.tensor.knownValues : std::vector<double>()};
}

class Inference {
public:
    Inference(const Program& program, const DataFlow& flow, const Given& given, const std::stop_token& stop)
        : m_program(program),
          m_flow(flow),
          m_given(given),
          m_stop(stop),
          m_data(program.values.size()),
          m_isInDoubt(program.values.size(), false),
          m_isEntered(program.blocks.size(), false),
          m_multiplyAdds(program.ops.size(), 0)
    {
        for (const ValueId value : program.values.ids()) {
            settle(value, {}, false);
        }
    }

    // This and visitOwner() call one another as deep as blocks are nested, which the readers limit.
    void visit(OpId id, bool isSureToRun)
    {
        const Op& op = m_program.ops[id];
        if (op.kind != OpKind::Compute || m_stop.stop_requested()) {
            return;
        }
        const bool isInDoubt =
            std::ranges::any_of(m_flow.reads(id), [this](ValueId read) { return m_isInDoubt[read]; });
        if (!op.blocks.empty()) {
            visitOwner(id, isSureToRun, isInDoubt);
            return;
        }
        const OpDefinition& entry = m_flow.definition(id);
        // What an earlier turn or the file has left there holds only where the rule says nothing.
        for (const ValueId result :
             isInDoubt || op.block != topBlock ? resultsOf(m_program, id) : std::vector<ValueId>()) {
            settle(result, {}, isInDoubt);
        }
        const Status applied =
            entry.shapeRule == nullptr ? Status() : unlessRefused([&] { apply(id, entry, isInDoubt); });
        if (!applied) {
            m_misfits.try_emplace(id, Misfit{id, applied.error().message, isSureToRun && hasOperands(id)});
        }
        // The work of a recurrent layer, or of a layer that has no rule, is not counted.
        const bool works =
            entry.category == Category::Layer || entry.pir == "rnn" || entry.pir == "gru" || entry.pir == "lstm";
        if (works && (entry.shapeRule == nullptr || !applied || entry.category != Category::Layer)) {
            m_multiplyAdds[id] = -1;
        }
    }

    Shapes finish()
    {
        Shapes shapes{Table<ValueId, std::optional<Dims>>(m_data.size()), std::move(m_multiplyAdds)};
        for (const ValueId value : m_data.ids()) {
            if (Tensor& tensor = m_data[value].tensor; m_data[value].kind == Datum::Kind::Tensor) {
                shapes.dims[value] = std::move(tensor.dims);
                if (hasAllHints(tensor)) {
                    shapes.elements.emplace(value, std::move(tensor.knownValues));
                }
            }
        }
        for (auto& entry : m_misfits) {
            shapes.misfits.push_back(std::move(entry.second));
        }
        return shapes;
    }

private:
    /// A rule also refuses an operand of which nothing is known, and that is no conflict.
    bool hasOperands(OpId op) const
    {
        return std::ranges::none_of(m_program.operands[op],
                                    [this](ValueId value) { return m_data[value].kind == Datum::Kind::Unset; });
    }

    void visitOwner(OpId id, bool isSureToRun, bool isInDoubt)
    {
        const Op& op = m_program.ops[id];
        const bool isPlain = op.control != Control::Whole && !runsSteps(op);
        for (const BlockId inner : op.blocks) {
            const Block& block = m_program.blocks[inner];
            if (block.owner != id) {
                continue;
            }
            if (!m_isEntered[inner]) {
                m_isEntered[inner] = true;
                for (const ValueId argument : block.arguments) {
                    settle(argument, isPlain ? merged(argument, block.owner) : Datum(), isInDoubt);
                }
            }
            // What is known of an argument only ever shrinks, so this ends, and soon even in nested loops.
            bool hasChanged = isPlain && op.control == Control::Loop;
            do {
                std::ranges::for_each(block.arguments, [&](ValueId argument) {
                    widen(argument, isPlain ? block.owner : OpId(), isInDoubt);
                });
                for (const OpId inside : block.ops) {
                    visit(inside, isSureToRun && op.control == Control::Loop);
                }
                hasChanged = hasChanged && std::ranges::count_if(block.arguments, [&](ValueId argument) {
                                               return widen(argument, OpId(), isInDoubt);
                                           }) > 0;
            } while (hasChanged);
        }
        for (const ValueId result : resultsOf(m_program, id)) {
            settle(result, isPlain ? merged(result, OpId()) : Datum(), isInDoubt);
        }
    }

    /// What is true of all that flows into a value. With a loop, only of what comes from before that.
    Datum merged(ValueId value, OpId loop) const
    {
        std::optional<Datum> all;
        for (const ValueId source : m_program.sources[value]) {
            const bool isLater =
                loop && source >= m_program.blocks[m_program.ops[loop].blocks.front()].arguments.front();
            if (!isLater && m_program.values[source].origin != Origin::Unset) {
                all = all ? eitherOf(*all, m_data[source]) : m_data[source];
            }
        }
        return all.value_or(Datum());
    }

    /// Tells whether less is known of a loop's argument than before.
    bool widen(ValueId argument, OpId loop, bool isInDoubt)
    {
        const Datum before = m_data[argument];
        const bool wasInDoubt = m_isInDoubt[argument];
        const Op& owner = m_program.ops[m_program.blocks[m_program.values[argument].block].owner];
        if (owner.control == Control::Loop && !runsSteps(owner)) {
            m_data[argument] = eitherOf(before, merged(argument, loop));
        }
        m_isInDoubt[argument] = wasInDoubt || isInDoubt;
        const Datum& now = m_data[argument];
        if (now.kind == Datum::Kind::Unset) {
            settle(argument, {}, m_isInDoubt[argument]);
        }
        const auto knowledge = [](const Datum& datum) {
            return std::ranges::count_if(datum.tensor.dims, [](std::int64_t size) { return isKnown(size); }) +
                   std::ssize(datum.tensor.knownValues);
        };
        return knowledge(now) < knowledge(before);
    }

    void apply(OpId id, const OpDefinition& entry, bool isInDoubt)
    {
        const Binding binding(m_program, id, entry, false);
        std::vector<Datum> arguments;
        for (const Binding::Source& source : binding.sources) {
            arguments.push_back(source.value ? m_data[source.value] : Datum());
        }
        Call call(binding, std::move(arguments));
        entry.shapeRule(call);
        if (entry.legacy == "select_input" && call.has("x")) {
            const std::span<const Datum> arms = call.data("x");
            call.give(std::accumulate(arms.begin() + 1, arms.end(), arms.front(), eitherOf));
        }
        m_multiplyAdds[id] = call.multiplyAdds;
        if (std::vector<double> hints = hintsFor(entry, call); !hints.empty()) {
            call.give(
                Tensor{.dtype = call.outline().dtype, .dims = call.outline().dims, .knownValues = std::move(hints)});
        }
        for (std::size_t i = 0; i < binding.destinations.size(); ++i) {
            const Output& output = m_program.ops[id].outputs[binding.destinations[i].output];
            if (output.write != Write::None) {
                settle(output.value, call.takeResult(i), isInDoubt);
            }
        }
    }

    /// In a loop, what a name is declared as may be true of its first turn alone.
    bool isDeclarationReliable(ValueId value) const
    {
        const Value& written = m_program.values[value];
        const bool isRewritten = written.previous && m_program.values[written.previous].origin != Origin::Unset;
        const bool isOwnersResult = written.writer && !m_program.ops[written.writer].blocks.empty();
        return written.origin != Origin::Argument && !isRewritten && !isOwnersResult;
    }

    /// `followsDoubt` says that an operand may not be as the file declares it.
    void settle(ValueId value, Datum datum, bool followsDoubt)
    {
        // Each gather of a chain can double the rank.
        if (datum.tensor.rank() > mostAxes) {
            datum = {};
        }
        const Type& declared = m_program.typeOf(value);
        const bool isDeclared = declared.kind == TypeKind::Tensor && declared.shape;
        const Dims stated = isDeclared ? dimsOf(*declared.shape) : Dims();
        const bool isReliable = !followsDoubt && isDeclarationReliable(value);
        const auto given = m_given.find(value);
        if (given != m_given.end()) {
            datum = Tensor{declared.dtype, given->second};
        } else if (datum.kind == Datum::Kind::Unset && isDeclared) {
            datum = Tensor{declared.dtype, isReliable ? stated : Dims(stated.size(), unknownSize)};
        } else if (datum.kind == Datum::Kind::Tensor && isDeclared && isReliable &&
                   stated.size() == datum.tensor.rank()) {
            for (std::size_t axis = 0; axis < stated.size(); ++axis) {
                std::int64_t& size = datum.tensor.dims[axis];
                size = isKnown(size) ? size : stated[axis];
            }
        }
        // Rules add and multiply sizes, which cannot overflow if each fits 32 bits.
        std::ranges::replace_if(
            datum.tensor.dims,
            [](std::int64_t size) { return size < 0 || size > std::numeric_limits<std::int32_t>::max(); }, unknownSize);
        // The doubt ends where a shape is as stated again, unless the tensor may itself hold sizes.
        const bool isAsStated = isDeclared && datum.kind == Datum::Kind::Tensor &&
                                std::ranges::equal(stated, datum.tensor.dims, [](std::int64_t old, std::int64_t size) {
                                    return old == size || !isKnown(old);
                                });
        m_isInDoubt[value] = given != m_given.end() ? !isAsStated : followsDoubt && (!isAsStated || stated.size() < 2);
        m_data[value] = std::move(datum);
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Given& m_given;
    const std::stop_token& m_stop;
    Table<ValueId, Datum> m_data;
    Table<ValueId, bool> m_isInDoubt;
    Table<BlockId, bool> m_isEntered;
    Table<OpId, double> m_multiplyAdds;
    std::map<OpId, Misfit> m_misfits;
};

Shapes byTheFormatsRules(const Program& program, const Given& given, const Table<OpId, bool>& isWanted,
                         const std::stop_token& stop)
{
    InferenceQuery query{.isWanted = isWanted, .stop = stop};
    for (const auto& [value, dims] : given) {
        query.given.emplace(value, shapeOf(dims));
    }
    Inferred inferred = program.format->infer(program, query);
    Shapes shapes{.multiplyAdds = std::move(inferred.multiplyAdds)};
    for (const Type& type : inferred.types) {
        shapes.dims.add(type.kind == TypeKind::Tensor && type.shape ? std::optional(dimsOf(*type.shape))
                                                                    : std::nullopt);
    }
    for (const auto& [value, elements] : inferred.elements) {
        shapes.elements[value].assign(elements.begin(), elements.end());
    }
    for (const auto& [op, cause] : inferred.conflicts) {
        shapes.misfits.push_back({op, cause});
    }
    return shapes;
}

} // namespace

Shapes inferShapes(const Program& program, const DataFlow& flow, const Given& given, const Table<OpId, bool>& isWanted,
                   const std::stop_token& stop)
{
    if (program.format->infer != nullptr) {
        return byTheFormatsRules(program, given, isWanted, stop);
    }
    Inference inference(program, flow, given, stop);
    Table<OpId, bool> isOutermostWanted(program.ops.size(), isWanted.empty());
    for (const OpId op : isWanted.ids()) {
        if (const OpId outermost = isWanted[op] ? program.enclosingOp(op, topBlock) : OpId()) {
            isOutermostWanted[outermost] = true;
        }
    }
    for (const OpId op : program.blocks[topBlock].ops) {
        if (isOutermostWanted[op]) {
            inference.visit(op, true);
        }
    }
    return inference.finish();
}

Type refined(const Type& declared, const std::optional<Dims>& inferred)
{
    Type type = declared;
    if (!inferred || declared.kind != TypeKind::Tensor) {
        return type;
    }
    if (!type.shape) {
        type.shape = shapeOf(*inferred);
    }
    for (std::size_t axis = 0; type.shape->size() == inferred->size() && axis < inferred->size(); ++axis) {
        Dimension& dimension = (*type.shape)[axis];
        dimension = isKnown(dimension.size) || !isKnown((*inferred)[axis]) ? dimension : Dimension{(*inferred)[axis]};
    }
    return type;
}

} // namespace shears
