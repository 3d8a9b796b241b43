#include "core/picture/diagram/op_summary.h"

#include "core/base/text.h"
#include "core/ops/definition.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace shears::diagram {
namespace {

using Numbers = std::vector<double>;

Numbers numbersOf(const Attribute* attribute)
{
    Numbers numbers;
    if (attribute == nullptr || attribute->kind != Attribute::Kind::Plain) {
        return numbers;
    }
    for (const Scalar& item : attribute->items) {
        std::visit(
            [&numbers]<typename T>(const T& number) {
                if constexpr (std::is_arithmetic_v<T>) {
                    numbers.push_back(static_cast<double>(number));
                }
            },
            item);
    }
    return numbers;
}

const Attribute* findLiteral(std::span<const Attribute> attributes)
{
    const auto isLiteral = [](const Attribute& one) {
        return (one.name.starts_with("value") || one.name.ends_with("_values")) && !one.items.empty();
    };
    const auto found = std::ranges::find_if(attributes, isLiteral);
    return found == attributes.end() ? nullptr : &*found;
}

std::string joined(const Numbers& numbers, std::string_view separator)
{
    constexpr std::size_t most = 6;
    return fmt::format("{:g}{}", fmt::join(numbers | std::views::take(most), separator),
                       numbers.size() > most ? ", …" : "");
}

bool areAll(const Numbers& numbers, double wanted)
{
    return std::ranges::all_of(numbers, [wanted](double number) { return number == wanted; });
}

std::string_view jobOf(const Op& op)
{
    return op.definition->equivalent.empty() ? op.type : op.definition->equivalent;
}

class Summariser {
public:
    Summariser(const Program& program, OpId op)
        : m_program(program), m_op(program.ops[op]), m_attributes(program.attributes(op))
    {
    }

    std::string summarise() &&
    {
        const std::string_view job = jobOf(m_op);
        const OpDefinition& definition = *m_op.definition;
        if (definition.category == Category::Layer && job.find("conv") != std::string_view::npos) {
            addConvolution();
        } else if (job.starts_with("pool")) {
            addPooling();
        } else if (job == "scale" || job == "increment") {
            addScale(job == "increment");
        } else if (definition.knownValues == KnownValues::Literal) {
            addLiteral();
        } else if ((job == "cast" || job == "Cast") && !m_op.outputs.empty() && m_op.outputs.front().value) {
            m_clauses.push_back(say("to {}", nameOf(m_program.typeOf(m_op.outputs.front().value).dtype)));
        } else if (!definition.has(Trait::Broadcasts) || (!areAll(numbers({"axis"}), -1) && job != "add")) {
            addTellingAttributes(job);
        }
        return fmt::format("{}", fmt::join(m_clauses, ", "));
    }

private:
    /// Reads the first of these attributes that has numbers.
    Numbers numbers(std::initializer_list<std::string_view> names) const
    {
        for (const std::string_view name : names) {
            if (Numbers found = numbersOf(findAttribute(m_attributes, name)); !found.empty()) {
                return found;
            }
        }
        return {};
    }

    std::string text(std::string_view name) const
    {
        const Attribute* found = findAttribute(m_attributes, name);
        return found == nullptr ? "" : valueText(*found);
    }

    ValueId operand(std::size_t position, std::string_view slot) const
    {
        const auto named = std::ranges::find(m_op.inputs, slot, &Input::slot);
        if (named != m_op.inputs.end()) {
            return named->value;
        }
        return position < m_op.inputs.size() && m_op.inputs[position].slot.empty() ? m_op.inputs[position].value
                                                                                   : ValueId();
    }

    Numbers literalOf(ValueId value) const
    {
        const OpId writer = value ? m_program.values[value].writer : OpId();
        const bool isLiteral = writer && m_program.ops[writer].definition->behaviour == Behaviour::Constant;
        return isLiteral ? numbersOf(findLiteral(m_program.attributes(writer))) : Numbers();
    }

    void addUnless(double usual, const char* format, const Numbers& numbers)
    {
        if (!areAll(numbers, usual)) {
            const std::string sizes =
                areAll(numbers, numbers.front()) ? joined({numbers.front()}, "") : joined(numbers, "×");
            m_clauses.push_back(fmt::format(fmt::runtime(translated(format)), sizes));
        }
    }

