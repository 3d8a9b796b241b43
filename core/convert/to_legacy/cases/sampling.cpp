// The ops that read an image between its pixels.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>

namespace shears::convert {
namespace {

/// Paddle 3 multiplies a size by a double and Paddle 2 by a float, so the nearest float may give another size. Returns
/// one that gives the same for `size`, or for every likely size if that is unknown.
std::optional<float> equivalentScale(double scale, std::int64_t size)
{
    constexpr std::int64_t largestLikely = 4096;
    const auto nearest = static_cast<float>(scale);
    for (const float candidate : {nearest, std::nextafter(nearest, 0.0F), std::nextafter(nearest, 2 * nearest)}) {
        bool agrees = true;
        for (std::int64_t n = isKnown(size) ? size : 1; agrees && n <= (isKnown(size) ? size : largestLikely); ++n) {
            agrees = std::floor(static_cast<float>(n) * candidate) == std::floor(static_cast<double>(n) * scale);
        }
        if (agrees) {
            return candidate;
        }
    }
    return std::nullopt;
}

constexpr std::array sizeAttributes{"out_d", "out_h", "out_w"};

/// One axis that is resized.
struct ResizedAxis {
    std::size_t position = 0;
    DraftValue input;
    DraftValue output;
    /// This is the factor that gave the output's size, if one did.
    std::optional<DraftValue> scale;
    /// No float gives the size that the factor gives as a double.
    bool needsDouble = false;
};

/// Returns one number for each axis. A single number serves for all.
std::vector<DraftValue> numberPerAxis(Builder& builder, const DraftValue& given, DType dtype, std::size_t count)
{
    std::vector<DraftValue> numbers;
    if (given.literal) {
        numbers = collect(*given.literal, [](const Scalar& item) { return DraftValue{.literal = std::vector{item}}; });
    } else {
        numbers = collect(builder.separateIndices(given, dtype), [](DraftId part) { return DraftValue{part}; });
    }
    require(numbers.size() == count || numbers.size() == 1, "its sizes do not fit the axes of its image");
    numbers.resize(count, DraftValue(numbers.front()));
    return numbers;
}

void scaleSize(Builder& builder, ResizedAxis& axis, DraftValue scale)
{
    const auto size = static_cast<std::int64_t>(literalNumber(axis.input).value_or(unknownSize));
    std::optional<double> factor = literalNumber(scale);
    if (factor && std::holds_alternative<double>(scale.literal->front())) {
        const std::optional<float> equivalent = equivalentScale(*factor, size);
        axis.needsDouble = !equivalent;
        factor = equivalent ? static_cast<double>(*equivalent) : *factor;
        scale.literal = {*factor};
    }
    if (factor && isKnown(size)) {
        const double exact = static_cast<double>(size) * *factor;
        axis.output = literalOf(legacy::integerOf(axis.needsDouble ? exact : static_cast<float>(exact)));
    } else {
        const DType dtype = axis.needsDouble ? DType::Float64 : DType::Float32;
        const DraftId input = builder.number(axis.input, dtype);
        axis.output = {
            builder.cast(binary(builder, "elementwise_mul", input, builder.number(scale, dtype)), DType::Int32)};
    }
    axis.scale = std::move(scale);
}

std::vector<ResizedAxis> resizedAxes(Rewrite& op)
{
    Builder& builder = op.builder();
    const std::size_t rank = declaredDims(op.typeOf()).size();
    require(rank > 2 && rank - 2 <= sizeAttributes.size(), "its sizes do not fit the axes of its image");
    const std::size_t count = rank - 2;
    const DraftValue* sizes = op.find("sizes") != nullptr ? op.find("sizes") : op.find("size");
    DraftValue scales = op.find("scale") != nullptr ? op.operand("scale") : DraftValue{.literal = op.items("scale")};
    const bool isScaled =
        sizes == nullptr &&
        (!scales.literal || (!scales.literal->empty() && legacy::realOf(scales.literal->front()) > 0));
    std::vector<DraftValue> numbers;
    if (sizes != nullptr || isScaled) {
        numbers = numberPerAxis(builder, isScaled ? scales : *sizes, isScaled ? DType::Float32 : DType::Int32, count);
    }
    std::vector<ResizedAxis> axes;
    for (std::size_t i = 0; i < count; ++i) {
        ResizedAxis& axis = axes.emplace_back(ResizedAxis{(hasChannelsLast(op) ? 1 : 2) + i});
        axis.input = sizeAlong(builder, Builder::tensorOf(op.operand()), axis.position);
        if (isScaled) {
            scaleSize(builder, axis, numbers[i]);
        } else if (sizes != nullptr) {
            axis.output = numbers[i];
        } else {
            axis.output = literalOf(legacy::integerOf(op.number(sizeAttributes[sizeAttributes.size() - count + i])));
        }
    }
    return axes;
}

/// oneDNN takes other neighbours than Paddle does, unless each pixel is repeated a whole number of times.
bool repeatsPixels(const ResizedAxis& axis)
{
    if (axis.scale) {
        return std::fmod(literalNumber(*axis.scale).value_or(NAN), 1) == 0;
    }
    return std::fmod(literalNumber(axis.output).value_or(NAN), literalNumber(axis.input).value_or(NAN)) == 0;
}

/// Where a line or a volume shrinks to one pixel, Paddle 3 reads the middle and Paddle 2 the first pixel. So this
/// shifts the axis by that much, or by nothing if the output turns out larger.
DraftId shiftedToMiddle(Builder& builder, DraftId x, const ResizedAxis& axis)
{
    const DType dtype = builder.typeOf(x).dtype;
    const auto real = [&builder](const DraftValue& number) { return builder.number(number, DType::Float32); };
    const DraftId ratio = axis.scale ? unary(builder, "reciprocal", real(*axis.scale)) : real(axis.input);
    const DraftId isSingle = comparison(builder, "less_equal", real(axis.output), real(literalOf(1)));
    const DraftId middle = unary(builder, "relu", scaled(builder, ratio, 0.5, -0.5));
    const DraftId shift = binary(builder, "elementwise_mul", middle, builder.cast(isSingle, DType::Float32));
    const DraftId whole = unary(builder, "floor", shift);
    const DraftId size = builder.number(axis.input, DType::Int32);
    const auto from = [&](DraftId first) {
        const DraftId start = builder.cast(first, DType::Int32);
        const DraftId end = binary(builder, "elementwise_add", start, size);
        const DraftId positions = computeRange(builder, start, end, builder.number(literalOf(1), DType::Int32));
        return gatherAlong(builder, x, axis.position,
                           binary(builder, "elementwise_min", positions, scaled(builder, size, 1, -1)));
    };
    const DraftId lower = from(whole);
    const DraftId rise = binary(builder, "elementwise_sub", from(unary(builder, "ceil", shift)), lower);
    const DraftId part = builder.cast(binary(builder, "elementwise_sub", shift, whole), dtype);
    return binary(builder, "elementwise_add", lower, binary(builder, "elementwise_mul", rise, part));
}

void resize(Rewrite& op)
{
    Builder& builder = op.builder();
    const std::vector<ResizedAxis> axes = resizedAxes(op);
    const std::string_view type = op.definition().pir;
    const bool alignsCorners = op.number("align_corners") != 0;
    if ((type == "linear_interp" || type == "trilinear_interp") && !alignsCorners && op.number("align_mode") == 0) {
        for (const ResizedAxis& axis : axes) {
            const bool grows = axis.scale && literalNumber(*axis.scale).value_or(0) >= 1;
            if (!grows && literalNumber(axis.output).value_or(1) == 1) {
                op.replace("x", {shiftedToMiddle(builder, Builder::tensorOf(op.operand()), axis)});
            }
        }
    }
    DraftValue outputs{.isList = true, .items = collect(axes, [](const ResizedAxis& axis) { return axis.output; })};
    const auto isFixed = [](const DraftValue& output) { return output.literal.has_value(); };
    const bool isScaled = axes.front().scale.has_value();
    // With its sizes as an input, the op keeps out of oneDNN, and its factors still place the pixels.
    bool takesSizes = std::ranges::any_of(axes, &ResizedAxis::needsDouble) ||
                      (type == "nearest_interp" && (alignsCorners || !std::ranges::all_of(axes, repeatsPixels)));
    if (isScaled && op.find("scale") == nullptr) {
        op.set({"scale", collect(axes, [](const ResizedAxis& axis) { return axis.scale->literal->front(); })});
    } else if (!isScaled && std::ranges::all_of(outputs.items, isFixed)) {
        for (std::size_t i = 0; i < axes.size(); ++i) {
            op.set({sizeAttributes[sizeAttributes.size() - axes.size() + i], *axes[i].output.literal});
        }
        op.set({"scale"});
        op.drop("scale");
        op.drop("size");
    } else if (op.find("sizes") != nullptr) {
        op.setInput({"SizeTensor", builder.separateIndices(outputs)});
        takesSizes = false;
    } else if (const DraftValue* size = op.find("size")) {
        op.replace("size", {builder.indices(*size)});
        takesSizes = false;
    }
    if (takesSizes) {
        op.replace("size", {builder.indices(outputs)});
    }
    op.drop("sizes");
    op.addLegacyOp();
}

/// Of two pixels that are equally near, Paddle 3 takes the even one. So this moves each point to that pixel's centre.
void sampleNearest(Rewrite& op)
{
    require(declaredDims(op.typeOf()).size() == 4, "Paddle 2 cannot take the nearest pixels of a volume");
    Builder& builder = op.builder();
    const DType dtype = builder.dtypeOf(op.operand("grid"));
    const DraftId x = Builder::tensorOf(op.operand());
    const DraftValue extents{.isList = true, .items = {sizeAlong(builder, x, 3), sizeAlong(builder, x, 2)}};
    const DraftId sizes = builder.cast(builder.indices(extents), dtype);
    const bool alignsCorners = op.number("align_corners") != 0;
    const double margin = alignsCorners ? 0 : 0.5;
    const DraftId halves = scaled(builder, sizes, 0.5, margin - 0.5);
    DraftId at =
        binary(builder, "elementwise_mul", scaled(builder, Builder::tensorOf(op.operand("grid")), 1, 1), halves);
    if (!alignsCorners && op.items("padding_mode") == std::vector{scalar("reflection")}) {
        // A mirror between two pixels makes an even pixel of an odd one, so it has to come first.
        const DraftId period = scaled(builder, sizes, 2);
        at = binary(builder, "elementwise_mod", at, period);
        at =
            binary(builder, "elementwise_min", at, scaled(builder, binary(builder, "elementwise_sub", at, period), -1));
        op.set(one("padding_mode", "border"));
    }
    const DraftId centres = scaled(builder, roundedToEven(builder, scaled(builder, at, 1, -margin)), 1, margin);
    const DraftId divisors = binary(builder, "elementwise_max", halves, filledLike(builder, halves, 0.5));
    op.replace("grid", {scaled(builder, binary(builder, "elementwise_div", centres, divisors), 1, -1)});
    op.addLegacyOp();
}

} // namespace

void addSampling(Cases& cases)
{
    cases.add({"nearest_interp", "linear_interp", "bilinear_interp", "bicubic_interp", "trilinear_interp"}, resize);
    cases.add({"grid_sample"}, [](Rewrite& op) {
        if (op.items("mode") == std::vector{scalar("nearest")}) {
            sampleNearest(op);
        } else {
            op.addLegacyOp();
        }
    });
}

} // namespace shears::convert
