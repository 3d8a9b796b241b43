#include "core/analysis/shapes/shapes.h"
#include "core/formats/legacy/mender.h"

#include <algorithm>

// Gives 0-d tensors the shape [1], as Paddle did before 2.5. The tensors that element-wise ops join get it together.
// Where an op would notice, as `shape` and `fetch` do, it still reads or writes a 0-d tensor:
//
//     c = fill_constant([])          c = fill_constant([1])
//     d = exp(c)                     d = exp(c)
//     y = x * d                      y = x * d
//     z = stack(d, d)                z = concat(d, d)
//     s = shape(d)                   e = squeeze2(d); s = shape(e)

namespace shears::legacy {
namespace {

/// The slots in which an op takes one number, and does not look at its shape.
bool takesNumber(std::string_view slot)
{
    static const auto slots =
        partsOf("AxisTensor Cond EndsTensorList FactorTensor I K Mask Max Min ScaleTensor SectionsTensorList "
                "ShapeTensorList SizeTensor StartsTensorList StridesTensorList depth_tensor expand_shapes_tensor "
                "repeat_times_tensor",
                ' ');
    return std::ranges::count(slots, slot) > 0;
}

bool takesNumber(const Op& op, std::string_view slot)
{
    if (slot == "Mask") {
        return op.type == "select_input";
    }
    return takesNumber(slot) || op.type == "range" || op.type == "linspace" || op.type == "fill_constant" ||
           op.type == "reshape2";
}

/// Whether its results have the shape that its other operands broadcast to.
bool isElementWise(const Op& op)
{
    return op.definition->has(Trait::Broadcasts) || op.type == "assign" || op.type == "cast" ||
           op.type == "fill_any_like" || op.type == "select_input" || op.type == "sum";
}

bool isLiteral(const Op& op)
{
    return op.definition->behaviour == Behaviour::Constant &&
           std::ranges::none_of(op.inputs, [](const Input& input) { return input.slot.starts_with("Shape"); });
}

class Widener {
public:
    Widener(const Program& original, Mender& mender)
        : m_original(original),
          m_mender(mender),
          m_program(mender.program()),
          m_shapes(inferShapes(original)),
          m_canWiden(original.variables.size(), false),
          m_wide(original.variables.size())
    {
        findScalars();
        settleChoices();
    }

    void widen(const std::set<VariableId>& wanted)
    {
        spread({wanted.begin(), wanted.end()});
        for (const OpId op : m_original.ops.ids()) {
            rewrite(op);
        }
        for (const VariableId variable : m_given) {
            if (m_wide[variable]) {
                m_mender.putFirst(addAxis(variable, m_wide[variable], topBlock));
            }
        }
        for (const VariableId variable : m_taken) {
            if (m_wide[variable] && !m_given.contains(variable)) {
                m_mender.putLast(dropAxis(m_wide[variable], variable, topBlock));
            }
        }
    }

private:
    /// Old files declare the same empty shape for a tensor whose rank they do not know, so it must be derived.
    void findScalars()
    {
        Table<VariableId, bool> isRuledOut(m_original.variables.size(), false);
        for (const ValueId id : m_original.values.ids()) {
            const Value& value = m_original.values[id];
            const Fact& fact = m_shapes.facts[id];
            const bool isGiven = value.origin == Origin::Input || value.origin == Origin::Weight;
            if (isGiven) {
                m_given.insert(value.variable);
            }
            // What a loop or a branch leaves is what was written before it or in it.
            const bool isWritten = value.origin == Origin::Result && m_original.ops[value.writer].blocks.empty();
            if (isGiven || isWritten) {
                const bool isScalar =
                    fact.isDerived && fact.type.kind == TypeKind::Tensor && fact.type.shape == Shape();
                const bool keepsState = isWritten && m_original.variableOf(id).isPersistent;
                m_canWiden[value.variable] = true;
                isRuledOut[value.variable] = isRuledOut[value.variable] || !isScalar || keepsState;
            }
        }
        for (const Op& op : m_original.ops) {
            if (op.control == Control::Whole) {
                // Such an op may name its blocks' variables in attributes.
                forEachVariable(op, [&](VariableId variable) { isRuledOut[variable] = true; });
            }
        }
        for (const VariableId variable : m_original.variables.ids()) {
            const OpId owner = m_original.blocks[m_original.variables[variable].block].owner;
            m_canWiden[variable] = m_canWiden[variable] && !isRuledOut[variable] &&
                                   !(owner && m_original.ops[owner].control == Control::Whole);
        }
        for (const Endpoint& output : m_original.outputs) {
            m_taken.insert(m_original.values[output.value].variable);
        }
    }

