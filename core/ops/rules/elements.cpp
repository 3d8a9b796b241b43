#include "core/ops/geometry.h"
#include "core/ops/rules/rules.h"

#include <cmath>

namespace shears::rule {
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

Dims broadcastOperands(const Call& call)
{
    require(call.in().dtype == call.in("y").dtype, "its inputs {} and {} differ in type", call.in(), call.in("y"));
    if (call.in().dims == call.in("y").dims) {
        return call.in().dims;
    }
    const auto [x, y] = alignedDims(call);
    return broadcast(x, y);
}

} // namespace

void leftToKernel(Call& /*call*/) {}

void same(Call& call)
{
    call.give(call.in().dtype, call.in().dims);
}

void copy(Call& call)
{
    require(call.has("x"), "it has nothing to copy");
    call.give(call.data("x").front());
}

void likeFirst(Call& call)
{
    const std::vector<Tensor> terms = call.list();
    require(!terms.empty(), "it has nothing to add");
    call.give(terms.front().dtype, terms.front().dims);
}

void cast(Call& call)
{
    call.give(call.dtype(call.in().dtype), call.in().dims);
}

void test(Call& call)
{
    call.give(DType::Bool, call.in().dims);
}

void dequantised(Call& call)
{
    call.give(call.in("scale").dtype, call.in().dims);
}

void elementwise(Call& call)
{
    call.give(call.in().dtype, broadcastOperands(call));
}

void comparison(Call& call)
{
    call.give(DType::Bool, broadcastOperands(call));
}

void choice(Call& call)
{
    call.give(call.in().dtype, broadcast(call.in("condition").dims, broadcastOperands(call)));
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
        std::int64_t& size = dims[axisIn(call.integer("axis", -1), dims.size())];
        require(k.front() == unknownInteger || (k.front() >= 0 && (k.front() <= size || !isKnown(size))),
                "it cannot take the top {} of {}", k.front(), size);
        size = std::max(k.front(), unknownSize);
    }
    call.give(call.in().dtype, dims);
    call.give(DType::Int64, dims, 1);
}

void filled(Call& call)
{
    Dims dims = call.partialIntegers("shape");
    if (call.has("x")) {
        require(!dims.empty() && call.in().rank() > 0, "it has no batch size");
        const std::int64_t from = call.integer("input_dim_idx", 0);
        const Tensor& like = call.in();
        dims[axisIn(call.integer("output_dim_idx", 0), dims.size())] =
            from == 0 && !like.lod.empty() ? std::ssize(like.lod.back()) - 1 : like.dims[axisIn(from, like.rank())];
    }
    std::ranges::replace_if(dims, [](std::int64_t size) { return size < 0; }, unknownSize);
    call.give(call.dtype(DType::Float32), dims);
}

void literalList(Call& call)
{
    call.give(call.dtype(DType::Int64), {std::ssize(call.numbers("value"))});
}

void range(Call& call)
{
    const double steps = (call.number("end") - call.number("start")) / call.number("step");
    require(call.number("step") != 0 && !(std::abs(steps) > 1e15), "its range does not end");
    const std::int64_t count =
        std::isnan(steps) ? unknownSize : static_cast<std::int64_t>(std::ceil(std::fmax(steps, 0)));
    call.give(call.dtype(call.in("start").dtype), {count});
}

void evenSteps(Call& call)
{
    call.give(call.dtype(DType::Float32), {call.integer("count")});
}

void identity(Call& call)
{
    const std::int64_t rows = call.integer("num_rows");
    const std::int64_t columns = call.integer("num_columns", -1);
    call.give(call.dtype(DType::Float32), {rows, columns == -1 ? rows : columns});
}

} // namespace shears::rule
