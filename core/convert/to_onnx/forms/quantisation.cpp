#include "core/convert/to_onnx/forms.h"

// Eight bits with a scale that is stored become QuantizeLinear and DequantizeLinear, which accelerators look for. All
// else is spelt out in Paddle's order of operations.

namespace shears::to_onnx {
namespace {

constexpr double stepsOfEightBits = 127;

double stepsOf(std::int64_t bits)
{
    require(bits > 1 && bits <= 16, "it quantises to {} bits, which Shears does not handle", bits);
    return (1 << (bits - 1)) - 1;
}

/// One scale, or one for each channel.
class Scales {
public:
    Scales(const Step& step, Term scales, double steps)
        : m_builder(step.builder()),
          m_scales(product(scales.dims()) == 1 ? reshape(scales, m_builder.list({})) : flatten(scales)),
          m_steps(steps),
          m_axis(m_scales.rank() == 0 ? 0 : step.integer("quant_axis")),
          m_roundsToEven(step.integer("round_type", 0) == 0)
    {
    }

    /// Gives whole numbers, as floats.
    Term quantise(Term x) const
    {
        const Term scale = linedUpWith(x);
        if (fitsLinearOps() && !x.isConstant()) {
            // Only the later way of rounding reaches -128.
            x = m_roundsToEven      ? x
                : scale.rank() == 0 ? clamp(x, 0.0 - scale, scale)
                                    : minimum(maximum(x, 0.0 - scale), scale);
            return cast(linear("QuantizeLinear", x, DType::Int8), DType::Float32);
        }
        const Term factor = m_steps * (1 / where(scale <= 1e-30, scale + 1e-6, scale));
        return m_roundsToEven ? clamp(apply("Round", factor * m_builder.loaded(x)), -m_steps - 1, m_steps)
                              : roundAway(factor * minimum(maximum(m_builder.loaded(x), 0.0 - scale), scale));
    }

    Term dequantise(Term whole) const
    {
        const Terms before = whole.operandsOf("Cast");
        const bool isNarrow = (before.empty() ? whole : before.front()).dtype() == DType::Int8;
        if (fitsLinearOps() && (isNarrow || holdsBytes(whole))) {
            return linear("DequantizeLinear", cast(whole, DType::Int8), DType::Float32);
        }
        return cast(whole, DType::Float32) * linedUpWith(whole) / m_steps;
    }

private:
    Term linedUpWith(Term x) const { return m_scales.rank() == 0 ? m_scales : along(m_scales, m_axis, x.rank()); }

    bool fitsLinearOps() const
    {
        const auto isUsable = [](double scale) { return scale > 1e-30; };
        const std::optional<Tensor> known = m_builder.elementsOf(m_scales);
        return m_steps == stepsOfEightBits && m_scales.isConstant() &&
               (m_scales.rank() == 0 || m_builder.opset() >= 13) &&
               (!known || std::ranges::all_of(known->numbers(), isUsable));
    }

    bool holdsBytes(Term x) const
    {
        const auto isByte = [](double number) {
            return number >= -128 && number <= 127 && number == std::trunc(number);
        };
        const std::optional<Tensor> elements = m_builder.elementsOf(m_builder.loaded(x));
        return elements && std::ranges::all_of(elements->numbers(), isByte);
    }

    Term linear(std::string_view type, Term x, DType result) const
    {
        const Term zeros = m_builder.constant(Tensor::zeros(DType::Int8, m_scales.dims()));
        return m_builder.add(type, {x, m_scales / m_steps, zeros}, Outline{result, x.dims()},
                             m_scales.rank() == 0 ? Settings() : Settings{{"axis", m_axis}});
    }

    Builder& m_builder;
    Term m_scales;
    double m_steps;
    std::int64_t m_axis;
    bool m_roundsToEven;
};

Scales storedScales(const Step& step)
{
    return {step, step.term("scale"), stepsOf(step.integer("bit_length"))};
}

void quantiseByLargest(Step& step, bool isPerChannel)
{
    const Term x = step.builder().loaded(step.term());
    Dims axes = allAxes(x);
    if (isPerChannel) {
        axes.erase(axes.begin() + static_cast<long>(axisIn(step.integer("quant_axis"), x.rank())));
    }
    const Term largest = flatten(reduce("ReduceMax", apply("Abs", x), axes, true));
    const Scales scales(step, largest, stepsOf(step.integer("bit_length")));
    step.yield(scales.dequantise(scales.quantise(x)));
    step.yield(largest, 1);
}

/// Tells whether the op only watches.
bool checkLinear(const Step& step)
{
    const auto zeros = step.has("zero") ? step.builder().elementsOf(step.term("zero")) : std::nullopt;
    require(zeros ? std::ranges::count(zeros->numbers(), 0) == zeros->count()
                  : !step.has("zero") || step.term("zero").isConstant(),
            "its zero point is not 0, which Shears does not handle");
    const double steps = stepsOf(step.integer("bit_length"));
    step.expect("qmax", steps);
    step.expect("qmin", -steps - 1);
    return step.flag("only_observer");
}

} // namespace

void addQuantisationForms(Forms& forms)
{
    forms.add({"fake_quantize_moving_average_abs_max", "fake_quantize_range_abs_max"}, [](Step& step) {
        requireInference(step.flag("is_test"));
        step.yield(storedScales(step).quantise(step.term()));
    });
    forms.add({"fake_quantize_dequantize_moving_average_abs_max"}, [](Step& step) {
        requireInference(step.flag("is_test"));
        step.yield(storedScales(step).dequantise(storedScales(step).quantise(step.term())));
    });
    forms.add({"fake_quantize_dequantize_abs_max"}, [](Step& step) { quantiseByLargest(step, false); });
    forms.add({"fake_channel_wise_quantize_dequantize_abs_max"}, [](Step& step) { quantiseByLargest(step, true); });
    forms.add({"fake_channel_wise_dequantize_max_abs"}, [](Step& step) {
        const Terms all = step.terms("scales");
        require(all.size() == 1, "it has {} sets of scales, which Shears does not handle", all.size());
        step.yield(Scales(step, all.front(), stepsOf(step.integer("quant_bits"))).dequantise(step.term()));
    });
    forms.add({"fake_dequantize_max_abs"}, [](Step& step) {
        step.yield(Scales(step, step.term("scale"), step.number("max_range")).dequantise(step.term()));
    });
    forms.add({"moving_average_abs_max_scale"}, [](Step& step) { step.yield(step.term()); });
    forms.add({"quantize_linear"}, [](Step& step) {
        requireInference(step.flag("is_test"));
        step.yield(checkLinear(step) ? step.term() : storedScales(step).quantise(step.term()));
    });
    forms.add({"dequantize_linear"}, [](Step& step) {
        step.yield(checkLinear(step) ? step.term() : storedScales(step).dequantise(step.term()));
    });
}

} // namespace shears::to_onnx
