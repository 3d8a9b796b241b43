#include "core/convert/to_onnx/forms.h"

#include "core/ops/geometry.h"
#include "core/ops/paddle2.h"

#include <numeric>

namespace shears::to_onnx {
namespace {

/// Gives the shorter operand the axes after its own that the legacy `axis` implies.
std::pair<Term, Term> linedUp(const Step& step)
{
    std::pair both(step.term(), step.term("y"));
    Term& shorter = both.first.rank() < both.second.rank() ? both.first : both.second;
    const auto rank = static_cast<std::int64_t>(std::max(both.first.rank(), both.second.rank()));
    const std::int64_t own = std::ssize(shorter.dims());
    if (own > 0 && own < rank && step.integer("axis") != -1) {
        const std::int64_t missing = rank - step.integer("axis") - own;
        Dims axes(static_cast<std::size_t>(std::abs(missing)));
        std::iota(axes.begin(), axes.end(), std::min(own, own + missing));
        shorter = missing >= 0 ? unsqueeze(shorter, axes) : squeeze(shorter, axes);
    }
    return both;
}

Term remainder(Term x, Term y)
{
    if (!isFloating(x.dtype())) {
        return combine("Mod", x, y);
    }
    const Term rest = combine("Mod", x, y, {{"fmod", 1}});
    return where(apply("Sign", rest) * y < 0.0, rest + y, rest);
}

Term floorDivide(Term x, Term y)
{
    require(!isFloating(x.dtype()), "its input is {}, which Shears does not handle", nameOf(x.dtype()));
    return (x - remainder(x, y)) / y;
}

Term power(Term x, Term y)
{
    if (isFloating(x.dtype())) {
        return combine("Pow", x, y);
    }
    return cast(apply("Round", power(cast(x, DType::Float64), cast(y, DType::Float64))), x.dtype());
}

/// Paddle takes floats that are very close for equal.
Term nearlyEqual(const Step& step, Term x, Term y)
{
    const double gap = step.semantics() == Semantics::Paddle2 ? paddle2::equalityGap : paddle2::laterEqualityGap;
    return isFloating(x.dtype()) ? equal(x, y) | (apply("Abs", x - y) < gap) : equal(x, y);
}

Term bitwise(const char* onBits, const char* onTruths, Term x, Term y)
{
    x.builder().needOpset(x.dtype() == DType::Bool ? 0 : 18);
    return combine(x.dtype() == DType::Bool ? onTruths : onBits, x, y);
}

Term truths(Term x)
{
    return cast(x, DType::Bool);
}

Term isNan(Term x)
{
    return isFloating(x.dtype()) ? x.builder().add("IsNaN", {x}, Outline{DType::Bool, x.dims()}) : x < x;
}

Term isInfinite(Term x)
{
    return isFloating(x.dtype()) ? equal(apply("Abs", x), INFINITY) : x < x;
}

void scale(Step& step)
{
    const Term x = step.term();
    const Term factor = step.scalar("scale", x.dtype() == DType::Bool ? DType::Float32 : x.dtype());
    if (step.isFixed("scale") && step.number("scale") == 1 && step.number("bias") == 0) {
        step.yield(x);
        return;
    }
    const double bias = step.number("bias");
    step.yield(step.flag("bias_after_scale") ? x * factor + bias : (x + bias) * factor);
}

void addUnary(Forms& forms)
{
    const auto add = [&forms](Forms::Types types, Term (*formula)(Term)) {
        forms.add(types, [formula](Step& step) { step.yield(formula(step.term())); });
    };
    add({"abs"}, [](Term x) { return apply("Abs", x); });
    add({"sign"}, [](Term x) { return apply("Sign", x); });
    add({"square"}, [](Term x) { return x * x; });
    add({"logical_not"}, [](Term x) { return ~truths(x); });
    add({"bitwise_not"}, [](Term x) { return x.dtype() == DType::Bool ? ~x : -1 - x; });
    add({"isnan_v2"}, isNan);
    add({"isinf_v2"}, isInfinite);
    add({"isfinite_v2"}, [](Term x) { return ~(isNan(x) | isInfinite(x)); });
    forms.addForAnyShape({"scale"}, scale);
    forms.add({"increment"}, [](Step& step) { step.yield(step.term() + step.number("value")); });
    forms.add({"pow"}, [](Step& step) { step.yield(power(step.term(), step.scalar("y", step.term().dtype()))); });
    forms.add({"clip"}, [](Step& step) {
        const Term x = step.term();
        const auto bound = [&](std::string_view name) {
            return step.isFixed(name) ? Operand(step.number(name)) : Operand(step.scalar(name, x.dtype()));
        };
        step.yield(clamp(x, bound("min"), bound("max")));
    });
}

} // namespace

void addArithmeticForms(Forms& forms)
{
    const auto add = [&forms](Forms::Types types, Term (*formula)(Term, Term)) {
        forms.add(types, [formula](Step& step) { step.yield(std::apply(formula, linedUp(step))); });
    };
    add({"elementwise_add"}, [](Term x, Term y) { return x + y; });
    add({"elementwise_sub"}, [](Term x, Term y) { return x - y; });
    add({"elementwise_mul"}, [](Term x, Term y) { return x * y; });
    add({"elementwise_div"}, [](Term x, Term y) { return x / y; });
    add({"elementwise_max"}, [](Term x, Term y) { return maximum(x, y); });
    add({"elementwise_min"}, [](Term x, Term y) { return minimum(x, y); });
    add({"elementwise_mod"}, remainder);
    add({"elementwise_floordiv"}, floorDivide);
    add({"elementwise_pow"}, power);
    add({"less_than"}, [](Term x, Term y) { return x < y; });
    add({"less_equal"}, [](Term x, Term y) { return x <= y; });
    add({"greater_than"}, [](Term x, Term y) { return x > y; });
    add({"greater_equal"}, [](Term x, Term y) { return x >= y; });
    add({"logical_and"}, [](Term x, Term y) { return truths(x) & truths(y); });
    add({"logical_or"}, [](Term x, Term y) { return truths(x) | truths(y); });
    add({"logical_xor"}, [](Term x, Term y) { return combine("Xor", truths(x), truths(y)); });
    add({"bitwise_and"}, [](Term x, Term y) { return bitwise("BitwiseAnd", "And", x, y); });
    add({"bitwise_or"}, [](Term x, Term y) { return bitwise("BitwiseOr", "Or", x, y); });
    add({"bitwise_xor"}, [](Term x, Term y) { return bitwise("BitwiseXor", "Xor", x, y); });
    forms.add({"equal"}, [](Step& step) {
        const auto [x, y] = linedUp(step);
        step.yield(nearlyEqual(step, x, y));
    });
    forms.add({"not_equal"}, [](Step& step) {
        const auto [x, y] = linedUp(step);
        step.yield(~nearlyEqual(step, x, y));
    });
    forms.add({"where"}, [](Step& step) { step.yield(where(step.term("condition"), step.term(), step.term("y"))); });
    forms.add({"sum"}, [](Step& step) {
        const Terms all = step.terms();
        step.yield(std::accumulate(all.begin() + 1, all.end(), all.front(), [](Term x, Term y) { return x + y; }));
    });
    addUnary(forms);
}

} // namespace shears::to_onnx
