// The ops that fold axes.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/tensor/refusal.h"
#include "core/tensor/tensor.h"

#include <numeric>

namespace shears::convert {
namespace {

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
    const DType dtype = realResultType(op);
    const DraftId x = builder.cast(Builder::tensorOf(op.operand()), dtype);
    if (isScalar(op.typeOf())) {
        op.give(builder.copy(x));
        return;
    }
    op.replace("x", {x});
    op.dropAttribute("dtype");
    if (op.definition().pir == "sum" && !isFloating(dtype) && dtype != DType::Int64) {
        // Without these, Paddle 2 would widen the sum to int64.
        op.set(one("in_dtype", legacy::dtypeCode(dtype)));
        op.set(one("out_dtype", legacy::dtypeCode(dtype)));
    }
    setAxes(op);
    op.addLegacyOp();
    builder.draft().variables[Builder::tensorOf(op.result())].type.dtype = dtype;
}

/// Paddle 3 gives NaN if any element is one, and Paddle 2 may lose it. A sum never does.
void extremeOfAll(Rewrite& op)
{
    reduction(op);
    if (!isFloating(op.resultType().dtype) || isScalar(op.typeOf())) {
        return;
    }
    Builder& builder = op.builder();
    const std::vector<DraftOp>& ops = builder.draft().ops;
    DraftOp sum = *std::ranges::find(ops.rbegin(), ops.rend(), op.definition().legacy, &DraftOp::type);
    sum.type = "reduce_sum";
    sum.inputs = {{"X", {finiteUnlessNan(builder, sum.inputs.front().variables.front())}}};
    const Type type = builder.typeOf(sum.outputs.front().variables.front());
    const DraftId zeroUnlessNan = scaled(builder, builder.wide({builder.compute(std::move(sum), type)}), 0);
    const DraftId extreme = builder.wide(op.result());
    op.give(binary(builder, "elementwise_add", extreme, builder.cast(zeroUnlessNan, op.resultType().dtype)));
}

} // namespace

void addReductions(Cases& cases)
{
    cases.add({"sum", "mean", "prod", "all", "any"}, reduction);
    cases.add({"max", "min", "amax", "amin"}, extremeOfAll);
    cases.add({"frobenius_norm", "logsumexp"}, [](Rewrite& op) {
        setAxes(op);
        op.addLegacyOp();
    });
    cases.add({"p_norm"}, [](Rewrite& op) {
        require(!isScalar(op.typeOf()), "Paddle 2 cannot compute it on a tensor without axes");
        op.addLegacyOp();
    });
    cases.add({"cumprod"}, [](Rewrite& op) {
        op.expect("exclusive", 0);
        op.expect("reverse", 0);
        op.addLegacyOp();
    });
    cases.add({"trace"}, [](Rewrite& op) {
        countAxesFromStart(op, "axis1", "axis1");
        countAxesFromStart(op, "axis2", "axis2");
        op.addLegacyOp();
    });
}

} // namespace shears::convert
