// The ops that sum, search or sort along axes.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

void reduceTo(Call& call, DType dtype)
{
    const std::vector<bool> isReduced = reducedAxes(call);
    Dims dims;
    for (std::size_t axis = 0; axis < isReduced.size(); ++axis) {
        if (!isReduced[axis] || call.flag("keepdim")) {
            dims.push_back(isReduced[axis] ? 1 : call.in().dims[axis]);
        }
    }
    call.give(dtype, dims);
}

void reduction(Call& call)
{
    reduceTo(call, call.in().dtype);
}

void summation(Call& call)
{
    const DType own = call.in().dtype;
    reduceTo(call, call.dtype(own == DType::Bool || own == DType::Int32 ? DType::Int64 : own));
}

void logicalReduction(Call& call)
{
    reduceTo(call, DType::Bool);
}

void runningSum(Call& call)
{
    call.give(call.dtype(call.in().dtype), call.flag("flatten") ? Dims{call.in().count()} : call.in().dims);
}

void extremePosition(Call& call)
{
    Dims dims = call.in().dims;
    const bool keeps = call.flag("keepdims");
    if (call.flag("flatten") || dims.empty()) {
        dims.assign(keeps ? dims.size() : 0, 1);
    } else if (const std::size_t axis = axisIn(call.integer("axis"), dims.size()); keeps) {
        dims[axis] = 1;
    } else {
        dims.erase(dims.begin() + static_cast<long>(axis));
    }
    call.give(call.dtype(DType::Int64), dims);
}

void topK(Call& call)
{
    Dims dims = call.in().dims;
    if (const Dims k = call.partialIntegers("k"); !k.empty() && !dims.empty()) {
        std::int64_t& size = dims[axisIn(call.integer("axis"), dims.size())];
        require(k.front() == unknownInteger || (k.front() >= 0 && (k.front() <= size || !isKnown(size))),
                "it cannot take the top {} of {}", k.front(), size);
        size = std::max(k.front(), unknownSize);
    }
    call.give(call.in().dtype, dims);
    call.give(DType::Int64, dims, 1);
}

} // namespace

void defineReductions(Definitions& all)
{
    const std::vector<Port> reducing{
        "x", {"axis", "dim"}, renamed({"keepdim", "keep_dim"}), renamed({"dtype", "out_dtype"})};

    const Definer normalisation{all, Category::Normalisation};
    normalisation({"p_norm"}, reduction, {"x", renamed({"reduce_all", "asvector"})}, {.defaults = {{"porder", 2}}});

    const Definer arithmetic{all, Category::Arithmetic};
    arithmetic({"cumprod", "logsumexp"});
    arithmetic({"dist"}, noRule, {"x", "y"});
    arithmetic({"trace"}, noRule, {{"x", "Input"}});
    arithmetic({"frobenius_norm"}, noRule, {"x", {"axis", "dim"}});
    arithmetic({"cumsum"}, runningSum, {"x", "axis"}, {.defaults = {{"axis", -1}}});
    arithmetic({{"reduce_sum", "sum", KnownValues::Sum}}, summation, reducing, {.traits = {Reduces}});
    arithmetic({{"reduce_mean", "mean"},
                {"reduce_max", "max", KnownValues::Largest},
                {"reduce_min", "min", KnownValues::Smallest},
                {"reduce_amax", "amax"},
                {"reduce_amin", "amin"},
                {"reduce_prod", "prod", KnownValues::Product}},
               reduction, reducing, {.traits = {Reduces}});
    arithmetic({{"mean", "mean_all"}}, reduction);

    const Definer logic{all, Category::Logic};
    logic({"equal_all"}, noRule, {"x", "y"});
    logic({"allclose"}, noRule, {{"x", "Input"}, {"y", "Other"}, "rtol", "atol"});
    logic({{"reduce_all", "all", KnownValues::Smallest}, {"reduce_any", "any", KnownValues::Largest}}, logicalReduction,
          reducing, {.traits = {Reduces}});
    logic({{"arg_max", "argmax"}, {"arg_min", "argmin"}}, extremePosition, {"x", "axis"});
    logic({"argsort"}, topK, {"x"}, {.results = {"Out", "Indices"}, .defaults = {{"axis", -1}}});
    logic({{"top_k_v2", "topk"}, {"top_k", none}}, topK, {"x", "k"},
          {.results = {"Out", "Indices"}, .defaults = {{"axis", -1}, {"largest", true}}, .variantOf = "topk"});
    logic({"kthvalue"}, noRule, {"x"}, {.results = {"Out", "Indices"}});
    logic({"searchsorted"}, noRule, {{"x", "SortedSequence"}, "values"});
    logic({"unique"}, noRule, {"x"}, {.results = {"Out", "Indices", "Index", "Counts"}});
    logic({"bincount"}, noRule, {"x", "weights", "minlength"});
}

} // namespace shears::families
