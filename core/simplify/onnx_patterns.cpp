#include "core/simplify/passes.h"

#include <numeric>

namespace shears::simplify {
namespace {

/// Each rule looks at one node and at those before it, and leaves alone whatever is not just as it expects.
class PatternRewriter {
public:
    explicit PatternRewriter(Rewriter& rewriter) : m_rewriter(rewriter), m_program(rewriter.program()) {}

    void visit(OpId id)
    {
        // Broadcasting, and the operands of Reshape and Slice, have been as they are now since this opset.
        constexpr std::int64_t firstOpset = 10;
        const Op& op = m_program.ops[id];
        if (op.domain != "ai.onnx" || op.version < firstOpset || !m_rewriter.soleResultOf(id) || !operandOf(id, 0)) {
            return;
        }
        if (op.type == "Reshape") {
            fixSizes(id);
            skipReshapes(id);
        } else if (op.type == "Transpose") {
            joinTransposes(id);
        } else if (op.type == "Slice") {
            joinSlices(id);
        } else if (op.type == "Unsqueeze") {
            joinUnsqueezes(id);
        } else if (op.type == "Add") {
            makeGemm(id);
        } else if (op.type == "Conv") {
            takeInPadding(id);
        }
    }

private:
    VariableId operandOf(OpId op, std::size_t position) const
    {
        const std::vector<Input>& inputs = m_program.ops[op].inputs;
        return position < inputs.size() ? inputs[position].variable : VariableId();
    }

    /// Gives the node that makes an operand, if it has this type.
    OpId sourceOf(OpId op, std::string_view type, std::size_t position = 0) const
    {
        const OpId writer = m_rewriter.writerOf(operandOf(op, position));
        const bool fits = writer && m_program.ops[writer].type == type && m_program.ops[writer].domain == "ai.onnx";
        return fits && m_rewriter.isPlain(operandOf(writer, 0)) ? writer : OpId();
    }

    /// Gives none if the operand is computed, and `otherwise` if it is left out.
    std::optional<Dims> integersAt(OpId op, std::size_t position, std::optional<Dims> otherwise = {})
    {
        if (!operandOf(op, position)) {
            return otherwise;
        }
        const std::optional<Tensor> tensor = m_rewriter.constantOf(operandOf(op, position));
        return tensor && isIndex(tensor->dtype) ? std::optional(tensor->integers()) : std::nullopt;
    }

    std::optional<Dims> integersNamed(OpId op, std::string_view name) const
    {
        const std::vector<Attribute> attributes = m_program.attributes(op);
        const Attribute* found = findAttribute(attributes, name);
        const auto isInteger = [](const Scalar& item) { return std::holds_alternative<std::int64_t>(item); };
        if (found == nullptr || !std::ranges::all_of(found->items, isInteger)) {
            return std::nullopt;
        }
        return collect(found->items, [](const Scalar& item) { return std::get<std::int64_t>(item); });
    }

    bool hasOtherText(OpId op, std::string_view name, std::string_view usual) const
    {
        const std::vector<Attribute> attributes = m_program.attributes(op);
        const Attribute* found = findAttribute(attributes, name);
        return found != nullptr && valueText(*found) != usual;
    }

    void setIntegers(OpId op, std::size_t position, const Dims& integers)
    {
        m_rewriter.setOperand(op, position,
                              m_rewriter.addWeight(fmt::format("{}_operand", m_program.ops[op].type),
                                                   Tensor::of({std::ssize(integers)}, integers)));
    }

    void setIntegers(OpId op, const char* name, const Dims& integers)
    {
        m_rewriter.setAttribute(op, {.name = name, .isList = true, .items = {integers.begin(), integers.end()}});
    }

    std::optional<std::size_t> rankOf(VariableId variable) const
    {
        const std::optional<Shape>& shape = m_rewriter.factOf(variable).type.shape;
        return shape ? std::optional(shape->size()) : std::nullopt;
    }

