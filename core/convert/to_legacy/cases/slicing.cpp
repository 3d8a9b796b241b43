// The ops that read or write a slice.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/ops/geometry.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears::convert {
namespace {

/// Exporters write this, or more, for a bound that was left out.
constexpr std::int64_t openEnd = std::numeric_limits<std::int32_t>::max();

/// Splits an operand into one number for each axis.
std::vector<DraftValue> boundsOf(Rewrite& op, std::string_view name)
{
    const DraftValue& whole = op.operand(name);
    std::vector<DraftValue> bounds = whole.items;
    if (whole.literal) {
        bounds = collect(*whole.literal, [](const Scalar& item) { return literalOf(legacy::int32Of(item)); });
    } else if (bounds.empty()) {
        bounds = collect(op.builder().separateIndices(whole),
                         [&whole](DraftId part) { return DraftValue{.variable = part, .isSize = whole.isSize}; });
    }
    require(bounds.size() == op.integers("axes").size(), "its bounds and steps differ in number");
    return bounds;
}

void replaceBounds(Rewrite& op, std::string_view name, std::vector<DraftValue> bounds)
{
    if (std::ranges::all_of(bounds, [](const DraftValue& bound) { return literalNumber(bound).has_value(); })) {
        op.replace(name, {.literal = collect(bounds, [](const DraftValue& bound) { return bound.literal->front(); })});
    } else {
        op.replace(name, {.isList = true, .items = std::move(bounds)});
    }
}

/// Counts a bound from the start, and keeps it from `least` to `most`.
DraftId clampedBound(Builder& builder, const DraftValue& bound, const DraftValue& size, DraftId least, DraftId most)
{
    const DType dtype = builder.typeOf(least).dtype;
    DraftId position = builder.number(bound, dtype);
    if (literalNumber(bound).value_or(0) < 0) {
        position = binary(builder, "elementwise_add", position, builder.number(size, dtype));
    } else if (!bound.literal && !bound.isSize) {
        position = countedFromStart(builder, position, size);
    }
    return binary(builder, "elementwise_min", binary(builder, "elementwise_max", position, least), most);
}

/// Mends known bounds where that can be done before a run, and tells whether they are safe now.
bool settleBounds(std::int64_t& start, std::int64_t& end, std::int64_t size)
{
    if (start <= -openEnd || (isKnown(size) && start < -size)) {
        start = 0;
    }
    std::int64_t first = start;
    if (isKnown(size) ? clampSlice(first, end, 1, size) == 0 : (start < 0) == (end < 0) && end <= start) {
        start = end = 0;
    }
    return isKnown(size) || start == 0 || (start == 1 && end > 0) || (start == -1 && end >= openEnd);
}

/// Paddle 2 and Lite stop, or take other elements, if a forward slice starts outside its axis or after its end.
void keepBoundsInside(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftId x = Builder::tensorOf(op.operand());
    const Dims dims = declaredDims(builder.typeOf(x));
    const Dims axes = op.integers("axes");
    const Dims dropped = op.integers("decrease_axis");
    std::vector<DraftValue> starts = boundsOf(op, "starts");
    std::vector<DraftValue> ends = boundsOf(op, "ends");
    bool isChanged = false;
    for (std::size_t i = 0; i < axes.size() && !dims.empty(); ++i) {
        const std::size_t axis = axisIn(axes[i], dims.size());
        if (std::ranges::count(dropped, axes[i]) > 0 || literalNumber(starts[i]) == 0) {
            continue;
        }
        isChanged = true;
        if (literalNumber(starts[i]) && literalNumber(ends[i])) {
            std::int64_t start = legacy::int32Of(starts[i].literal->front());
            std::int64_t end = legacy::int32Of(ends[i].literal->front());
            if (settleBounds(start, end, dims[axis])) {
                starts[i] = literalOf(start);
                ends[i] = literalOf(end);
                continue;
            }
        }
        const DraftValue size = sizeAlong(builder, x, axis);
        const DraftId most = builder.number(size, DType::Int32);
        starts[i] = {clampedBound(builder, starts[i], size, builder.number(literalOf(0), DType::Int32), most)};
        ends[i] = {clampedBound(builder, ends[i], size, starts[i].variable, most)};
    }
    if (isChanged) {
        replaceBounds(op, "starts", std::move(starts));
        replaceBounds(op, "ends", std::move(ends));
    }
}

/// A part of a vector, such as a shape, stays int32 if it was, and one element of it keeps the shape [1].
void sliceVector(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftValue& x = op.operand();
    const Dims starts = op.takeIntegers("starts").value_or(Dims());
    Dims ends = op.takeIntegers("ends").value_or(Dims());
    if (isScalar(op.resultType()) && starts == Dims{-1} && ends == Dims{0}) {
        ends = {std::numeric_limits<std::int32_t>::max()};
    }
    const DraftId whole = x.asInt32 ? x.asInt32 : Builder::tensorOf(x);
    const DraftOp spec{"slice",
                       {{"Input", {whole}}},
                       {many("axes", {0}), many("starts", starts), many("ends", ends), many("infer_flags", {1})}};
    const DraftId part = likeResult(op, spec, builder.typeOf(whole).dtype);
    op.give({.variable = builder.cast(part, op.resultType().dtype),
             .isSize = x.isSize,
             .asInt32 = x.asInt32 ? part : DraftId()});
}

void setInferFlags(Rewrite& op)
{
    const bool isFixed = op.isLiteral("starts") && op.isLiteral("ends") && op.isLiteral("strides");
    op.set(many("infer_flags", Dims(op.integers("axes").size(), isFixed ? 1 : -1)));
}

void slice(Rewrite& op)
{
    const Type& x = op.typeOf();
    const bool hasRank = x.kind == TypeKind::Tensor && x.shape;
    if (hasRank && op.find("starts") != nullptr && op.find("ends") != nullptr) {
        keepBoundsInside(op);
    }
    if (hasRank && x.shape->size() == 1 && op.integers("axes").size() == 1 && op.isLiteral("starts") &&
        op.isLiteral("ends")) {
        sliceVector(op);
        return;
    }
    if (isScalar(op.resultType()) && op.isLiteral("ends") && op.find("ends") != nullptr &&
        paddle2::hasOneDnnKernel("slice", x.dtype)) {
        // oneDNN would give the shape [1]. The predictor goes by the type of the input whose slot sorts first.
        op.setInput({"EndsTensor", {op.builder().indices(op.operand("ends"))}});
    }
    setInferFlags(op);
    op.addLegacyOp();
}

/// Each position on an axis that is walked backward becomes the same place of the flipped axis.
DraftValue mirrored(Builder& builder, DraftValue positions, const Dims& steps)
{
    if (positions.literal) {
        require(positions.literal->size() == steps.size(), "its bounds and steps differ in number");
        for (std::size_t i = 0; i < steps.size(); ++i) {
            Scalar& position = (*positions.literal)[i];
            position = steps[i] < 0 ? -1 - legacy::integerOf(position) : legacy::integerOf(position);
        }
        return {.literal = positions.literal};
    }
    DraftValue list{.isList = true};
    for (const DraftId position : builder.separateIndices(positions)) {
        require(list.items.size() < steps.size(), "its bounds and steps differ in number");
        list.items.push_back({steps[list.items.size()] < 0 ? scaled(builder, position, -1, -1) : position});
    }
    return list;
}

/// The direction of a computed step is known only in a run, so this lists the positions and gathers them.
void gatherSteps(Rewrite& op)
{
    Builder& builder = op.builder();
    const Dims axes = op.integers("axes");
    const std::vector<DraftValue> starts = boundsOf(op, "starts");
    const std::vector<DraftValue> ends = boundsOf(op, "ends");
    const std::vector<DraftValue> steps = boundsOf(op, "strides");
    DraftId x = builder.wide(op.operand());
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::size_t axis = axisIn(axes[i], declaredDims(builder.typeOf(x)).size());
        const DraftValue size = sizeAlong(builder, x, axis);
        const DraftId step = builder.number(steps[i], DType::Int64);
        const DraftId isBackward = comparison(builder, "less_than", step, filledLike(builder, step, 0));
        const DraftId least = scaled(builder, builder.cast(isBackward, DType::Int64), -1);
        const DraftId most = binary(builder, "elementwise_add", builder.number(size, DType::Int64), least);
        const DraftId start = clampedBound(builder, starts[i], size, least, most);
        const DraftId given = clampedBound(builder, ends[i], size, least, most);
        x = gatherAlong(builder, x, axis,
                        computeRange(builder, start, endNotBehind(builder, start, given, step), step));
    }
    op.give(x);
}

