#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/engines/native/kernels/detections.h"
#include "core/tensor/rearrange.h"

#include <cmath>

// The ops that read an image between its pixels.

namespace shears::engines {
namespace {

/// A position of the input, and its share in a position of the output.
struct Tap {
    std::int64_t at;
    float weight;
};

using Taps = std::vector<Tap>;

enum class Method : std::uint8_t { Nearest, Linear, Cubic };

/// The arithmetic is in floats and in Paddle's order, since a rounding can pick another pixel.
Taps tapsOf(Method method, float ratio, float position, bool alignsCorners, bool isHalfPixel)
{
    const float source = isHalfPixel ? ratio * (position + 0.5F) - 0.5F : ratio * position;
    if (method == Method::Nearest) {
        return {{static_cast<std::int64_t>(ratio * position + (alignsCorners ? 0.5F : 0)), 1}};
    }
    const float whole = std::floor(method == Method::Linear ? std::max(source, 0.0F) : source);
    const auto at = static_cast<std::int64_t>(whole);
    const float part = std::max(source - whole, 0.0F);
    if (method == Method::Linear) {
        return {{at, 1 - part}, {at + 1, part}};
    }
    constexpr float a = -0.75F;
    const auto inner = [](float x) { return ((a + 2) * x - (a + 3)) * x * x + 1; };
    const auto outer = [](float x) { return ((a * x - 5 * a) * x + 8 * a) * x - 4 * a; };
    return {{at - 1, outer(part + 1)}, {at, inner(part)}, {at + 1, inner(1 - part)}, {at + 2, outer(2 - part)}};
}

std::vector<Taps> axisTaps(const Work& work, Method method, std::int64_t input, const Resizing& resizing)
{
    const bool alignsCorners = work.flag("align_corners");
    const bool isHalfPixel = !alignsCorners && (method == Method::Cubic || work.integer("align_mode") == 0);
    float ratio = resizing.scale > 0 ? static_cast<float>(1 / resizing.scale)
                                     : static_cast<float>(input) / static_cast<float>(resizing.output);
    if (resizing.output == 1 && !shrinksToMiddle(work)) {
        ratio = 0;
    } else if (alignsCorners) {
        ratio = static_cast<float>(input - 1) / static_cast<float>(resizing.output - 1);
    }
    std::vector<Taps> all;
    for (std::int64_t i = 0; i < resizing.output; ++i) {
        for (Tap& tap : all.emplace_back(tapsOf(method, ratio, static_cast<float>(i), alignsCorners, isHalfPixel))) {
            tap.at = std::clamp<std::int64_t>(tap.at, 0, input - 1);
        }
    }
    return all;
}

void addWeighted(float* sum, const float* pixel, float weight, std::int64_t channels)
{
#pragma omp simd
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        sum[channel] += weight * pixel[channel];
    }
}

/// Resizes a line or a volume, one axis after the other.
void resizeEachAxis(Work& work, Method method)
{
    Tensor x = work.in();
    require(x.count() > 0, "its input is empty");
    work.output(); // Refuses sizes that are too large.
    for (std::size_t axis = work.isNhwc() ? 1 : 2; const Resizing& resizing : resizingOf(work)) {
        const AroundAxis sizes(x.dims, axis);
        const std::vector<Taps> all = axisTaps(work, method, sizes.size, resizing);
        Dims dims = x.dims;
        dims[axis++] = resizing.output;
        const Tensor out = Tensor::zeros(x.dtype, dims);
        const float* pixels = x.data<float>();
        float* results = out.data<float>();
        inParallel(sizes.outer * resizing.output, sizes.inner, [&](std::int64_t first, std::int64_t last) {
            for (std::int64_t row = first; row < last; ++row) {
                for (const Tap& tap : all[static_cast<std::size_t>(row % resizing.output)]) {
                    const float* pixel = pixels + (row / resizing.output * sizes.size + tap.at) * sizes.inner;
                    addWeighted(results + row * sizes.inner, pixel, tap.weight, sizes.inner);
                }
            }
        });
        x = out;
    }
    work.give(x);
}

/// The first versions of these ops work from the sizes alone, even if a factor gave those.
template <Method method, bool usesScale>
void resize(Work& work)
{
    const std::size_t rank = work.in().rank();
    const std::array names{"nearest", rank == 3 ? "linear" : rank == 4 ? "bilinear" : "trilinear", "bicubic"};
    work.oneOf("interp_method", {names[static_cast<std::size_t>(method)]});
    if (work.outline().dims == work.in().dims) {
        work.give(work.in());
        return;
    }
    if (rank != 4) {
        resizeEachAxis(work, method);
        return;
    }
    const Tensor image = nhwcInput(work);
    const Tensor out = nhwcOutput(work);
    require(image.count() > 0, "its input is empty");
    auto axes = resizingOf(work);
    for (Resizing& axis : axes) {
        axis.scale = usesScale ? axis.scale : 0;
    }
    const std::vector<Taps> rows = axisTaps(work, method, image.dims[1], axes[0]);
    const std::vector<Taps> columns = axisTaps(work, method, image.dims[2], axes[1]);
    const std::int64_t channels = image.dims[3];
    const std::int64_t rowSize = image.dims[2] * channels;
    const float* pixels = image.data<float>();
    float* results = out.data<float>();
    inParallel(out.dims[0] * out.dims[1], out.dims[2] * channels, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t row = first; row < last; ++row) {
            const float* picture = pixels + row / out.dims[1] * image.dims[1] * rowSize;
            const Taps& down = rows[static_cast<std::size_t>(row % out.dims[1])];
            float* result = results + row * out.dims[2] * channels;
            for (const Taps& across : columns) {
                if constexpr (method == Method::Nearest) {
                    std::copy_n(picture + down[0].at * rowSize + across[0].at * channels, channels, result);
                } else {
                    std::fill_n(result, channels, 0.0F);
                    for (const Tap& y : down) {
                        for (const Tap& x : across) {
                            addWeighted(result, picture + y.at * rowSize + x.at * channels, y.weight * x.weight,
                                        channels);
                        }
                    }
                }
                result += channels;
            }
        }
    });
}