    void addConvolution()
    {
        const ValueId filter =
            operand(jobOf(m_op) == "deformable_conv" && m_op.semantics != Semantics::Onnx ? 2 : 1, "Filter");
        const Dims dims = filter ? dimsOf(m_program.typeOf(filter).shape.value_or(Shape())) : Dims();
        const Numbers kernel = dims.size() > 2 ? Numbers(dims.begin() + 2, dims.end()) : numbers({"kernel_shape"});
        if (!kernel.empty()) {
            m_clauses.push_back(kernel.size() == 1 ? say("width {}", joined(kernel, "")) : joined(kernel, "×"));
        }
        addUnless(1, phrase("stride {}"), numbers({"strides"}));
        addUnless(1, phrase("dilation {}"), numbers({"dilations"}));
        const Numbers groups = numbers({"groups", "group"});
        if (dims.size() < 2 || dims[1] != 1) {
            addUnless(1, phrase("{} groups"), groups);
        } else if (!areAll(groups, 1) && !m_op.type.starts_with("depthwise")) {
            m_clauses.push_back(say("depthwise"));
        }
    }

    void addPooling()
    {
        Numbers kernel = numbers({"ksize", "kernel_size", "kernel_shape"});
        kernel = kernel.empty() ? literalOf(operand(1, "")) : kernel;
        const bool isAdaptive = isSet(m_attributes, "adaptive");
        if (const std::string kind = text("pooling_type"); !kind.empty()) {
            m_clauses.push_back(kind == "max" ? say("max") : say("average"));
        }
        if (isSet(m_attributes, "global_pooling") || (isAdaptive && !kernel.empty() && areAll(kernel, 1))) {
            m_clauses.push_back(say("global"));
        } else if (!kernel.empty()) {
            m_clauses.push_back(isAdaptive ? say("to {}", joined(kernel, "×")) : joined(kernel, "×"));
            addUnless(1, phrase("stride {}"), isAdaptive ? Numbers() : numbers({"strides"}));
        }
    }

    void addScale(bool isIncrement)
    {
        const ValueId given = isIncrement ? ValueId() : operand(1, "ScaleTensor");
        const Numbers factor = given ? literalOf(given) : numbers({"scale"});
        const Numbers bias = isIncrement ? numbers({"step", "value"}) : numbers({"bias"});
        const bool isKnown = !given || factor.size() == 1;
        const std::string times = !isKnown ? " × scale" : areAll(factor, 1) ? "" : " × " + joined(factor, "");
        if (areAll(bias, 0)) {
            m_clauses.push_back("x" + (times.empty() ? " × 1" : times));
            return;
        }
        const std::string plus = fmt::format(" {} {:g}", bias.front() < 0 ? "−" : "+", std::abs(bias.front()));
        const bool addsFirst = !times.empty() && !areAll(numbers({"bias_after_scale"}), 1);
        m_clauses.push_back(addsFirst ? fmt::format("(x{}){}", plus, times) : fmt::format("x{}{}", times, plus));
    }

    void addLiteral()
    {
        const Attribute* literal = findLiteral(m_attributes);
        const Numbers values = numbersOf(literal);
        if (!values.empty() && !operand(m_op.inputs.size(), "ValueTensor")) {
            m_clauses.push_back(values.size() == 1 ? "= " + joined(values, "")
                                                   : fmt::format("= [{}]", joined(values, ", ")));
        }
    }

    void addIfThere(const char* format, std::initializer_list<std::string_view> names)
    {
        if (const Numbers found = numbers(names); !found.empty()) {
            const std::string list = joined(found, ", ");
            m_clauses.push_back(
                fmt::format(fmt::runtime(translated(format)), found.size() > 1 ? "[" + list + "]" : list));
        }
    }

    bool hasOperands(std::initializer_list<std::string_view> slots) const
    {
        return std::ranges::any_of(
            slots, [this](std::string_view slot) { return static_cast<bool>(operand(m_op.inputs.size(), slot)); });
    }

