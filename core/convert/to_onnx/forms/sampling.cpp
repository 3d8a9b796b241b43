#include "core/convert/to_onnx/forms.h"

#include "core/ops/geometry.h"

#include <cmath>

// The ops that read an image between its pixels.

namespace shears::to_onnx {
namespace {

enum class Method : std::uint8_t { Nearest, Linear, Cubic };

/// ONNX's Resize serves where it is sure to read the pixels that Paddle reads. Elsewhere the positions are worked out
/// in Paddle's order of operations, and gathered.
class Resizer {
public:
    /// The first versions of these ops work from the sizes alone, even if a factor gave those.
    Resizer(Step& step, Method method, bool usesScale) : m_step(step), m_method(method), m_usesScale(usesScale)
    {
        const std::size_t rank = m_image.rank();
        const std::array names{"nearest", rank == 3 ? "linear" : rank == 4 ? "bilinear" : "trilinear", "bicubic"};
        step.oneOf("interp_method", {names[static_cast<std::size_t>(method)]});
    }

    Term resized() const
    {
        if (isKnown(m_input) && m_input == m_output) {
            return m_image;
        }
        if (std::ranges::all_of(axes(), [this](std::size_t i) { return fitsResize(i, true); })) {
            std::vector<float> scales{1, 1};
            for (const Resizing& axis : m_axes) {
                scales.push_back(static_cast<float>(axis.scale));
            }
            return byResize(m_builder.constant(Tensor::of({std::ssize(scales)}, scales)), {});
        }
        if (std::ranges::all_of(axes(), [this](std::size_t i) { return fitsResize(i, false); })) {
            std::vector<Operand> sizes{slice(shapeOf(m_image), 0, 0, 2)};
            for (const std::size_t i : axes()) {
                sizes.emplace_back(outputSize(i));
            }
            return byResize({}, listOf(m_builder, sizes));
        }
        Term image = m_image;
        for (const std::size_t i : axes()) {
            image = gathered(image, i);
        }
        return image;
    }

private:
    /// Counts the axes that are resized.
    std::ranges::iota_view<std::size_t, std::size_t> axes() const
    {
        return std::views::iota(std::size_t{0}, m_axes.size());
    }
    bool hasSizes() const { return m_step.has("sizes") || m_step.has("size"); }
    bool hasScale() const { return !m_step.has("sizes") && (!m_step.isFixed("scale") || m_axes[0].scale > 0); }

    /// Tells whether Resize reads the same along an axis, if it is given the factor or else the size.
    bool fitsResize(std::size_t i, bool byScale) const
    {
        const auto scale = static_cast<float>(m_axes[i].scale);
        const bool isWhole = scale > 0 && scale == std::floor(scale);
        // The product with such a factor is exact, so every runtime finds the same size.
        const bool isExact = scale > 0 && scale * 64 == std::floor(scale * 64);
        if (byScale ? hasSizes() || !isExact || (!isWhole && (m_alignsCorners || !m_usesScale))
                    : hasScale() && m_usesScale && !m_alignsCorners) {
            return false;
        }
        if (m_method != Method::Nearest) {
            if (m_axes.size() == 1) {
                // ONNX Runtime does not interpolate along a line.
                return false;
            }
            // ONNX Runtime turns the channels of an image to the end around a Resize, and then cannot shrink it so.
            const bool grows = byScale ? scale >= 1 : isKnown(m_input[i]) && m_output[i] >= m_input[i];
            return m_method == Method::Linear || (grows && m_output[i] != 1);
        }
        if (!isKnown(m_output[i]) || !isKnown(m_input[i])) {
            constexpr std::int64_t longSide = 1 << 14;
            return byScale && isWhole && !m_alignsCorners &&
                   picksAlike(longSide, longSide * static_cast<std::int64_t>(scale), scale);
        }
        return picksAlike(m_input[i], m_output[i], byScale ? scale : 0);
    }

