#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/ops/composition.h"
#include "core/tensor/rearrange.h"

namespace shears::engines {
namespace {

template <auto compute, Window (*windowOf)(const Call&)>
void convolveVolume(Work& work)
{
    const bool turns = !work.isNhwc();
    Dims dims = work.outline().dims;
    std::rotate(dims.begin() + 1, dims.begin() + (turns ? 2 : 1), dims.end());
    Tensor out = Tensor::allocate(work.in().dtype, dims, work.pool());
    compute(work.cache(), turns ? transposed(work.in(), {0, 2, 3, 4, 1}, work.pool()) : work.in(), work.in("filter"),
            windowOf(work), work.integer("groups"), out);
    work.give(turns ? transposed(out, {0, 4, 1, 2, 3}, work.pool()) : out);
}

/// A window is a box, so pooling each plane and then along the depth gives the same.
void poolInTwoSteps(const Call& call, Composition& made)
{
    const Window window = poolingWindow(call);
    const Dims dims = channelsFirstDims(call);
    const bool isAdaptive = window[0].kernel == 0;
    const auto pooled = [&](Composition::Part x, const Dims& shape, const Sweep& down, const Sweep& across) {
        const auto size = isAdaptive ? &Sweep::output : &Sweep::kernel;
        Composition::Attributes attributes = made.passed({"pooling_type", "exclusive", "ceil_mode"});
        attributes.insert(attributes.end(),
                          {attributeOf("adaptive", isAdaptive), listAttributeOf("kernel", {down.*size, across.*size}),
                           listAttributeOf("strides", {down.stride, across.stride}),
                           listAttributeOf("paddings", {down.before, down.after, across.before, across.after})});
        return made.apply("pool2d", made.reshaped(x, shape), attributes);
    };
    const std::int64_t area = window[1].output * window[2].output;
    Composition::Part x = made.transposed(made.operand(), call.isNhwc() ? Dims{0, 4, 1, 2, 3} : Dims());
    x = pooled(x, {dims[0], dims[1] * dims[2], dims[3], dims[4]}, window[1], window[2]);
    x = pooled(x, {dims[0], dims[1], dims[2], area}, window[0], {area, area});
    x = made.reshaped(x, {dims[0], dims[1], window[0].output, window[1].output, window[2].output});
    made.give(made.transposed(x, call.isNhwc() ? Dims{0, 2, 3, 4, 1} : Dims()));
}

void poolVolume(Work& work)
{
    require(work.in().count() > 0, "its input is empty");
    compose(work, poolInTwoSteps);
    runComposition(work);
}

} // namespace

void addVolumes(Kernels& kernels)
{
    kernels.add({"conv3d"}, convolveVolume<dnn::convolve, convolutionWindow>);
    kernels.add({"conv3d_transpose"}, convolveVolume<dnn::convolveTransposed, transposedWindow>);
    kernels.add({"pool3d"}, poolVolume);
}

} // namespace shears::engines
