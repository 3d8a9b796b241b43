// Arithmetic, logic and reductions.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/tensor/refusal.h"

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

/// Of sizes, these make a size.
void keepingSizes(Rewrite& op)
{
    const bool isSize =
        std::ranges::all_of(op.operands(), &Held::isSize) && op.number("bias", 0) >= 0 && op.number("scale", 0) >= 0;
    prepareElements(op);
    op.emit();
    op.result().isSize = isSize;
}

/// Lite takes the factor only as an attribute.
void scale(Rewrite& op)
{
    const Held* factor = op.find("scale");
    const DType dtype = op.resultType().dtype;
    if (factor == nullptr || factor->literal || isInteger(dtype)) {
        keepingSizes(op);
        return;
    }
    Builder& builder = op.builder();
    const auto biased = [&op](DraftId x, bool applies) {
        const double bias = op.number("bias", 0);
        return applies && bias != 0 ? likeResult(op, {"scale", {{"X", {x}}}, {one("bias", bias)}}) : x;
    };
    const bool addsLast = op.number("bias_after_scale", 1) != 0;
    const DraftId x = biased(builder.cast(builder.wide(op.operand()), dtype), !addsLast);
    op.give(biased(binary(op, "elementwise_mul", x, builder.number(*factor, dtype)), addsLast));
}

/// OpenVINO overlooks bounds that are inputs.
void clip(Rewrite& op)
{
    prepareElements(op);
    if (op.isLiteral("min") && op.isLiteral("max")) {
        op.emit();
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
    if (isOfIntegers && std::ranges::all_of(op.operands(), &Held::isSize)) {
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
    const double decimals = op.number("decimals", 0);
    const DraftId unit = builder.constant(dtype, {1}, {std::pow(10.0, std::abs(decimals))});
    if (decimals != 0) {
        x = binary(op, decimals > 0 ? "elementwise_mul" : "elementwise_div", x, unit);
    }
    const DraftId away = unary(op, "round", x);
    const DraftId distance = binary(op, "elementwise_sub", away, x);
    // Not `abs`, which Lite fuses with the subtraction and then cannot run.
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
    // By adding, because the logical ops of Lite do not broadcast.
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
    if (axes->empty() || op.number("reduce_all", 0) != 0) {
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
        // Else it would be widened.
        op.set(one("in_dtype", legacy::dtypeCode(dtype)));
        op.set(one("out_dtype", legacy::dtypeCode(dtype)));
    }
    setAxes(op);
    op.emit();
}

void quantiseLinearly(Rewrite& op)
{
    const double steps = std::exp2(op.number("bit_length", 8) - 1);
    op.expect("qmin", -steps);
    op.expect("qmax", steps - 1);
    op.emit();
}

} // namespace

void addArithmetic(Cases& cases)
{
    for (const char* type : {"add", "multiply", "maximum", "minimum", "remainder"}) {
        cases[type] = keepingSizes;
    }
    cases["scale"] = scale;
    cases["clip"] = clip;
    cases["floor_divide"] = floorDivide;
    cases["round"] = round;
    cases["masked_fill"] = maskedFill;
    cases["thresholded_relu"] = [](Rewrite& op) {
        op.expect("value", 0);
        prepareElements(op);
        op.emit();
    };
    for (const char* type : {"sum", "mean", "max", "min", "amax", "amin", "prod", "all", "any"}) {
        cases[type] = reduction;
    }
    cases["frobenius_norm"] = cases["logsumexp"] = [](Rewrite& op) {
        setAxes(op);
        op.emit();
    };
    cases["cumprod"] = [](Rewrite& op) {
        op.expect("exclusive", 0);
        op.expect("reverse", 0);
        op.emit();
    };
    cases["argsort"] = [](Rewrite& op) {
        if (op.number("stable", 0) != 0) {
            op.warn(say("may now put equal elements in another order"));
        }
        op.dropAttribute("stable");
        op.emit();
    };
    cases["quantize_linear"] = cases["dequantize_linear"] = quantiseLinearly;
}

} // namespace shears::convert
