#include "core/ops/call.h"
#include "core/simplify/passes.h"

namespace shears::simplify {
namespace {

/// Finds the operand that an op hands on unchanged.
class CopyFinder {
public:
    CopyFinder(Rewriter& rewriter, OpId id, VariableId result)
        : m_rewriter(rewriter),
          m_op(rewriter.program().ops[id]),
          m_binding(rewriter.program(), id, *m_op.definition, false),
          m_result(rewriter.factOf(result))
    {
    }

    VariableId find()
    {
        const OpDefinition& definition = *m_op.definition;
        const VariableId data = m_binding.sources.empty() ? firstInput() : m_binding.sources.front().variable;
        if (m_op.type == "assign" || m_op.type == "Identity" || dropsNothing()) {
            return data;
        }
        using enum KnownValues;
        switch (definition.knownValues) {
        case Copy:
        case Repeat:
            return keepsType(data) || (isCast() && keepsDType(data)) ? data : VariableId();
        case Slice:
            return keepsType(data) && goesForward() ? data : VariableId();
        case Transpose:
            return std::ranges::is_sorted(listed(m_op.semantics == Semantics::Paddle2 ? "axis" : "perm"))
                       ? data
                       : VariableId();
        case Join:
        case Split:
            return m_op.semantics == Semantics::Onnx && m_op.outputs.size() == 1 &&
                           (m_op.type == "Split" || m_op.inputs.size() == 1)
                       ? data
                       : VariableId();
        case Scale:
            return number("scale") == 1 && number("bias") == 0 && keepsDType(data) ? data : VariableId();
        case Add:
        case Subtract:
        case Multiply:
        case Divide:
            return besideNeutral(definition.knownValues == Add || definition.knownValues == Subtract ? 0 : 1,
                                 definition.knownValues == Add || definition.knownValues == Multiply);
        default:
            return m_op.type == "Pad" && padsNothing() ? data : VariableId();
        }
    }

    /// Gives the factor of a dropout that scales at inference instead of in training.
    std::optional<double> dropoutFactor()
    {
        const bool scales = isDropout() && m_op.semantics != Semantics::Onnx && !dropsNothing();
        return scales ? std::optional(1 - number("p")) : std::nullopt;
    }

    VariableId data() const { return m_binding.sources.front().variable; }

private:
    VariableId firstInput() const { return m_op.inputs.empty() ? VariableId() : m_op.inputs.front().variable; }
    bool isCast() const { return m_op.type == "cast" || m_op.type == "Cast" || m_op.type == "CastLike"; }

    bool isDropout() const
    {
        return m_op.definition->behaviour == Behaviour::RandomInTraining && m_op.isTest == true &&
               (m_op.type == "dropout" || m_op.type == "Dropout");
    }

    bool dropsNothing()
    {
        return isDropout() && (m_op.semantics == Semantics::Onnx || number("p") == 0 ||
                               call().oneOf("mode", {"upscale_in_train", "downgrade_in_infer"}) == "upscale_in_train");
    }

    /// Only the small operands are read, which are all that the questions here are about.
    Call call()
    {
        return {m_binding, collect(m_binding.sources, [this](const Binding::Source& source) {
                    return Datum(smallConstant(source.variable).value_or(Tensor()));
                })};
    }

    std::optional<Tensor> smallConstant(VariableId variable)
    {
        return variable && smallCount(m_rewriter.factOf(variable).type) ? m_rewriter.constantOf(variable)
                                                                        : std::nullopt;
    }

    double number(std::string_view name) { return call().number(name); }

    Dims listed(std::string_view name)
    {
        const Dims numbers = call().integers(name);
        if (numbers.empty()) {
            throw Refusal();
        }
        return numbers;
    }

    bool keepsDType(VariableId data) const
    {
        return m_result.type.dtype != DType::Unknown && m_rewriter.factOf(data).type.dtype == m_result.type.dtype;
    }

    /// Open sizes count as equal only if they have one symbol.
    bool keepsType(VariableId data) const
    {
        const auto isOpen = [](const Dimension& size) { return size == Dimension(); };
        return data && keepsDType(data) && m_result.type.shape &&
               m_result.type.shape == m_rewriter.factOf(data).type.shape &&
               std::ranges::none_of(*m_result.type.shape, isOpen);
    }

    bool goesForward()
    {
        const char* name = m_op.semantics == Semantics::Onnx ? "steps" : "strides";
        return std::ranges::all_of(call().integers(name), [](std::int64_t step) { return step == 1; });
    }

    bool padsNothing()
    {
        return std::ranges::all_of(listed("pads"), [](std::int64_t size) { return size == 0; });
    }

    VariableId besideNeutral(double neutral, bool commutes)
    {
        for (std::size_t side = 0;
             side < (commutes ? 2U : 1U) && m_binding.sources.size() == 2 && m_op.inputs.size() == 2; ++side) {
            const VariableId data = m_binding.sources[side].variable;
            const std::optional<Tensor> other = smallConstant(m_binding.sources[1 - side].variable);
            const std::optional<Shape>& shape = m_rewriter.factOf(data).type.shape;
            const bool keepsShape =
                other && other->count() == 1 && (other->rank() == 0 || (shape && other->rank() <= shape->size()));
            if (other && (keepsType(data) || (keepsShape && keepsDType(data))) &&
                std::ranges::count(other->numbers(), neutral) == other->count()) {
                return data;
            }
        }
        return {};
    }