    /// `select_input` reads the results of two arms, of which one has not run. No op can come between, so they and its
    /// result get the axis together or not at all.
    void settleChoices()
    {
        std::vector<const Op*> choices;
        Table<VariableId, std::size_t> writeCounts(m_original.variables.size(), 0);
        for (const Value& value : m_original.values) {
            writeCounts[value.variable] += value.origin == Origin::Result ? 1 : 0;
        }
        for (const Op& op : m_original.ops) {
            if (op.type != "select_input" || resultOf(op) == nullptr) {
                continue;
            }
            choices.push_back(&op);
            // Nothing is derived of a value that an arm may have left unwritten, but the result is one of the operands.
            const VariableId result = resultOf(op)->variable;
            if (writeCounts[result] == 1 && !m_original.variables[result].isPersistent && !m_given.contains(result)) {
                m_canWiden[result] = true;
            }
        }
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (const Op* op : choices) {
                if (!joinsScalars(*op)) {
                    forEachVariable(*op, [&](VariableId variable) {
                        hasChanged = hasChanged || m_canWiden[variable];
                        m_canWiden[variable] = false;
                    });
                }
            }
        }
    }

    template <typename Visit>
    static void forEachVariable(const Op& op, const Visit& visit)
    {
        for (const Input& input : op.inputs) {
            if (input.variable && !takesNumber(op, input.slot)) {
                visit(input.variable);
            }
        }
        for (const Output& output : op.outputs) {
            if (output.variable) {
                visit(output.variable);
            }
        }
    }

    /// Whether the op works just as well if all its tensors get the axis.
    bool joinsScalars(const Op& op) const
    {
        bool areAllScalars = isElementWise(op) || isLiteral(op);
        forEachVariable(op, [&](VariableId variable) { areAllScalars = areAllScalars && m_canWiden[variable]; });
        return areAllScalars;
    }

    /// Whether the op only lines up 0-d tensors, which it can do with another type once they have the axis.
    bool linesUpScalars(const Op& op) const
    {
        const auto isScalar = [this](const Input& input) {
            return !input.variable || (input.slot == "X" && m_canWiden[input.variable]);
        };
        const Output* result = resultOf(op);
        return (op.type == "stack" || op.type == "unsqueeze2") && std::ranges::all_of(op.inputs, isScalar) &&
               result != nullptr && m_shapes.facts[result->value].type.shape;
    }

    static const Output* resultOf(const Op& op)
    {
        const auto found = std::ranges::find_if(
            op.outputs, [](const Output& output) { return output.value && output.slot != "XShape"; });
        return found == op.outputs.end() ? nullptr : &*found;
    }

    void spread(std::vector<VariableId> waiting)
    {
        Table<VariableId, std::vector<OpId>> joiners(m_original.variables.size());
        for (const OpId op : m_original.ops.ids()) {
            if (joinsScalars(m_original.ops[op]) || linesUpScalars(m_original.ops[op])) {
                forEachVariable(m_original.ops[op], [&](VariableId variable) { joiners[variable].push_back(op); });
            }
        }
        while (!waiting.empty()) {
            const VariableId variable = waiting.back();
            waiting.pop_back();
            if (!m_canWiden[variable] || m_wide[variable]) {
                continue;
            }
            m_wide[variable] = widened(variable);
            for (const OpId op : joiners[variable]) {
                forEachVariable(m_original.ops[op], [&](VariableId other) { waiting.push_back(other); });
            }
        }
    }

    /// An input, an output or a weight keeps its shape, so another variable stands in for it.
    VariableId widened(VariableId id)
    {
        const Variable& variable = m_original.variables[id];
        const Type wide{.dtype = variable.type.dtype, .shape = Shape{Dimension{1}}};
        if (m_given.contains(id) || m_taken.contains(id)) {
            return m_mender.declare(fmt::format("{}.1d", variable.name), wide, topBlock);
        }
        m_program.variables[id].type = wide;
        return id;
    }

    VariableId newScalar(VariableId like, BlockId block)
    {
        const Variable& variable = m_original.variables[like];
        return m_mender.declare(fmt::format("{}.0d", variable.name), {.dtype = variable.type.dtype, .shape = Shape()},
                                block);
    }

    /// Paddle Lite aborts on such an op without `XShape`.
    OpId respell(std::string_view type, VariableId from, VariableId to, const Mender::NewAttribute& how, BlockId block)
    {
        const OpId op = m_mender.makeOp(type, from, to, {how});
        const Type unread{.dtype = m_program.variables[from].type.dtype, .shape = Shape{Dimension{0}}};
        const VariableId oldShape = m_mender.declare(fmt::format("{}.XShape", type), unread, block);
        m_program.ops[op].outputs.push_back({.slot = "XShape", .variable = oldShape});
        return op;
    }

