#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"

#include <cfloat>

namespace shears::engines {
namespace {

void convolve(Work& work)
{
    Tensor out = nhwcOutput(work);
    dnn::convolve(work.cache(), nhwcInput(work), work.in("filter"), convolutionWindow(work), work.integer("groups"),
                  out);
}

void convolveTransposed(Work& work)
{
    Tensor out = nhwcOutput(work);
    dnn::convolveTransposed(work.cache(), nhwcInput(work), work.in("filter"), transposedWindow(work),
                            work.integer("groups"), out);
}

/// The positions that one step of pooling covers, and how many it counts if padding counts too.
struct Cover {
    std::int64_t first;
    std::int64_t last;
    std::int64_t withPadding;
};

Cover coverOf(const Sweep& sweep, std::int64_t step)
{
    if (sweep.kernel == 0) {
        const std::int64_t first = step * sweep.input / sweep.output;
        const std::int64_t last = ((step + 1) * sweep.input + sweep.output - 1) / sweep.output;
        return {first, last, last - first};
    }
    const std::int64_t first = step * sweep.stride - sweep.before;
    const std::int64_t last = std::min(first + sweep.kernel, sweep.input + sweep.before);
    return {std::max<std::int64_t>(first, 0), std::min(last, sweep.input), last - first};
}

/// Pools over the windows that oneDNN has no form for: uneven ones, and those that hang over the padding.
void poolUnevenly(const Tensor& image, const Window& window, dnn::Pooling kind, Tensor& out)
{
    const std::int64_t channels = out.dims[3];
    const std::int64_t height = window[0].output;
    const std::int64_t width = window[1].output;
    const float* pixels = image.data<float>();
    float* results = out.data<float>();
    const bool takesLargest = kind == dnn::Pooling::Largest;
    inParallel(out.count() / channels, 4 * channels, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t cell = first; cell < last; ++cell) {
            const Cover rows = coverOf(window[0], cell / width % height);
            const Cover columns = coverOf(window[1], cell % width);
            const std::span result(results + cell * channels, static_cast<std::size_t>(channels));
            std::ranges::fill(result, takesLargest ? -FLT_MAX : 0);
            for (std::int64_t row = rows.first; row < rows.last; ++row) {
                for (std::int64_t column = columns.first; column < columns.last; ++column) {
                    const float* pixel =
                        pixels +
                        ((cell / (width * height) * window[0].input + row) * window[1].input + column) * channels;
                    for (float& value : result) {
                        value = takesLargest ? std::max(value, *pixel++) : value + *pixel++;
                    }
                }
            }
            if (takesLargest) {
                continue;
            }
            const std::int64_t count = kind == dnn::Pooling::MeanWithPadding
                                           ? rows.withPadding * columns.withPadding
                                           : (rows.last - rows.first) * (columns.last - columns.first);
            for (float& value : result) {
                value /= static_cast<float>(count);
            }
        }
    });
}

/// Makes the window one that oneDNN treats as Paddle does, if there is one.
bool makeEven(Sweep& sweep, dnn::Pooling kind)
{
    if (sweep.kernel == 0) {
        sweep.kernel = sweep.stride = sweep.input / sweep.output;
        return sweep.kernel > 0 && sweep.input % sweep.output == 0;
    }
    const std::int64_t overhang = (sweep.output - 1) * sweep.stride + sweep.kernel - sweep.input - sweep.before;
    sweep.after = std::max<std::int64_t>(overhang, 0);
    return sweep.before < sweep.kernel && sweep.after < sweep.kernel &&
           (kind != dnn::Pooling::MeanWithPadding || sweep.after <= sweep.before);
}

void pool(Work& work)
{
    using enum dnn::Pooling;
    const dnn::Pooling mean = work.flag("exclusive") ? MeanWithoutPadding : MeanWithPadding;
    const dnn::Pooling kind = work.oneOf("pooling_type", {"max", "avg"}) == "max" ? Largest : mean;
    const Window window = poolingWindow(work);
    const Tensor image = nhwcInput(work);
    Tensor out = nhwcOutput(work);
    if (out.count() == 0) {
        return;
    }
    if (Window even = window; makeEven(even[0], kind) && makeEven(even[1], kind)) {
        dnn::pool(work.cache(), image, even, kind, out);
    } else {
        poolUnevenly(image, window, kind, out);
    }
}

void poolWithIndex(Work& work)
{
    const Window window = poolingWindow(work);
    const std::int64_t area = window[0].input * window[1].input;
    const float* planes = work.in().data<float>();
    float* largest = work.output().data<float>();
    std::int32_t* places = work.output(1).data<std::int32_t>();
    for (std::int64_t cell = 0, count = work.outline().count(); cell < count; ++cell) {
        const float* plane = planes + cell / (window[0].output * window[1].output) * area;
        const Cover rows = coverOf(window[0], cell / window[1].output % window[0].output);
        const Cover columns = coverOf(window[1], cell % window[1].output);
        largest[cell] = -FLT_MAX;
        places[cell] = -1;
        for (std::int64_t row = rows.first; row < rows.last; ++row) {
            for (std::int64_t column = columns.first; column < columns.last; ++column) {
                if (const std::int64_t at = row * window[1].input + column; plane[at] > largest[cell]) {
                    largest[cell] = plane[at];
                    places[cell] = static_cast<std::int32_t>(at);
                }
            }
        }
    }
}

} // namespace

void addConvolutions(Kernels& kernels)
{
    kernels.addInAnyOrder({"conv2d", "depthwise_conv2d"}, convolve);
    kernels.addInAnyOrder({"conv2d_transpose", "depthwise_conv2d_transpose"}, convolveTransposed);
    kernels.addInAnyOrder({"pool2d"}, pool);
    kernels.add({"max_pool2d_with_index"}, poolWithIndex);
}

} // namespace shears::engines
