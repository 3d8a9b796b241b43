// Arithmetic and activations.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"

#include <algorithm>
#include <cmath>

namespace shears::convert {
namespace {

/// If all operands are sizes, which are never negative, then so is the result of these ops.
void keepingSizes(Rewrite& op)
{
    const bool isSize =
        std::ranges::all_of(op.operands(), &DraftValue::isSize) && op.number("bias") >= 0 && op.number("scale") >= 0;
    prepareElements(op);
    op.addLegacyOp();
    op.result().isSize = isSize;
}

/// If `y` is the larger, Paddle 2 swaps the operands of these ops: of a division where it uses oneDNN.
void keepingOrder(Rewrite& op)
{
    Builder& builder = op.builder();
    if (op.definition().has(Trait::Broadcasts)) {
        prepareElements(op);
    }
    const auto dimsOfOperand = [&](std::string_view name) {
        return declaredDims(builder.typeOf(Builder::tensorOf(op.operand(name))));
    };
    const Dims x = padded(dimsOfOperand("x"), 1);
    const Dims y = padded(dimsOfOperand("y"), x.size());
    const auto covers = [](std::int64_t own, std::int64_t other) { return other == 1 || (isKnown(own) && own != 1); };
    if (!std::ranges::equal(x, y, covers)) {
        const DraftId ones = filledLike(builder, builder.wide(op.operand("y")), 1);
        op.replace("x", {binary(builder, "elementwise_mul", ones, builder.wide(op.operand()))});
    }
    op.addLegacyOp();
}

/// Paddle 2 has these ops for floats alone.
void wholeNumber(Rewrite& op)
{
    prepareElements(op);
    if (isInteger(op.resultType().dtype)) {
        op.give(op.builder().copy(Builder::tensorOf(op.operand())));
    } else {
        op.addLegacyOp();
    }
}

/// Paddle 3 keeps a number that is at the threshold, and Paddle 2 does not.
void hardShrink(Rewrite& op)
{
    Builder& builder = op.builder();
    const auto threshold = static_cast<float>(op.number("threshold"));
    const DType dtype = op.resultType().dtype;
    prepareElements(op);
    if (dtype != DType::Float64) {
        op.set(one("threshold", threshold > 0 ? std::nextafter(threshold, 0.0F) : threshold));
        op.addLegacyOp();
        return;
    }
    const DraftId x = builder.wide(op.operand());
    const DraftId isKept =
        comparison(builder, "greater_equal", unary(builder, "abs", x), filledLike(builder, x, threshold));
    op.give(binary(builder, "elementwise_mul", x, builder.cast(isKept, dtype)));
}

/// oneDNN overlooks the threshold, above which the result is the operand.
void softplus(Rewrite& op)
{
    // From here on, the two differ by less than a float can show.
    constexpr double harmless = 15;
    prepareElements(op);
    if (op.number("threshold") >= harmless) {
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    const DraftId x = builder.wide(op.operand());
    const DraftId smooth = unary(builder, "softplus", x, {one("beta", op.number("beta"))});
    const DraftId isAbove = comparison(builder, "greater_than", scaled(builder, x, op.number("beta")),
                                       filledLike(builder, x, op.number("threshold")));
    op.give(chosen(builder, isAbove, x, smooth));
}

/// Lite takes the factor only as an attribute.
void scale(Rewrite& op)
{
    const DraftValue* factor = op.find("scale");
    const DType dtype = op.resultType().dtype;
    if (factor == nullptr || factor->literal || isInteger(dtype)) {
        keepingSizes(op);
        return;
    }
    Builder& builder = op.builder();
    const auto biased = [&op](DraftId x, bool applies) {
        const double bias = op.number("bias");
        return applies && bias != 0 ? likeResult(op, {"scale", {{"X", {x}}}, {one("bias", bias)}}) : x;
    };
    const bool addsLast = op.number("bias_after_scale") != 0;
    const DraftId x = biased(builder.cast(builder.wide(op.operand()), dtype), !addsLast);
    op.give(biased(binary(builder, "elementwise_mul", x, builder.number(*factor, dtype)), addsLast));
}

/// OpenVINO overlooks bounds that are inputs.
void clip(Rewrite& op)
{
    prepareElements(op);
    if (op.isLiteral("min") && op.isLiteral("max")) {
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    const auto bound = [&](std::string_view name) { return builder.number(op.operand(name), dtype); };
    const DraftId raised = binary(builder, "elementwise_max", builder.wide(op.operand()), bound("min"));
    op.give(binary(builder, "elementwise_min", raised, bound("max")));
}

/// Paddle 2.6.2 rounds the quotient down too, but Lite rounds it toward zero.
void floorDivide(Rewrite& op)
{
    const bool isOfIntegers = isInteger(op.resultType().dtype);
    if (isOfIntegers && std::ranges::all_of(op.operands(), &DraftValue::isSize)) {
        keepingSizes(op);
        return;
    }
    prepareElements(op);
    Builder& builder = op.builder();
    const DraftId x = builder.wide(op.operand());
    const DraftId y = builder.wide(op.operand("y"));
    const DraftId rest = binary(builder, "elementwise_mod", x, y);
    const DraftId multiple = binary(builder, "elementwise_sub", x, rest);
    if (isOfIntegers) {
        op.give(binary(builder, "elementwise_floordiv", multiple, y));
        return;
    }
    // An infinite divisor of the other sign leaves an infinite rest, and a divisor of 0 leaves none.
    const DraftId zeros = filledLike(builder, rest, 0);
    const DraftId isByZero = exactlyEqual(builder, binary(builder, "elementwise_add", zeros, y), zeros);
    const DraftId isEndless = builder.compute({"isinf_v2", {{"X", {rest}}}}, builder.typeOf(isByZero));
    const DraftId whole = unary(builder, "round", binary(builder, "elementwise_div", multiple, y));
    const DraftId finite = chosen(builder, isEndless, filledLike(builder, rest, -1), whole);
    op.give(chosen(builder, isByZero, binary(builder, "elementwise_div", x, y), finite));
}

/// Paddle 3 rounds a half to the even number, and Paddle 2 away from zero.
void round(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    DraftId x = builder.cast(builder.wide(op.operand()), dtype);
    if (isInteger(dtype)) {
        op.expect("decimals", 0);
        op.give(builder.copy(x));
        return;
    }
    const double decimals = op.number("decimals");
    const DraftId unit = builder.constant(dtype, {1}, {std::pow(10.0, std::abs(decimals))});
    if (decimals != 0) {
        x = binary(builder, decimals > 0 ? "elementwise_mul" : "elementwise_div", x, unit);
    }
    const DraftId rounded = roundedToEven(builder, x);
    op.give(decimals == 0 ? rounded
                          : binary(builder, decimals > 0 ? "elementwise_div" : "elementwise_mul", rounded, unit));
}

/// Legacy's `where` does not broadcast.
void maskedFill(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    const DraftId x = builder.wide(op.operand());
    // This spreads by adding, because the logical ops of Lite do not broadcast.
    const auto spread = [&](DraftId part, DraftId like, DType type) {
        const DType added = type == DType::Bool ? DType::Float32 : type;
        return builder.cast(
            binary(builder, "elementwise_add", filledLike(builder, like, 0, added), builder.cast(part, added)), type);
    };
    const DraftId mask = spread(builder.wide(op.operand("mask")), x, DType::Bool);
    const DraftId value = spread(builder.wide(op.operand("value")), mask, dtype);
    op.give(likeResult(op, {"where", {{"Condition", {mask}}, {"X", {value}}, {"Y", {spread(x, mask, dtype)}}}}));
}

void quantiseLinearly(Rewrite& op)
{
    const double steps = std::exp2(op.number("bit_length") - 1);
    op.expect("qmin", -steps);
    op.expect("qmax", steps - 1);
    op.addLegacyOp();
}

} // namespace

void addArithmetic(Cases& cases)
{
    cases.add({"add", "multiply", "remainder"}, keepingSizes);
    cases.add({"divide", "heaviside"}, keepingOrder);
    cases.add({"floor", "ceil"}, wholeNumber);
    cases.add({"add_n"}, [](Rewrite& op) {
        // oneDNN cannot add 0-d tensors.
        op.widen();
        op.addLegacyOp();
    });
    cases.add({"hardshrink"}, hardShrink);
    cases.add({"softplus"}, softplus);
    cases.add({"scale"}, scale);
    cases.add({"clip"}, clip);
    cases.add({"floor_divide"}, floorDivide);
    cases.add({"round"}, round);
    cases.add({"masked_fill"}, maskedFill);
    cases.add({"thresholded_relu"}, [](Rewrite& op) {
        op.expect("value", 0);
        prepareElements(op);
        op.addLegacyOp();
    });
    cases.add({"quantize_linear", "dequantize_linear"}, quantiseLinearly);
}

} // namespace shears::convert