    bool picksAlike(std::int64_t input, std::int64_t output, float scale) const
    {
        const float from = static_cast<float>(input) - (m_alignsCorners ? 1.0F : 0.0F);
        const float to = static_cast<float>(output) - (m_alignsCorners ? 1.0F : 0.0F);
        const float ratio = scale > 0 && m_usesScale && !m_alignsCorners ? static_cast<float>(1.0 / scale) : from / to;
        for (std::int64_t i = 0; i < output && output > 1; ++i) {
            const auto at = static_cast<float>(i);
            const float ours = std::floor(ratio * at + (m_alignsCorners ? 0.5F : 0));
            const float theirs =
                m_alignsCorners ? std::round(at * from / to) : std::floor(at / (scale > 0 ? scale : to / from));
            if (ours != theirs) {
                return false;
            }
        }
        return true;
    }

    Term byResize(Term scales, Term sizes) const
    {
        const std::array modes{"nearest", "linear", "cubic"};
        const bool mayBeOne = std::ranges::min(m_output) <= 1 && !shrinksToMiddle(m_step);
        const char* halfPixel = mayBeOne && m_method == Method::Linear ? "pytorch_half_pixel" : "half_pixel";
        Settings settings{{"mode", modes[static_cast<std::size_t>(m_method)]},
                          {"coordinate_transformation_mode", m_alignsCorners ? "align_corners"
                                                             : m_isHalfPixel ? halfPixel
                                                                             : "asymmetric"}};
        if (m_method == Method::Nearest) {
            settings.emplace_back("nearest_mode", m_alignsCorners ? "round_prefer_ceil" : "floor");
        }
        // Before opset 13, no operand can be left out.
        const Term none = m_builder.opset() < 13 ? m_builder.constant(Tensor::zeros(DType::Float32, {0})) : Term();
        Dims dims = m_output;
        dims.insert(dims.begin(), {m_image.size(0), m_image.size(1)});
        return m_builder.add("Resize", {m_image, none, scales ? scales : none, sizes}, Outline{m_image.dtype(), dims},
                             settings);
    }

    Term scaleOf(std::size_t i) const
    {
        if (m_step.isFixed("scale")) {
            return m_builder.number(m_axes[i].scale, DType::Float64);
        }
        return cast(pick(flatten(m_step.term("scale")), 0, i + 1 < m_axes.size() ? static_cast<std::int64_t>(i) : -1),
                    DType::Float64);
    }

    Term inputSize(std::size_t i) const { return sizeOf(m_image, static_cast<std::int64_t>(2 + i)); }

    Term outputSize(std::size_t i) const
    {
        if (isKnown(m_output[i])) {
            return m_builder.number(static_cast<double>(m_output[i]), DType::Int64);
        }
        if (hasSizes()) {
            return pick(m_step.sizes(m_step.has("sizes") ? "sizes" : "size"), 0, static_cast<std::int64_t>(i));
        }
        const DType precision = m_step.semantics() == Semantics::Paddle2 ? DType::Float32 : DType::Float64;
        return cast(cast(inputSize(i), precision) * cast(scaleOf(i), precision), DType::Int64);
    }

    Term ratioOf(std::size_t i) const
    {
        const Term input = cast(inputSize(i), DType::Float32);
        const Term output = cast(outputSize(i), DType::Float32);
        if (m_alignsCorners) {
            return (input - 1) / maximum(output - 1, 1);
        }
        Term ratio = input / output;
        if (hasScale() && m_usesScale) {
            Term keepsSize = m_builder.number(1, DType::Bool);
            for (const std::size_t each : axes()) {
                keepsSize = keepsSize & equal(inputSize(each), outputSize(each));
            }
            ratio = where(keepsSize, ratio, cast(1 / scaleOf(i), DType::Float32));
        }
        return m_isHalfPixel && !shrinksToMiddle(m_step) ? where(output > 1, ratio, 0.0) : ratio;
    }

