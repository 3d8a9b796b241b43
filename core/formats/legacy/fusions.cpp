#include "core/formats/legacy/fusions.h"

#include "core/formats/legacy/draft.h"
#include "core/formats/legacy/loading_order.h"
#include "core/ops/paddle2.h"

#include <algorithm>
#include <set>

namespace shears::legacy {
namespace {

using Types = std::span<const std::string_view>;

constexpr std::string_view convolutionTypes[] = {"conv2d", "depthwise_conv2d", "conv2d_transpose", "conv3d"};
constexpr std::string_view productTypes[] = {"matmul_v2", "matmul", "mul"};
/// oneDNN can append these to another op.
constexpr std::string_view appendedTypes[] = {"abs",        "clip",  "gelu", "hard_sigmoid", "hard_swish",
                                              "leaky_relu", "mish",  "relu", "relu6",        "sigmoid",
                                              "sqrt",       "swish", "tanh"};
/// It can append them to these, as to convolutions and products.
constexpr std::string_view activatedTypes[] = {"elementwise_add", "elementwise_sub", "elementwise_mul", "softplus"};
/// These give their result in the usual order, whatever that of their operand.
constexpr std::string_view reorderingTypes[] = {"reshape2",  "squeeze2", "flatten2", "transpose2", "shape",
                                                "matmul_v2", "matmul",   "mul",      "fc"};

bool isOneOf(std::string_view type, Types types)
{
    return std::ranges::count(types, type) > 0;
}

/// Knows the patterns of the passes in Paddle 2.6.2. They look at the top block alone.
class FusionFinder {
public:
    explicit FusionFinder(const Program& program)
        : m_program(program), m_reads(program.values.size(), 0), m_isReordered(program.values.size(), false)
    {
        for (const Op& op : program.ops) {
            for (const Input& input : op.inputs) {
                if (input.value && !input.isPassedOn) {
                    ++m_reads[input.value];
                }
            }
        }
    }

    std::vector<FaultyFusion> find()
    {
        std::set<OpId> folded = findWronglyFolded();
        const std::set<OpId> confused = findConfusedLayers();
        std::vector<FaultyFusion> found;
        for (const OpId id : m_program.blocks[topBlock].ops) {
            const Op& op = m_program.ops[id];
            for (std::size_t i = 0; i < op.inputs.size(); ++i) {
                const Input& input = op.inputs[i];
                if (!input.value || input.isPassedOn) {
                    continue;
                }
                if (folded.erase(id) > 0) {
                    found.push_back({.op = id, .input = i, .staysInPlace = true});
                } else if (confused.contains(id) && input.slot == dataSlotOf(id)) {
                    found.push_back({.op = id, .input = i, .needsOwnCopy = true});
                } else if (misreadsOrder(id, input) || (input.slot == "X" && fusesWrongly(id))) {
                    found.push_back({id, i});
                }
            }
            followOrder(op);
        }
        return found;
    }

private:
    /// The op that writes an operand, as the passes see it.
    struct Writer {
        OpId op;
        std::string_view type;
        /// Something else reads the operand too.
        bool isShared = false;
    };

    ValueId operandOf(OpId op, std::string_view slot) const
    {
        const std::vector<Input>& inputs = m_program.ops[op].inputs;
        const auto input = std::ranges::find(inputs, slot, &Input::slot);
        return input == inputs.end() ? ValueId() : input->value;
    }

    Scalar attributeOf(OpId op, std::string_view name, Scalar otherwise) const
    {
        const std::vector<Attribute> attributes = m_program.attributes(op);
        const Attribute* found = findAttribute(attributes, name);
        return found != nullptr && !found->items.empty() ? found->items.front() : otherwise;
    }

    bool hasText(OpId op, std::string_view name, const char* text) const
    {
        return attributeOf(op, name, false) == Scalar(std::string(text));
    }

    bool isWeight(ValueId value) const { return value && m_program.values[value].origin == Origin::Weight; }
    bool isShared(ValueId value) const { return value && m_reads[value] > 1; }

    std::size_t rankOf(ValueId value) const
    {
        return value ? m_program.typeOf(value).shape.value_or(Shape()).size() : 0;
    }

    /// An early pass removes such a dropout, and makes a `scale` of any other.
    bool isRemoved(OpId op) const
    {
        return m_program.ops[op].type == "dropout" && hasText(op, "dropout_implementation", "upscale_in_train");
    }

    Writer writerOf(OpId reader, std::string_view slot = "X") const
    {
        Writer writer;
        for (ValueId value = operandOf(reader, slot); value && m_program.values[value].writer;) {
            const OpId op = m_program.values[value].writer;
            writer = {op, m_program.ops[op].type, writer.isShared || isShared(value)};
            value = isRemoved(op) ? operandOf(op, "X") : ValueId();
        }
        return writer;
    }

    /// Steps back over an op of this type, if nothing else reads its result.
    Writer before(const Writer& writer, std::string_view type) const
    {
        return writer.type == type && !writer.isShared ? writerOf(writer.op) : writer;
    }

