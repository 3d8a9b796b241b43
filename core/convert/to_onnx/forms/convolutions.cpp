#include "core/convert/to_onnx/forms.h"

#include "core/ops/geometry.h"

#include <cfloat>

namespace shears::to_onnx {
namespace {

Dims padsOf(const Window& window)
{
    Dims pads = collect(window, &Sweep::before);
    std::ranges::transform(window, std::back_inserter(pads), &Sweep::after);
    return pads;
}

Outline imageOutline(const Step& step)
{
    Dims dims = step.outline().dims;
    if (step.isNhwc()) {
        std::rotate(dims.begin() + 1, dims.end() - 1, dims.end());
    }
    return {step.outline().dtype, dims};
}

/// With a stride, the padding that keeps the size depends on that size.
bool padsByOpenSize(const Step& step, const Window& window)
{
    const auto isOpen = [](const Sweep& sweep) { return !isKnown(sweep.input) && sweep.stride > 1; };
    return step.oneOf("padding_algorithm", {"EXPLICIT", "SAME", "VALID"}) == "SAME" &&
           std::ranges::any_of(window, isOpen);
}

/// Pads the image as SAME would, for sizes that only a run tells.
Term padToKeepSize(Term image, Window& window, double value)
{
    std::vector<Operand> paddings(2 * image.rank(), 0.0);
    for (std::size_t i = 0; i < window.size(); ++i) {
        const Term size = sizeOf(image, static_cast<std::int64_t>(2 + i));
        const auto stride = static_cast<double>(window[i].stride);
        const Term total = maximum(static_cast<double>(window[i].kernel - 1) - combine("Mod", size - 1, stride), 0.0);
        paddings[2 + i] = total / 2;
        paddings[image.rank() + 2 + i] = total - total / 2;
        window[i].before = window[i].after = 0;
    }
    return pad(image, listOf(image.builder(), paddings), value);
}

/// Gives how far the last window reaches past the image.
std::int64_t overhangOf(const Sweep& sweep)
{
    return std::max<std::int64_t>((sweep.output - 1) * sweep.stride + sweep.reach() - sweep.input - sweep.before, 0);
}

Settings slidingBy(const Window& window)
{
    return {{"kernel_shape", collect(window, &Sweep::kernel)},
            {"pads", padsOf(window)},
            {"strides", collect(window, &Sweep::stride)}};
}

Settings convolvingBy(const Step& step, const Window& window)
{
    require(step.in().dtype == DType::Float32, "its input is {}, which Shears does not handle", step.in());
    Settings settings = slidingBy(window);
    settings.insert(settings.end(),
                    {{"dilations", collect(window, &Sweep::dilation)}, {"group", step.integer("groups")}});
    return settings;
}

void convolve(Step& step)
{
    Window window = convolutionWindow(step);
    Term image = step.image();
    if (padsByOpenSize(step, window)) {
        image = padToKeepSize(image, window, 0);
    } else {
        for (Sweep& sweep : window) {
            sweep.after = isKnown(sweep.input) ? std::max(sweep.after, overhangOf(sweep)) : sweep.after;
        }
    }
    step.yieldImage(
        step.builder().add("Conv", {image, step.term("filter")}, imageOutline(step), convolvingBy(step, window)));
}

void convolveTransposed(Step& step)
{
    Window window = transposedWindow(step);
    Dims extra = step.integers("output_padding");
    for (std::size_t i = 0; i < window.size(); ++i) {
        Sweep& sweep = window[i];
        require(isKnown(sweep.input) || (!padsByOpenSize(step, window) && step.integers("output_size").empty()),
                "its padding depends on a size that is open; fix the sizes of the inputs");
        sweep.after -= isKnown(sweep.input) ? 0 : extra[i];
        extra[i] = std::max<std::int64_t>(-sweep.after, 0);
        sweep.after += extra[i];
    }
    Settings settings = convolvingBy(step, window);
    settings.emplace_back("output_padding", extra);
    step.yieldImage(
        step.builder().add("ConvTranspose", {step.image(), step.term("filter")}, imageOutline(step), settings));
}

/// The first position that each window covers along an axis, and the one after its last. Both are columns.
std::pair<Term, Term> adaptiveWindows(Term size, Term count)
{
    const Term steps = unsqueeze(positions(count), {1});
    return {steps * size / count, ((steps + 1) * size + count - 1) / count};
}

/// Lists the positions of each window, and repeats the last where a window is shorter than the longest.
Term adaptivePlaces(Term size, Term count)
{
    const auto [first, last] = adaptiveWindows(size, count);
    return minimum(first + positions(reduce("ReduceMax", last - first, {0, 1})), last - 1);
}

Term poolAdaptively(Term image, Term counts, bool takesLargest)
{
    const std::int64_t lastAxis = std::ssize(image.dims()) - 1;
    for (std::int64_t axis = lastAxis; axis >= 2; --axis) {
        const Term size = sizeOf(image, axis);
        const Term count = pick(counts, 0, axis - 2);
        if (knownIn(count).front() == 1) {
            image = reduce(takesLargest ? "ReduceMax" : "ReduceMean", image, {axis}, true);
        } else if (takesLargest) {
            image = reduce("ReduceMax", gather(image, adaptivePlaces(size, count), axis), {axis + 1});
        } else {
            const auto [first, last] = adaptiveWindows(size, count);
            const Term shares = cast((positions(size) >= first) & (positions(size) < last), image.dtype()) /
                                cast(last - first, image.dtype());
            Dims order = allAxes(image);
            std::swap(order[static_cast<std::size_t>(axis)], order[order.size() - 2]);
            image = axis == lastAxis ? multiplyMatrices(image, swapLastAxes(shares))
                                     : transpose(multiplyMatrices(shares, transpose(image, order)), order);
        }
    }
    return image;
}

/// Gives adaptive windows a kernel, if they are all alike.
bool makeEven(Window& window)
{
    const auto divides = [](const Sweep& sweep) {
        return sweep.input > 0 && sweep.output > 0 && sweep.input % sweep.output == 0;
    };
    if (!std::ranges::all_of(window, divides)) {
        return false;
    }
    for (Sweep& sweep : window) {
        sweep.kernel = sweep.stride = sweep.input / sweep.output;
    }
    return true;
}

/// Rounding the number of windows up is the same as more padding at the end.
void padForLastWindow(const Step& step, Window& window)
{
    for (Sweep& sweep : window) {
        sweep.after =
            isKnown(sweep.input) ? overhangOf(sweep) : sweep.after + (step.flag("ceil_mode") ? sweep.stride - 1 : 0);
    }
}

bool padsLessThanKernel(const Sweep& sweep)
{
    return sweep.before < sweep.kernel && sweep.after < sweep.kernel;
}

/// Counts the positions that each window along an axis is divided by.
Term countsAlong(const Step& step, Term means, std::int64_t axis, const Sweep& sweep)
{
    const Term size = sizeOf(step.image(), axis);
    const auto before = static_cast<double>(sweep.before);
    const Term first = positions(sizeOf(means, axis)) * static_cast<double>(sweep.stride) - before;
    const Term last = minimum(first + static_cast<double>(sweep.kernel), size + before);
    const Term counts = step.flag("exclusive") ? minimum(last, size) - maximum(first, 0.0) : last - first;
    return along(cast(counts, means.dtype()), axis - 2, means.rank() - 2);
}

Term poolByWindows(const Step& step, Window window, bool takesLargest)
{
    Builder& builder = step.builder();
    const char* type = takesLargest ? "MaxPool" : "AveragePool";
    const bool countsPadding = !takesLargest && !step.flag("exclusive");
    Term image = step.image();
    if (!step.flag("adaptive") && padsByOpenSize(step, window)) {
        const auto isSparse = [](const Sweep& sweep) { return sweep.stride > sweep.kernel; };
        require(!countsPadding && !step.flag("ceil_mode") && std::ranges::none_of(window, isSparse),
                "its padding depends on a size that is open; fix the sizes of the inputs");
        Settings settings = slidingBy(window);
        settings[1] = {"auto_pad", "SAME_UPPER"};
        return builder.add(type, {image}, imageOutline(step), settings);
    }
    padForLastWindow(step, window);
    const auto hasWholeWindows = [](const Sweep& sweep) { return sweep.after <= sweep.before; };
    if (std::ranges::all_of(window, padsLessThanKernel) &&
        (!countsPadding || std::ranges::all_of(window, hasWholeWindows))) {
        Settings settings = slidingBy(window);
        if (countsPadding) {
            settings.emplace_back("count_include_pad", 1);
        }
        return builder.add(type, {image}, imageOutline(step), settings);
    }
    Dims pads = padsOf(window);
    pads.insert(pads.begin() + std::ssize(window), {0, 0});
    pads.insert(pads.begin(), {0, 0});
    image = pad(image, builder.list(pads), takesLargest ? -FLT_MAX : 0);
    Settings settings = slidingBy(window);
    settings[1] = {"pads", Dims(2 * window.size(), 0)};
    const Term pooled = builder.add(type, {image}, imageOutline(step), settings);
    if (takesLargest) {
        return pooled;
    }
    Term counts = builder.number(1, pooled.dtype());
    for (std::int64_t axis = 2; const Sweep& sweep : window) {
        counts = counts * countsAlong(step, pooled, axis++, sweep);
    }
    return pooled * (static_cast<double>(product(collect(window, &Sweep::kernel))) / counts);
}

void pool(Step& step)
{
    const bool takesLargest = step.oneOf("pooling_type", {"max", "avg"}) == "max";
    Window window = poolingWindow(step);
    if (window[0].kernel == 0 && collect(window, &Sweep::output) == Dims(window.size(), 1)) {
        step.yieldImage(step.builder().add(takesLargest ? "GlobalMaxPool" : "GlobalAveragePool", {step.image()},
                                           imageOutline(step)));
    } else if (step.flag("adaptive") && !makeEven(window)) {
        step.yieldImage(poolAdaptively(step.image(), step.sizes("kernel"), takesLargest));
    } else {
        step.integers("kernel");
        step.yieldImage(poolByWindows(step, window, takesLargest));
    }
}

void poolWithIndex(Step& step)
{
    Window window = poolingWindow(step);
    const Term x = step.term();
    const Outline places{DType::Int64, step.outline().dims};
    if (window[0].kernel == 0 && !makeEven(window)) {
        const auto placesAlong = [&](std::size_t i) {
            return adaptivePlaces(sizeOf(x, static_cast<std::int64_t>(2 + i)),
                                  step.builder().number(static_cast<double>(window[i].output), DType::Int64));
        };
        const Term all = merge(unsqueeze(placesAlong(0), {1, 3}) * sizeOf(x, 3) + unsqueeze(placesAlong(1), {1}), 2, 4);
        const Term values = gather(merge(x, 2, 4), all, 2);
        step.yield(reduce("ReduceMax", values, {4}));
        step.yield(
            cast(squeeze(gatherElements(expand(all, shapeOf(values)), argmax(values, 4, true), 4), {4}), DType::Int32),
            1);
        return;
    }
    padForLastWindow(step, window);
    require(std::ranges::all_of(window, padsLessThanKernel), "some of its windows hold nothing but padding");
    const Terms pooled = step.builder().add("MaxPool", {x}, std::vector{imageOutline(step), places}, slidingBy(window));
    step.yield(pooled[0]);
    // ONNX counts the positions through the whole batch.
    step.yield(cast(combine("Mod", pooled[1], sizeOf(x, 2) * sizeOf(x, 3)), DType::Int32), 1);
}

} // namespace

void addConvolutionForms(Forms& forms)
{
    forms.add({"conv2d", "depthwise_conv2d", "conv3d"}, convolve);
    forms.add({"conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose"}, convolveTransposed);
    forms.add({"pool2d", "pool3d"}, pool);
    forms.add({"max_pool2d_with_index"}, poolWithIndex);
}

} // namespace shears::to_onnx