/// One image of an N×H×W×C tensor, which is 0 outside its edges.
class Picture {
public:
    Picture(const Tensor& images, std::int64_t index)
        : m_height(images.dims[1]),
          m_width(images.dims[2]),
          m_channels(images.dims[3]),
          m_pixels(images.data<float>() + index * m_height * m_width * m_channels)
    {
    }

    float height() const { return static_cast<float>(m_height); }
    float width() const { return static_cast<float>(m_width); }

    /// Adds `count` channels from `first` on, read bilinearly, to `sum`.
    void addAt(float y, float x, float weight, float* sum, std::int64_t first, std::int64_t count) const
    {
        const float top = std::floor(y);
        const float left = std::floor(x);
        for (const float row : {top, top + 1}) {
            for (const float column : {left, left + 1}) {
                if (row >= 0 && row < height() && column >= 0 && column < width()) {
                    const auto at = static_cast<std::int64_t>(row) * m_width + static_cast<std::int64_t>(column);
                    const float share = (1 - std::abs(y - row)) * (1 - std::abs(x - column));
                    addWeighted(sum, m_pixels + at * m_channels + first, weight * share, count);
                }
            }
        }
    }

private:
    std::int64_t m_height;
    std::int64_t m_width;
    std::int64_t m_channels;
    const float* m_pixels;
};

void sampleGrid(Work& work)
{
    const bool alignsCorners = work.flag("align_corners");
    const bool isNearest = work.oneOf("mode", {"bilinear", "nearest"}) == "nearest";
    const std::string_view padding = work.oneOf("padding_mode", {"zeros", "border", "reflection"});
    const auto toPixels = [&](float coordinate, float size) {
        float at = (coordinate + 1) * ((alignsCorners ? size - 1 : size) / 2) - (alignsCorners ? 0 : 0.5F);
        if (padding == "reflection") {
            const float margin = alignsCorners ? 0 : 0.5F;
            const float period = 2 * (size - 1 + 2 * margin);
            const float within = period > 0 ? std::fmod(std::abs(at + margin), period) : 0;
            at = std::min(within, period - within) - margin;
        }
        at = padding == "zeros" ? at : std::min(std::max(at, 0.0F), size - 1);
        return isNearest ? (work.semantics() == Semantics::Paddle2 ? std::round(at) : std::nearbyint(at)) : at;
    };
    const Tensor images = nhwcInput(work);
    const Tensor out = nhwcOutput(work);
    const std::int64_t channels = out.dims[3];
    const float* grid = work.in("grid").data<float>();
    float* result = out.data<float>();
    std::fill_n(result, out.count(), 0.0F);
    for (std::int64_t image = 0; image < out.dims[0]; ++image) {
        const Picture picture(images, image);
        for (std::int64_t i = 0; i < out.dims[1] * out.dims[2]; ++i, grid += 2, result += channels) {
            picture.addAt(toPixels(grid[1], picture.height()), toPixels(grid[0], picture.width()), 1, result, 0,
                          channels);
        }
    }
}

/// Finds the image that each region lies in.
Dims imagesOfRegions(const Work& work)
{
    const Dims offsets = imageOffsets(work);
    require(std::ssize(offsets) == work.in().dims[0] + 1, "it needs a count of boxes for each of its images");
    Dims images;
    for (std::size_t image = 0; image + 1 < offsets.size(); ++image) {
        images.resize(static_cast<std::size_t>(offsets[image + 1]), static_cast<std::int64_t>(image));
    }
    return images;
}