    bool becomesDenseLayer(const Writer& writer) const
    {
        if (writer.isShared || writer.type != "elementwise_add") {
            return !writer.isShared && writer.type == "fc";
        }
        const Writer product = writerOf(writer.op);
        return !product.isShared && isOneOf(product.type, productTypes) && isWeight(operandOf(product.op, "Y"));
    }

    /// The pass scales the filter in place, and always along the convolution's own channels.
    bool foldsWronglyIntoFilter(OpId norm) const
    {
        const Writer convolution = before(writerOf(norm), "elementwise_add");
        if (convolution.isShared || !isOneOf(convolution.type, convolutionTypes)) {
            return false;
        }
        const Op& op = m_program.ops[norm];
        std::set<ValueId> operands;
        const auto isRepeated = [&](const Input& input) {
            return input.value &&
                   (!operands.insert(input.value).second || (op.type == "affine_channel" && isShared(input.value)));
        };
        return isShared(operandOf(convolution.op, "Filter")) || std::ranges::any_of(op.inputs, isRepeated) ||
               hasText(convolution.op, "data_format", "NHWC") != hasText(norm, "data_layout", "NHWC");
    }

    /// One pass scales a product's weight in place, and drops the unscaled result. A dense layer loses the factor.
    bool losesOrSpreadsFactor(OpId scale) const
    {
        const Writer writer = writerOf(scale);
        const bool isProduct = isOneOf(writer.type, productTypes);
        const ValueId weight = isProduct ? operandOf(writer.op, "Y") : ValueId();
        const bool isAppended = isOneOf(writer.type, appendedTypes) && !writer.isShared;
        const bool isHarmed = isProduct ? writer.isShared || (isWeight(weight) && isShared(weight))
                                        : becomesDenseLayer(isAppended ? writerOf(writer.op) : writer);
        if (!isHarmed || isRemoved(scale) || realOf(attributeOf(scale, "bias", 0.0)) != 0) {
            return false;
        }
        return writer.isShared || operandOf(scale, "ScaleTensor") || realOf(attributeOf(scale, "scale", 0.0)) != 1;
    }

    /// A second activation takes the place of the first.
    bool replacesActivation(OpId activation) const
    {
        const Writer first = writerOf(activation);
        if (first.isShared || !isOneOf(first.type, appendedTypes)) {
            return false;
        }
        const Writer layer = writerOf(first.op);
        const Writer convolution = before(before(before(layer, "elementwise_add"), "batch_norm"), "elementwise_add");
        return becomesDenseLayer(layer) || (!convolution.isShared && isOneOf(convolution.type, convolutionTypes));
    }

    /// The passes append an activation whatever the element type, and then stop because oneDNN lacks that type.
    bool isAppendedOutsideOneDnn(OpId activation) const
    {
        const Writer layer = writerOf(activation);
        const bool takesActivation = isOneOf(layer.type, convolutionTypes) || isOneOf(layer.type, productTypes) ||
                                     isOneOf(layer.type, activatedTypes);
        return takesActivation && !layer.isShared &&
               !paddle2::hasOneDnnKernel(layer.type, m_program.typeOf(operandOf(activation, "X")).dtype);
    }

    /// A pass appends a reshape to a transpose or a dense layer, and goes by the attribute although `Shape` overrules
    /// it.
    bool losesShapeOperand(OpId reshape) const
    {
        const Writer writer = writerOf(reshape);
        const bool isAppended = isOneOf(writer.type, appendedTypes) && !writer.isShared;
        return operandOf(reshape, "Shape") && ((writer.type == "transpose2" && !writer.isShared) ||
                                               becomesDenseLayer(isAppended ? writerOf(writer.op) : writer));
    }

    bool fusesWrongly(OpId id) const
    {
        const std::string_view type = m_program.ops[id].type;
        if (type == "batch_norm" || type == "affine_channel") {
            return foldsWronglyIntoFilter(id);
        }
        if (type == "scale" || type == "dropout") {
            return losesOrSpreadsFactor(id);
        }
        if (type == "reshape2") {
            // The fused op gives only the reshaped result.
            const Writer transposed = writerOf(id);
            const Writer product = transposed.type == "transpose2" ? writerOf(transposed.op) : Writer();
            return (isOneOf(product.type, productTypes) && product.isShared) || losesShapeOperand(id);
        }
        if (type == "elementwise_add") {
            // A bias cannot add axes to the result of a fused product.
            const Writer product = writerOf(id);
            return isOneOf(product.type, productTypes) && rankOf(operandOf(id, "Y")) > rankOf(operandOf(id, "X"));
        }
        // The fused op gives only the activated result.
        const Writer norm = type == "relu" ? writerOf(id) : Writer();
        return (norm.type == "batch_norm" && norm.isShared) ||
               (isOneOf(type, appendedTypes) && (replacesActivation(id) || isAppendedOutsideOneDnn(id)));
    }

    std::string_view dataSlotOf(OpId layer) const
    {
        return isOneOf(m_program.ops[layer].type, convolutionTypes) ? "Input" : "X";
    }