    /// An attribute that an operand overrules is left out, since it is a mere placeholder.
    void addTellingAttributes(std::string_view job)
    {
        if (m_op.definition->knownValues == KnownValues::Transpose) {
            addIfThere(phrase("order {}"), {"perm", "axis"});
        } else if (m_op.definition->has(Trait::Reshapes) || job == "expand") {
            if (!hasOperands({"Shape", "ShapeTensor", "expand_shapes_tensor"})) {
                addIfThere(phrase("to {}"), {"shape"});
            }
        } else if (job.find("_interp") != std::string_view::npos) {
            addResize();
        } else if (isSet(m_attributes, "reduce_all")) {
            m_clauses.push_back(say("all axes"));
        } else if (!hasOperands({"AxisTensor", "Axis", "AxesTensor", "AxesTensorList"})) {
            addIfThere(phrase("axis {}"), {"axis", "axes", "dim", "start_axis"});
        }
        if (!hasOperands({"StartsTensor", "StartsTensorList", "EndsTensor", "EndsTensorList"})) {
            addIfThere(phrase("from {}"), {"starts"});
        }
        if (!hasOperands({"Min", "Max", "K"})) {
            addIfThere(phrase("from {}"), {"min"});
            addIfThere(phrase("up to {}"), {"max"});
            addIfThere(phrase("{} best"), {"k"});
        }
        if (lowerCase(job).starts_with("leaky")) {
            addIfThere(phrase("slope {}"), {"alpha", "negative_slope"});
        }
        addIfThere(phrase("power {}"), {"factor"});
        addIfThere(phrase("overlap {}"), {"nms_threshold"});
        addIfThere(phrase("{} units"), {"hidden_size"});
        if (!areAll(numbers({"trans_y", "transpose_y", "transpose_Y", "transB"}), 0)) {
            m_clauses.push_back(say("y transposed"));
        }
    }

    void addResize()
    {
        if (hasOperands({"OutSize", "SizeTensor", "Scale"})) {
            return;
        }
        const Numbers factors = numbers({"scale"});
        const Numbers height = numbers({"out_h"});
        if (!factors.empty() && factors.front() > 0) {
            addUnless(0, phrase("by {}"), factors);
        } else if (!height.empty() && height.front() > 0 && !numbers({"out_w"}).empty()) {
            m_clauses.push_back(say("to {}", joined({height.front(), numbers({"out_w"}).front()}, "×")));
        }
    }

    const Program& m_program;
    const Op& m_op;
    std::vector<Attribute> m_attributes;
    std::vector<std::string> m_clauses;
};

} // namespace

std::string summaryOf(const Program& program, OpId op)
{
    const Category category = program.ops[op].definition->category;
    const bool saysNothing = category == Category::Normalisation || category == Category::Quantisation ||
                             category == Category::Gradient || category == Category::Optimizer ||
                             category == Category::Other || !program.ops[op].blocks.empty();
    return saysNothing ? "" : Summariser(program, op).summarise();
}

bool hidesConstants(const Op& op)
{
    const std::string_view job = jobOf(op);
    return job == "scale" || job.starts_with("pool") || op.type == "assign_value_" || op.type == "full_";
}

std::string constantText(const Program& program, ValueId value)
{
    const std::vector<Attribute> attributes = program.attributes(program.values[value].writer);
    const Attribute* literal = findLiteral(attributes);
    constexpr std::size_t longestList = 8;
    const Type& type = program.typeOf(value);
    const bool isTable = literal != nullptr && literal->items.size() > 1 &&
                         (literal->items.size() > longestList || (type.shape && type.shape->size() > 1));
    if (literal == nullptr || literal->kind != Attribute::Kind::Plain || isTable) {
        return sizesText(type);
    }
    // A fill holds a double whatever its type, so a float's would show rounding noise.
    if (const auto* number = literal->isList ? nullptr : std::get_if<double>(&literal->items.front())) {
        const bool isOne = estimatedBytes(type, 2) <= static_cast<double>(elementSize(type.dtype));
        return isOne ? fmt::format("= {:g}", *number) : say("{}, all {:g}", sizesText(type), *number);
    }
    return "= " + valueText(*literal, 6);
}

std::string sizesText(const Type& type)
{
    const bool isVector = type.kind == TypeKind::Tensor && type.shape && type.shape->size() == 1;
    return isVector ? say("size {}", briefText(type)) : briefText(type);
}

std::string sizesText(const Dims& dims)
{
    return dims.size() == 1 ? say("size {}", dimsText(dims)) : dimsText(dims);
}

} // namespace shears::diagram
