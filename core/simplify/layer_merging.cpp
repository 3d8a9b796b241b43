#include "core/base/text.h"
#include "core/ops/call.h"
#include "core/program/limits.h"
#include "core/simplify/passes.h"
#include "core/tensor/channels.h"
#include "core/tensor/convert.h"

#include <cmath>

namespace shears::simplify {
namespace {

using Numbers = std::vector<double>;

constexpr std::size_t channelAxis = 1;

/// Each channel is multiplied by its factor, and then gets its shift.
struct Affine {
    explicit Affine(std::size_t channels) : factors(channels, 1), shifts(channels, 0) {}

    /// These take one number for each channel, or one for all.
    void multiply(const Numbers& by, bool divides = false)
    {
        for (std::size_t i = 0; i < factors.size(); ++i) {
            const double factor = divides ? 1 / at(by, i) : at(by, i);
            factors[i] *= factor;
            shifts[i] *= factor;
        }
    }

    void add(const Numbers& terms, double sign = 1)
    {
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            shifts[i] += sign * at(terms, i);
        }
    }

    double at(const Numbers& numbers, std::size_t channel) const
    {
        if (numbers.size() != 1 && numbers.size() != factors.size()) {
            throw Refusal();
        }
        return numbers[channel % numbers.size()];
    }

    bool isFinite() const
    {
        const auto fits = [](double number) { return std::isfinite(static_cast<float>(number)); };
        return std::ranges::all_of(factors, fits) && std::ranges::all_of(shifts, fits);
    }

    Numbers factors;
    Numbers shifts;
    /// Paddle's default passes take one number for a bias too, and then fail, so it has to be spelt for each channel.
    bool addsOneNumber = false;
};

void expect(bool condition)
{
    if (!condition) {
        throw Refusal();
    }
}

/// Whatever is not as expected throws a Refusal, before anything has changed.
class ConvolutionMerger {
public:
    ConvolutionMerger(Rewriter& rewriter, OpId layer)
        : m_rewriter(rewriter),
          m_program(rewriter.program()),
          m_layer(layer),
          m_isOnnx(m_program.ops[layer].semantics == Semantics::Onnx)
    {
        const Op& op = m_program.ops[layer];
        const Binding binding(m_program, layer, *op.definition, false);
        const Call call(binding, std::vector<Datum>(binding.sources.size()));
        const auto filter = std::ranges::find(binding.operands, m_isOnnx ? "W" : "filter", &Binding::Operand::name);
        expect(filter != binding.operands.end());
        // What an optimiser has fused in comes between the convolution and the ops after it.
        expect(m_isOnnx || (op.type.find("fused_") == std::string::npos && call.text("fuse_activation").empty() &&
                            !call.has("unused_bias")));
        m_filter = binding.sources[filter->first].variable;
        const Type& type = m_program.variables[m_filter].type;
        expect(rewriter.isWeight(m_filter) && type.dtype == DType::Float32 && type.shape && type.shape->size() > 2);
        const Dims dims = dimsOf(*type.shape);
        m_isTransposed = lowerCase(op.type).find("transpose") != std::string::npos;
        m_groups = m_isTransposed ? call.integer(m_isOnnx ? "group" : "groups", 1) : 1;
        expect(isKnown(dims) && m_groups > 0 && m_groups <= dims[0] && product(dims) > 0);
        m_channels = m_isTransposed ? dims[1] * m_groups : dims[0];
        m_rank = dims.size();
        // Paddle's default passes fuse a convolution with an addition as if the channels came first.
        expect(!hasChannelsLast(m_program, layer) && !meetsChangedVariable(layer));
    }