/// The versions read the end of a backward slice differently, so this flips the axis and slices forward.
void stridedSlice(Rewrite& op)
{
    Builder& builder = op.builder();
    std::optional<Dims> steps = op.takeIntegers("strides");
    if (!steps) {
        gatherSteps(op);
        return;
    }
    const Dims axes = op.integers("axes");
    require(axes.size() == steps->size(), "its axes and steps differ in number");
    Dims backward;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if ((*steps)[i] < 0) {
            backward.push_back(axes[i]);
        }
    }
    if (!backward.empty()) {
        const DraftOp flip{"flip", {{"X", {Builder::tensorOf(op.operand())}}}, {many("axis", backward)}};
        op.replace("x", {builder.compute(flip, op.typeOf())});
        op.replace("starts", mirrored(builder, op.operand("starts"), *steps));
        op.replace("ends", mirrored(builder, op.operand("ends"), *steps));
    }
    for (std::int64_t& step : *steps) {
        step = std::abs(std::max(step, -std::numeric_limits<std::int64_t>::max()));
    }
    keepBoundsInside(op);
    setInferFlags(op);
    if (std::ranges::count(*steps, 1) == std::ssize(*steps)) {
        op.addLegacyOp("slice");
        return;
    }
    op.set(many("strides", *steps));
    op.addLegacyOp();
}