    Term gathered(Term image, std::size_t i) const
    {
        const auto axis = static_cast<std::int64_t>(2 + i);
        const Term last = cast(inputSize(i), DType::Float32) - 1;
        const auto read = [&](Term places) {
            return gather(image, cast(clamp(places, 0.0, last), DType::Int64), axis);
        };
        const Term places = positions(cast(outputSize(i), DType::Float32));
        if (m_method == Method::Nearest) {
            return read(ratioOf(i) * places + (m_alignsCorners ? 0.5 : 0));
        }
        Term source = m_isHalfPixel ? ratioOf(i) * (places + 0.5) - 0.5 : ratioOf(i) * places;
        source = m_method == Method::Linear ? maximum(source, 0.0) : source;
        const Term whole = apply("Floor", source);
        const Term part = along(source - whole, axis - 2, m_axes.size());
        if (m_method == Method::Linear) {
            return read(whole) * (1 - part) + read(whole + 1) * part;
        }
        constexpr double a = -0.75;
        const auto inner = [](Term x) { return ((a + 2) * x - (a + 3)) * x * x + 1; };
        const auto outer = [](Term x) { return ((a * x - 5 * a) * x + 8 * a) * x - 4 * a; };
        return read(whole - 1) * outer(part + 1) + read(whole) * inner(part) + read(whole + 1) * inner(1 - part) +
               read(whole + 2) * outer(2 - part);
    }

