#include "core/document/quantisation.h"

#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/ops/call.h"
#include "core/program/names.h"
#include "core/rewrite/bypassing.h"
#include "core/tensor/channels.h"
#include "core/tensor/convert.h"

#include <set>

// Models simulate quantisation in four ways:
//
//     y = quantise_and_back(x)                             y = x
//     y = dequantise(quantise(x))                          y = x
//     w = dequantise(steps)                                w is stored as floats
//     y = dequantise(conv(quantise(x), steps))             y = conv(x, w), with w stored as floats

namespace shears {
namespace {

double stepsIn(std::int64_t bits)
{
    require(bits > 1 && bits <= 16, "it quantises to {} bits, which Shears does not handle", bits);
    return static_cast<double>((1 << (bits - 1)) - 1);
}

class Dequantiser {
public:
    Dequantiser(const Model& model, const DataFlow& flow) : m_program(model.program), m_flow(flow), m_loader(model) {}

    void add(OpId id)
    {
        const std::string_view type = m_program.ops[id].type;
        if (type.find("quantize_dequantize") != std::string_view::npos || type.starts_with("moving_average_abs_max")) {
            pass(id);
        } else if (type.starts_with("dequantize_linear") || type == "DequantizeLinear") {
            addLinear(id);
        } else if (type == "fake_dequantize_max_abs" || type == "fake_channel_wise_dequantize_max_abs") {
            addAfterLayer(id);
        } else {
            require(quantises(id), "it computes with integers, or in a way that Shears does not know");
        }
    }

    /// Every reader of whole steps must have been turned into a reader of floats.
    void finish(OpId id)
    {
        if (!quantises(id)) {
            return;
        }
        for (const OpId reader : m_flow.readers(mainResultOf(m_program, id))) {
            require(m_takesFloats.contains(reader) || m_program.ops[reader].isTraining, "{} reads its whole steps",
                    describe(m_program, reader));
        }
        pass(id);
    }

    FloatForm take() { return std::move(m_form); }

private:
    bool quantises(OpId id) const
    {
        const std::string_view type = id ? m_program.ops[id].type : "";
        return type.starts_with("quantize_linear") || type == "QuantizeLinear" ||
               (type.starts_with("fake_quantize_") && type.find("dequantize") == std::string_view::npos);
    }

    /// The data comes first, or in the slot that the definition's first port names.
    ValueId dataOf(OpId id) const
    {
        const Op& op = m_program.ops[id];
        const auto isData = [&op](const Input& input) {
            const std::vector<Port>& ports = op.definition->ports;
            return input.slot.empty() || (ports.empty() ? input.slot == "X" : ports.front().isSpelt(input.slot));
        };
        const auto data = std::ranges::find_if(op.inputs, isData);
        require(data != op.inputs.end() && data->value && mainResultOf(m_program, id), "it is damaged");
        return data->value;
    }

    void pass(OpId id) { m_form.bypasses[id] = dataOf(id); }

    Tensor stored(ValueId value)
    {
        require(m_loader.isStored(value), "its operand {} is computed, not stored", quote(labelOf(m_program, value)));
        auto tensor = m_loader.load(m_program.variableOf(value));
        require(tensor.has_value(), "its weight {} cannot be read", quote(labelOf(m_program, value)));
        return std::move(*tensor);
    }

    /// Gives the op's stored scales and zero points their contents. Its data, which comes first and may be a large
    /// weight, stays an outline.
    std::vector<Datum> argumentsOf(const Binding& binding)
    {
        return collect(binding.sources, [&](const Binding::Source& source) {
            const bool isRead = &source != &binding.sources.front() && m_loader.isStored(source.value);
            return Datum(isRead ? stored(source.value) : Tensor{DType::Float32, {1}});
        });
    }

    /// With another scale or zero point, the pair also multiplies or shifts.
    void requireInverse(const Binding& undoing, OpId quantiser)
    {
        const Binding doing(m_program, quantiser, m_flow.definition(quantiser), true);
        const auto numbersOf = [this](ValueId value) { return value ? stored(value).numbers() : std::vector{0.0}; };
        for (const std::size_t position : {1U, 2U}) {
            const ValueId first = position < doing.sources.size() ? doing.sources[position].value : ValueId();
            const ValueId second = position < undoing.sources.size() ? undoing.sources[position].value : ValueId();
            const bool isWrittenByIt = second && m_program.values[second].writer == quantiser;
            require(first == second || isWrittenByIt || numbersOf(first) == numbersOf(second),
                    "its scale or its zero point is not the one that its operand was quantised with");
        }
    }