    void merge()
    {
        const VariableId first = m_rewriter.soleResultOf(m_layer);
        expect(first && m_rewriter.soleReaderOf(first));
        Affine affine(static_cast<std::size_t>(m_channels));
        if (const std::vector<Input>& inputs = m_program.ops[m_layer].inputs;
            m_isOnnx && inputs.size() > 2 && inputs[2].variable) {
            affine.add(constant(inputs[2].variable).numbers());
        }
        VariableId last = first;
        int merged = 0;
        while (const OpId next = m_rewriter.soleReaderOf(last)) {
            Affine longer = affine;
            const VariableId result = m_rewriter.soleResultOf(next);
            // Paddle's loaders go by the `scale` that comes before an output.
            if (!result || (!m_isOnnx && m_rewriter.isEnd(result) && m_program.ops[next].type == "scale") ||
                !m_rewriter.canTakeOver(m_layer, result) || !unlessRefused([&] { append(next, last, longer); }) ||
                !longer.isFinite()) {
                break;
            }
            affine = std::move(longer);
            last = result;
            ++merged;
        }
        const bool scales = std::ranges::count(affine.factors, 1.0) != m_channels;
        // Paddle's convolutions have no bias, so one addition has to stay.
        expect(merged > (m_isOnnx || scales || affine.addsOneNumber ? 0 : 1));
        expect(std::ranges::none_of(m_rewriter.readersOf(last), [this](OpId op) {
            return m_program.ops[op].definition->category == Category::Arithmetic && meetsChangedVariable(op);
        }));
        if (scales) {
            scaleFilter(affine.factors);
        }
        shift(affine.shifts, first, last);
    }

private:
    /// Those passes also take no notice that a variable is written again between the ops that they fuse.
    bool meetsChangedVariable(OpId op) const
    {
        return !m_isOnnx && std::ranges::any_of(m_program.ops[op].inputs, [this](const Input& input) {
            return input.variable && !m_program.variables[input.variable].isWeight &&
                   !m_rewriter.isWrittenOnce(input.variable);
        });
    }

    Tensor constant(VariableId variable)
    {
        std::optional<Tensor> tensor = m_rewriter.constantOf(variable);
        expect(tensor && tensor->dtype == DType::Float32);
        return std::move(*tensor);
    }

    void append(OpId id, VariableId data, Affine& affine)
    {
        const Op& op = m_program.ops[id];
        const bool isNorm = op.type == "BatchNormalization" || op.definition->pir.ends_with("batch_norm");
        const bool isChannelWise = isNorm || op.type == "affine_channel";
        const KnownValues operation = op.definition->knownValues;
        expect(isChannelWise || operation == KnownValues::Scale ||
               (operation >= KnownValues::Add && operation <= KnownValues::Divide));
        const Binding binding(m_program, id, *op.definition, false);
        const Call call(binding, collect(binding.sources, [&](const Binding::Source& source) {
                            return Datum(source.variable == data ? Tensor() : constant(source.variable));
                        }));
        expect(!binding.sources.empty());
        const bool comesFirst = binding.sources.front().variable == data;
        if (isChannelWise) {
            expect(comesFirst && !hasChannelsLast(m_program, id));
            appendNorm(op, call, isNorm, affine);
        } else if (operation == KnownValues::Scale) {
            const bool addsLast = call.flag("bias_after_scale");
            expect(comesFirst);
            affine.add({addsLast ? 0 : call.number("bias")});
            affine.multiply({call.number("scale")});
            affine.add({addsLast ? call.number("bias") : 0});
        } else {
            expect(binding.sources.size() == 2 &&
                   (comesFirst || operation == KnownValues::Add || operation == KnownValues::Multiply));
            const Numbers numbers = perChannel(constant(binding.sources[comesFirst ? 1 : 0].variable), call);
            if (operation == KnownValues::Add || operation == KnownValues::Subtract) {
                affine.add(numbers, operation == KnownValues::Add ? 1 : -1);
                affine.addsOneNumber = affine.addsOneNumber || std::ssize(numbers) < m_channels;
            } else {
                affine.multiply(numbers, operation == KnownValues::Divide);
            }
        }
    }

    void appendNorm(const Op& op, const Call& call, bool hasStatistics, Affine& affine) const
    {
        if (hasStatistics) {
            expect(op.isTest == true && !call.flag("trainable_statistics") && call.integer("spatial", 1) != 0);
            const double epsilon = call.number("epsilon", 1e-5);
            affine.add(call.numbers("mean"), -1);
            affine.multiply(collect(call.numbers(m_isOnnx ? "var" : "variance"),
                                    [epsilon](double variance) { return std::sqrt(variance + epsilon); }),
                            true);
        }
        const char* bias = m_isOnnx ? "B" : "bias";
        affine.multiply(call.has("scale") ? call.numbers("scale") : Numbers{1});
        affine.add(call.has(bias) ? call.numbers(bias) : Numbers{0});
    }