    const Step& m_step;
    Builder& m_builder = m_step.builder();
    Method m_method;
    bool m_usesScale;
    Term m_image = m_step.image();
    std::vector<Resizing> m_axes = resizingOf(m_step);
    Dims m_input = collect(axes(), [this](std::size_t i) { return m_image.dims()[2 + i]; });
    Dims m_output = collect(m_axes, &Resizing::output);
    bool m_alignsCorners = m_step.flag("align_corners");
    bool m_isHalfPixel = !m_alignsCorners && m_method != Method::Nearest &&
                         (m_method == Method::Cubic || m_step.integer("align_mode") == 0);
};

Term sampled(Term image, Term grid, bool isNearest, const char* padding, bool alignsCorners)
{
    Builder& builder = image.builder();
    builder.needOpset(16);
    const char* linear = builder.opset() >= 20 ? "linear" : "bilinear";
    return builder.add(
        "GridSample", {image, grid},
        Outline{image.dtype(), Dims{image.size(0), image.size(1), grid.size(1), grid.size(2)}},
        {{"align_corners", alignsCorners}, {"mode", isNearest ? "nearest" : linear}, {"padding_mode", padding}});
}

/// Gives the width and the height.
Term extentOf(Term image)
{
    return cast(gather(shapeOf(image), image.builder().list({3, 2}), 0), image.dtype());
}

void sampleGrid(Step& step)
{
    const Term image = step.term();
    const bool alignsCorners = step.flag("align_corners");
    const std::string padding(step.oneOf("padding_mode", {"zeros", "border", "reflection"}));
    if (step.oneOf("mode", {"bilinear", "nearest"}) == "bilinear") {
        step.yield(sampled(image, step.term("grid"), false, padding.c_str(), alignsCorners));
        return;
    }
    // Runtimes round a half, and round before they reflect, in their own ways. So the grid points at whole pixels.
    const Term size = extentOf(image);
    const double margin = alignsCorners ? 0 : 0.5;
    const Term span = size - (1 - 2 * margin);
    Term at = (step.term("grid") + 1) * (span / 2) - margin;
    if (padding == "reflection") {
        const Term within = combine("Mod", apply("Abs", at + margin), maximum(span * 2, 1), {{"fmod", 1}});
        at = minimum(within, span * 2 - within) - margin;
    }
    at = padding == "zeros" ? at : minimum(maximum(at, 0.0), size - 1);
    at = step.semantics() == Semantics::Paddle2 ? roundAway(at) : apply("Round", at);
    step.yield(sampled(image, (at * 2 + 1) / size - 1, true, "zeros", false));
}

void alignRegions(Step& step)
{
    Builder& builder = step.builder();
    const bool isAligned = step.flag("aligned");
    builder.needOpset(isAligned ? 16 : 0);
    Settings settings{{"output_height", step.integer("pooled_height")},
                      {"output_width", step.integer("pooled_width")},
                      {"sampling_ratio", std::max<std::int64_t>(step.integer("sampling_ratio"), 0)},
                      {"spatial_scale", step.number("spatial_scale")}};
    if (builder.opset() >= 16) {
        settings.emplace_back("coordinate_transformation_mode", isAligned ? "half_pixel" : "output_half_pixel");
    }
    step.yield(builder.add("RoiAlign", {step.term(), step.term("boxes"), imagesOfBoxes(step, step.term().size(0) == 1)},
                           Outline{step.in().dtype, step.outline().dims}, settings));
}

/// Samples each tap of the filter as channels of its own, which a convolution of one pixel then sums.
void convolveDeformed(Step& step)
{
    Builder& builder = step.builder();
    const Window window = convolutionWindow(step);
    const Term x = step.term();
    const Term offsets = step.term("offset");
    const Term filter = step.term("filter");
    const double groups = step.number("deformable_groups");
    const auto channels = static_cast<double>(filter.size(1) * step.integer("groups"));
    const auto taps = static_cast<double>(window[0].kernel * window[1].kernel);
    require(groups > 0 && std::fmod(channels, groups) == 0, "{} channels do not divide into {} groups", channels,
            groups);
    const Term cells = slice(shapeOf(offsets), 0, 2, 4);
    const Term moves = reshape(offsets, {-1.0, taps, 2, cells});
    Terms places;
    for (const std::int64_t i : {1, 0}) {
        const Sweep& sweep = window[static_cast<std::size_t>(i)];
        std::vector<float> firsts;
        for (std::int64_t tap = 0; tap < window[0].kernel * window[1].kernel; ++tap) {
            const std::int64_t own = i == 0 ? tap / window[1].kernel : tap % window[1].kernel;
            firsts.push_back(static_cast<float>(own * sweep.dilation - sweep.before));
        }
        const Term steps = positions(cast(pick(cells, 0, i), x.dtype())) * static_cast<double>(sweep.stride);
        places.push_back(builder.constant(Tensor::of({std::ssize(firsts), 1, 1}, firsts)) + along(steps, i, 2) +
                         pick(moves, 2, i));
    }
    const Term grid = merge((stack(places, -1) * 2 + 1) / extentOf(x) - 1, 2, 4);
    Term samples =
        sampled(reshape(x, {-1.0, channels / groups, slice(shapeOf(x), 0, 2, 4)}), grid, false, "zeros", false);
    if (step.has("mask")) {
        samples = samples * reshape(step.term("mask"), {-1.0, 1, taps, sizeOf(grid, 2)});
    }
    const Term flatFilter = reshape(filter, {0.0, -1.0, 1, 1});
    step.yield(builder.add("Conv", {reshape(samples, {-1.0, channels * taps, cells}), flatFilter},
                           Outline{x.dtype(), step.outline().dims},
                           {{"group", step.integer("groups")}, {"kernel_shape", Dims{1, 1}}}));
}

} // namespace

Term imagesOfBoxes(const Step& step, bool isOneImage)
{
    const Term rows = positions(sizeOf(step.term("boxes"), 0));
    if (isOneImage) {
        return rows * 0.0;
    }
    require(step.has("counts"), "it goes by the LoD of its input, which ONNX does not have");
    return groupsOfRows(rows, step.term("counts"));
}

Term groupsOfRows(Term rows, Term counts)
{
    const Term ends = runningSum(cast(flatten(counts), DType::Int64), 0);
    return reduce("ReduceSum", cast(unsqueeze(rows, {1}) >= ends, DType::Int64), {1});
}

void addSamplingForms(Forms& forms)
{
    const auto add = [&forms](std::string_view type, Method method, bool usesScale) {
        forms.add({type}, [=](Step& step) { step.yieldImage(Resizer(step, method, usesScale).resized()); });
    };
    add("nearest_interp_v2", Method::Nearest, true);
    add("bilinear_interp_v2", Method::Linear, true);
    add("linear_interp_v2", Method::Linear, true);
    add("trilinear_interp_v2", Method::Linear, true);
    add("bicubic_interp_v2", Method::Cubic, true);
    add("nearest_interp", Method::Nearest, false);
    add("bilinear_interp", Method::Linear, false);
    add("bicubic_interp", Method::Cubic, false);
    forms.add({"grid_sampler"}, sampleGrid);
    forms.add({"roi_align"}, alignRegions);
    forms.add({"deformable_conv", "deformable_conv_v1"}, convolveDeformed);
}

} // namespace shears::to_onnx
