#include "core/convert/to_onnx/forms.h"

#include "core/ops/geometry.h"

#include <cmath>

namespace shears::to_onnx {
namespace {

Dims axesToReduce(const Step& step)
{
    const std::vector<bool> isReduced = reducedAxes(step);
    Dims axes = allAxes(step.term());
    std::erase_if(axes, [&isReduced](std::int64_t axis) { return !isReduced[static_cast<std::size_t>(axis)]; });
    return axes;
}

void reduceBy(std::string_view type, Step& step)
{
    const DType dtype = step.outline().dtype;
    require(type != "ReduceMean" || isFloating(dtype), "its input is {}, which Shears does not handle", step.in());
    const Term x = cast(cast(step.term(), dtype), elementSize(dtype) < sizeof(float) ? DType::Int32 : dtype);
    step.yield(cast(reduce(type, x, axesToReduce(step), step.flag("keepdim")), dtype));
}

void pNorm(Step& step)
{
    const double order = step.number("porder");
    const Term sizes = apply("Abs", step.term());
    const auto total = [&step](std::string_view type, Term x) {
        return reduce(type, x, axesToReduce(step), step.flag("keepdim"));
    };
    require(order > 0, "its attribute 'porder' is {}, which Shears does not handle", order);
    if (std::isinf(order)) {
        step.yield(total("ReduceMax", sizes));
    } else if (order == 2 && step.term().rank() > 0) {
        step.yield(total("ReduceL2", step.term()));
    } else {
        step.yield(combine("Pow", total("ReduceSum", combine("Pow", sizes, order)), 1 / order));
    }
}

void extremePosition(std::string_view type, Step& step)
{
    const bool isFlat = step.flag("flatten") || step.term().rank() == 0;
    // ONNX Runtime has these for few types, and a double holds the others.
    const Term x = cast(isFlat ? flatten(step.term()) : step.term(),
                        step.in().dtype == DType::Int64 ? DType::Float64 : step.in().dtype);
    const bool keeps = step.flag("keepdims") && !isFlat;
    const Term found =
        step.builder().add(type, {x}, Outline{DType::Int64, isFlat ? Dims() : step.outline().dims},
                           {{"axis", isFlat ? 0 : axisIn(step.integer("axis"), x.rank())}, {"keepdims", keeps}});
    step.yield(cast(isFlat ? reshape(found, step.builder().list(step.outline().dims)) : found, step.outline().dtype));
}

void takeSorted(Step& step, bool descends)
{
    const Term x = step.term();
    if (x.rank() == 0) {
        step.yield(x);
        step.yield(step.builder().number(0, DType::Int64), 1);
        return;
    }
    const std::int64_t axis = step.integer("axis");
    const Terms sorted = topK(x, step.knows("k") ? step.sizes("k") : sizeOf(x, axis), axis, descends);
    step.yield(sorted[0]);
    step.yield(sorted[1], 1);
}

void sumUp(Step& step)
{
    const bool isFlat = step.flag("flatten") || step.term().rank() == 0;
    const Term x = cast(isFlat ? flatten(step.term()) : step.term(), step.outline().dtype);
    const Term sums = runningSum(x, isFlat ? 0 : step.integer("axis"),
                                 {{"exclusive", step.flag("exclusive")}, {"reverse", step.flag("reverse")}});
    step.yield(step.outline().rank() == 0 ? squeeze(sums, {0}) : sums);
}

} // namespace

void addReductionForms(Forms& forms)
{
    forms.add({"reduce_sum"}, std::bind_front(reduceBy, "ReduceSum"));
    forms.add({"reduce_mean", "mean"}, std::bind_front(reduceBy, "ReduceMean"));
    forms.add({"reduce_max", "reduce_amax"}, std::bind_front(reduceBy, "ReduceMax"));
    forms.add({"reduce_min", "reduce_amin"}, std::bind_front(reduceBy, "ReduceMin"));
    forms.add({"reduce_prod"}, std::bind_front(reduceBy, "ReduceProd"));
    forms.add({"reduce_any"},
              [](Step& step) { step.yield(any(step.term(), axesToReduce(step), step.flag("keepdim"))); });
    forms.add({"reduce_all"}, [](Step& step) {
        step.yield(~any(~cast(step.term(), DType::Bool), axesToReduce(step), step.flag("keepdim")));
    });
    forms.add({"p_norm"}, pNorm);
    forms.add({"arg_max"}, std::bind_front(extremePosition, "ArgMax"));
    forms.add({"arg_min"}, std::bind_front(extremePosition, "ArgMin"));
    forms.add({"top_k_v2", "top_k"}, [](Step& step) { takeSorted(step, step.flag("largest")); });
    forms.add({"argsort"}, [](Step& step) { takeSorted(step, step.flag("descending")); });
    forms.add({"cumsum"}, sumUp);
}

} // namespace shears::to_onnx