    /// Counts the axes from the front, which for a negative one needs the rank.
    static std::optional<Dims> fromFront(std::optional<Dims> axes, std::optional<std::size_t> rank)
    {
        for (std::int64_t& axis : axes ? std::span(*axes) : std::span<std::int64_t>()) {
            axis += axis < 0 && rank ? static_cast<std::int64_t>(*rank) : 0;
        }
        return axes && isKnown(*axes) ? axes : std::nullopt;
    }

    /// A reshape can infer one size, so sizes of which only one is computed need no computing.
    void fixSizes(OpId id)
    {
        const VariableId operand = operandOf(id, 1);
        if (!m_rewriter.writerOf(operand) || !m_rewriter.factOf(operand).elements ||
            integersNamed(id, "allowzero") == Dims{1}) {
            return;
        }
        const Dims sizes = collect(*m_rewriter.factOf(operand).elements,
                                   [](const Element& size) { return size.integer.value_or(-1); });
        if (std::ranges::count(sizes, -1) <= 1 && std::ranges::count(sizes, 0) == 0) {
            setIntegers(id, 1, sizes);
        }
    }

    /// A size of 0 means that of the operand, which would then be another.
    void skipReshapes(OpId id)
    {
        const std::optional<Dims> sizes = integersAt(id, 1);
        for (const char* type : {"Reshape", "Flatten", "Squeeze", "Unsqueeze"}) {
            if (const OpId before = sourceOf(id, type); before && sizes && std::ranges::count(*sizes, 0) == 0) {
                m_rewriter.setOperand(id, 0, operandOf(before, 0));
            }
        }
    }

    void joinTransposes(OpId id)
    {
        const OpId before = sourceOf(id, "Transpose");
        const std::optional<Dims> first = before ? integersNamed(before, "perm") : std::nullopt;
        const std::optional<Dims> second = integersNamed(id, "perm");
        const auto isAxis = [&first](std::int64_t axis) { return axis >= 0 && axis < std::ssize(*first); };
        if (first && second && std::ranges::all_of(*second, isAxis)) {
            setIntegers(id, "perm", collect(*second, [&first](std::int64_t axis) {
                            return (*first)[static_cast<std::size_t>(axis)];
                        }));
            m_rewriter.setOperand(id, 0, operandOf(before, 0));
        }
    }

    /// Gives the starts, the ends, the axes and the steps.
    std::optional<std::array<Dims, 4>> boundsOf(OpId slice)
    {
        const std::optional<Dims> starts = integersAt(slice, 1);
        Dims firstAxes(starts ? starts->size() : 0);
        std::iota(firstAxes.begin(), firstAxes.end(), 0);
        const std::optional<Dims> ends = integersAt(slice, 2);
        const std::optional<Dims> axes = fromFront(integersAt(slice, 3, firstAxes), rankOf(operandOf(slice, 0)));
        const std::optional<Dims> steps = integersAt(slice, 4, Dims(firstAxes.size(), 1));
        return starts && ends && axes && steps ? std::optional(std::array{*starts, *ends, *axes, *steps})
                                               : std::nullopt;
    }

    void joinSlices(OpId id)
    {
        const OpId before = sourceOf(id, "Slice");
        const auto first = before && m_rewriter.soleReaderOf(operandOf(id, 0)) ? boundsOf(before) : std::nullopt;
        auto both = first ? boundsOf(id) : std::nullopt;
        if (!both || std::ranges::find_first_of((*both)[2], (*first)[2]) != (*both)[2].end()) {
            return;
        }
        m_rewriter.setOperand(id, 0, operandOf(before, 0));
        for (std::size_t i = 0; i < both->size(); ++i) {
            std::ranges::copy((*first)[i], std::back_inserter((*both)[i]));
            setIntegers(id, i + 1, (*both)[i]);
        }
    }

