// The ops that compare or sort elements.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/ops/paddle2.h"
#include "core/tensor/tensor.h"

#include <cmath>

namespace shears::convert {
namespace {

/// Tells whether a float of the operands' type may be less than 1e-8 from another, which Paddle 2 takes for equal.
bool mayBeNearlyEqual(const Rewrite& op)
{
    const DType dtype = op.builder().dtypeOf(op.operand());
    // From here on, the steps of a float32 are wider than that.
    const auto isCoarse = [&op](std::string_view name) {
        return std::abs(literalNumber(op.operand(name)).value_or(0)) >= 0.25;
    };
    return dtype == DType::Float64 || dtype == DType::BFloat16 ||
           (dtype == DType::Float32 && !isCoarse("x") && !isCoarse("y"));
}

/// Tells for each pair whether Paddle 3 takes it for unequal.
DraftId unequal(Builder& builder, DraftId x, DraftId y)
{
    const DType dtype = builder.typeOf(x).dtype == DType::Float64 ? DType::Float64 : DType::Float32;
    const DraftId gap = builder.cast(binary(builder, "elementwise_sub", x, y), dtype);
    const DraftId least = builder.constant(dtype, {1}, {paddle2::laterEqualityGap});
    // This squares, because Lite fuses an `abs` with the subtraction and then cannot run it.
    const DraftId square = binary(builder, "elementwise_mul", gap, gap);
    const DraftId isApart =
        comparison(builder, "greater_equal", square, binary(builder, "elementwise_mul", least, least));
    // The gap says nothing about a NaN, or about two infinities.
    return binary(builder, "logical_or", isApart, comparison(builder, "not_equal", x, y));
}

void equality(Rewrite& op)
{
    if (!mayBeNearlyEqual(op)) {
        prepareElements(op);
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    const DraftId x = builder.wide(op.operand());
    const DraftId differs = unequal(builder, x, builder.wide(op.operand("y")));
    op.give(op.definition().pir == "equal" ? unary(builder, "logical_not", differs) : differs);
}

/// The shapes may differ, so the closer look is at both operands joined, in one order and in the other.
void wholeEquality(Rewrite& op)
{
    if (!mayBeNearlyEqual(op)) {
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    const DraftId x = builder.wide(op.operand());
    const DraftId y = builder.wide(op.operand("y"));
    const auto joined = [&builder](DraftId first, DraftId second) {
        // Paddle 2 cannot join only empty tensors.
        const DType dtype = builder.typeOf(first).dtype;
        const DraftSlot parts{
            "X", {builder.reshape(first, {-1}), builder.reshape(second, {-1}), builder.constant(dtype, {1}, {0.0})}};
        return builder.compute({"concat", {parts}}, tensorType(dtype, {unknownSize}));
    };
    const DraftId coarse = builder.compute({"equal_all", {{"X", {x}}, {"Y", {y}}}}, tensorType(DType::Bool, {}));
    const DraftId forward = joined(x, y);
    const DraftOp any{"reduce_any", {{"X", {unequal(builder, forward, joined(y, x))}}}, {one("keep_dim", true)}};
    const DraftId fine = unary(builder, "logical_not", builder.compute(any, tensorType(DType::Bool, {1})));
    op.give(binary(builder, "logical_and", builder.wide({coarse}), fine));
}

/// Paddle 3 passes on a NaN from either operand. Paddle 2 loses one in the operand of the higher rank, or in `x`.
void extremeOfTwo(Rewrite& op)
{
    Builder& builder = op.builder();
    const bool isSize = op.operand().isSize && op.operand("y").isSize;
    prepareElements(op);
    if (!isFloating(op.resultType().dtype)) {
        op.addLegacyOp();
        op.result().isSize = isSize;
        return;
    }
    const auto isNumber = [&op](std::string_view name) {
        return !std::isnan(literalNumber(op.operand(name)).value_or(NAN));
    };
    DraftId x = builder.wide(op.operand());
    DraftId y = builder.wide(op.operand("y"));
    const auto rankOf = [&builder](DraftId variable) { return declaredDims(builder.typeOf(variable)).size(); };
    const bool hasNumber = isNumber("x") || isNumber("y");
    if (isNumber("y") || (!hasNumber && rankOf(x) < rankOf(y))) {
        std::swap(x, y);
    }
    if (hasNumber) {
        op.give(binary(builder, op.definition().legacy, builder.reshape(x, Dims(rankOf(y), 1)), y));
        return;
    }
    const DraftId extreme = binary(builder, op.definition().legacy, x, y);
    op.give(binary(builder, "elementwise_add", extreme, scaled(builder, finiteUnlessNan(builder, x), 0)));
}

/// Paddle 2 has no stable sort. So this sorts again, by the run of equal values and then by the position.
void sort(Rewrite& op)
{
    const bool isStable = op.number("stable") != 0 && !isScalar(op.typeOf());
    op.dropAttribute("stable");
    op.addLegacyOp();
    if (!isStable) {
        return;
    }
    constexpr double longestAxis = 0x1p31;
    Builder& builder = op.builder();
    const DraftAttribute axis =
        one("axis", axisIn(legacy::integerOf(op.number("axis")), declaredDims(op.typeOf()).size()));
    const DraftId values = Builder::tensorOf(op.result());
    const DraftId before = unary(builder, "roll", values, {one("shifts", 1), axis});
    DraftId differs = unary(builder, "logical_not", exactlyEqual(builder, values, before));
    if (isFloating(op.resultType().dtype)) {
        const DraftId isNumber = comparison(builder, "less_equal", values, values);
        const DraftId wasNumber = comparison(builder, "less_equal", before, before);
        differs = binary(builder, "logical_and", differs, binary(builder, "logical_or", isNumber, wasNumber));
    }
    const DraftId runs = unary(builder, "cumsum", builder.cast(differs, DType::Int64), {axis});
    const DraftId offsets = scaled(builder, runs, longestAxis);
    const DraftId keys = binary(builder, "elementwise_add", offsets, Builder::tensorOf(op.result(1)));
    op.give({binary(builder, "elementwise_sub", unary(builder, "argsort", keys, {axis}), offsets)}, 1);
}

} // namespace

void addComparing(Cases& cases)
{
    cases.add({"equal", "not_equal"}, equality);
    cases.add({"equal_all"}, wholeEquality);
    cases.add({"maximum", "minimum"}, extremeOfTwo);
    cases.add({"argsort"}, sort);
}

} // namespace shears::convert