    /// Legacy, and the first opsets, line the smaller operand up by an axis.
    Numbers perChannel(const Tensor& operand, const Call& call) const
    {
        const std::int64_t axis = call.integer("axis", -1);
        expect(operand.rank() <= m_rank && axis >= -1);
        Dims dims = operand.dims;
        if (axis >= 0 && operand.rank() < m_rank) {
            dims.insert(dims.begin(), static_cast<std::size_t>(std::min<std::int64_t>(axis, mostAxes)), 1);
            dims.resize(m_rank, 1);
        }
        expect(padded(dims, m_rank)[channelAxis] == operand.count());
        return operand.numbers();
    }

    std::string nameAfterFilter(std::string_view ending) const
    {
        return fmt::format("{}.{}", m_program.variables[m_filter].name, ending);
    }

    /// The filter gets another name, since it must not pass for the old weight, and other layers may share that.
    void scaleFilter(const Numbers& factors)
    {
        const Tensor scaled = scaledByChannel(constant(m_filter), m_isTransposed ? 1 : 0, factors, m_groups);
        const std::vector<Input>& inputs = m_program.ops[m_layer].inputs;
        expect(std::ranges::count(inputs, m_filter, &Input::variable) == 1);
        const auto position =
            static_cast<std::size_t>(std::ranges::find(inputs, m_filter, &Input::variable) - inputs.begin());
        m_rewriter.setOperand(m_layer, position, m_rewriter.addWeight(nameAfterFilter("fused"), scaled));
    }

    void shift(const Numbers& shifts, VariableId first, VariableId last)
    {
        const Op& layer = m_program.ops[m_layer];
        const bool shiftsAny = std::ranges::count(shifts, 0.0) != m_channels || (m_isOnnx && layer.inputs.size() > 2);
        Dims dims{m_channels};
        if (layer.semantics == Semantics::Paddle3) {
            dims.assign(m_rank, 1);
            dims[channelAxis] = m_channels;
        }
        const VariableId bias = shiftsAny ? m_rewriter.addWeight(nameAfterFilter("bias"),
                                                                 converted(Tensor::of(dims, shifts), DType::Float32))
                                          : VariableId();
        if (bias && !m_isOnnx) {
            m_rewriter.replace(m_rewriter.writerOf(last),
                               arithmeticOp(m_program, "elementwise_add", {first, bias, last},
                                            static_cast<std::int64_t>(channelAxis)));
            return;
        }
        if (bias) {
            m_rewriter.setOperand(m_layer, 2, bias);
        }
        m_rewriter.takeOver(m_layer, first, last);
    }

    Rewriter& m_rewriter;
    const Program& m_program;
    OpId m_layer;
    bool m_isOnnx;
    VariableId m_filter;
    bool m_isTransposed = false;
    std::int64_t m_groups = 1;
    std::int64_t m_channels = 0;
    std::size_t m_rank = 0;
};

} // namespace

bool hasChannelsLast(const Program& program, OpId op)
{
    const std::vector<Attribute> attributes = program.attributes(op);
    return std::ranges::any_of(std::array{"data_format", "data_layout"}, [&attributes](const char* name) {
        const Attribute* layout = findAttribute(attributes, name);
        return layout != nullptr && valueText(*layout).ends_with('C');
    });
}

void mergeIntoConvolutions(Rewriter& rewriter)
{
    for (const OpId id : rewriter.hasWeights() ? rewriter.ops() : std::vector<OpId>()) {
        const Op& op = rewriter.program().ops[id];
        const bool isStandard = op.domain == "ai.onnx" && (op.type == "Conv" || op.type == "ConvTranspose");
        if (rewriter.isThere(id) && (isStandard || op.definition->has(Trait::Convolves))) {
            std::ignore = unlessRefused([&] { ConvolutionMerger(rewriter, id).merge(); });
        }
    }
}

} // namespace shears::simplify