    /// The passes remove these, so that their readers get their operands.
    bool passesOperandOn(OpId op) const
    {
        const std::string_view type = m_program.ops[op].type;
        if (type == "scale") {
            return realOf(attributeOf(op, "scale", 0.0)) == 1 && realOf(attributeOf(op, "bias", 0.0)) == 0;
        }
        return type == "cast" ? attributeOf(op, "in_dtype", false) == attributeOf(op, "out_dtype", true)
                              : isRemoved(op);
    }

    /// oneDNN keeps what it has prepared for a convolution or a dense layer under the names of its operand and its
    /// weight. A second layer with the same two gets the first one's bias, activation, strides and padding.
    std::set<OpId> findConfusedLayers() const
    {
        Table<ValueId, VariableId> passedOn(m_program.values.size());
        const auto nameOf = [&](ValueId value) {
            return passedOn[value] ? passedOn[value] : m_program.values[value].variable;
        };
        std::set<std::pair<VariableId, VariableId>> prepared;
        std::set<OpId> found;
        const auto prepare = [&](OpId layer, std::string_view weightSlot) {
            const ValueId operand = operandOf(layer, dataSlotOf(layer));
            const ValueId weight = operandOf(layer, weightSlot);
            if (operand && weight && !prepared.emplace(nameOf(operand), nameOf(weight)).second) {
                found.insert(layer);
            }
        };
        for (const OpId id : m_program.blocks[topBlock].ops) {
            const Op& op = m_program.ops[id];
            if (isOneOf(op.type, convolutionTypes)) {
                prepare(id, "Filter");
            } else if (op.type == "elementwise_add") {
                // Its weight may be one that the predictor folds from others.
                if (const Writer product = writerOf(id); !product.isShared && isOneOf(product.type, productTypes)) {
                    prepare(product.op, "Y");
                }
            } else if (passesOperandOn(id) && operandOf(id, "X")) {
                for (const Output& output : op.outputs) {
                    if (output.value && output.slot == "Out") {
                        passedOn[output.value] = nameOf(operandOf(id, "X"));
                    }
                }
            }
        }
        return found;
    }

    /// The pass that folds constants runs any op that reads only those, and takes each result for a tensor. So it
    /// breaks a branch, an array and a lone fetch op. It leaves alone the ops of a variable that is written twice.
    std::set<OpId> findWronglyFolded() const
    {
        Table<VariableId, int> writes(m_program.variables.size(), 0);
        for (const OpId id : m_program.blocks[topBlock].ops) {
            for (const Output& output : m_program.ops[id].outputs) {
                if (output.variable) {
                    ++writes[output.variable];
                }
            }
        }
        Table<VariableId, bool> isFolded(m_program.variables.size(), false);
        const auto isConstant = [&](const Input& input) {
            return !input.variable || input.isPassedOn || isFolded[input.variable] ||
                   (m_program.variables[input.variable].isWeight && writes[input.variable] == 0);
        };
        const auto isWrittenOnce = [&](const Output& output) {
            return !output.variable || writes[output.variable] == 1;
        };
        const auto isTensor = [this](const Output& output) {
            return !output.variable || m_program.variables[output.variable].type.kind == TypeKind::Tensor;
        };
        std::set<OpId> found;
        for (const OpId id : m_program.blocks[topBlock].ops) {
            const Op& op = m_program.ops[id];
            if (op.kind == OpKind::Feed || !std::ranges::all_of(op.inputs, isConstant) ||
                !std::ranges::all_of(op.outputs, isWrittenOnce)) {
                continue;
            }
            if (op.kind == OpKind::Fetch) {
                if (m_program.outputs.size() == 1) {
                    found.insert(markOf(m_program, m_program.outputs.front()));
                }
            } else if (!op.blocks.empty() || !std::ranges::all_of(op.outputs, isTensor)) {
                found.insert(id);
            } else {
                for (const Output& output : op.outputs) {
                    if (output.variable) {
                        isFolded[output.variable] = true;
                    }
                }
            }
        }
        return found;
    }

    /// oneDNN leaves the result of a convolution in an order of its own, and so do the ops that follow it there.
    void followOrder(const Op& op)
    {
        const auto isReordered = [this](const Input& input) -> bool {
            return input.value && m_isReordered[input.value];
        };
        const bool keepsOrder = std::ranges::any_of(op.inputs, isReordered) && !isOneOf(op.type, reorderingTypes) &&
                                (op.type == "dropout" || paddle2::hasOneDnnKernel(op.type, DType::Float32));
        for (const Output& output : op.outputs) {
            if (output.value) {
                m_isReordered[output.value] = keepsOrder || isOneOf(op.type, convolutionTypes);
            }
        }
    }

    /// Its matrix product takes that order for the usual one. An `assign` restores the usual one.
    bool misreadsOrder(OpId id, const Input& input) const
    {
        return m_isReordered[input.value] && m_program.ops[id].type.starts_with("matmul");
    }

    const Program& m_program;
    Table<ValueId, int> m_reads;
    Table<ValueId, bool> m_isReordered;
};

} // namespace

std::vector<FaultyFusion> findFaultyFusions(const Program& program)
{
    return FusionFinder(program).find();
}

} // namespace shears::legacy
