// Arithmetic, logic and reductions.

#include "core/convert/to_legacy/cases/cases.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shears::convert {
namespace {

DraftId unary(Rewrite& op, std::string_view type, DraftId x)
{
    return likeResult(op, {type, {{"X", {x}}}});
}

DraftId binary(Rewrite& op, std::string_view type, DraftId x, DraftId y, DType dtype = DType::Unknown)
{
    return likeResult(op, {type, {{"X", {x}}, {"Y", {y}}}}, dtype);
}

DraftId scaled(Rewrite& op, DraftId x, double factor)
{
    return likeResult(op, {"scale", {{"X", {x}}}, {one("scale", factor)}});
}

/// If all operands are sizes, which are never negative, then so is the result of these ops.
void keepingSizes(Rewrite& op)
{
    const bool isSize =
        std::ranges::all_of(op.operands(), &DraftValue::isSize) && op.number("bias") >= 0 && op.number("scale") >= 0;
    prepareElements(op);
    op.addLegacyOp();
    op.result().isSize = isSize;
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
    op.give(biased(binary(op, "elementwise_mul", x, builder.number(*factor, dtype)), addsLast));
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
    const DraftId raised = binary(op, "elementwise_max", builder.wide(op.operand()), bound("min"));
    op.give(binary(op, "elementwise_min", raised, bound("max")));
}

/// Paddle 2 rounds the quotient toward zero, and has this op for integers alone.
void floorDivide(Rewrite& op)
{
    const bool isOfIntegers = isInteger(op.resultType().dtype);
    if (isOfIntegers && std::ranges::all_of(op.operands(), &DraftValue::isSize)) {
        keepingSizes(op);
        return;
    }
    prepareElements(op);
    const DraftId x = op.builder().wide(op.operand());
    const DraftId y = op.builder().wide(op.operand("y"));
    const DraftId multiple = binary(op, "elementwise_sub", x, binary(op, "elementwise_mod", x, y));
    op.give(isOfIntegers ? binary(op, "elementwise_floordiv", multiple, y)
                         : unary(op, "round", binary(op, "elementwise_div", multiple, y)));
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
        x = binary(op, decimals > 0 ? "elementwise_mul" : "elementwise_div", x, unit);
    }
    const DraftId away = unary(op, "round", x);
    const DraftId distance = binary(op, "elementwise_sub", away, x);
    // This avoids `abs`, which Lite fuses with the subtraction and then cannot run.
    const DraftId square = binary(op, "elementwise_mul", distance, distance);
    const DraftId isHalf = binary(op, "equal", square, builder.constant(dtype, {1}, {0.25}), DType::Bool);
    const DraftId even = scaled(op, unary(op, "round", scaled(op, x, 0.5)), 2);
    const DraftId rounded = likeResult(op, {"where", {{"Condition", {isHalf}}, {"X", {even}}, {"Y", {away}}}});
    op.give(decimals == 0 ? rounded : binary(op, decimals > 0 ? "elementwise_div" : "elementwise_mul", rounded, unit));
}

/// Legacy's `where` does not broadcast.
void maskedFill(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    const DraftId x = builder.wide(op.operand());
    const auto zerosLike = [&op](DraftId other, DType type) {
        return likeResult(op, {"fill_any_like", {{"X", {other}}}, {one("dtype", legacy::dtypeCode(type))}}, type);
    };
    // This spreads by adding, because the logical ops of Lite do not broadcast.
    const auto spread = [&](DraftId part, DraftId like, DType type) {
        const DType added = type == DType::Bool ? DType::Float32 : type;
        return builder.cast(binary(op, "elementwise_add", zerosLike(like, added), builder.cast(part, added), added),
                            type);
    };
    const DraftId mask = spread(builder.wide(op.operand("mask")), x, DType::Bool);
    const DraftId value = spread(builder.wide(op.operand("value")), mask, dtype);
    op.give(likeResult(op, {"where", {{"Condition", {mask}}, {"X", {value}}, {"Y", {spread(x, mask, dtype)}}}}));
}

/// Lists every axis as well as saying "all", since tools differ in which they read.
void setAxes(Rewrite& op)
{
    std::optional<Dims> axes = op.takeIntegers("axis");
    if (!axes) {
        return;
    }
    const std::size_t rank = declaredDims(op.typeOf()).size();
    if (axes->empty() || op.number("reduce_all") != 0) {
        axes->resize(rank);
        std::iota(axes->begin(), axes->end(), 0);
    }
    op.set(many(op.definition().legacy == "logsumexp" ? "axis" : "dim", *axes));
    op.set(one("reduce_all", axes->size() == rank));
}

void reduction(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    const DraftId x = builder.cast(Builder::tensorOf(op.operand()), dtype);
    if (isScalar(op.typeOf())) {
        op.give(builder.copy(x));
        return;
    }
    op.replace("x", {x});
    op.dropAttribute("dtype");
    if (op.definition().pir == "sum" && (dtype == DType::Int32 || dtype == DType::Bool)) {
        // Without these, Paddle 2 would widen the sum to int64.
        op.set(one("in_dtype", legacy::dtypeCode(dtype)));
        op.set(one("out_dtype", legacy::dtypeCode(dtype)));
    }
    setAxes(op);
    op.addLegacyOp();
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
    cases.add({"add", "multiply", "maximum", "minimum", "remainder"}, keepingSizes);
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
    cases.add({"sum", "mean", "max", "min", "amax", "amin", "prod", "all", "any"}, reduction);
    cases.add({"frobenius_norm", "logsumexp"}, [](Rewrite& op) {
        setAxes(op);
        op.addLegacyOp();
    });
    cases.add({"cumprod"}, [](Rewrite& op) {
        op.expect("exclusive", 0);
        op.expect("reverse", 0);
        op.addLegacyOp();
    });
    cases.add({"argsort"}, [](Rewrite& op) {
        if (op.number("stable") != 0) {
            op.warn(say("may now put equal elements in another order"));
        }
        op.dropAttribute("stable");
        op.addLegacyOp();
    });
    cases.add({"quantize_linear", "dequantize_linear"}, quantiseLinearly);
}

} // namespace shears::convert