    OpId addAxis(VariableId from, VariableId to, BlockId block)
    {
        return respell("reshape2", from, to, {"shape", AttributeType::Ints, {std::int64_t{1}}}, block);
    }

    OpId dropAxis(VariableId from, VariableId to, BlockId block)
    {
        return respell("squeeze2", from, to, {"axes", AttributeType::Ints, {std::int64_t{0}}}, block);
    }

    /// Whether another operand gives the result an axis anyway.
    bool broadcastsFurther(const Op& op, OpId id) const
    {
        const auto hasAxes = [&](const Input& input) {
            const std::optional<Shape>& shape = input.value ? m_shapes.facts[input.value].type.shape : std::nullopt;
            return !takesNumber(op, input.slot) && shape && !shape->empty();
        };
        const std::vector<Attribute> attributes = m_original.attributes(id);
        const Attribute* axis = findAttribute(attributes, "axis");
        return op.definition->has(Trait::Broadcasts) && std::ranges::any_of(op.inputs, hasAxes) &&
               (axis == nullptr || axis->items == std::vector<Scalar>{std::int64_t{-1}});
    }

    /// Tools that have no 0-d tensors would give the result of the old op an axis too many.
    void lineUp(OpId id)
    {
        const Op& old = m_original.ops[id];
        const Output& result = *resultOf(old);
        std::vector<Input> operands;
        for (const Input& input : old.inputs) {
            if (input.variable) {
                operands.push_back({.slot = "X", .variable = m_wide[input.variable]});
            }
        }
        const std::vector<Scalar> ones(m_shapes.facts[result.value].type.shape->size(), std::int64_t{1});
        const VariableId first = operands.front().variable;
        const OpId op =
            old.type == "stack"
                ? m_mender.makeOp("concat", first, result.variable, {{"axis", AttributeType::Int, {std::int64_t{0}}}})
                : respell("reshape2", first, result.variable, {"shape", AttributeType::Ints, ones}, old.block);
        m_program.ops[op].inputs = std::move(operands);
        m_mender.replace(id, op);
    }

    void rewrite(OpId id)
    {
        const Op& old = m_original.ops[id];
        const auto isWide = [this](const auto& port) { return port.variable && m_wide[port.variable]; };
        if (old.kind != OpKind::Compute) {
            return;
        }
        if (linesUpScalars(old) && std::ranges::any_of(old.inputs, isWide)) {
            lineUp(id);
            return;
        }
        const bool takesAll = !old.blocks.empty() || joinsScalars(old);
        for (std::size_t i = 0; i < old.inputs.size(); ++i) {
            if (const Input& input = old.inputs[i]; isWide(input)) {
                VariableId read = m_wide[input.variable];
                if (!takesAll && !takesNumber(old, input.slot) && !broadcastsFurther(old, id)) {
                    read = newScalar(input.variable, old.block);
                    m_mender.putBefore(id, dropAxis(m_wide[input.variable], read, old.block));
                }
                m_program.ops[id].inputs[i].variable = read;
            }
        }
        for (const Output& output : old.outputs) {
            if (!isWide(output)) {
                continue;
            }
            VariableId written = m_wide[output.variable];
            if (!takesAll) {
                written = newScalar(output.variable, old.block);
                m_mender.putAfter(id, addAxis(written, m_wide[output.variable], old.block));
            } else if (isLiteral(old)) {
                const AttributeType type = old.type == "fill_constant" ? AttributeType::Longs : AttributeType::Ints;
                m_mender.setAttribute(id, {"shape", type, {std::int64_t{1}}});
            }
            std::ranges::find(m_program.ops[id].outputs, output.variable, &Output::variable)->variable = written;
        }
    }

    const Program& m_original;
    Mender& m_mender;
    Program& m_program;
    Shapes m_shapes;
    Table<VariableId, bool> m_canWiden;
    /// For each tensor that gets the axis, the variable that holds it with the axis.
    Table<VariableId, VariableId> m_wide;
    /// These are the inputs and the weights.
    std::set<VariableId> m_given;
    /// These are the outputs.
    std::set<VariableId> m_taken;
};

} // namespace

void widen(const Program& original, const std::set<VariableId>& wanted, Mender& mender)
{
    if (!wanted.empty()) {
        Widener(original, mender).widen(wanted);
    }
}

} // namespace shears::legacy
