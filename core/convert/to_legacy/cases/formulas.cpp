#include "core/convert/to_legacy/cases/formulas.h"

#include "core/tensor/refusal.h"

#include <numeric>

namespace shears::convert {
namespace {

DraftId broadcasting(Builder& builder, std::string_view type, DraftId x, DraftId y, DType dtype)
{
    const std::optional<Shape>& first = builder.typeOf(x).shape;
    const std::optional<Shape>& second = builder.typeOf(y).shape;
    return builder.compute({type, {{"X", {x}}, {"Y", {y}}}},
                           first && second ? tensorType(dtype, broadcast(dimsOf(*first), dimsOf(*second)))
                                           : Type{.dtype = dtype});
}

Dims dimsWithAxis(const Builder& builder, DraftId x, std::size_t axis)
{
    Dims dims = declaredDims(builder.typeOf(x));
    require(axis < dims.size(), "one of its tensors lacks the axis {}", axis);
    return dims;
}

} // namespace

DraftId unary(Builder& builder, std::string_view type, DraftId x, std::vector<DraftAttribute> attributes)
{
    return builder.compute({type, {{"X", {x}}}, std::move(attributes)}, builder.typeOf(x));
}

DraftId binary(Builder& builder, std::string_view type, DraftId x, DraftId y)
{
    return broadcasting(builder, type, x, y, builder.typeOf(x).dtype);
}

DraftId comparison(Builder& builder, std::string_view type, DraftId x, DraftId y)
{
    return broadcasting(builder, type, x, y, DType::Bool);
}

DraftId scaled(Builder& builder, DraftId x, double factor, double bias)
{
    return unary(builder, "scale", x, {one("scale", factor), one("bias", bias)});
}

DraftId chosen(Builder& builder, DraftId condition, DraftId ifTrue, DraftId ifFalse)
{
    return builder.compute({"where", {{"Condition", {condition}}, {"X", {ifTrue}}, {"Y", {ifFalse}}}},
                           builder.typeOf(ifTrue));
}

DraftId filledLike(Builder& builder, DraftId x, double value, DType dtype)
{
    Type type = builder.typeOf(x);
    type.dtype = dtype == DType::Unknown ? type.dtype : dtype;
    const std::vector attributes{one("value", value), one("dtype", legacy::dtypeCode(type.dtype))};
    return builder.compute({"fill_any_like", {{"X", {x}}}, attributes}, type);
}

DraftId exactlyEqual(Builder& builder, DraftId x, DraftId y)
{
    const DraftId isAtMost = comparison(builder, "less_equal", x, y);
    return binary(builder, "logical_and", isAtMost, comparison(builder, "greater_equal", x, y));
}

DraftId roundedToEven(Builder& builder, DraftId x)
{
    const DraftId away = unary(builder, "round", x);
    const DraftId distance = binary(builder, "elementwise_sub", away, x);
    // This avoids `abs`, which Lite fuses with the subtraction and then cannot run.
    const DraftId square = binary(builder, "elementwise_mul", distance, distance);
    const DraftId isHalf = comparison(builder, "greater_equal", square, filledLike(builder, square, 0.25));
    const DraftId even = scaled(builder, unary(builder, "round", scaled(builder, x, 0.5)), 2);
    return chosen(builder, isHalf, even, away);
}

DraftId finiteUnlessNan(Builder& builder, DraftId x)
{
    return unary(builder, "tanh", x);
}

DraftId computeRange(Builder& builder, DraftId start, DraftId end, DraftId step)
{
    return builder.compute({"range", {{"Start", {start}}, {"End", {end}}, {"Step", {step}}}},
                           tensorType(builder.typeOf(start).dtype, {unknownSize}));
}

DraftId endNotBehind(Builder& builder, DraftId start, DraftId end, DraftId step)
{
    const DraftId rises = comparison(builder, "greater_than", step, filledLike(builder, step, 0));
    const DraftId higher = binary(builder, "elementwise_max", end, start);
    return chosen(builder, rises, higher, binary(builder, "elementwise_min", end, start));
}

DraftId withRank(Builder& builder, DraftId x, std::size_t rank)
{
    Dims dims = declaredDims(builder.typeOf(x));
    if (dims.size() == rank) {
        return x;
    }
    const bool adds = dims.size() < rank;
    Dims axes(adds ? rank - dims.size() : dims.size() - rank);
    std::iota(axes.begin(), axes.end(), 0);
    dims = adds ? padded(dims, rank) : Dims(dims.begin() + std::ssize(axes), dims.end());
    return builder.compute({adds ? "unsqueeze2" : "squeeze2", {{"X", {x}}}, {many("axes", axes)}},
                           tensorType(builder.typeOf(x).dtype, dims));
}

DraftId computeShape(Builder& builder, DraftId variable)
{
    const std::optional<Shape>& shape = builder.typeOf(variable).shape;
    const Type type = tensorType(DType::Int32, {shape ? std::ssize(*shape) : unknownSize});
    return builder.compute({"shape", {{"Input", {variable}}}}, type);
}

DraftId sliceAlong(Builder& builder, DraftId x, std::size_t axis, std::int64_t start, std::int64_t end)
{
    Dims dims = dimsWithAxis(builder, x, axis);
    dims[axis] = end - start;
    const DraftOp spec{
        "slice", {{"Input", {x}}}, {one("axes", axis), one("starts", start), one("ends", end), one("infer_flags", 1)}};
    return builder.compute(spec, tensorType(builder.typeOf(x).dtype, dims));
}

DraftId gatherAlong(Builder& builder, DraftId x, std::size_t axis, DraftId positions)
{
    Dims dims = dimsWithAxis(builder, x, axis);
    dims[axis] = product(declaredDims(builder.typeOf(positions)));
    return builder.compute({"gather", {{"X", {x}}, {"Index", {positions}}}, {one("axis", axis)}},
                           tensorType(builder.typeOf(x).dtype, dims));
}

DraftValue sizeAlong(Builder& builder, DraftId x, std::size_t axis)
{
    if (const std::int64_t size = dimsWithAxis(builder, x, axis)[axis]; isKnown(size)) {
        return literalOf(size);
    }
    const auto position = static_cast<std::int64_t>(axis);
    return {.variable = sliceAlong(builder, computeShape(builder, x), 0, position, position + 1), .isSize = true};
}

DraftId countedFromStart(Builder& builder, DraftId positions, const DraftValue& size)
{
    const DType dtype = builder.typeOf(positions).dtype;
    const DraftId zeros = filledLike(builder, positions, 0);
    const DraftId isNegative = builder.cast(comparison(builder, "less_than", positions, zeros), dtype);
    // The factor of a `scale` is a float.
    if (const std::optional<double> known = literalNumber(size); known && *known <= 0x1p24) {
        return binary(builder, "elementwise_add", positions, scaled(builder, isNegative, *known));
    }
    DraftId sizes = builder.number(size, dtype);
    if (builder.typeOf(positions).shape != builder.typeOf(sizes).shape) {
        const DraftOp spec{"fill_constant",
                           {{"ValueTensor", {sizes}}, {"ShapeTensor", {computeShape(builder, positions)}}},
                           {one("dtype", legacy::dtypeCode(dtype))}};
        sizes = builder.compute(spec, builder.typeOf(positions));
    }
    return binary(builder, "elementwise_add", positions, binary(builder, "elementwise_mul", isNegative, sizes));
}

DraftValue literalOf(std::int64_t number)
{
    return {.isSize = number >= 0, .literal = std::vector{scalar(number)}};
}

std::optional<double> literalNumber(const DraftValue& drafted)
{
    const bool isOne = drafted.literal && drafted.literal->size() == 1;
    return isOne ? std::optional(legacy::realOf(drafted.literal->front())) : std::nullopt;
}

} // namespace shears::convert