void checkBackwardEnds(const Rewrite& op)
{
    const std::optional<std::vector<Scalar>>& steps = op.operand("strides").literal;
    const std::optional<std::vector<Scalar>>& ends = op.operand("ends").literal;
    for (std::size_t i = 0; steps && ends && i < std::min(steps->size(), ends->size()); ++i) {
        require(legacy::integerOf((*steps)[i]) > 0 || legacy::integerOf((*ends)[i]) != -1,
                "it steps backward to the end -1, which the versions read differently");
    }
}

/// Tells whether the bounds are known to leave nothing between them, which Paddle 2 refuses.
bool setsNothing(const Rewrite& op)
{
    const Dims axes = op.integers("axes");
    const Dims dims = declaredDims(op.typeOf());
    const auto numbers = [&op](std::string_view name) {
        return collect(op.operand(name).literal.value_or(std::vector<Scalar>()), legacy::integerOf);
    };
    const Dims starts = numbers("starts");
    const Dims ends = numbers("ends");
    const Dims steps = numbers("strides");
    for (std::size_t i = 0; !dims.empty() && i < std::min({axes.size(), starts.size(), ends.size(), steps.size()});
         ++i) {
        const std::int64_t size = dims[axisIn(axes[i], dims.size())];
        std::int64_t start = starts[i];
        if (isKnown(size) && steps[i] != 0 && clampSlice(start, ends[i], steps[i], size) == 0) {
            return true;
        }
    }
    return false;
}

/// The value is always a tensor, because the versions and tools disagree on how attributes hold one.
void setValue(Rewrite& op)
{
    Builder& builder = op.builder();
    const DType dtype = op.resultType().dtype;
    if (setsNothing(op)) {
        op.give(builder.copy(Builder::tensorOf(op.operand())));
        return;
    }
    checkBackwardEnds(op);
    if (const DraftValue* tensor = op.find("tensor")) {
        op.replace("tensor", {builder.cast(builder.wide(*tensor), dtype)});
    } else {
        const Dims dims = op.integers("shape");
        op.setInput({"ValueTensor", {builder.constant(dtype, dims.empty() ? Dims{1} : dims, op.items("values"))}});
        op.dropAttribute("values");
        op.dropAttribute("shape");
    }
    // OpenVINO takes these as int64 alone.
    for (const auto& [name, slot] :
         {std::pair("starts", "StartsTensorList"), {"ends", "EndsTensorList"}, {"strides", "StepsTensorList"}}) {
        if (!op.isLiteral(name)) {
            op.setInput({slot, builder.separateIndices(op.operand(name), DType::Int64)});
            op.drop(name);
        }
    }
    op.set(one("dtype", legacy::dtypeCode(dtype)));
    op.addLegacyOp("set_value");
}

} // namespace

void addSlicing(Cases& cases)
{
    cases.add({"slice"}, slice);
    cases.add({"strided_slice"}, stridedSlice);
    cases.add({"set_value", "set_value_with_tensor"}, setValue);
}

} // namespace shears::convert