    std::optional<Dims> newAxesOf(OpId unsqueeze)
    {
        std::optional<Dims> axes = fromFront(integersAt(unsqueeze, 1, integersNamed(unsqueeze, "axes")),
                                             rankOf(m_program.ops[unsqueeze].outputs.front().variable));
        if (axes) {
            std::ranges::sort(*axes);
        }
        return axes;
    }

    void joinUnsqueezes(OpId id)
    {
        const OpId before = sourceOf(id, "Unsqueeze");
        std::optional<Dims> all = before ? newAxesOf(before) : std::nullopt;
        const std::optional<Dims> second = all ? newAxesOf(id) : std::nullopt;
        if (!second) {
            return;
        }
        for (const std::int64_t added : *second) {
            std::ranges::for_each(*all, [added](std::int64_t& axis) { axis += axis >= added ? 1 : 0; });
            all->push_back(added);
        }
        std::ranges::sort(*all);
        operandOf(id, 1) ? setIntegers(id, 1, *all) : setIntegers(id, "axes", *all);
        m_rewriter.setOperand(id, 0, operandOf(before, 0));
    }

    void makeGemm(OpId id)
    {
        for (const std::size_t side : {0, 1}) {
            const OpId product = sourceOf(id, "MatMul", side);
            const VariableId bias = operandOf(id, 1 - side);
            if (!product || !m_rewriter.soleReaderOf(operandOf(id, side)) || !m_rewriter.isWeight(bias)) {
                continue;
            }
            const VariableId x = operandOf(product, 0);
            const VariableId y = operandOf(product, 1);
            const std::optional<Dims> columns = m_rewriter.isWeight(y) ? m_rewriter.factOf(y).dims() : std::nullopt;
            const Fact& shift = m_rewriter.factOf(bias);
            if (rankOf(x) == 2 && columns && columns->size() == 2 && shift.type.dtype == DType::Float32 &&
                (shift.dims() == Dims{columns->back()} || shift.dims() == Dims{1, columns->back()})) {
                m_rewriter.replace(id, {.type = "Gemm",
                                        .inputs = {{.variable = x}, {.variable = y}, {.variable = bias}},
                                        .outputs = {{.variable = m_program.ops[id].outputs.front().variable}}});
                return;
            }
        }
    }

    /// A convolution pads with zeros by itself.
    void takeInPadding(OpId id)
    {
        const OpId pad = sourceOf(id, "Pad");
        if (!pad || operandOf(pad, 3) || hasOtherText(pad, "mode", "constant") || hasOtherText(pad, "value", "0") ||
            hasOtherText(id, "auto_pad", "NOTSET")) {
            return;
        }
        const std::optional<Tensor> filler =
            operandOf(pad, 2) ? m_rewriter.constantOf(operandOf(pad, 2)) : Tensor::zeros(DType::Float32, {});
        const Dims sizes = integersAt(pad, 1, integersNamed(pad, "pads")).value_or(Dims());
        const std::size_t rank = sizes.size() / 2;
        if (!filler || filler->numbers() != std::vector{0.0} || rank < 3 || !isKnown(sizes) ||
            std::max({sizes[0], sizes[1], sizes[rank], sizes[rank + 1]}) > 0) {
            return;
        }
        Dims own = integersNamed(id, "pads").value_or(Dims(2 * (rank - 2), 0));
        if (own.size() == 2 * (rank - 2)) {
            for (std::size_t i = 0; i < own.size(); ++i) {
                own[i] += sizes[i < rank - 2 ? i + 2 : i + 4];
            }
            setIntegers(id, "pads", own);
            m_rewriter.setOperand(id, 0, operandOf(pad, 0));
        }
    }

    Rewriter& m_rewriter;
    const Program& m_program;
};

} // namespace

void rewriteOnnxPatterns(Rewriter& rewriter)
{
    PatternRewriter patterns(rewriter);
    for (const OpId op : rewriter.ops()) {
        // A node that is damaged stays as it is.
        std::ignore = unlessRefused([&] { patterns.visit(op); });
    }
}

} // namespace shears::simplify
