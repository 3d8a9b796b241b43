#include "core/convert/to_onnx/forms.h"

#include <cmath>
#include <numbers>

namespace shears::to_onnx {
namespace {

Term softplus(Term x, double beta, double threshold)
{
    const Term scaled = x * beta;
    const Term smooth = apply("Softplus", scaled) / beta;
    // From here on, a float cannot tell the two apart.
    constexpr double unnoticeable = 15;
    return threshold >= unnoticeable ? smooth : where(scaled > threshold, x, smooth);
}

Term gelu(const Step& step, Term x)
{
    const bool approximates = step.flag("approximate");
    if (x.builder().opset() >= 20) {
        return apply("Gelu", x, {{"approximate", approximates ? "tanh" : "none"}});
    }
    // Runtimes know the exact one by this order of nodes.
    const Term curve = approximates ? apply("Tanh", (x + x * x * x * 0.044715) * std::sqrt(2 / std::numbers::pi))
                                    : apply("Erf", x / std::numbers::sqrt2);
    return x * (curve + 1) * 0.5;
}

Term hardSwish(const Step& step, Term x)
{
    for (const std::string_view name : {"threshold", "scale", "offset"}) {
        step.expectDefault(name);
    }
    return x.builder().opset() >= 14 ? apply("HardSwish", x)
                                     : x * apply("HardSigmoid", x, {{"alpha", 1.0 / 6}, {"beta", 0.5}});
}

Term hardShrink(const Step& step, Term x)
{
    // Paddle 3 keeps a number that is at the threshold.
    const float limit = step.real("threshold");
    return apply("Shrink", x,
                 {{"lambd", step.semantics() == Semantics::Paddle2 ? limit : std::nextafter(limit, -INFINITY)}});
}

Term celu(const Step& step, Term x)
{
    const double alpha = step.number("alpha");
    if (x.builder().opset() >= 12 && alpha > 0) {
        return apply("Celu", x, {{"alpha", alpha}});
    }
    return where(x < 0.0, (apply("Exp", x / alpha) - 1) * alpha, x);
}

Term logOfOnePlus(const Step& /*step*/, Term x)
{
    // The sum with 1 would round a small number away.
    constexpr double small = 0.01;
    return where(apply("Abs", x) < small, x * (1 - x * (0.5 - x / 3)), apply("Log", x + 1));
}

Term prelu(const Step& step, Term x)
{
    const std::string_view mode = step.oneOf("mode", {"all", "channel", "element"});
    Term slopes = step.term("alpha");
    if (mode == "element" && x.rank() > 0) {
        slopes = reshape(slopes, slice(shapeOf(x), 0, 1, toTheEnd));
    } else if (mode == "channel" && x.rank() > 1) {
        slopes = along(slopes, 0, step.isNhwc() ? 1 : x.rank() - 1);
    } else {
        slopes = reshape(slopes, x.builder().list(Dims(std::min<std::size_t>(x.rank(), 1), 1)));
    }
    return x.builder().add("PRelu", {x, slopes}, x.outline());
}

/// Before opset 13, it works on all axes from the given one on.
Term softmaxAlong(std::string_view type, Term x, std::int64_t axis)
{
    if (!x.outline().dims && x.builder().opset() >= 13) {
        return apply(type, x, {{"axis", axis}});
    }
    if (x.rank() == 0) {
        return squeeze(softmaxAlong(type, unsqueeze(x, {0}), 0), {0});
    }
    const std::size_t position = axisIn(axis, x.rank());
    if (x.builder().opset() >= 13) {
        return apply(type, x, {{"axis", position}});
    }
    Dims order = allAxes(x);
    std::swap(order[position], order.back());
    return transpose(apply(type, transpose(x, order), {{"axis", x.rank() - 1}}), order);
}

/// Paddle takes no number for more than 64 below the largest.
Term logSoftmax(const Step& step, Term x)
{
    const std::int64_t axis = step.integer("axis");
    const Term logs = softmaxAlong("LogSoftmax", x, axis);
    return x.rank() == 0 ? logs : maximum(logs, reduce("ReduceMax", logs, {axis}, true) - 64);
}

void crossEntropy(Step& step)
{
    step.expectDefault("soft_label");
    step.expectDefault("use_softmax");
    const Term logs = logSoftmax(step, step.term());
    const std::int64_t axis = step.integer("axis");
    Term labels = cast(step.term("label"), DType::Int64);
    labels = labels.rank() < logs.rank() ? unsqueeze(labels, {axis}) : labels;
    const Term isIgnored = equal(labels, step.number("ignore_index"));
    step.yield(apply("Exp", logs));
    step.yield(where(isIgnored, 0.0, apply("Neg", gatherElements(logs, where(isIgnored, 0.0, labels), axis))), 1);
}

} // namespace

Term roundAway(Term x)
{
    const Term size = apply("Abs", x);
    const Term whole = apply("Floor", size);
    return apply("Sign", x) * where(size - whole < 0.5, whole, whole + 1);
}

void addActivationForms(Forms& forms)
{
    const auto add = [&forms](Forms::Types types, const std::function<Term(const Step&, Term)>& formula) {
        forms.addForAnyShape(types, [formula](Step& step) {
            require(step.term().dtype() == DType::Float32, "its input is {}, which Shears does not handle",
                    nameOf(step.term().dtype()));
            step.yield(formula(step, step.term()));
        });
    };
    const std::initializer_list<std::pair<const char*, const char*>> plain{
        {"relu", "Relu"},   {"sigmoid", "Sigmoid"}, {"tanh", "Tanh"}, {"softsign", "Softsign"},
        {"exp", "Exp"},     {"log", "Log"},         {"sqrt", "Sqrt"}, {"reciprocal", "Reciprocal"},
        {"erf", "Erf"},     {"sin", "Sin"},         {"cos", "Cos"},   {"atan", "Atan"},
        {"floor", "Floor"}, {"ceil", "Ceil"},       {"tan", "Tan"},   {"asin", "Asin"},
        {"acos", "Acos"},   {"sinh", "Sinh"},       {"cosh", "Cosh"}, {"asinh", "Asinh"},
        {"acosh", "Acosh"}, {"atanh", "Atanh"}};
    for (const auto& [type, onnx] : plain) {
        add({type}, [onnx = onnx](const Step&, Term x) { return apply(onnx, x); });
    }
    add({"relu6"}, [](const Step& step, Term x) {
        step.expectDefault("threshold");
        return clamp(x, 0.0, 6);
    });
    add({"brelu"}, [](const Step& step, Term x) { return clamp(x, step.number("t_min"), step.number("t_max")); });
    add({"hard_swish"}, hardSwish);
    add({"hard_sigmoid"}, [](const Step& step, Term x) {
        return apply("HardSigmoid", x, {{"alpha", step.number("slope")}, {"beta", step.number("offset")}});
    });
    add({"leaky_relu"},
        [](const Step& step, Term x) { return apply("LeakyRelu", x, {{"alpha", step.number("negative_slope")}}); });
    add({"prelu"}, prelu);
    add({"hard_shrink"}, hardShrink);
    add({"softshrink"}, [](const Step& step, Term x) {
        return apply("Shrink", x, {{"lambd", step.number("threshold")}, {"bias", step.number("threshold")}});
    });
    add({"thresholded_relu"},
        [](const Step& step, Term x) { return where(x <= step.number("threshold"), step.number("value"), x); });
    add({"gelu"}, gelu);
    add({"tanh_shrink"}, [](const Step&, Term x) { return x - apply("Tanh", x); });
    add({"silu", "swish"}, [](const Step& step, Term x) {
        step.expectDefault("beta");
        return x * apply("Sigmoid", x);
    });
    add({"logsigmoid"}, [](const Step&, Term x) { return apply("Neg", apply("Softplus", apply("Neg", x))); });
    add({"softplus"},
        [](const Step& step, Term x) { return softplus(x, step.number("beta"), step.number("threshold")); });
    add({"mish"}, [](const Step& step, Term x) { return x * apply("Tanh", softplus(x, 1, step.number("lambda"))); });
    add({"elu"}, [](const Step& step, Term x) { return apply("Elu", x, {{"alpha", step.number("alpha")}}); });
    add({"celu"}, celu);
    add({"selu"}, [](const Step& step, Term x) {
        return apply("Selu", x, {{"alpha", step.number("alpha")}, {"gamma", step.number("scale")}});
    });
    add({"log1p"}, logOfOnePlus);
    add({"log2"}, [](const Step&, Term x) { return apply("Log", x) / std::numbers::ln2; });
    add({"log10"}, [](const Step&, Term x) { return apply("Log", x) / std::numbers::ln10; });
    add({"rsqrt"}, [](const Step&, Term x) { return apply("Reciprocal", apply("Sqrt", x)); });
    add({"round"}, [](const Step& step, Term x) {
        step.expectDefault("decimals");
        return step.semantics() == Semantics::Paddle2 ? roundAway(x) : apply("Round", x);
    });
    add({"softmax"}, [](const Step& step, Term x) { return softmaxAlong("Softmax", x, step.integer("axis")); });
    add({"log_softmax"}, logSoftmax);
    forms.add({"softmax_with_cross_entropy"}, crossEntropy);
}

} // namespace shears::to_onnx