    Rewriter& m_rewriter;
    const Op& m_op;
    Binding m_binding;
    const Fact& m_result;
};

bool finishesLayer(const Op& op)
{
    return op.definition->category == Category::Arithmetic || op.definition->category == Category::Normalisation;
}

/// Finds the convolution that gives a variable, with at most a bias and a norm in between.
OpId convolutionBefore(const Rewriter& rewriter, VariableId variable)
{
    constexpr int mostSteps = 3;
    OpId writer = rewriter.writerOf(variable);
    for (int step = 0; writer && step < mostSteps; ++step) {
        const Op& op = rewriter.program().ops[writer];
        if (op.definition->has(Trait::Convolves)) {
            return writer;
        }
        const auto data =
            std::ranges::find_if(op.inputs, [](const Input& input) { return input.slot.empty() || input.slot == "X"; });
        writer =
            finishesLayer(op) && data != op.inputs.end() && data->variable ? rewriter.writerOf(data->variable) : OpId();
    }
    return {};
}

/// Paddle's default passes take whatever follows a convolution to work on its second axis. A copy keeps them from it.
bool preventsWrongFusion(const Rewriter& rewriter, OpId copy, VariableId operand, VariableId result)
{
    const Program& program = rewriter.program();
    const OpId convolution =
        program.ops[copy].semantics == Semantics::Onnx ? OpId() : convolutionBefore(rewriter, operand);
    if (!convolution) {
        return false;
    }
    const Dims own = dimsOf(program.variables[result].type.shape.value_or(Shape()));
    const auto isAlongOtherAxis = [&](const Input& input) {
        const Dims dims =
            input.variable ? dimsOf(program.variables[input.variable].type.shape.value_or(Shape())) : Dims();
        const bool isPerChannel = dims.size() == own.size() && dims.size() > 1 && dims[1] == product(dims);
        return dims != own && isKnown(dims) && product(dims) > 1 && !isPerChannel;
    };
    return hasChannelsLast(program, convolution) || std::ranges::any_of(rewriter.readersOf(result), [&](OpId reader) {
               const Op& op = program.ops[reader];
               return op.definition->category == Category::Arithmetic
                          ? std::ranges::any_of(op.inputs, isAlongOtherAxis)
                          : finishesLayer(op) && hasChannelsLast(program, reader);
           });
}

/// An end keeps its name, so there the op before the copy writes it instead. Paddle's loaders go by the copies before
/// the outputs, so those stay.
void skipCopy(Rewriter& rewriter, OpId copy, VariableId operand, VariableId result)
{
    if (!rewriter.isPlain(operand) || preventsWrongFusion(rewriter, copy, operand, result) ||
        rewriter.program().variables[operand].type.kind != rewriter.program().variables[result].type.kind) {
        return;
    }
    if (!rewriter.isEnd(result)) {
        rewriter.redirect(result, operand);
        return;
    }
    const OpId writer = rewriter.writerOf(operand);
    if (rewriter.program().ops[copy].semantics == Semantics::Onnx && writer && !rewriter.isEnd(operand) &&
        rewriter.canTakeOver(writer, result)) {
        rewriter.takeOver(writer, operand, result);
    }
}

void replaceByProduct(Rewriter& rewriter, OpId dropout, VariableId data, VariableId result, double factor)
{
    const Type& type = rewriter.factOf(data).type;
    if (rewriter.hasWeights() && type.dtype == DType::Float32 && type.shape && !type.shape->empty() &&
        !preventsWrongFusion(rewriter, dropout, data, result)) {
        const VariableId weight =
            rewriter.addWeight("dropout_factor", Tensor::of<float>({1}, {static_cast<float>(factor)}));
        rewriter.replace(dropout, arithmeticOp(rewriter.program(), "elementwise_mul", {data, weight, result}, -1));
    }
}

} // namespace

Op arithmeticOp(const Program& program, std::string_view type, const std::array<VariableId, 3>& variables,
                std::int64_t axis)
{
    Op op{.type = program.format->spell(definitionNamed(type)),
          .inputs = {{.variable = variables[0]}, {.variable = variables[1]}},
          .outputs = {{.variable = variables[2]}}};
    program.format->resolve(op);
    if (op.semantics == Semantics::Paddle2) {
        op.inputs[0].slot = "X";
        op.inputs[1].slot = "Y";
        op.outputs[0].slot = "Out";
        // `paddle.jit.load` makes the gradient of the op, and fails without `use_mkldnn`.
        op.changes = {{.name = "axis", .items = {axis}}, {.name = "use_mkldnn", .items = {false}}};
    }
    return op;
}

void dropCopies(Rewriter& rewriter, bool onlyBypassed)
{
    for (const OpId id : rewriter.ops()) {
        const Op& op = rewriter.program().ops[id];
        const VariableId result =
            op.inputs.empty() || (onlyBypassed && !op.isBypassed) ? VariableId() : rewriter.soleResultOf(id);
        if (!result) {
            continue;
        }
        if (op.type == "assign" && op.source.empty()) {
            skipCopy(rewriter, id, op.inputs.front().variable, result);
            continue;
        }
        // An op that is not understood is no copy.
        std::ignore = unlessRefused([&] {
            CopyFinder finder(rewriter, id, result);
            if (const VariableId operand = finder.find()) {
                skipCopy(rewriter, id, operand, result);
            } else if (const std::optional<double> factor = finder.dropoutFactor()) {
                replaceByProduct(rewriter, id, finder.data(), result, *factor);
            }
        });
    }
}

} // namespace shears::simplify