    void addLinear(OpId id)
    {
        const Op& op = m_program.ops[id];
        const ValueId data = dataOf(id);
        const Binding binding(m_program, id, *op.definition, true);
        if (const bool observes = isSet(binding.attributes, "only_observer");
            observes || quantises(m_program.values[data].writer)) {
            if (!observes) {
                requireInverse(binding, m_program.values[data].writer);
            }
            m_takesFloats.insert(id);
            pass(id);
            return;
        }
        const Tensor steps = stored(data);
        const Call call(binding, argumentsOf(binding));
        const bool isOnnx = op.semantics == Semantics::Onnx;
        require(call.integer("block_size", 0) == 0, "it has a scale for each block of elements");
        const std::vector<double> scales = call.numbers("scale");
        const char* zero = isOnnx ? "zero_point" : "zero";
        const std::vector<double> zeros = call.has(zero) ? call.numbers(zero) : std::vector{0.0};
        require(call.in("scale").hasData() && (!call.has(zero) || call.in(zero).hasData()),
                "its scale or its zero point is computed, not stored");
        const double range = isOnnx ? 1 : stepsIn(call.integer("bit_length"));
        const std::int64_t axis = isOnnx ? call.integer("axis", 1) : call.integer("quant_axis");
        const AroundAxis sizes =
            scales.size() == 1 ? AroundAxis({1, steps.count()}, 0) : AroundAxis(steps.dims, axisIn(axis, steps.rank()));
        require(sizes.size == std::ssize(scales) && !zeros.empty(), "it has {} scales for {} channels", scales.size(),
                sizes.size);
        std::vector<double> numbers = steps.numbers();
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const std::size_t channel = i / static_cast<std::size_t>(sizes.inner) % scales.size();
            numbers[i] = (numbers[i] - zeros[channel % zeros.size()]) * scales[channel] / range;
        }
        m_form.contents[mainResultOf(m_program, id)] =
            std::make_shared<const Tensor>(converted(Tensor::of(steps.dims, numbers), call.in("scale").dtype));
    }

    /// Gives what a layer's result is multiplied by, apart from the scale of its quantised input.
    std::vector<double> weightScalesOf(const Call& call, bool isPerChannel, double inputSteps) const
    {
        if (!isPerChannel) {
            return {inputSteps / call.number("max_range")};
        }
        const std::vector<Tensor> scales = call.list("scales");
        const Dims bits = call.integers("quant_bits");
        require(scales.size() == 2 && bits.size() == 2 && scales.front().hasData(),
                "it has {} sets of scales, which Shears does not handle", scales.size());
        return collect(scales.front().numbers(),
                       [&](double scale) { return scale / stepsIn(bits[0]) * inputSteps / stepsIn(bits[1]); });
    }

    void addAfterLayer(OpId id)
    {
        const ValueId result = dataOf(id);
        const OpId layer = m_program.values[result].writer;
        const bool isLayer = layer && m_flow.definition(layer).category == Category::Layer &&
                             m_program.operands[layer].size() == 2 && m_flow.readers(result).size() == 1;
        const OpId quantiser = isLayer ? m_program.values[dataOf(layer)].writer : OpId();
        require(quantises(quantiser), "it does not follow a layer whose input is quantised");
        const std::span<const ValueId> operands = m_program.operands[layer];
        const ValueId weight = operands.front() == dataOf(layer) ? operands.back() : operands.front();
        // Not every quantiser has a definition, so only its attributes are asked for.
        Binding quantising;
        quantising.attributes = m_program.attributes(quantiser);
        const Binding binding(m_program, id, m_flow.definition(id), true);
        requireSameScale(binding.sources.back().value, quantiser);
        const std::vector<double> scales =
            weightScalesOf(Call(binding, argumentsOf(binding)), m_program.ops[id].type != "fake_dequantize_max_abs",
                           stepsIn(Call(quantising, {}).integer("bit_length", 8)));

        const Tensor steps = converted(stored(weight), DType::Float32);
        const OpDefinition& definition = m_flow.definition(layer);
        const bool isFilter = definition.has(Trait::Convolves) && definition.variantOf != "conv2d_transpose";
        const auto floats = std::make_shared<const Tensor>(scaledByChannel(steps, isFilter ? 0 : 1, scales));
        const auto [known, isNew] = m_form.contents.emplace(weight, floats);
        require(isNew || known->second->numbers() == floats->numbers(), "its weight {} has two scales",
                quote(labelOf(m_program, weight)));
        m_takesFloats.insert(layer);
        pass(id);
    }

    /// The two cancel only if the op multiplies by what the input was divided by.
    void requireSameScale(ValueId scale, OpId quantiser)
    {
        const std::span<const ValueId> operands = m_program.operands[quantiser];
        const auto isSame = [&](ValueId operand) {
            return operand == scale ||
                   (operand != dataOf(quantiser) && m_loader.isStored(operand) && m_loader.isStored(scale) &&
                    stored(operand).numbers() == stored(scale).numbers());
        };
        require(m_program.values[scale].writer == quantiser || std::ranges::any_of(operands, isSame),
                "its scale is not the one that its layer's input was quantised with");
    }

    const Program& m_program;
    const DataFlow& m_flow;
    WeightLoader m_loader;
    FloatForm m_form;
    std::set<OpId> m_takesFloats;
};

/// Some ops compute with integers, though they are layers by their category.
bool isOfQuantisation(const Op& op)
{
    const bool isNamedSo = op.type.starts_with("QLinear") || op.type.find("Integer") != std::string_view::npos;
    return !op.isTraining && (op.definition->category == Category::Quantisation || isNamedSo);
}

} // namespace

bool isQuantised(const Program& program)
{
    return std::ranges::any_of(program.ops, isOfQuantisation);
}

Result<FloatForm> findFloatForm(const Model& model, const DataFlow& flow)
{
    const Program& program = model.program;
    Dequantiser dequantiser(model, flow);
    for (const auto step : {&Dequantiser::add, &Dequantiser::finish}) {
        for (const OpId op : program.ops.ids()) {
            const Status done =
                isOfQuantisation(program.ops[op]) ? unlessRefused([&] { (dequantiser.*step)(op); }) : Status();
            if (!done) {
                return fail("the quantisation of {} cannot be dropped: {}", describe(program, op),
                            done.error().message);
            }
        }
    }
    return dequantiser.take();
}

} // namespace shears