void alignRegions(Work& work)
{
    constexpr float mostSamples = 4096;
    const Tensor images = nhwcInput(work);
    const Tensor out = nhwcOutput(work);
    const float scale = work.real("spatial_scale");
    const float samples = work.real("sampling_ratio");
    const bool isAligned = work.flag("aligned");
    const std::int64_t channels = out.dims[3];
    const float* box = work.in("boxes").data<float>();
    float* result = out.data<float>();
    std::fill_n(result, out.count(), 0.0F);

    // This lists for each bin along one axis where it is sampled.
    const auto placesOf = [&](float from, float to, std::int64_t bins, float size) {
        const float start = from * scale - (isAligned ? 0.5F : 0);
        const float length = to * scale - (isAligned ? 0.5F : 0) - start;
        const float bin = (isAligned ? length : std::max(length, 1.0F)) / static_cast<float>(bins);
        const float count = samples > 0 ? samples : std::ceil(bin);
        require(count <= mostSamples, "one of its boxes is far larger than its image");
        std::vector<std::vector<float>> places(static_cast<std::size_t>(bins));
        for (float index = 0; std::vector<float> & inBin : places) {
            for (int i = 0; static_cast<float>(i) < count; ++i) {
                const float at = start + bin * (index + (static_cast<float>(i) + 0.5F) / count);
                inBin.push_back(at < -1 || at > size ? -2 : std::min(std::max(at, 0.0F), size - 1));
            }
            ++index;
        }
        return places;
    };
    for (const std::int64_t image : imagesOfRegions(work)) {
        const Picture picture(images, image);
        const auto columns = placesOf(box[0], box[2], out.dims[2], picture.width());
        for (const std::vector<float>& ys : placesOf(box[1], box[3], out.dims[1], picture.height())) {
            for (const std::vector<float>& xs : columns) {
                const std::size_t count = ys.size() * xs.size();
                for (std::size_t i = 0; i < count; ++i) {
                    picture.addAt(ys[i / xs.size()], xs[i % xs.size()], 1 / static_cast<float>(count), result, 0,
                                  channels);
                }
                result += channels;
            }
        }
        box += 4;
    }
}

/// Lays each window's samples out as a patch of a larger image, over which a plain convolution then strides.
void convolveDeformed(Work& work)
{
    const Window window = convolutionWindow(work);
    const Tensor images = nhwcInput(work);
    Tensor out = nhwcOutput(work);
    const std::int64_t batch = images.dims[0];
    const std::int64_t channels = images.dims[3];
    const std::int64_t groups = work.integer("deformable_groups");
    require(groups > 0 && channels % groups == 0, "{} channels do not divide into {} groups", channels, groups);
    const std::int64_t cells = out.dims[1] * out.dims[2];
    const std::int64_t taps = window[0].kernel * window[1].kernel;
    const float* offsets = floatsOf(work, "offset", product(Dims{batch, groups, taps, 2, cells}));
    const float* masks = work.has("mask") ? floatsOf(work, "mask", batch * groups * taps * cells) : nullptr;

    Window patches(2);
    for (std::size_t i = 0; i < 2; ++i) {
        patches[i] = {window[i].output * window[i].kernel, window[i].output, window[i].kernel, window[i].kernel};
    }
    const Tensor spread = Tensor::zeros(images.dtype, {batch, patches[0].input, patches[1].input, channels});
    float* samples = spread.data<float>();
    inParallel(batch * groups * taps, cells * channels, [&](std::int64_t first, std::int64_t last) {
        for (std::int64_t plane = first; plane < last; ++plane) {
            const std::int64_t image = plane / (groups * taps);
            const std::int64_t channel = plane / taps % groups * (channels / groups);
            const std::array tap{plane % taps / window[1].kernel, plane % window[1].kernel};
            const Picture picture(images, image);
            for (std::int64_t cell = 0; cell < cells; ++cell) {
                const std::array step{cell / out.dims[2], cell % out.dims[2]};
                const auto source = [&](std::size_t i) {
                    return static_cast<float>(step[i] * window[i].stride - window[i].before +
                                              tap[i] * window[i].dilation) +
                           offsets[(2 * plane + static_cast<std::int64_t>(i)) * cells + cell];
                };
                const std::int64_t row = image * patches[0].input + step[0] * window[0].kernel + tap[0];
                float* sample = samples + (row * patches[1].input + step[1] * window[1].kernel + tap[1]) * channels;
                picture.addAt(source(0), source(1), masks != nullptr ? masks[plane * cells + cell] : 1,
                              sample + channel, channel, channels / groups);
            }
        }
    });
    dnn::convolve(work.cache(), spread, work.in("filter"), patches, work.integer("groups"), out);
}

} // namespace

void addSampling(Kernels& kernels)
{
    kernels.addInAnyOrder({"nearest_interp_v2"}, resize<Method::Nearest, true>);
    kernels.addInAnyOrder({"linear_interp_v2", "bilinear_interp_v2", "trilinear_interp_v2"},
                          resize<Method::Linear, true>);
    kernels.addInAnyOrder({"bicubic_interp_v2"}, resize<Method::Cubic, true>);
    kernels.addInAnyOrder({"nearest_interp"}, resize<Method::Nearest, false>);
    kernels.addInAnyOrder({"bilinear_interp"}, resize<Method::Linear, false>);
    kernels.addInAnyOrder({"bicubic_interp"}, resize<Method::Cubic, false>);
    kernels.addInAnyOrder({"grid_sampler"}, sampleGrid);
    kernels.addInAnyOrder({"roi_align"}, alignRegions);
    kernels.addInAnyOrder({"deformable_conv", "deformable_conv_v1"}, convolveDeformed);
}

} // namespace shears::engines
