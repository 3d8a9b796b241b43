#include "core/engines/native/paddle2_limits.h"

#include "core/ops/composition.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

namespace shears::engines {
namespace {

bool isListed(std::string_view type, std::initializer_list<std::string_view> types)
{
    return std::ranges::count(types, type) > 0;
}

void checkElementType(std::string_view type, const Call& call)
{
    const std::span<const Datum> x = call.data("x");
    const bool takesOnlyItsShape = type.starts_with("fill_");
    if (!takesOnlyItsShape && !x.empty() && x.front().kind == Datum::Kind::Tensor) {
        const DType dtype = x.front().tensor.dtype;
        // Models in half precision are made for a GPU, which has the kernels.
        require(isHalf(dtype) || paddle2::hasKernel(type, dtype), "Paddle 2 cannot compute it in {}", nameOf(dtype));
    }
}

void checkEmptiness(const OpDefinition& definition, const Call& call)
{
    const auto isEmpty = [&call](std::string_view operand) {
        return std::ranges::any_of(call.list(operand), [](const Tensor& tensor) { return tensor.count() == 0; });
    };
    const std::string_view type = definition.legacy;
    bool isRefused = paddle2::refusesEmptyOperands(type) && (isEmpty("x") || isEmpty("y") || isEmpty("index"));
    if (definition.has(Trait::Broadcasts) && call.data("y").size() == 1) {
        isRefused = call.outline().count() == 0 && call.in().dims != call.in("y").dims;
    } else if (isListed(type, {"expand_v2", "tile", "linspace"})) {
        isRefused = call.outline().count() == 0 && !(type == "tile" && isEmpty("x"));
    }
    require(!isRefused, "Paddle 2 cannot compute it on an empty tensor");
}

void checkPositions(std::string_view type, const Call& call)
{
    require(type != "gather" || call.integer("axis") >= 0, "Paddle 2 does not count its axis from the end");
    for (const std::int64_t position : isFloating(call.in("index").dtype) ? Dims() : call.in("index").integers()) {
        require(position >= 0, "Paddle 2 does not count the index {} from the end", position);
    }
}

void checkBounds(std::string_view type, const Call& call)
{
    const Dims axes = call.integers("axes");
    const Dims starts = call.integers("starts");
    const Dims ends = call.integers("ends");
    const Dims steps = call.integers("strides", Dims(axes.size(), 1));
    const Dims dropped = call.integers("decrease_axis");
    const Dims& dims = call.in().dims;
    for (std::size_t i = 0; i < std::min({axes.size(), starts.size(), ends.size(), steps.size()}); ++i) {
        const std::int64_t size = dims[axisIn(axes[i], dims.size())];
        const bool takesLast = starts[i] == -1 && ends[i] == 0 && std::ranges::count(dropped, axes[i]) > 0;
        if (size == 0 || (takesLast && type != "set_value") || (steps[i] < 0 && ends[i] == -1)) {
            continue;
        }
        std::int64_t start = starts[i] < 0 ? std::max<std::int64_t>(starts[i] + size, 0) : starts[i];
        std::int64_t end = ends[i] < 0 ? std::max<std::int64_t>(ends[i] + size, 0) : ends[i];
        bool isMisread = false;
        if (type == "strided_slice") {
            isMisread = steps[i] > 0 ? start > size : ends[i] < -size || starts[i] < -size;
        } else {
            start = std::min(start, size);
            end = std::min(end, size);
        }
        require(!isMisread && (steps[i] > 0 ? start <= end : start >= end),
                "Paddle 2 cannot slice an axis of size {} from {} to {}", size, starts[i], ends[i]);
    }
}

} // namespace

void checkPaddle2Limits(const OpDefinition& definition, const Call& call)
{
    const std::string_view type = definition.legacy;
    checkElementType(type, call);
    checkEmptiness(definition, call);
    if (isListed(type, {"gather", "index_select", "gather_nd", "take_along_axis", "put_along_axis", "index_sample",
                        "scatter", "scatter_nd_add"})) {
        checkPositions(type, call);
    } else if (isListed(type, {"slice", "strided_slice", "set_value"})) {
        checkBounds(type, call);
    } else if (type == "range") {
        const double start = call.number("start");
        const double end = call.number("end");
        require(!((end - start) * call.number("step") < 0), "Paddle 2 has no range from {} to {} with its step", start,
                end);
    } else if (type == "expand_v2" || type == "tile") {
        require(call.outline().rank() <= paddle2::mostAxes, "Paddle 2 cannot compute it on more than {} axes",
                paddle2::mostAxes);
    } else if (type == "batch_norm") {
        require(!(call.real("epsilon") > paddle2::largestEpsilon),
                "its attribute '{}' is {}, which Paddle 2 cannot express", "epsilon", call.real("epsilon"));
    }
}

} // namespace shears::engines
