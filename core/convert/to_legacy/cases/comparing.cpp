// The ops that compare or sort elements.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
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

void equality(Rewrite& op)
{
    if (!mayBeNearlyEqual(op)) {
        prepareElements(op);
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    const DraftId x = builder.wide(op.operand());
    const DraftId isEqual = exactlyEqual(builder, x, builder.wide(op.operand("y")));
    op.give(op.definition().pir == "equal" ? isEqual : unary(builder, "logical_not", isEqual));
}

/// The shapes may differ, so this compares a second time, with the small numbers magnified.
void wholeEquality(Rewrite& op)
{
    if (!mayBeNearlyEqual(op)) {
        op.addLegacyOp();
        return;
    }
    Builder& builder = op.builder();
    const DType dtype = builder.dtypeOf(op.operand());
    const double bound = dtype == DType::Float64 ? 0x1p28 : 1;
    const auto magnified = [&](DraftId x) {
        const DraftId small = unary(builder, "clip", x, {one("min", -bound), one("max", bound)});
        const DraftId factor = builder.constant(dtype, {1}, {dtype == DType::Float64 ? 0x1p995 : 0x1p127});
        return binary(builder, "elementwise_mul", small, factor);
    };
    const auto equalAll = [&](DraftId x, DraftId y) {
        return builder.wide({builder.compute({"equal_all", {{"X", {x}}, {"Y", {y}}}}, tensorType(DType::Bool, {}))});
    };
    const DraftId x = builder.wide(op.operand());
    const DraftId y = builder.wide(op.operand("y"));
    const DraftId coarse = equalAll(x, y);
    const DraftId magnifiedX = magnified(x);
    op.give(binary(builder, "logical_and", coarse, equalAll(magnifiedX, magnified(y))));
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
